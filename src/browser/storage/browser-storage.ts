import type { Cookie, OriginStorage } from "../../contract/profile.ts";
import { type Login, MAX_LOGIN_BYTES } from "../../policy/login-state.ts";
import { parseWebUrl } from "../../policy/origins.ts";
import { checkPageUrl } from "../../policy/scope.ts";
import type { Browser } from "../browser.ts";
import { ignoreToolError } from "../cdp.ts";
import { BLANK_PATH } from "../fence/interception.ts";
import type { CdpTarget } from "../fence/target-manager.ts";
import { ISOLATED_WORLD_NAME } from "../frame.ts";
import type { StorageSnapshot } from "../page/storage/api.ts";
import type { Tab } from "../tab.ts";
import { readCookies, writeCookies } from "./cookies.ts";

/** Each depth adds to the previous: cookies, the open tabs' Web Storage, their IndexedDB, then every visited origin. */
export const STORAGE_DEPTHS = ["cookies", "items", "databases", "everything"] as const;
export type StorageDepth = (typeof STORAGE_DEPTHS)[number];

const MAX_BACKGROUND_TABS = 4;

/** Restores a login into a browser, and reads its current state back. */
export class BrowserStorage {
  readonly #browser: Browser;
  readonly #visitedOrigins = new Set<string>();
  /** The scripts that have yet to fill a tab's session storage, keyed by CDP session and origin. */
  readonly #seedScripts = new Map<string, Promise<{ identifier: string }>>();
  /** Descriptions of the entries that could not be restored or read, keyed by origin. */
  readonly #omissions = new Map<string, string[]>();
  #cookies: Cookie[] = [];
  #origins = new Map<string, OriginStorage>();

