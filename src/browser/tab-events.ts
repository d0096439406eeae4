import { quoteForMessage, ToolError } from "../contract/errors.ts";
import { BrowserLostError, type Cdp, type EventParams } from "./cdp.ts";
import type { Fence } from "./fence/fence.ts";
import { Frame, ISOLATED_WORLD_NAME } from "./frame.ts";
import type { Tab } from "./tab.ts";

const AWAITED_RESOURCE_TYPES = new Set(["XHR", "Fetch", "Script", "Stylesheet", "Document"]);
// The key of the main frame's document request in `Tab.pendingRequests`.
const NAVIGATION_KEY = "navigation";

/** The members of Browser that these listeners use. */
interface TabHost {
  readonly cdp: Cdp;
  readonly fence: Fence;
  readonly allTabs: Tab[];
  readonly keepsDialogsOpen: boolean;
  redactText(text: string): string;
  addNotice(text: string): void;
}

type AddTabListener = <Event extends Parameters<Cdp["on"]>[0]>(
  event: Event,
  update: (tab: Tab, params: EventParams<Event>, sessionId: string) => unknown,
) => void;

function trackDocuments(on: AddTabListener, browser: TabHost): void {
  on("Runtime.executionContextCreated", (tab, { context }, sessionId) => {
    if (context.name === ISOLATED_WORLD_NAME) tab.frames.add(new Frame(browser.cdp, sessionId, context));
  });
  browser.cdp.on("Target.detachedFromTarget", ({ sessionId }) => {
    for (const tab of browser.allTabs) tab.frames.removeWhere((frame) => frame.sessionId === sessionId);
  });
  on("Runtime.executionContextDestroyed", (tab, { executionContextId }, sessionId) => {
    tab.frames.removeWhere((frame) => frame.sessionId === sessionId && frame.contextId === executionContextId);
  });
  on("Runtime.executionContextsCleared", (tab, _, sessionId) =>
    tab.frames.removeWhere((frame) => frame.sessionId === sessionId),
  );
}

function trackNavigation(on: AddTabListener, browser: TabHost): void {
  on("Page.frameRequestedNavigation", (tab, { frameId, disposition, url }) => {
    if (frameId !== tab.id || disposition !== "currentTab" || !/^(?:https?|blob):/.test(url)) return;
    tab.isNavigating = true;
    tab.navigationError = undefined;
  });
  on("Page.frameNavigated", (tab, { frame }) => {
    // A new tab's blank document can be reported late, and must not be mistaken for the requested one.
    if (frame.id !== tab.id || (frame.url === "about:blank" && tab.documentCount === 0)) return;
    tab.url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? "");
    tab.isNavigating = false;
    tab.documentCount += 1;
    tab.pendingRequests.clear();
  });
  on("Page.navigatedWithinDocument", (tab, { frameId, url }) => {
    if (frameId === tab.id) [tab.url, tab.isNavigating] = [url, false];
  });
  on("Page.frameStoppedLoading", (tab, { frameId }) => {
    if (frameId === tab.id && !tab.pendingRequests.has(NAVIGATION_KEY)) tab.isNavigating = false;
  });
  browser.fence.documentListeners.push((frameId, result) => {
    const tab = browser.allTabs.find(({ id }) => id === frameId);
    if (!tab) return;
    if ("response" in result) tab.response = { ...result.response, method: result.method };
    else [tab.navigationError, tab.isNavigating] = [result.error, false];
    tab.changes.notify();
  });
}

function trackRequests(on: AddTabListener): void {
  const navigations = new WeakMap<Tab, string>();
  on("Network.requestWillBeSent", (tab, { requestId, type = "", frameId }) => {
    if (type === "Document" && frameId === tab.id) {
      navigations.set(tab, requestId);
      tab.isNavigating = true;
      tab.pendingRequests.set(NAVIGATION_KEY, 0);
    } else if (AWAITED_RESOURCE_TYPES.has(type)) tab.pendingRequests.set(requestId, Date.now());
  });
  on("Network.loadingFinished", (tab, { requestId }) => tab.pendingRequests.delete(requestId));
  on("Network.loadingFailed", (tab, { requestId, canceled }) => {
    tab.pendingRequests.delete(requestId);
    // Any other failure is followed by an error page.
    if (navigations.get(tab) === requestId && tab.pendingRequests.delete(NAVIGATION_KEY) && canceled)
      tab.isNavigating = false;
  });
}

function trackDialogs(on: AddTabListener, browser: TabHost): void {
  on("Page.javascriptDialogOpening", (tab, { type, message: rawMessage, defaultPrompt }, sessionId) => {
    const message = browser.redactText(rawMessage);
    const needsResponse = type === "confirm" || type === "prompt";
    if (needsResponse && browser.keepsDialogsOpen && !tab.isBackground) {
      tab.dialog = { type, message, defaultText: defaultPrompt };
      return;
    }
    browser.cdp.post("Page.handleJavaScriptDialog", { accept: !needsResponse }, sessionId);
    if (type === "beforeunload" || tab.isBackground) return;
    const description = needsResponse ? `a ${type}, which was declined` : "an alert";
    browser.addNotice(`The page showed ${description}: ${quoteForMessage(message)}`);
  });
  on("Page.javascriptDialogClosed", (tab) => {
    tab.dialog = undefined;
  });
}

/** Updates each tab's state from CDP events. */
export function trackTabs(browser: TabHost, getTab: (sessionId: string) => Tab | undefined): void {
  const { cdp } = browser;
  const on: AddTabListener = (event, update) => {
    cdp.on(event, (params, sessionId = "") => {
      const tab = getTab(sessionId);
      if (!tab) return;
      update(tab, params, sessionId);
      tab.changes.notify();
    });
  };
  trackDocuments(on, browser);
  trackNavigation(on, browser);
  trackRequests(on);
  trackDialogs(on, browser);
  on("Inspector.targetCrashed", (tab, _, sessionId) => {
    if (sessionId === tab.sessionId)
      tab.close(new ToolError("browser_error", "The page crashed, so its tab was closed."));
    else cdp.rejectSessionCommands(sessionId, "the frame crashed");
  });
  cdp.closed.addEventListener("abort", () => {
    for (const tab of browser.allTabs) tab.close(new BrowserLostError());
  });
}
