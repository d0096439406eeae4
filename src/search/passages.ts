import { createMatcher, type TermMatch, type TermScores } from "./match.ts";
import type { Term } from "./query.ts";
import {
  addCounts,
  blendScores,
  countTerms,
  type ScoreSource,
  selectTop,
  type TermCounts,
  TermWeights,
} from "./weights.ts";

/** A block of a page's text, or a few sentences of a long block. */
export interface Chunk {
  /** The index in the page's chunks. */
  index: number;
  /** "columns" is a table's header row. */
  kind: "heading" | "term" | "columns" | "paragraph" | "item" | "row" | "code";
  text: string;
  /** The text with strikethrough and checkbox markers. Without them, an old price would read as the current one. */
  marked?: string;
  /** The text that quotes are verified against, if it differs from `text`: it has the strike marks. */
  quotable?: string;
  /** The Markdown to show in a result, if it differs from `text`. */
  markdown?: string;
  /** The chunk continues the previous chunk's block. */
  isContinuation?: boolean;
  /** The index of the nearest heading or definition term above this chunk. */
  labelIndex?: number;
  /** The index of the first row of this chunk's table. */
  headerIndex?: number;
  /** The chunk consists of links, as in a menu or a table of contents. */
  isNavigation?: boolean;
}

export interface Passage {
  chunk: Chunk;
  /** The chunks needed to understand it: its nearest headings, and its table's first row or its lead-in sentence. */
  context: Chunk[];
  termScores: TermScores;
}

type ChunkedPage = { title: string; chunks: Chunk[] };
type PageRanking = { passages: Passage[]; counts: TermCounts };

// The weight of a term by where it occurs, relative to 1 for the passage itself.
const WEIGHTS = {
  label: 0.9,
  outerLabel: 0.75,
  exact: 0.5,
  leadIn: 0.85,
  neighbor: 0.5,
  section: 0.3,
  columns: 0.8,
  firstRow: 0.4,
};
// The first text under a heading often defines it.
const OPENING_WEIGHT = 1.06;
const KIND_WEIGHTS = { heading: 0.6, term: 0.7, columns: 0.7, paragraph: 1, item: 1, row: 1, code: 0.8 };
const NAVIGATION_WEIGHT = 0.45;
// A heading's weight decays with the distance from it.
const LABEL_DECAY_CHARS = 1500;
const OPENING_CHARS = 200;
const CONTEXT_LABELS = 2;

export const isLabel = ({ kind }: Chunk): boolean => kind === "heading" || kind === "term";

/** Returns a row's first cell or the text before a colon, which names the chunk's subject as a heading would. */
const getSubject = ({ kind, text, isContinuation }: Chunk): string | undefined =>
  isContinuation
    ? undefined
    : (kind === "row" ? /^[^\t]{1,80}(?=\t)/ : /^[^:<]{1,40}(?=: | <| [-–—] )/).exec(text)?.[0];

function getAncestorLabels(chunk: Chunk, chunks: Chunk[]): Chunk[] {
  const labels: Chunk[] = [];
  for (let label = chunks[chunk.labelIndex ?? -1]; label && labels.length < 6; label = chunks[label.labelIndex ?? -1])
    labels.push(label);
  return labels;
}

/** Returns the previous chunk if it introduces this one, as in "Run this command:". */
function findLeadIn({ index }: Chunk, chunks: Chunk[]): Chunk | undefined {
  const before = chunks[index - 1];
  return before && !isLabel(before) && /[:：]$/.test(before.text) ? before : undefined;
}

export function createPassage(chunk: Chunk, chunks: Chunk[], termScores: TermScores = []): Passage {
  const header = chunks[chunk.headerIndex ?? -1] ?? findLeadIn(chunk, chunks);
  const labels = getAncestorLabels(chunk, chunks).slice(0, CONTEXT_LABELS);
  return { chunk, context: header ? [...labels, header] : labels, termScores };
}

/** Returns the top `limit` chunks of one page, each scored together with its headings and neighbors. */
export function rankPassages(terms: Term[], page: ChunkedPage, priorCounts: TermCounts, limit: number): PageRanking {
  const { title, chunks } = page;
  const match = createMatcher(terms);
  const matches = chunks.map(({ text }) => match(text));
  const content = chunks.filter(({ isNavigation }) => !isNavigation);
  const contentScores = content.map(({ index }) => matches[index]?.termScores);
  const counts = countTerms(terms, contentScores);
  const inTitle = match(title);
  const inSection = new Map<number | undefined, TermScores>();
  for (const { index, labelIndex } of content) {
    const [own, sectionScores] = [matches[index]?.termScores, inSection.get(labelIndex)];
    if (own)
      inSection.set(labelIndex, sectionScores?.map((termScore, term) => Math.max(termScore, own[term] ?? 0)) ?? own);
  }
  const toLabelSource = (found: TermMatch | undefined, weight: number): ScoreSource => [
    found?.termScores,
    weight * (1 + WEIGHTS.exact * (found?.matchedFraction ?? 0)),
  ];
  const charsByLabel = new Map<number | undefined, number>();
  const scored = chunks.flatMap((chunk) => {
    const { index, labelIndex, headerIndex = -1, text } = chunk;
    const distance = charsByLabel.get(labelIndex) ?? 0;
    charsByLabel.set(labelIndex, distance + text.length);
    const getNeighborScores = (offset: number): TermScores | undefined => {
      const other = chunks[index + offset];
      if (!other || other.labelIndex !== labelIndex || isLabel(other)) return undefined;
      // Adjacent table rows describe different subjects.
      return other.kind === "row" || other.kind === "columns" ? undefined : matches[index + offset]?.termScores;
    };
    const [own, nearest] = [matches[index], matches[labelIndex ?? -1]];
    const [before, after] = [getNeighborScores(-1), getNeighborScores(1)];
    if (!own && (chunk.isNavigation || isLabel(chunk) || !(nearest || before || after || (inTitle && index < 20))))
      return [];
    const subject = own && getSubject(chunk);
    const outer = getAncestorLabels(chunk, chunks).slice(1);
    const termScores = blendScores(terms, [
      [own?.termScores, 1],
      toLabelSource(subject ? match(subject) : undefined, WEIGHTS.label),
      toLabelSource(nearest, WEIGHTS.label * (0.65 + 0.35 / (1 + distance / LABEL_DECAY_CHARS) ** 2)),
      ...outer.map((label) => toLabelSource(matches[label.index], WEIGHTS.outerLabel)),
      toLabelSource(inTitle, WEIGHTS.outerLabel),
      [before, findLeadIn(chunk, chunks) ? WEIGHTS.leadIn : WEIGHTS.neighbor],
      [after, WEIGHTS.neighbor],
      [inSection.get(labelIndex), WEIGHTS.section],
      [matches[headerIndex]?.termScores, chunks[headerIndex]?.kind === "columns" ? WEIGHTS.columns : WEIGHTS.firstRow],
    ]);
    const weight = chunk.isNavigation
      ? NAVIGATION_WEIGHT
      : KIND_WEIGHTS[chunk.kind] * (distance < OPENING_CHARS && nearest ? OPENING_WEIGHT : 1);
    return [{ chunk, termScores: termScores.map((termScore) => Math.round(100 * termScore * weight) / 100) }];
  });
  const weights = new TermWeights(terms, addCounts(priorCounts, counts));
  const passages = selectTop(scored, ({ termScores }) => weights.score(termScores), limit);
  return { passages: passages.map(({ chunk, termScores }) => createPassage(chunk, chunks, termScores)), counts };
}
