import type { ToolError } from "../contract/errors.ts";
import type { PageAnalysis } from "./page-analysis.ts";
import type { Term } from "./query.ts";
import type { TermCounts } from "./weights.ts";

/** A page and its candidate passages. Its text must be what a user sees in the rendered page, as answers quote it. */
export interface PageHit extends Pick<PageAnalysis, "passages" | "opening"> {
  url: string;
  title: string;
  /** The page had not finished loading when it was read. */
  loading: boolean;
}

export interface SearchResults {
  /** The parsed query. Each passage has one score per term, in this order. */
  terms: Term[];
  /** Term frequencies over all pages searched, which determine the term weights. */
  counts: TermCounts;
  /** The opening passages of the first page are shown when little else matches. */
  hits: PageHit[];
  /** The number of pages searched, including those that are not in `hits`. */
  pageCount: number;
  /** Set when so many pages failed to load that a weak match is inconclusive. */
  failure?: ToolError;
  /** Set when the start URL returned an HTTP error status. */
  startPageError?: ToolError;
  /** Explains why pages were skipped deliberately. */
  warning?: string;
}

/** Supplies the candidate passages from which the `search` tool selects its result. */
export interface PassageSource {
  search(query: string): Promise<SearchResults>;
}
