import { createMatcher } from "./match.ts";
import { parseQuery } from "./query.ts";
import { countTerms, selectTop, TermWeights } from "./weights.ts";

/** Ranks `items` by their weighted query terms. Omits items with no term or with a coverage below `minCoverage`. */
export function rankByTerms<Item>(
  items: readonly Item[],
  getText: (item: Item) => string,
  query: string,
  minCoverage = 0,
): Item[] {
  const terms = parseQuery(query);
  const match = createMatcher(terms);
  const scored = items.map((item) => ({ item, termScores: match(getText(item))?.termScores ?? [] }));
  const allScores = scored.map(({ termScores }) => termScores);
  const weights = new TermWeights(terms, countTerms(terms, allScores));
  const matching = scored.filter(({ termScores }) => weights.getCoverage(termScores) >= minCoverage);
  return selectTop(matching, ({ termScores }) => weights.score(termScores)).map(({ item }) => item);
}
