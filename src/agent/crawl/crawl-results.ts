import type { FetchedPage } from "../../browser/page/search/api.ts";
import { getCrawlKey } from "../../search/links.ts";
import type { TermScores } from "../../search/match.ts";
import type { SearchRequest } from "../../search/page-analysis.ts";
import { parseQuery, type Term } from "../../search/query.ts";
import { addCounts, EMPTY_COUNTS, selectTop, type TermCounts, TermWeights } from "../../search/weights.ts";
import type { RenderedPage } from "./page-loader.ts";

interface CrawledPage {
  url: string;
  passages: TermScores[];
  /** For a page with scripts, which may add content: the term scores of the links to it. */
  linkScores?: TermScores;
  rendered?: RenderedPage;
}

/**
 * Crawl effort by the query coverage of the top passage. `extraPages` is how many more pages are read in search of a
 * better passage. Up to `pages` pages are rendered, if they score at least `runnerUpRatio` of the top score.
 */
const EFFORT_LEVELS = [
  { coverage: 0.88, extraPages: 6, pages: 3, runnerUpRatio: 0.8 },
  { coverage: 0.7, extraPages: 12, pages: 4, runnerUpRatio: 0.75 },
  { coverage: 0, extraPages: Number.POSITIVE_INFINITY, pages: 6, runnerUpRatio: 0.65 },
] as const;
// A link that scores this fraction of the best coverage is followed even after `extraPages`.
const LINK_SCORE_RATIO = 0.75;
// Estimates the score of a page after its scripts have run.
const SCRIPTED_PAGE_ESTIMATE = { base: 0.05, linkWeight: 0.7 };

const getEffortLevel = (coverage: number): (typeof EFFORT_LEVELS)[number] =>
  EFFORT_LEVELS.find((level) => coverage >= level.coverage) ?? EFFORT_LEVELS[2];

/** Accumulates the passages and term frequencies of the pages read in one crawl. */
export class CrawlResults {
  readonly terms: Term[];
  weights: TermWeights;
  request: SearchRequest;
  readonly #pages = new Map<string, CrawledPage>();
  #pagesSinceBest = 0;

  constructor(query: string, signedIn: boolean) {
    this.terms = parseQuery(query);
    this.weights = new TermWeights(this.terms, EMPTY_COUNTS);
    this.request = { query, priorCounts: EMPTY_COUNTS, signedIn };
  }

  get pageCount(): number {
    return this.#pages.size;
  }

  /** The rendered pages, in the order in which they were first read. */
  get renderedPages(): RenderedPage[] {
    return [...this.#pages.values()].flatMap(({ rendered }) => rendered ?? []);
  }

  /** Whether the crawl can stop, given the score of the best unvisited link. */
  isSufficient(nextLinkScore: number): boolean {
    const coverage = this.#getBestCoverage();
    return this.#pagesSinceBest >= getEffortLevel(coverage).extraPages && nextLinkScore < LINK_SCORE_RATIO * coverage;
  }

  addFetched(url: string, { passages, counts }: NonNullable<FetchedPage["found"]>, linkScores?: TermScores): void {
    if (!this.#pages.get(getCrawlKey(url))?.rendered) this.#add({ url, passages, linkScores }, counts);
  }

  addRendered(rendered: RenderedPage): void {
    const { passages, counts } = rendered.value;
    this.#add({ url: rendered.info.url, passages: passages.map(({ termScores }) => termScores), rendered }, counts);
  }

  /** Removes the unrendered version of a page, after an attempt to render it. */
  removeFetched(url: string): void {
    if (!this.#pages.get(getCrawlKey(url))?.rendered) this.#pages.delete(getCrawlKey(url));
  }

  /** Returns the score of the top passage of the page at `url`. */
  getPageScore(url: string): number {
    const passages = this.#pages.get(getCrawlKey(url))?.passages ?? [];
    return Math.max(0, ...passages.map((termScores) => this.weights.score(termScores)));
  }

  /** Returns the URLs of the top pages that have not been rendered yet. */
  getUrlsToRender(): string[] {
    const { pages: count, runnerUpRatio } = getEffortLevel(this.#getBestCoverage());
    const { base, linkWeight } = SCRIPTED_PAGE_ESTIMATE;
    const estimateScore = ({ url, linkScores }: CrawledPage): number =>
      Math.max(this.getPageScore(url), linkScores ? base + linkWeight * this.weights.score(linkScores) : 0);
    const pages = selectTop([...this.#pages.values()], estimateScore, count);
    const minScore = runnerUpRatio * Math.max(...pages.map(estimateScore));
    return pages.filter((page) => !page.rendered && estimateScore(page) >= minScore).map(({ url }) => url);
  }

  /** Returns the highest query coverage of any passage so far. */
  #getBestCoverage(): number {
    const all = [...this.#pages.values()].flatMap(({ passages }) => passages.slice(0, 3));
    return Math.max(0, ...all.map((termScores) => this.weights.getCoverage(termScores)));
  }

  #add(page: CrawledPage, counts: TermCounts): void {
    const key = getCrawlKey(page.url);
    if (!this.#pages.get(key)?.passages.length)
      this.request = { ...this.request, priorCounts: addCounts(this.request.priorCounts, counts) };
    this.#pages.set(key, page);
    this.weights = new TermWeights(this.terms, this.request.priorCounts);
    const score = this.getPageScore(key);
    const isBest = [...this.#pages.keys()].every((other) => other === key || this.getPageScore(other) < score);
    this.#pagesSinceBest = isBest ? 0 : this.#pagesSinceBest + 1;
  }
}
