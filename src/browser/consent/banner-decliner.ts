import { ignoreToolError } from "../cdp.ts";
import DECLINE from "../generated/decline.txt";
import { runInMainWorld } from "../main-world.ts";
import type { Tab } from "../tab.ts";

const DECLINE_TIMEOUT_MS = 6000;
// Many banners notify their site only after a fade-out animation.
const FADE_OUT_TIMEOUT_MS = 700;

/** Declines cookie banners. The consent library is injected only into pages where a banner was detected. */
export class BannerDecliner {
  /** While true, the page's writes are attributed to the banner and never cause an approval pause. */
  isDeclining = false;
  readonly #onNotice: (text: string) => void;
  /** Origins whose banner could not be declined. Only their first page incurs the delay of an attempt. */
  readonly #failedOrigins = new Set<string>();
  /** The last attempted document of each tab. A banner that reappears in it was opened deliberately. */
  readonly #attemptedDocuments = new WeakMap<Tab, number>();

  constructor(onNotice: (text: string) => void) {
    this.#onNotice = onNotice;
  }

  /** Returns whether the page may have changed. */
  async decline(tab: Tab): Promise<boolean> {
    const { origin } = new URL(tab.url);
    if (tab.isBackground || this.#failedOrigins.has(origin) || this.#attemptedDocuments.get(tab) === tab.documentCount)
      return false;
    const { documentCount } = tab;
    this.#attemptedDocuments.set(tab, documentCount);
    this.isDeclining = true;
    try {
      const attempt = runInMainWorld(tab, DECLINE, [DECLINE_TIMEOUT_MS], DECLINE_TIMEOUT_MS);
      const result = await attempt.catch(ignoreToolError);
      const hasNavigated = (): boolean => tab.isNavigating || tab.documentCount !== documentCount;
      if (result === true) await tab.changes.waitUntil(hasNavigated, FADE_OUT_TIMEOUT_MS);
      if (result === true || hasNavigated()) this.#onNotice("[Ambit declined a cookie banner.]");
      if ((await tab.call("getPageInfo").catch(ignoreToolError))?.banner) this.#failedOrigins.add(origin);
      return true;
    } finally {
      this.isDeclining = false;
    }
  }
}
