import type { Browser } from "../browser.ts";
import { ignoreToolError } from "../cdp.ts";
import { isDocumentTarget } from "../fence/target-manager.ts";

// A browser intercepts nothing once its controller has disconnected, so pages must not write at that moment.

const FREEZE_TIMEOUT_MS = 5000;
const ASYNC_STACK_DEPTH = 8;

// Without these listeners, a page is also disposed of before the browser continues its paused requests.
const DISABLE_UNLOAD_HANDLERS = `(() => {
  const events = ["beforeunload", "unload", "pagehide", "visibilitychange", "freeze"];
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply: (add, target, args) => (events.includes(args[0]) ? undefined : Reflect.apply(add, target, args)),
  });
  for (const name of events) for (const owner of [window, Document.prototype, HTMLBodyElement.prototype]) {
    if ("on" + name in owner) Object.defineProperty(owner, "on" + name, { get: () => null, set() {}, configurable: true });
  }
  delete window.fetchLater;
})();`;

/** Removes unload handlers, and records asynchronous call stacks so that a timer's writes can be recognized. */
export function preparePagesForChecking({ cdp, fence }: Browser): void {
  const script = { source: DISABLE_UNLOAD_HANDLERS, runImmediately: true };
  fence.targets.addInitializer((target) => [
    cdp.send("Runtime.enable", undefined, target.sessionId),
    cdp.send("Runtime.setAsyncCallStackDepth", { maxDepth: ASYNC_STACK_DEPTH }, target.sessionId),
    ...(isDocumentTarget(target) ? [cdp.send("Page.addScriptToEvaluateOnNewDocument", script, target.sessionId)] : []),
  ]);
}

/** Freezes pages during an approval, so that none retries its write if the controller disconnects. */
export class PageFreezer {
  readonly #browser: Browser;
  /** The session id of each open WebSocket, by request id. */
  readonly #openSockets = new Map<string, string | undefined>();

  constructor(browser: Browser) {
    this.#browser = browser;
    const { cdp } = browser;
    const forgetSession = (sessionId: string | undefined): void => {
      for (const [id, owner] of this.#openSockets) if (owner === sessionId) this.#openSockets.delete(id);
    };
    cdp.on("Network.webSocketCreated", ({ requestId }, sessionId) => this.#openSockets.set(requestId, sessionId));
    cdp.on("Network.webSocketClosed", ({ requestId }) => this.#openSockets.delete(requestId));
    cdp.on("Target.detachedFromTarget", ({ sessionId }) => forgetSession(sessionId));
    cdp.on("Runtime.executionContextsCleared", (_, sessionId) => forgetSession(sessionId));
  }

  /** Freezing closes a page's WebSockets, so it is skipped while one is open. */
  async runWhileFrozen<Value>(operation: () => Promise<Value>): Promise<Value> {
    if (this.#openSockets.size > 0) return operation();
    await this.#setFrozen(true);
    // After a rejection the run ends, and its pages stay frozen.
    const value = await operation();
    await this.#setFrozen(false);
    return value;
  }

  async #setFrozen(isFrozen: boolean): Promise<void> {
    const commands = this.#browser.allTabs.flatMap((tab) => {
      // Focus emulation prevents freezing, and without it a resumed page stays hidden.
      const setFocus = (): Promise<unknown> =>
        tab.send("Emulation.setFocusEmulationEnabled", { enabled: !isFrozen }, FREEZE_TIMEOUT_MS);
      const setState = (): Promise<unknown> =>
        tab.send("Page.setWebLifecycleState", { state: isFrozen ? "frozen" : "active" }, FREEZE_TIMEOUT_MS);
      return isFrozen ? [setFocus(), setState()] : [setState(), setFocus()];
    });
    await Promise.all(commands.map((command) => command.catch(ignoreToolError)));
  }
}
