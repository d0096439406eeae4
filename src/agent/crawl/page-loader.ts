import robotsParser from "robots-parser";
import type { Browser } from "../../browser/browser.ts";
import { ignoreToolError } from "../../browser/cdp.ts";
import { BLANK_PATH } from "../../browser/fence/interception.ts";
import type { SettledResult } from "../../browser/page/api.ts";
import type { FetchedPage } from "../../browser/page/search/api.ts";
import type { Tab } from "../../browser/tab.ts";
import { ToolError } from "../../contract/errors.ts";
import { getContentKind } from "../../documents/registry.ts";
import { resolveMediaType } from "../../policy/file-types.ts";
import { checkPageUrl, type Scope } from "../../policy/scope.ts";
import type { PageAnalysis, SearchRequest } from "../../search/page-analysis.ts";
import type { BudgetTracker } from "../core/budget-tracker.ts";
import { assertUsableResponse } from "../core/navigation.ts";
import type { OriginThrottle } from "../core/origin-throttle.ts";

export interface RenderedPage extends SettledResult<PageAnalysis> {
  status: number;
}

/** The parsed robots.txt of an origin. */
export interface RobotsRules {
  isAllowed(url: string): boolean;
  sitemaps: string[];
}

export interface LoaderContext {
  scope: Scope;
  signal: AbortSignal;
  budget: Pick<BudgetTracker, "getRemaining" | "spend">;
  throttle: OriginThrottle;
  /** The run intercepts write requests for approval. */
  checksWrites: boolean;
  getBrowser(): Promise<Browser>;
  /** Navigates `tab` to `url`, charges one page to `budget` and analyzes the rendered page. */
  visitPage(tab: Tab, url: string, request: SearchRequest): Promise<SettledResult<PageAnalysis>>;
  reportProgress(message: string): void;
}

const USER_AGENT_TOKEN = "ambit";
const PROGRESS_INTERVAL_MS = 1000;
const PAGE_QUOTA_FRACTION = 2 / 3;

/** Loads pages for one crawl. Owns its background tabs and page quota, and applies robots.txt and Retry-After. */
export class PageLoader {
  readonly #context: LoaderContext;
  readonly #browser: Browser;
  readonly #reservedPages: number;
  readonly #tabs: Promise<Tab>[];
  #reportedAt = Date.now();

  constructor(context: LoaderContext, browser: Browser) {
    const remainingPages = context.budget.getRemaining("pages");
    this.#context = context;
    this.#browser = browser;
    this.#reservedPages =
      remainingPages - Math.min(remainingPages, Math.max(1, Math.floor(remainingPages * PAGE_QUOTA_FRACTION)));
    this.#tabs = browser.allTabs.filter(({ isBackground }) => isBackground).map((tab) => Promise.resolve(tab));
  }

  get remainingPages(): number {
    const { signal, budget } = this.#context;
    return signal.aborted ? 0 : Math.max(0, budget.getRemaining("pages") - this.#reservedPages);
  }

  /** Reports progress at most once per `PROGRESS_INTERVAL_MS`. */
  reportProgress(pagesRead: number): void {
    if (Date.now() - this.#reportedAt < PROGRESS_INTERVAL_MS || this.#context.signal.aborted) return;
    this.#reportedAt = Date.now();
    this.#context.reportProgress(`Searching: ${pagesRead} read so far`);
  }

  isAllowed(url: string): boolean {
    return checkPageUrl(this.#context.scope, url).kind === "allow";
  }

  /** Rejects when robots.txt is unreachable, which disallows all crawling (RFC 9309). A missing file allows all. */
  async fetchRobotsRules(origin: string, isRetry = false): Promise<RobotsRules> {
    const url = `${origin}/robots.txt`;
    const { text, ...response } = await (await this.#getBlankTab(url)).call("fetchText", url);
    if (this.#context.throttle.recordResponse(url, response) && !isRetry) return this.fetchRobotsRules(origin, true);
    if (response.status === 0 || response.status === 429 || response.status >= 500) assertUsableResponse(url, response);
    const robots = robotsParser(url, response.status < 300 ? text : "");
    const isAllowed = (page: string): boolean => robots.isDisallowed(page, USER_AGENT_TOKEN) !== true;
    return { isAllowed, sitemaps: robots.getSitemaps() };
  }

  /** Opens the tab for fetches in advance. If that fails, the first fetch tries again and reports the error. */
  async prepare(): Promise<void> {
    await this.#getBackgroundTab(0).catch(ignoreToolError);
  }

  /** Closes the background tabs if the run checks writes, since their scripts could trigger approval requests. */
  closeTabs(): void {
    if (!this.#context.checksWrites) return;
    for (const tab of this.#browser.allTabs) if (tab.isBackground) tab.close();
  }

  /** Fetches `urls`, which must share an origin, concurrently and without rendering. */
  async fetchWithoutRendering(urls: string[], request: SearchRequest): Promise<PromiseSettledResult<FetchedPage>[]> {
    const tab = await this.#getBlankTab(urls[0] ?? "");
    const fetchPage = async (url: string, isRetry = false): Promise<FetchedPage> => {
      this.#context.budget.spend("pages");
      const page = await tab.call("fetchAndAnalyze", url, request);
      if (this.#context.throttle.recordResponse(url, page) && !isRetry) {
        await this.#context.throttle.waitForOrigin(url, this.#context.signal);
        if (this.remainingPages > 1) return fetchPage(url, true);
      }
      assertUsableResponse(url, page);
      const mediaType = resolveMediaType(page.headers["content-type"], "");
      // A document's text is extracted when a tab opens it.
      const isDocument = page.status < 300 && getContentKind(mediaType, false) === "document";
      return isDocument ? { ...page, needsRendering: true } : page;
    };
    return Promise.allSettled(urls.map((url) => fetchPage(url)));
  }

  /** Renders `url` in `target`: a tab, or the index of a background tab. */
  async render(url: string, request: SearchRequest, target: Tab | number): Promise<RenderedPage> {
    const tab = typeof target === "number" ? await this.#getBackgroundTab(target) : target;
    // A retry may have used the run's last page. That must fail the search, not end the run.
    if (this.#context.budget.getRemaining("pages") === 0)
      throw new ToolError("limit_exceeded", "The run has no pages left to search. Raise limits.pages to go further.");
    const page = await this.#context.visitPage(tab, url, request);
    return { ...page, status: tab.response?.status ?? 200 };
  }

  async #getBackgroundTab(index: number): Promise<Tab> {
    const existing = await this.#tabs[index]?.catch(ignoreToolError);
    if (existing && !existing.closeReason) return existing;
    const opening = this.#browser.openTab({ isBackground: true });
    this.#tabs[index] = opening;
    return opening;
  }

  /** Returns a tab with an empty page on the origin of `url`. It has the site's cookies, but not its scripts or CSP. */
  async #getBlankTab(url: string): Promise<Tab> {
    const blankUrl = new URL(BLANK_PATH, url).href;
    const tab = await this.#getBackgroundTab(0);
    if (tab.url !== blankUrl) await tab.navigate(blankUrl);
    await this.#context.throttle.waitForOrigin(url, this.#context.signal);
    return tab;
  }
}
