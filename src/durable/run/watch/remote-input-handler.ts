import type { NavigationContext } from "../../../agent/core/navigation.ts";
import { currentPage, getCurrentTab, requireAllowedUrl } from "../../../agent/core/navigation.ts";
import type { RunContext } from "../../../agent/core/run-context.ts";
import type { Browser } from "../../../browser/browser.ts";
import { sendInput } from "../../../browser/live/input.ts";
import { TypingProtector } from "../../../browser/live/typing-protector.ts";
import { enableUserControl, renderSelectsInPage } from "../../../browser/live/user-control.ts";
import { DialogOpenError, type Tab } from "../../../browser/tab.ts";
import { AmbitError, getErrorMessage } from "../../../contract/errors.ts";
import type { BrowserInput, PageInput } from "../../../contract/watch.ts";
import type { PauseManager } from "../pause-manager.ts";

const MAX_QUEUED_INPUTS = 500;

export interface RemoteInputDependencies {
  context: NavigationContext & Pick<RunContext, "secrets">;
  pauseManager: PauseManager;
  secretsLoaded: Promise<void>;
}

const isMouseMove = (input?: BrowserInput): boolean => input?.type === "mouse" && input.action === "move";

/** Applies a user's input to the browser, in order, while that user has control. */
export class RemoteInputHandler {
  readonly #context: NavigationContext;
  readonly #onNotice: (message: string) => void;
  readonly #typingProtector: TypingProtector;
  readonly #inputQueue: BrowserInput[] = [];
  #taskQueue: Promise<void> = Promise.resolve();
  #takeover?: { browser: Browser; restore(): void };
  #isStopped = false;

  constructor({ context, pauseManager, secretsLoaded }: RemoteInputDependencies, onNotice: (message: string) => void) {
    this.#context = context;
    this.#onNotice = onNotice;
    this.#typingProtector = new TypingProtector((value, replacing) => context.secrets.protect(value, replacing));
    this.#enqueueTask(async () => {
      await secretsLoaded;
      // The browser opens lazily, and a user may take control before any tool has opened it.
      const isAgentIdle = context.spec.kind === "session" || pauseManager.pending;
      if (isAgentIdle && !context.openBrowser?.currentTab && context.spec.startUrl) await currentPage(context);
    });
  }

  enqueueInput(input: BrowserInput): void {
    const queue = this.#inputQueue;
    const last = queue.at(-1);
    // Mouse moves and scrolls arrive faster than a remote browser responds, so they are coalesced.
    if (isMouseMove(last) && isMouseMove(input)) queue.splice(-1, 1, input);
    else if (last?.type === "scroll" && input.type === "scroll") {
      queue.splice(-1, 1, { ...input, deltaX: last.deltaX + input.deltaX, deltaY: last.deltaY + input.deltaY });
    } else if (queue.length >= MAX_QUEUED_INPUTS) {
      const message = `The input was dropped: ${MAX_QUEUED_INPUTS} inputs are already queued for the page.`;
      throw new AmbitError("conflict", message);
    } else {
      queue.push(input);
      this.#enqueueTask(() => this.#applyNextInput());
    }
  }

  /** Resolves once all queued input has reached the page and typed secrets are protected. */
  flush(): Promise<void> {
    this.#enqueueTask(() => this.#typingProtector.onBlur(this.#context.openBrowser?.currentTab));
    return this.#taskQueue;
  }

  stop(): void {
    this.#isStopped = true;
    this.#takeover?.restore();
  }

  #enqueueTask(task: () => Promise<void>): void {
    this.#taskQueue = this.#taskQueue
      .then(() => (this.#isStopped ? undefined : task()))
      .catch((error) => {
        // The viewer already displays the dialog.
        if (!(error instanceof DialogOpenError)) this.#onNotice(getErrorMessage(error));
      });
  }

  async #applyNextInput(): Promise<void> {
    const input = this.#inputQueue.shift();
    const context = this.#context;
    const browser = await context.getBrowser();
    const tab = await getCurrentTab(context);
    if (!input || this.#isStopped) return;
    if (this.#takeover?.browser !== browser)
      this.#takeover = { browser, restore: enableUserControl(browser, this.#onNotice) };
    if (input.type === "navigate") return tab.navigate(requireAllowedUrl(context, input.url));
    if (input.type === "back") return goBack(tab);
    if (input.type === "tab") return switchTab(browser, input);
    if (input.type !== "dialog") return this.#sendPageInput(tab, input);
    await tab.send("Page.handleJavaScriptDialog", { accept: input.accept, promptText: input.text });
  }

  async #sendPageInput(tab: Tab, input: PageInput): Promise<void> {
    if (tab.dialog) return;
    if (input.type === "mouse") await tab.guard(renderSelectsInPage(tab));
    await tab.guard(this.#typingProtector.onInput(tab, input));
    if (this.#isStopped) return;
    await tab.guard(sendInput(tab, input)).catch((error) => {
      // A click that closes its own popup gets no CDP response.
      if (!tab.closeReason) throw error;
    });
  }
}

async function goBack(tab: Tab): Promise<void> {
  const entry = await tab.getPreviousHistoryEntry();
  if (entry) await tab.send("Page.navigateToHistoryEntry", entry);
}

function switchTab(browser: Browser, { id, close }: Extract<BrowserInput, { type: "tab" }>): void {
  const tab = browser.tabs.find((candidate) => candidate.id === id);
  if (!tab) throw new AmbitError("not_found", "That tab has closed.");
  if (!close) browser.selectTab(tab);
  else if (browser.tabs.length > 1) tab.close();
}
