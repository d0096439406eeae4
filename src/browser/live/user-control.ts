import { quoteForMessage } from "../../contract/errors.ts";
import type { Browser } from "../browser.ts";
import { ignoreToolError } from "../cdp.ts";
import type { Frame } from "../frame.ts";
import type { Tab } from "../tab.ts";

const RESPONSE_TIMEOUT_MS = 500;

const preparedFrames = new WeakSet<Frame>();

/** Renders <select> options inside the page, where the screencast captures them. One round trip per document. */
export function renderSelectsInPage(tab: Tab): Promise<unknown> {
  const frames = tab.frames.all.filter((frame) => !preparedFrames.has(frame));
  for (const frame of frames) preparedFrames.add(frame);
  const calls = frames.map((frame) => frame.invoke("call", ["renderSelectsInPage", []], RESPONSE_TIMEOUT_MS));
  return Promise.all(calls.map((call) => call.catch(ignoreToolError)));
}

/** Configures the browser for a user: popups become current and dialogs stay open. Returns a function that undoes this. */
export function enableUserControl(browser: Browser, onNotice: (message: string) => void): () => void {
  const { cdp, keepsDialogsOpen } = browser;
  const knownTabs = new WeakSet(browser.allTabs);
  browser.keepsDialogsOpen = true;
  const unsubscribeTabs = browser.changes.subscribe(() => {
    const popup = browser.tabs.find((tab) => tab.opener && !knownTabs.has(tab));
    if (!popup) return;
    knownTabs.add(popup);
    browser.selectTab(popup);
  });
  const unsubscribeDialogs = cdp.on("Page.javascriptDialogOpening", ({ type, message }) => {
    if (type === "alert") onNotice(`The page says: ${quoteForMessage(browser.redactText(message))}`);
  });
  return () => {
    unsubscribeTabs();
    unsubscribeDialogs();
    browser.keepsDialogsOpen = keepsDialogsOpen;
    browser.addNotice("[A person used the browser, so the page may have changed.]");
    // An agent without the `act` permission cannot close a dialog.
    for (const { dialog, sessionId } of keepsDialogsOpen ? [] : browser.tabs) {
      if (dialog) cdp.post("Page.handleJavaScriptDialog", { accept: false }, sessionId);
    }
  };
}
