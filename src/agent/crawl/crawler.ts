import { BrowserLostError } from "../../browser/cdp.ts";
import type { FetchedPage } from "../../browser/page/search/api.ts";
import { ToolError } from "../../contract/errors.ts";
import type { LinkCandidate } from "../../search/links.ts";
import { RunEndedError } from "../core/run-ended-error.ts";
import type { CrawlResults } from "./crawl-results.ts";
import { type CrawlCandidate, Frontier } from "./frontier.ts";
import type { PageLoader, RenderedPage, RobotsRules } from "./page-loader.ts";

// These limits bound the cost of a crawl, regardless of the size of the site.
const LIMITS = { fetches: 48, bytes: 12 * 1024 * 1024, renders: 18, durationMs: 20_000, failures: 8 };
const CONCURRENCY = { fetches: 6, renders: 3 };
const BIAS = { root: 0.3, pageList: 0.25, siteIndex: 0.5, fromMatch: 0.12 };
const PENALTY = { otherOrigin: 0.15, outsideDirectory: 0.05 };

// A page whose link scores at least this much probably contains the answer.
const LIKELY_ANSWER_SCORE = 0.5;

type RenderTarget = Pick<CrawlCandidate, "url" | "depth" | "termScores">;

const getOrigin = (url: string): string => new URL(url).origin;

/** Crawls the allowed origins best-first by fetching without rendering, then renders the top-scoring pages. */
export class Crawler {
  /** Whether robots.txt disallowed a page that would otherwise have been read. */
  wasRestricted = false;
  readonly #loader: PageLoader;
  readonly #results: CrawlResults;
  readonly #frontier = new Frontier();
  readonly #rootUrls: string[];
  readonly #concurrency: typeof CONCURRENCY;
  readonly #robotsRules = new Map<string, RobotsRules | undefined>();
  readonly #usage = { fetches: 0, bytes: 0, renders: 0 };
  /** Errors from pages that failed to load, excluding pages that do not exist. */
  readonly #failures: { error: ToolError; wasLikelyAnswer: boolean }[] = [];
  readonly #deadline = Date.now() + LIMITS.durationMs;

  /** The crawl starts at `rootUrls`, and prefers pages in the directory of the first. */
  constructor(loader: PageLoader, results: CrawlResults, rootUrls: string[]) {
    this.#loader = loader;
    this.#results = results;
    this.#rootUrls = rootUrls;
    this.#concurrency = results.request.signedIn ? { fetches: 1, renders: 1 } : CONCURRENCY;
  }

  /** The first error, if a page that probably contains the answer or half of all pages failed to load. */
  get failure(): ToolError | undefined {
    const areMany = this.#failures.length >= this.#results.pageCount;
    return this.#failures.find(({ wasLikelyAnswer }) => wasLikelyAnswer || areMany)?.error;
  }

