import { type LinkCandidate, type PageLink, rankLinks } from "./links.ts";
import { type Chunk, createPassage, type Passage, rankPassages } from "./passages.ts";
import { parseQuery } from "./query.ts";
import { addCounts, type TermCounts, TermWeights } from "./weights.ts";

/** The parts of a page that ranking uses. */
export interface PageContent {
  title: string;
  /** The base URL of its links. */
  base: string;
  chunks: Chunk[];
  links: PageLink[];
  /** The URL of the site's own search index. */
  siteIndex?: string;
}

/** The input for analyzing one page. */
export interface SearchRequest {
  query: string;
  /** Term frequencies over the pages analyzed so far. */
  priorCounts: TermCounts;
  signedIn: boolean;
}

/** The top passages and links of one page. Its size is bounded, regardless of the size of the page. */
export interface PageAnalysis {
  passages: Passage[];
  /** The first passages of the page, shown when little matches. */
  opening: Passage[];
  linkCandidates: LinkCandidate[];
  siteIndex?: string;
  counts: TermCounts;
}

const MAX_PASSAGES = 32;
const OPENING_CHUNKS = 16;

export function analyzePage(content: PageContent, { query, priorCounts, signedIn }: SearchRequest): PageAnalysis {
  const terms = parseQuery(query);
  const { passages, counts } = rankPassages(terms, content, priorCounts, MAX_PASSAGES);
  const weights = new TermWeights(terms, addCounts(priorCounts, counts));
  const { chunks, links, base, siteIndex } = content;
  return {
    passages,
    opening: chunks.slice(0, OPENING_CHUNKS).map((chunk) => createPassage(chunk, chunks)),
    linkCandidates: rankLinks(terms, links, weights, { base, signedIn }),
    siteIndex,
    counts,
  };
}
