import type { TermScores } from "./match.ts";
import type { Term } from "./query.ts";

/** The number of texts examined, and for each term the number of those that contain it. */
export interface TermCounts {
  textCount: number;
  frequencies: number[];
}

export const EMPTY_COUNTS: TermCounts = { textCount: 0, frequencies: [] };

// A smoothing prior: a small site gives unreliable frequencies, so it is treated as part of a larger corpus.
const PRIOR_TEXT_COUNT = 200;
// Caps the inverse frequency. A rarer term is as likely to be the user's own wording as a distinctive keyword.
const MAX_INVERSE_FREQUENCY = 1500;

export function countTerms(terms: Term[], matches: (TermScores | undefined)[]): TermCounts {
  const frequencies = terms.map(() => 0);
  for (const termScores of matches) {
    termScores?.forEach((termScore, term) => {
      frequencies[term] = (frequencies[term] ?? 0) + Math.min(1, termScore) ** 2;
    });
  }
  return { textCount: matches.length, frequencies };
}

export const addCounts = (first: TermCounts, second: TermCounts): TermCounts => ({
  textCount: first.textCount + second.textCount,
  frequencies: second.frequencies.map((count, term) => count + (first.frequencies[term] ?? 0)),
});

/** Inverse-frequency weights for a query's terms. A text that contains every word of the query once scores 1. */
export class TermWeights {
  readonly #terms: Term[];
  readonly #weights: number[];

  constructor(terms: Term[], { textCount, frequencies }: TermCounts) {
    const raw = terms.map(({ weight }, term) => {
      const frequency = ((frequencies[term] ?? 0) + 0.5) / (textCount + PRIOR_TEXT_COUNT);
      return weight * Math.log(1 + 1 / (frequency + 1 / MAX_INVERSE_FREQUENCY));
    });
    const total = raw.reduce((sum, weight, term) => (terms[term]?.pair ? sum : sum + weight), 0);
    this.#terms = terms;
    this.#weights = raw.map((weight) => weight / total);
  }

  score(termScores: TermScores): number {
    return termScores.reduce((sum, termScore, term) => sum + termScore * (this.#weights[term] ?? 0), 0);
  }

  /** Returns the weighted fraction of the query's terms that are present, from 0 to 1. */
  getCoverage(termScores: TermScores): number {
    const needed = this.#terms.map(({ pair, isGeneric }): number => (pair ? 0 : isGeneric ? 0.2 : 1));
    const present = needed.map((need, term) => need * Math.min(1, termScores[term] ?? 0));
    return this.score(present) / (this.score(needed) || 1);
  }
}

export type ScoreSource = [termScores: TermScores | undefined, factor: number];

/** Combines term scores from several sources. The highest counts in full, and the others at a reduced weight. */
export function blendScores(terms: Term[], sources: ScoreSource[]): TermScores {
  return terms.map((_, term) => {
    let [highest, sum] = [0, 0];
    for (const [termScores, factor] of sources) {
      const termScore = (termScores?.[term] ?? 0) * factor;
      highest = Math.max(highest, termScore);
      sum += termScore;
    }
    const joined = highest + 0.2 * Math.min(highest, sum - highest);
    // Saturates above 1, so that one frequent term cannot compensate for a missing term.
    return Math.round(100 * (joined > 1 ? 1 + 0.5 * (joined - 1) : joined)) / 100;
  });
}

/** Returns up to `count` items with a positive score, in descending order. */
export function selectTop<Item>(items: readonly Item[], getScore: (item: Item) => number, count = Infinity): Item[] {
  return items
    .map((item) => ({ item, score: getScore(item) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ item }) => item);
}
