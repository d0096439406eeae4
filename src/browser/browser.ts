import { ToolError } from "../contract/errors.ts";
import type { BrowserOptions } from "../contract/request.ts";
import { ChangeNotifier } from "../util/async.ts";
import { type Cdp, ignoreToolError } from "./cdp.ts";
import { BannerDecliner } from "./consent/banner-decliner.ts";
import type { Fence } from "./fence/fence.ts";
import { type CdpTarget, isDocumentTarget } from "./fence/target-manager.ts";
import { FileChoosers } from "./files/file-choosers.ts";
import { ISOLATED_WORLD_NAME } from "./frame.ts";
import PROGRAM from "./generated/program.txt";
import { Tab } from "./tab.ts";
import { trackTabs } from "./tab-events.ts";

const DEFAULT_VIEWPORT = { width: 1280, height: 720 };
const MAX_TABS = 20;
const MAX_NOTICES = 10;
const OPEN_TIMEOUT_MS = 20_000;
const CLOSE_TIMEOUT_MS = 3000;

/** A fenced browser and its tabs. */
export class Browser {
  readonly cdp: Cdp;
  readonly fence: Fence;
  readonly viewport: { width: number; height: number };
  /** Notified when a tab opens or closes, or another becomes current. */
  readonly changes = new ChangeNotifier();
  readonly banners = new BannerDecliner((text) => this.addNotice(text));
  readonly fileChoosers: FileChoosers;
  /** If true, confirm and prompt dialogs stay open for the dialog tool. Otherwise they are dismissed. */
  keepsDialogsOpen = false;
  /** Redacts protected values from page text. Must run before any truncation. */
  redactText = (text: string): string => text;
  readonly #options: BrowserOptions;
  readonly #tabsBySession = new Map<string, Tab>();
  readonly #notices: string[] = [];
  #currentTab?: Tab;

  constructor(cdp: Cdp, fence: Fence, options: BrowserOptions) {
    this.cdp = cdp;
    this.fence = fence;
    this.viewport = options.viewport ?? DEFAULT_VIEWPORT;
    this.#options = options;
    fence.targets.addInitializer((target) => this.#attachTarget(target));
    this.fileChoosers = new FileChoosers(cdp, fence.targets, (text) => this.addNotice(text));
    trackTabs(this, (sessionId) => this.#tabsBySession.get(sessionId));
    cdp.on("Target.detachedFromTarget", ({ sessionId }) => {
      const tab = this.#tabsBySession.get(sessionId);
      this.#tabsBySession.delete(sessionId);
      if (tab?.sessionId === sessionId) tab.close();
      this.changes.notify();
    });
  }

  get allTabs(): Tab[] {
    return [...new Set(this.#tabsBySession.values())].filter((tab) => !tab.closeReason);
  }

  /** The tabs that tools can use, oldest first. */
  get tabs(): Tab[] {
    return this.allTabs.filter((tab) => !tab.isBackground);
  }

  /** If the selected tab is closed, this is its opener, or else the newest tab. */
  get currentTab(): Tab | undefined {
    let tab = this.#currentTab;
    while (tab?.closeReason) tab = tab.opener;
    return tab ?? this.tabs.at(-1);
  }

  selectTab(tab: Tab): void {
    this.#currentTab = tab;
    this.changes.notify();
  }

  /** Opens a blank tab, and selects it unless it is a background tab. */
  async openTab({ isBackground = false }: { isBackground?: boolean } = {}): Promise<Tab> {
    if (this.allTabs.length >= MAX_TABS)
      throw new ToolError("limit_exceeded", `${MAX_TABS} tabs are open. Close one first.`);
    const opener = this.currentTab;
    // A separate window keeps a tab in the foreground, where it is rendered. Background tabs skip that cost.
    const placement = isBackground ? { background: true } : { newWindow: true };
    const params = { url: "about:blank", browserContextId: this.fence.contextId, ...placement };
    const { targetId } = await this.cdp.send("Target.createTarget", params);
    const findTab = (): Tab | undefined => this.allTabs.find(({ id }) => id === targetId);
    await this.changes.waitUntil(findTab, OPEN_TIMEOUT_MS);
    const tab = findTab();
    if (tab) [tab.isBackground, tab.opener] = [isBackground, opener];
    if (!tab || !(await this.fence.targets.isReady(tab.sessionId))) {
      this.cdp.closed.throwIfAborted();
      throw new ToolError("browser_error", "A new tab could not be fenced, so it was closed.");
    }
    if (!isBackground) this.selectTab(tab);
    return tab;
  }

  /** Queues a notice for the next tool result. */
  addNotice(text: string): void {
    if (this.#notices.length < MAX_NOTICES && !this.#notices.includes(text)) this.#notices.push(text);
  }

  takeNotices(): string[] {
    return this.#notices.splice(0);
  }

  /** Interception stops when the connection closes, so the pages are disposed of first. */
  async close(): Promise<void> {
    const params = { browserContextId: this.fence.contextId };
    await this.cdp.send("Target.disposeBrowserContext", params, undefined, CLOSE_TIMEOUT_MS).catch(ignoreToolError);
    this.cdp.close();
  }

  #attachTarget(target: CdpTarget): Promise<unknown>[] {
    if (!isDocumentTarget(target)) return [];
    const { sessionId, parentSessionId = "", info } = target;
    const tab = info.type === "page" ? this.#createTab(target) : this.#tabsBySession.get(parentSessionId);
    if (tab) this.#tabsBySession.set(sessionId, tab);
    this.changes.notify();
    const program = { source: PROGRAM, worldName: ISOLATED_WORLD_NAME, runImmediately: true };
    return [
      this.cdp.send("Runtime.enable", undefined, sessionId),
      this.cdp.send("Page.addScriptToEvaluateOnNewDocument", program, sessionId),
      ...this.#applyEmulation(target),
    ];
  }

  #createTab({ sessionId, info }: CdpTarget): Tab {
    const tab = new Tab(this.cdp, this.fence, info.targetId, sessionId);
    tab.declineBanner = () => this.banners.decline(tab);
    tab.opener = this.allTabs.find(({ id }) => id === info.openerId);
    if (tab.opener?.isBackground || this.allTabs.length >= MAX_TABS) tab.close();
    return tab;
  }

  #applyEmulation({ sessionId, info }: CdpTarget): Promise<unknown>[] {
    const { cdp } = this;
    const { userAgent, locale, timezone } = this.#options;
    // Locale and time zone are per process, and the command fails if another tab in the process has set them.
    if (locale) cdp.post("Emulation.setLocaleOverride", { locale }, sessionId);
    if (timezone) cdp.post("Emulation.setTimezoneOverride", { timezoneId: timezone }, sessionId);
    if (userAgent || locale) {
      cdp.post("Emulation.setUserAgentOverride", { userAgent: userAgent ?? "", acceptLanguage: locale }, sessionId);
    }
    if (info.type !== "page") return [];
    const metrics = { ...this.viewport, deviceScaleFactor: 1, mobile: false };
    return [
      cdp.send("Emulation.setDeviceMetricsOverride", metrics, sessionId),
      // Without it, a tab in the background stalls for about a second.
      cdp.send("Emulation.setFocusEmulationEnabled", { enabled: true }, sessionId),
    ];
  }
}
