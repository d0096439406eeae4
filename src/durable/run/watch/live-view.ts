import type { ProtectedValues } from "../../../agent/core/protected-values.ts";
import type { Browser } from "../../../browser/browser.ts";
import { Screencast } from "../../../browser/live/screencast.ts";
import type { WatchedPage } from "../../../contract/watch.ts";

const MAX_TEXT_BYTES = 2000;

/** Streams a browser's current tab while the run has viewers. */
export class LiveView {
  readonly browser: Browser;
  readonly #onFrame: (frame: Uint8Array) => void;
  readonly #onChange: () => void;
  readonly #unsubscribeBrowser: () => void;
  #unsubscribeTab?: () => void;
  #screencast?: Screencast;

  constructor(browser: Browser, onFrame: (frame: Uint8Array) => void, onChange: () => void) {
    this.browser = browser;
    this.#onFrame = onFrame;
    this.#onChange = onChange;
    this.#unsubscribeBrowser = browser.changes.subscribe(onChange);
  }

  get frame(): Uint8Array | undefined {
    return this.#screencast?.latestFrame;
  }

  /** Switches the screencast to the current tab if it has changed, and describes that tab. */
  update(secrets: ProtectedValues): WatchedPage | undefined {
    const { cdp, currentTab: tab, tabs, viewport } = this.browser;
    if (tab !== this.#screencast?.tab) {
      this.#detachTab();
      this.#screencast = tab && new Screencast(cdp, tab, () => this.frame && this.#onFrame(this.frame));
      this.#unsubscribeTab = tab?.changes.subscribe(this.#onChange);
    }
    if (!tab) return undefined;
    const truncate = (text: string): string => secrets.redactAndTruncate(text, MAX_TEXT_BYTES);
    const formatUrl = (url: string): string => truncate(url.replace(/^(\w+:\/\/)[^/]*@/, "$1"));
    const { dialog } = tab;
    return {
      id: tab.id,
      url: formatUrl(tab.url),
      ...viewport,
      tabs: tabs.map(({ id, url }) => ({ id, url: formatUrl(url) })),
      dialog: dialog && {
        ...dialog,
        message: truncate(dialog.message),
        defaultText: truncate(dialog.defaultText ?? ""),
      },
    };
  }

  stop(): void {
    this.#unsubscribeBrowser();
    this.#detachTab();
  }

  #detachTab(): void {
    this.#screencast?.stop();
    this.#unsubscribeTab?.();
  }
}