  /** Runs the crawl. The caller has already requested `startUrl`. */
  async run(startUrl: string): Promise<void> {
    this.#frontier.markVisited(startUrl);
    for (const rendered of this.#results.renderedPages) this.#followRendered(rendered, 0);
    for (const url of this.#rootUrls) this.#enqueue(url, { bias: BIAS.root });
    for (const url of this.#rootUrls) this.#enqueuePageList(new URL("llms.txt", url).href);
    while (await this.#crawlNextBatch()) this.#loader.reportProgress(this.#results.pageCount);
    // Rendering excludes hidden text, which can lower a page's score. A second round renders the runners-up.
    for (let round = 0; round < 2; round += 1) {
      const urls = this.#results.getUrlsToRender().slice(0, this.#loader.remainingPages);
      await this.#render(urls.map((url) => ({ url, depth: 0, termScores: [] })));
    }
  }

  /** Loads the next batch of pages. Returns false when the crawl should stop. */
  async #crawlNextBatch(): Promise<boolean> {
    const { weights } = this.#results;
    const remainingPages = this.#loader.remainingPages - this.#results.getUrlsToRender().length;
    // Only rendered pages appear in results, so the last page of the quota is rendered, not fetched.
    const isLast = remainingPages === 1;
    const isEligible = (candidate: CrawlCandidate): boolean =>
      this.#mayRead(candidate) && !(isLast && candidate.isPageList);
    const [first] = this.#frontier.peekBest(1, weights, isEligible);
    if (!first || remainingPages <= 0 || this.#isOverLimit() || this.#results.isSufficient(first.score)) return false;
    const origin = getOrigin(first.url);
    if (!this.#robotsRules.has(origin)) return this.#loadRobotsRules(origin);
    const shouldRender = this.#needsRendering(first);
    const batchSize = shouldRender
      ? Math.min(this.#concurrency.renders, remainingPages)
      : Math.min(this.#concurrency.fetches, Math.ceil(remainingPages / 2));
    const isSameBatch = (candidate: CrawlCandidate): boolean =>
      getOrigin(candidate.url) === origin && this.#needsRendering(candidate) === shouldRender && isEligible(candidate);
    const batch = this.#frontier.peekBest(batchSize, weights, isSameBatch);
    for (const { url } of batch) this.#frontier.markVisited(url);
    await (shouldRender || isLast ? this.#render(batch) : this.#fetchBatch(batch));
    return true;
  }

  #isOverLimit(): boolean {
    const { fetches, bytes } = this.#usage;
    const isOverQuota = fetches >= LIMITS.fetches || bytes >= LIMITS.bytes;
    return isOverQuota || Date.now() > this.#deadline || this.#failures.length >= LIMITS.failures;
  }

  #needsRendering({ url, needsRendering, isPageList }: CrawlCandidate): boolean {
    return !isPageList && (needsRendering || /#|\.pdf$/i.test(url));
  }

  #mayRead(candidate: CrawlCandidate): boolean {
    const origin = getOrigin(candidate.url);
    if (this.#needsRendering(candidate) && this.#usage.renders >= LIMITS.renders) return false;
    if (!this.#robotsRules.has(origin)) return true;
    const isAllowed = this.#robotsRules.get(origin)?.isAllowed(candidate.url);
    this.wasRestricted ||= isAllowed === false && !candidate.isPageList;
    return isAllowed === true;
  }

  /** Loads the robots.txt of `origin` and enqueues its sitemaps. */
  async #loadRobotsRules(origin: string): Promise<true> {
    const rules = await this.#loader.fetchRobotsRules(origin).catch((error) => this.#recordFailure(error));
    this.#robotsRules.set(origin, rules);
    const root = this.#rootUrls.find((url) => getOrigin(url) === origin);
    if (!rules || !root) return true;
    const sitemaps = rules.sitemaps.length > 0 ? rules.sitemaps.slice(0, 2) : [`${origin}/sitemap.xml`];
    for (const url of sitemaps) this.#enqueuePageList(url);
    return true;
  }

  #enqueue(url: string, overrides: Partial<CrawlCandidate>): void {
    if (!this.#loader.isAllowed(url)) return;
    const candidate = { url, termScores: [], hubScore: 0, linkCount: 0, depth: 0, bias: 0, ...overrides };
    this.#frontier.add(candidate, this.#results.weights);
  }

  #enqueuePageList(url: string): void {
    this.#enqueue(url, { bias: BIAS.pageList, isPageList: true });
  }

  #followRendered({ info, value }: RenderedPage, depth: number): void {
    this.#frontier.markVisited(info.url);
    this.#followLinks(value.linkCandidates, info.url, depth);
    if (value.siteIndex) this.#enqueue(value.siteIndex, { bias: BIAS.siteIndex, isPageList: true });
  }

  #followLinks(links: LinkCandidate[], sourceUrl: string, depth: number): void {
    const inherited = BIAS.fromMatch * Math.min(1, this.#results.getPageScore(sourceUrl));
    const [startUrl = ""] = this.#rootUrls;
    const directory = new URL(".", startUrl).href;
    for (const link of links) {
      const origin = getOrigin(link.url);
      const isRootOrigin = this.#rootUrls.some((root) => getOrigin(root) === origin);
      const isOutside = origin === getOrigin(startUrl) && !link.url.startsWith(directory);
      const bias = inherited - (isRootOrigin ? 0 : PENALTY.otherOrigin) - (isOutside ? PENALTY.outsideDirectory : 0);
      this.#enqueue(link.url, { ...link, depth: depth + 1, bias });
    }
  }

  async #fetchBatch(batch: CrawlCandidate[]): Promise<void> {
    this.#usage.fetches += batch.length;
    const urls = batch.map(({ url }) => url);
    const results = await this.#loader
      .fetchWithoutRendering(urls, this.#results.request)
      .catch((error) => this.#recordFailure(error));
    for (const [index, candidate] of batch.entries()) {
      const result = results?.[index];
      if (result?.status === "fulfilled") this.#recordFetch(candidate, result.value);
      else if (result && (!candidate.isPageList || result.reason instanceof BrowserLostError))
        this.#recordFailure(result.reason, candidate);
    }
  }

  #recordFetch(candidate: CrawlCandidate, page: FetchedPage): void {
    const { url, bytes, found, needsRendering, hasScripts, sitemaps = [] } = page;
    this.#usage.bytes += bytes;
    this.#frontier.markVisited(url);
    if (!this.#loader.isAllowed(url) || !this.#mayRead({ ...candidate, url })) return;
    for (const sitemap of sitemaps) this.#enqueuePageList(sitemap);
    if (found && !candidate.isPageList)
      this.#results.addFetched(url, found, hasScripts ? candidate.termScores : undefined);
    if (found) this.#followLinks(found.linkCandidates, url, candidate.depth);
    if (needsRendering && !candidate.isPageList) this.#frontier.retry({ ...candidate, hubScore: 0, needsRendering });
  }

  async #render(pages: RenderTarget[]): Promise<void> {
    this.#usage.renders += pages.length;
    // The tabs share this iterator, so each page is rendered once.
    const queue = pages.entries();
    const results: (RenderedPage | undefined)[] = [];
    const drainQueue = async (tabIndex: number): Promise<void> => {
      for (const [index, page] of queue) {
        results[index] = await this.#loader
          .render(page.url, this.#results.request, tabIndex)
          .catch((error) => this.#recordFailure(error, page));
      }
    };
    await Promise.all(Array.from({ length: this.#concurrency.renders }, (_, tabIndex) => drainQueue(tabIndex)));
    for (const [index, { url, depth }] of pages.entries()) {
      const rendered = results[index];
      if (rendered && rendered.status < 400) {
        this.#results.addRendered(rendered);
        this.#followRendered(rendered, depth);
      }
      this.#results.removeFetched(url);
    }
  }

  /** Records an error that affects a single page, so that the crawl continues. Rethrows any other error. */
  #recordFailure(error: unknown, page?: RenderTarget): undefined {
    if (error instanceof RunEndedError) return;
    if (!(error instanceof ToolError) || error instanceof BrowserLostError) throw error;
    if (!/^(?:site_|timeout|browser_error)/.test(error.code)) return;
    const results = this.#results;
    const score = page ? Math.max(results.getPageScore(page.url), results.weights.score(page.termScores)) : 0;
    this.#failures.push({ error, wasLikelyAnswer: score >= LIKELY_ANSWER_SCORE });
  }
}
