import { getStem, normalizeText, type Term, type TermForm } from "./query.ts";

/** One score per query term, in query order. An exact occurrence scores 1. */
export type TermScores = number[];

export interface TermMatch {
  termScores: TermScores;
  /** The fraction of the text's characters that query terms cover. */
  matchedFraction: number;
}

type Span = [start: number, end: number];

// Further occurrences in one passage do not change its score.
const MAX_OCCURRENCES = 6;
const PHRASE_GAP_CHARS = 8;
const SCORES = { inIdentifier: 0.8, inflected: 0.7, inCompound: 0.4, otherCase: 0.3, repeat: 0.08 };
const LETTER = /[\p{L}\p{M}]/u;
const LOWER_THEN_UPPER = /^\p{Ll}\p{Lu}/u;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

const isDigit = (character: string): boolean => character >= "0" && character <= "9";

/** Whether the characters on both sides of a position belong to one word. */
function isInsideWord(text: string, offset: number): boolean {
  const before = text.charAt(offset - 1);
  const after = text.charAt(offset);
  if (before >= "a" && before <= "z" && after >= "a" && after <= "z") return true;
  if (isDigit(before) || isDigit(after)) return isDigit(before) && isDigit(after);
  // CJK scripts start above U+2E80. They have no spaces, so a Latin word may be directly adjacent.
  if (before > "\u2e80" !== after > "\u2e80") return false;
  return LETTER.test(before) && LETTER.test(after) && !LOWER_THEN_UPPER.test(before + after);
}

function scoreLiteral(form: TermForm, text: string, offset: number): number {
  const before = text.charAt(offset - 1);
  const after = text.charAt(offset + form.text.length);
  const isWordCharacter = (character: string): boolean => character < "\u2e80" && WORD_CHARACTER.test(character);
  if (isWordCharacter(before) || isWordCharacter(after) || (before === "-" && form.text.startsWith("-"))) return 0;
  return form.cased && !text.startsWith(form.cased, offset) ? SCORES.otherCase : 1;
}

/** Scores `word` against a term form. For languages without a stemmer, words that share a long prefix are related. */
function scoreWord(form: TermForm, text: string, word: string, offset: number): number {
  const stem = form.text;
  if (isInsideWord(text, offset)) return stem.length >= 5 && word.startsWith(stem) ? SCORES.inCompound : 0;
  if (word === stem || getStem(word) === stem) {
    const inIdentifier = WORD_CHARACTER.test(text.charAt(offset - 1) + text.charAt(offset + word.length));
    return inIdentifier ? SCORES.inIdentifier : 1;
  }
  if (form.weight < 1 || isDigit(stem.charAt(0))) return 0;
  let sharedLength = 0;
  while (sharedLength < stem.length && stem[sharedLength] === word[sharedLength]) sharedLength += 1;
  const [shorter, longer] = [Math.min(stem.length, word.length), Math.max(stem.length, word.length)];
  if (sharedLength >= 5 && sharedLength >= shorter - 2 && sharedLength >= 0.6 * longer) return SCORES.inflected;
  return sharedLength >= 4 && sharedLength === shorter ? SCORES.inCompound : 0;
}

function scoreOccurrences(term: Term, text: string, normalized: string, spans: Span[]): number {
  let bestScore = 0;
  for (const form of term.forms) {
    let offset = normalized.indexOf(form.prefix);
    while (offset >= 0 && spans.length < MAX_OCCURRENCES) {
      let end = offset + form.prefix.length;
      let score = 1;
      if (form.kind === "literal") score = scoreLiteral(form, text, offset);
      else if (form.kind === "word") {
        while (
          end < text.length &&
          (isInsideWord(text, end) || (end - offset < form.text.length && normalized[end] === form.text[end - offset]))
        )
          end += 1;
        score = scoreWord(form, text, normalized.slice(offset, end), offset);
      }
      if (score > 0) spans.push([offset, end]);
      bestScore = Math.max(bestScore, score * form.weight);
      offset = normalized.indexOf(form.prefix, end);
    }
  }
  return bestScore * (1 + SCORES.repeat * Math.min(2, spans.length - 1));
}

const areAdjacent = (first: Span[], second: Span[]): boolean =>
  first.some(([start, end]) =>
    second.some(([otherStart, otherEnd]) => {
      const gap = Math.max(otherStart - end, start - otherEnd);
      return gap >= 0 && gap <= PHRASE_GAP_CHARS;
    }),
  );

function countCoveredChars(spans: Span[]): number {
  let [covered, maxEnd] = [0, 0];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    covered += Math.max(0, end - Math.max(start, maxEnd));
    maxEnd = Math.max(maxEnd, end);
  }
  return covered;
}

/** Creates a function that scores a text against `terms`. It returns undefined if no term occurs. */
export function createMatcher(terms: Term[]): (text: string) => TermMatch | undefined {
  const prefixes = terms.flatMap(({ forms }) => forms.map(({ prefix }) => prefix));
  return (text) => {
    const normalized = normalizeText(text);
    // Fast path: most text contains no query term and needs no word segmentation.
    if (!prefixes.some((prefix) => normalized.includes(prefix))) return undefined;
    const spans: Span[][] = [];
    const termScores: TermScores = [];
    for (const term of terms) {
      const termSpans: Span[] = [];
      if (term.pair) {
        const [first, second] = term.pair;
        const isPhrase = areAdjacent(spans[first] ?? [], spans[second] ?? []);
        termScores.push(isPhrase ? Math.min(1, termScores[first] ?? 0, termScores[second] ?? 0) : 0);
      } else termScores.push(scoreOccurrences(term, text, normalized, termSpans));
      spans.push(termSpans);
    }
    const covered = countCoveredChars(spans.flat());
    return covered > 0 ? { termScores, matchedFraction: covered / text.length } : undefined;
  };
}
