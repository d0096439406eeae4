import { getByteLength, truncateWithEllipsis } from "../../policy/text.ts";
import type { PageHit, SearchResults } from "../../search/passage-source.ts";
import { isLabel, type Passage } from "../../search/passages.ts";
import type { FoundPassage } from "../../search/quoting.ts";
import { PassageSelection } from "../../search/selection.ts";
import { selectTop, TermWeights } from "../../search/weights.ts";
import { formatCount } from "../../util/strings.ts";
import { getCanonicalUrl } from "../core/evidence.ts";
import type { ToolOutput } from "./tool.ts";

/** The `data` of a `search` result. */
export type SearchData = {
  /** In descending order of score. */
  passages: FoundPassage[];
  /** The fraction of the query that the top passages cover, from 0 to 1. */
  match: number;
  pages: number;
  /** Explains why pages were skipped deliberately. */
  caveat?: string;
  loading?: true;
  /** Set when so many pages failed to load that a weak match is inconclusive. */
  failure?: { reason: "site_blocked" | "site_unreachable"; message: string };
};

// About 2,000 tokens.
const MAX_RESULT_BYTES = 9000;
const MAX_OPENING_BYTES = 1500;
const MIN_PASSAGE_BYTES = 80;
// Passages below this fraction of the top score are omitted.
const MIN_RELATIVE_SCORE = 0.4;
// A passage that lacks a name from the query, or a query term that occurs on no page, suggests a different subject.
const MISSING_NAME_FACTOR = 0.6;
const UNKNOWN_TERM_PENALTY = 0.3;
const MATCH_PASSAGE_COUNT = 3;

const getPageUrl = ({ url }: PageHit): string => getCanonicalUrl(url) ?? url;
const formatHeading = (page: PageHit): string =>
  `# ${truncateWithEllipsis(page.title, 80)} ${getPageUrl(page)}`.replace("#  ", "# ");

function computeMatch({ terms, counts }: SearchResults, weights: TermWeights, passages: Passage[]): number {
  const unknownFraction = weights.getCoverage(terms.map((_, term) => (counts.frequencies[term] ? 0 : 1)));
  const matches = passages.slice(0, MATCH_PASSAGE_COUNT).map(({ termScores }) => {
    const missingCount = terms.filter(({ isName }, term) => isName && !termScores[term]).length;
    const coverage = weights.getCoverage(termScores);
    return coverage * MISSING_NAME_FACTOR ** missingCount - UNKNOWN_TERM_PENALTY * unknownFraction;
  });
  return Math.round(100 * Math.max(0, ...matches)) / 100;
}

/** Selects the top passages that fit in `maxBytes`, grouped by page. */
function selectPassages(results: SearchResults, maxBytes: number) {
  const weights = new TermWeights(results.terms, results.counts);
  const candidates = results.hits.flatMap((page) =>
    page.passages.map((passage) => ({ page, passage, score: weights.score(passage.termScores) })),
  );
  const ranked = selectTop(candidates, ({ score }) => score);
  const selections = new Map<PageHit, PassageSelection>();
  const texts = new Set<string>();
  let remainingBytes = maxBytes;
  const addPassage = (page: PageHit, passage: Passage): boolean => {
    // Footers and included pages repeat text across a site.
    const text = `${passage.context[0]?.text}\n${passage.chunk.text}`;
    const selection = selections.get(page) ?? new PassageSelection();
    const headingBytes = selection.isEmpty ? getByteLength(formatHeading(page)) + 3 : 0;
    if (texts.has(text) || (selections.size > 0 && remainingBytes - headingBytes < MIN_PASSAGE_BYTES)) return false;
    remainingBytes -= selection.add(passage, remainingBytes - headingBytes);
    if (!selection.getSelectedChunk(passage)?.text.trim()) return false;
    remainingBytes -= headingBytes;
    texts.add(text);
    selections.set(page, selection);
    return true;
  };
  const minScore = MIN_RELATIVE_SCORE * (ranked[0]?.score ?? 0);
  const selected = ranked.filter(({ page, passage, score }) => score >= minScore && addPassage(page, passage));
  const [firstPage] = results.hits;
  if (firstPage && remainingBytes > maxBytes / 2) {
    remainingBytes = Math.min(remainingBytes, MAX_OPENING_BYTES);
    for (const passage of firstPage.opening) addPassage(firstPage, passage);
  }
  const passages = selected.map(({ page, passage, score }): FoundPassage => {
    const selectedChunk = selections.get(page)?.getSelectedChunk(passage);
    return {
      url: getPageUrl(page),
      heading: passage.context.find(isLabel)?.text,
      lead: passage.context.find((chunk) => !isLabel(chunk))?.text.trim(),
      isLabel: isLabel(passage.chunk) || passage.chunk.kind === "columns" || undefined,
      text: selectedChunk?.text.trim() ?? "",
      marked: selectedChunk?.marked?.trim(),
      score: Math.round(score * 100) / 100,
    };
  });
  const topPassages = selected.map(({ passage }) => passage);
  const excerpts = [...selections].map(([page, selection]) => ({ page, ...selection.format() }));
  return { excerpts, passages, match: computeMatch(results, weights, topPassages) };
}

/** Formats `results` as the output of the `search` tool, with at most `maxBytes` of notices and excerpts. */
export function createSearchOutput(results: SearchResults, maxBytes: number): ToolOutput {
  const { hits, pageCount, failure, startPageError, warning } = results;
  const loadingPage = hits.find(({ loading }) => loading);
  const notices = [
    startPageError && `[${startPageError.message}]`,
    warning && `[${warning}]`,
    failure && `[Not all could be read: ${failure.message}]`,
    loadingPage && `[${loadingPage.url} is still loading. Read it again before concluding anything.]`,
  ].filter((notice) => notice !== undefined);
  const excerptBytes = Math.min(maxBytes - getByteLength(notices.join("\n")), MAX_RESULT_BYTES);
  const { excerpts, passages, match } = selectPassages(results, excerptBytes);
  const body = excerpts.map(({ page, markdown }) => `${formatHeading(page)}\n${markdown}`).join("\n\n");
  const footer =
    passages.length > 0
      ? `[Excerpts from a search of ${formatCount(pageCount, "page")}. For more of a page, goto it with focus.]`
      : `[Nothing matches in ${formatCount(pageCount, "page")}. Search with other words, or read.]`;
  const error = failure ?? (pageCount === 0 ? startPageError : undefined);
  const reason = error?.code === "site_blocked" ? error.code : "site_unreachable";
  const siteFailure: SearchData["failure"] = error && { reason, message: error.message };
  const loading = loadingPage && true;
  const data: SearchData = { passages, match, pages: pageCount, caveat: warning, loading, failure: siteFailure };
  const shown = excerpts.flatMap(({ page: { url, title }, shown }) => shown.map((text) => ({ url, title, text })));
  return { text: [...notices, body, footer].filter(Boolean).join("\n"), shown, data };
}
