import { truncateWithEllipsis } from "../policy/text.ts";

/** A passage in the `data` of a `search` result. */
export interface FoundPassage {
  url: string;
  /** The nearest heading or definition term above it. */
  heading?: string;
  /** Its table's first row, or its lead-in sentence. */
  lead?: string;
  text: string;
  /** The text with strikethrough and checkbox markers, if it has any. */
  marked?: string;
  /** The passage is itself a heading, a definition term or a header row. */
  isLabel?: true;
  score: number;
}

type QuotedAnswer = { answer: string; quotes: FoundPassage[] };

const MAX_ANSWER_CHARS = 1500;
const MAX_CONTEXT_BYTES = 120;
const MAX_QUOTES = 5;
// Below this query coverage, the top passage is treated as unrelated to the question.
const MIN_MATCH = 0.4;
// Further passages are quoted only if they reach this fraction of the top score.
const RUNNER_UP_RATIO = 0.8;

/** Formats `quotes` grouped by heading, with each heading printed once. */
function formatQuotes(quotes: FoundPassage[]): string {
  const groups = Map.groupBy(quotes, ({ url, heading }) => `${url} ${heading}`);
  const paragraphs = [...groups.values()].map((group) => {
    const formatContext = (line: string): string =>
      group.some(({ text }) => text === line) ? line : truncateWithEllipsis(line, MAX_CONTEXT_BYTES);
    const lines = group.flatMap(({ heading, lead, text, marked }) => {
      const context = [heading, lead].filter((line) => line !== undefined);
      return [...context.map(formatContext), marked ?? text];
    });
    return [...new Set(lines)].join("\n").replaceAll("\t", " | ");
  });
  return paragraphs.join("\n\n");
}

/** Builds an answer from the top passages. `quotes` is empty when `match` is too low. */
export function quoteTopPassages({ passages, match }: { passages: FoundPassage[]; match: number }): QuotedAnswer {
  const candidates = match < MIN_MATCH ? [] : passages.filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  const topPassages = candidates.filter(({ score }) => score >= RUNNER_UP_RATIO * (candidates[0]?.score ?? 0));
  // A heading usually introduces an answer instead of stating it.
  const statements = topPassages.filter(({ isLabel }) => !isLabel);
  const quotes: FoundPassage[] = [];
  for (const passage of statements.length > 0 ? statements : candidates.slice(0, 2)) {
    if (quotes.length < MAX_QUOTES && formatQuotes([...quotes, passage]).length <= MAX_ANSWER_CHARS)
      quotes.push(passage);
  }
  return { answer: formatQuotes(quotes), quotes };
}
