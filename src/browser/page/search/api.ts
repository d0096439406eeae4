import type { PageResponse } from "../../../policy/responses.ts";
import type { TermScores } from "../../../search/match.ts";
import type { PageAnalysis, SearchRequest } from "../../../search/page-analysis.ts";
import type { Excerpt } from "../text/api.ts";

/** The result of fetching a page without rendering it. It has no page text, because some of that may be hidden. */
export interface FetchedPage extends PageResponse {
  /** The URL after redirects. */
  url: string;
  bytes: number;
  /** The content is rendered by a script, or is a document that only a tab can open. */
  needsRendering?: boolean;
  /** The page may have more content when it is rendered. */
  hasScripts?: boolean;
  found?: Pick<PageAnalysis, "linkCandidates" | "counts"> & { passages: TermScores[] };
  /** The sitemaps that a sitemap index lists. */
  sitemaps?: string[];
}

export interface SearchApi {
  /** Returns the passages of this document that best match the query, with their headings. */
  focus(query: string, maxBytes: number): Promise<Excerpt>;
  /** Ranks this document's passages and links. */
  analyzePage(request: SearchRequest): Promise<PageAnalysis>;
  /** Fetches and ranks a same-origin page. The status is 0 if the response was missing or incomplete. */
  fetchAndAnalyze(url: string, request: SearchRequest): Promise<FetchedPage>;
  /** Returns the start of a same-origin text file. */
  fetchText(url: string): Promise<PageResponse & { text: string }>;
}