  constructor(browser: Browser, onCookie: () => void) {
    this.#browser = browser;
    const { cdp, fence } = browser;
    fence.targets.addInitializer((target) => this.#addSeedScripts(target));
    cdp.on("Page.frameNavigated", ({ frame }, sessionId) => {
      const url = parseWebUrl(frame.url);
      if (!url) return;
      if (url.pathname !== BLANK_PATH) this.#visitedOrigins.add(url.origin);
      if (!frame.parentId) this.#removeSeedScript(sessionId, url.origin);
    });
    cdp.on("Network.responseReceivedExtraInfo", ({ headers }) => {
      if (Object.keys(headers).some((name) => name.toLowerCase() === "set-cookie")) onCookie();
    });
  }

  /** The result of the last `read`. An origin that could not be read retains its restored state. */
  get login(): Login {
    return { cookies: this.#cookies, origins: [...this.#origins.values()] };
  }

  get omissions(): string[] {
    return [...this.#omissions.values()].flat();
  }

  /** Replaces the browser's cookies and storage. No page of the site may be open. */
  async restore({ cookies, origins }: Login): Promise<void> {
    const { cdp, fence } = this.#browser;
    const originsToClear = [...this.#origins.keys(), ...this.#visitedOrigins];
    const persistent = origins.filter(({ localStorage, indexedDB }) => localStorage.length > 0 || indexedDB?.length);
    if (originsToClear.length > 0) await cdp.send("Storage.clearCookies", { browserContextId: fence.contextId });
    this.#cookies = cookies;
    this.#origins = new Map(origins.map((storage) => [storage.origin, storage]));
    const [cookieErrors, storageErrors] = await Promise.all([
      writeCookies(this.#browser, cookies),
      this.#runOnBlankPages([...originsToClear, ...persistent.map(({ origin }) => origin)], (tab, origin) => {
        const { localStorage = [], indexedDB = [] } = this.#origins.get(origin) ?? {};
        return tab.call("writeStorage", localStorage, indexedDB);
      }),
    ]);
    this.#omissions.set("restoring", [...cookieErrors, ...storageErrors.flat()]);
  }

  /** Session storage is per tab. It is read from `preferred` if that has the origin open, or else from the current tab. */
  async read(depth: StorageDepth, preferred?: Tab): Promise<void> {
    const { currentTab, tabs } = this.#browser;
    const databaseBytes = depth === "items" ? undefined : MAX_LOGIN_BYTES;
    const tabsByOrigin = new Map<string, Tab>();
    for (const tab of depth === "cookies" ? [] : [...tabs, currentTab, preferred]) {
      const url = tab && !tab.dialog && !tab.isNavigating ? parseWebUrl(tab.url) : undefined;
      if (tab && url) tabsByOrigin.set(url.origin, tab);
    }
    // A page that is navigating or sandboxed returns nothing, so its origin retains its previous state.
    const pendingReadings = [...tabsByOrigin.values()].map((tab) =>
      tab.frames.get(tab.id)?.call("readStorage", databaseBytes).catch(ignoreToolError),
    );
    const readings = (await Promise.all(pendingReadings)).filter((reading) => reading !== undefined);
    const unreadOrigins = [...this.#visitedOrigins.difference(new Set(readings.map(({ origin }) => origin)))];
    if (depth === "everything")
      readings.push(...(await this.#runOnBlankPages(unreadOrigins, (tab) => tab.call("readStorage", databaseBytes))));
    this.#cookies = await readCookies(this.#browser);
    for (const reading of readings) this.#storeReading(reading);
  }

  #storeReading({ notKept: omissions, indexedDB, ...items }: StorageSnapshot): void {
    const { origin } = items;
    this.#origins.set(origin, { ...items, indexedDB: indexedDB ?? this.#origins.get(origin)?.indexedDB });
    if (indexedDB) this.#omissions.set(origin, omissions);
  }

  /** Calls `operation` on a blank page of each origin that the run may open. No request reaches the sites. */
  async #runOnBlankPages<Value>(
    origins: string[],
    operation: (tab: Tab, origin: string) => Promise<Value>,
  ): Promise<Value[]> {
    const { scope } = this.#browser.fence;
    const pendingOrigins = [...new Set(origins)].filter((origin) => checkPageUrl(scope, origin).kind === "allow");
    const values: Value[] = [];
    const processOrigins = async (): Promise<void> => {
      const tab = await this.#browser.openTab({ isBackground: true });
      try {
        tab.send("Network.setBypassServiceWorker", { bypass: true }).catch(ignoreToolError);
        for (let origin = pendingOrigins.pop(); origin; origin = pendingOrigins.pop()) {
          await tab.navigate(origin + BLANK_PATH);
          values.push(await operation(tab, origin));
        }
      } finally {
        tab.close();
      }
    };
    await Promise.all(pendingOrigins.slice(0, MAX_BACKGROUND_TABS).map(processOrigins));
    return values;
  }

  #addSeedScripts({ sessionId, info }: CdpTarget): Promise<unknown>[] {
    if (info.type !== "page") return [];
    return [...this.#origins.values()].flatMap(({ origin, sessionStorage }) => {
      if (!sessionStorage?.length) return [];
      const source = `ambit.call("seedSession", ${JSON.stringify([origin, sessionStorage])})`;
      const script = { source, worldName: ISOLATED_WORLD_NAME };
      const seed = this.#browser.cdp.send("Page.addScriptToEvaluateOnNewDocument", script, sessionId);
      this.#seedScripts.set(`${sessionId} ${origin}`, seed);
      return seed;
    });
  }

  /** A tab is seeded only once, so that storage which the site clears stays cleared. */
  #removeSeedScript(sessionId: string | undefined, origin: string): void {
    const key = `${sessionId} ${origin}`;
    this.#seedScripts
      .get(key)
      ?.then((script) => this.#browser.cdp.send("Page.removeScriptToEvaluateOnNewDocument", script, sessionId))
      .catch(ignoreToolError);
    this.#seedScripts.delete(key);
  }
}
