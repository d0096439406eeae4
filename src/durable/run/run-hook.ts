import type { Browser } from "../../browser/browser.ts";
import type { RunEvent } from "../../contract/events.ts";

/**
 * Lifecycle callbacks of a feature that accompanies a run: viewers, the saved login, notifications.
 * A hook is constructed each time the object loads, so it must persist any state that it needs later.
 */
export interface RunHook {
  /** Called before the run requests a browser. The run is `queued` until this resolves. */
  onBeforeBrowser?(): Promise<void>;
  /** Called when a browser is fenced and has no tab yet. */
  onBrowser?(browser: Browser): Promise<void> | void;
  /** Called after an event is stored. Reschedule the alarm if the event changes `getDueAt()`. */
  onEvent?(event: RunEvent): void;
  /** Called after the run ends and before its browser closes. Retried after a crash or a rejection. */
  onEnd?(browser: Browser | undefined): Promise<void> | void;
  /** Returns when `onAlarm` is next needed, in Unix milliseconds. */
  getDueAt?(): number | undefined;
  /** Called on every alarm, whether or not this hook is due. */
  onAlarm?(): Promise<void> | void;
}
