import { parseNumericValues } from "./numbers.ts";
import { createQuoteMatcher, getQuoteVariants } from "./quotes.ts";

function* iterateLeaves(value: unknown, pointer: string): Iterable<[string, string | number]> {
  if (typeof value === "string" || typeof value === "number") yield [pointer, value];
  else if (value && typeof value === "object")
    for (const [key, inner] of Object.entries(value))
      yield* iterateLeaves(inner, `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`);
}

/** Returns JSON pointers to the strings and numbers in `data` that occur in none of `texts`. */
export function findUnverifiedValues(data: unknown, texts: readonly string[]): string[] {
  const text = [...new Set(texts)].join("\n");
  const numbers = parseNumericValues(text);
  const matchQuote = createQuoteMatcher(text.toLowerCase());
  const isVerified = (value: string | number): boolean => {
    if (typeof value === "number") return numbers.has(value);
    const variants = getQuoteVariants(value.toLowerCase());
    if (variants.length === 0) return text.includes(value);
    return matchQuote(variants).some(({ omission }) => omission !== "digits");
  };
  return [...iterateLeaves(data, "")].filter(([, value]) => !isVerified(value)).map(([pointer]) => pointer);
}
