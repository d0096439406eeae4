import { expandToWholeNumbers, isCurrencyOrEmpty, type TextRange } from "./numbers.ts";

const SINGLE_QUOTES = /[‘’‚‛′‹›`´]/g;
const DOUBLE_QUOTES = /["“”„‟″«»]/g;
const WORD_CHARACTER = /[\p{L}\p{N}\p{M}_]/u;
// These scripts have no spaces between words, so a word can start at any offset.
export const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;

const ZERO_WIDTH = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
const STRUCK_TEXT = /~~([^\s~](?:[^~\n]*[^\s~])?)~~/g;
const STRIKE_MARK_LENGTH = 2;
// Bounds the work on a page that repeats a quote many times, each time inside a number.
const MAX_MATCHES_PER_VARIANT = 1000;

/** Collapses whitespace to one space, or to one newline where it separates blocks or cells. */
const normalizeBlocks = (text: string): string =>
  text
    .normalize("NFC")
    .replace(ZERO_WIDTH, "")
    .replace(/\s+/g, (whitespace) => (/[\n\t]/.test(whitespace) ? "\n" : " "))
    .trim();

/** Collapses all whitespace to single spaces and removes zero-width characters. */
export const normalizeWhitespace = (text: string): string => normalizeBlocks(text).replaceAll("\n", " ");

export const removeStrikeMarks = (text: string): string => text.replace(STRUCK_TEXT, "$1");

/** Preserves the length, so that offsets in the result are valid in `text`. */
const normalizeQuoteMarks = (text: string): string => text.replace(SINGLE_QUOTES, "'").replace(DOUBLE_QUOTES, "'");

const removeLinks = (text: string): string => text.replace(/!?\[((?:[^[\]]|\[[^[\]]*\])*)\]\([^()\s]*\)/g, "$1");

const removeCodeFences = (text: string): string => text.replace(/^[ \t]*```.*$/gm, "");

const removeBlockMarkup = (text: string): string =>
  removeLinks(text)
    .replace(/^(?=.*---)[-:| \t]*$/gm, "")
    .replace(/^[ \t]*(?:> +)*(?:#{1,6}|[-*+>]|(?:-?\d{1,9}|[a-zA-Z]|[ivxlcdm]{2,9}|[IVXLCDM]{2,9})\.) /gm, "")
    .replace(/`([^`]*)`/g, "$1");

const removeStateMarks = (text: string): string => text.replace(/\[[ x]\] |~~/g, "");

const removeCellSeparators = (text: string): string =>
  text.replace(/(?<![^\s])\|(?![^\s])/g, " ").replaceAll("\\|", "|");

const removeEmphasis = (text: string): string =>
  text.replace(/(?<![\p{L}\p{N}])(\*{1,3}|_{1,2}|~~)(?=\S)([^*\n]*?\S)\1(?![\p{L}\p{N}])/gu, "$2");

/** Removes snapshot syntax, such as `- row: a | b` or `- heading "Thanks" [ref=e1]`, and leaves the page's text. */
const removeSnapshotSyntax = (text: string): string =>
  text
    .replace(/^[ \t]*(?:- )?[a-z]+ "(.*)"(?: \[[^[\]\n]*\])*$/gm, "$1")
    .replace(/^[ \t]*(?:- [a-z]+|text|row)(?: \[[^[\]\n]*\])*: /gm, "");

/** Returns the page texts that `quote` may represent, from the most literal to the one with the most markup removed. */
export function getQuoteVariants(quote: string): string[] {
  // Code contains no Markdown, and "<page" is escaped as "&lt;page" in a model's prompt.
  const code = removeCodeFences(quote).replace(/&lt;(?=[\s/]*page\b)/gi, "<");
  const plain = removeBlockMarkup(code);
  // A quote that was joined into one line retains list and heading markers, and a truncated one has an unpaired
  // backtick.
  const inline = plain.replace(/(?<=\s)(?:#{1,6}|-)(?= \D)/g, "").replace(/^`|`$/g, "");
  const unmarked = [removeCellSeparators(plain), removeEmphasis(plain), removeEmphasis(removeCellSeparators(inline))];
  const snapshotText = removeCellSeparators(removeSnapshotSyntax(quote));
  const forms = [quote, code, plain, ...unmarked, snapshotText, removeBlockMarkup(snapshotText)];
  const variants = [...forms, ...forms.map(removeStateMarks)]
    .map(normalizeWhitespace)
    .map(removeStrikeMarks)
    .map(normalizeQuoteMarks);
  const unwrapped = variants.map((variant) => variant.replace(/^'(.*)'$/, "$1").trim());
  return [...new Set([...variants, ...unwrapped])].filter((variant) => /[\p{L}\p{N}]/u.test(variant));
}

/** Whether `offset` is inside a word: "safe" does not match in "unsafe", nor "can" in "can't". */
function isInsideWord(text: string, offset: number): boolean {
  const [before, after] = [text.slice(Math.max(0, offset - 2), offset), text.slice(offset, offset + 2)];
  if (/n$/i.test(before) && /^['’]t/i.test(after)) return true;
  const neighbors = [[...before].at(-1) ?? "", [...after][0] ?? ""];
  return neighbors.every((character) => WORD_CHARACTER.test(character) && !UNSPACED_SCRIPT.test(character));
}

/** Returns the ranges of the struck text in `removeStrikeMarks(markedText)`. */
const findStruckRanges = (markedText: string): TextRange[] =>
  [...markedText.matchAll(STRUCK_TEXT)].map((match, index) => {
    const start = match.index - index * 2 * STRIKE_MARK_LENGTH;
    return { start, end: start + match[0].length - 2 * STRIKE_MARK_LENGTH };
  });

export interface QuoteMatch {
  /** The page's own characters, expanded to whole numbers and whole struck passages. Newlines separate its blocks. */
  text: string;
  /** What the quote leaves out of a number, apart from its currency: digits, or a sign, multiplier or the like. */
  omission?: "digits" | "modifier";
  isStruck: boolean;
}

export type QuoteMatcher = (variants: readonly string[]) => Generator<QuoteMatch>;

function classifyOmission(before: string, after: string): QuoteMatch["omission"] {
  if (/\d[.,' ]?$|^[-−.]\p{Sc}?$/u.test(before) || /^[.,' ]?\d/.test(after)) return "digits";
  return isCurrencyOrEmpty(before) && isCurrencyOrEmpty(after) ? undefined : "modifier";
}

/** Prepares `pageText` once, and returns a function that yields every match of a quote's readings in it. */
export function createQuoteMatcher(pageText: string): QuoteMatcher {
  const markedText = normalizeBlocks(pageText);
  const struckRanges = findStruckRanges(markedText);
  const text = removeStrikeMarks(markedText);
  const searchText = normalizeQuoteMarks(text).replaceAll("\n", " ");

  function createMatch(quoteStart: number, quoteEnd: number): QuoteMatch {
    const { start, end } = expandToWholeNumbers(text, quoteStart, quoteEnd);
    const startedCount = struckRanges.findLastIndex((range) => range.start < end) + 1;
    const endedCount = struckRanges.findLastIndex((range) => range.end <= start) + 1;
    const overlapping = struckRanges.slice(endedCount, startedCount);
    const markedStart = Math.min(start, overlapping[0]?.start ?? start) + endedCount * 2 * STRIKE_MARK_LENGTH;
    const markedEnd = Math.max(end, overlapping.at(-1)?.end ?? end) + startedCount * 2 * STRIKE_MARK_LENGTH;
    return {
      text: markedText.slice(markedStart, markedEnd),
      omission: classifyOmission(text.slice(start, quoteStart), text.slice(quoteEnd, end)),
      isStruck: overlapping.length > 0,
    };
  }

  return function* (variants) {
    for (const variant of variants) {
      let matchCount = 0;
      for (let start = searchText.indexOf(variant); start >= 0; start = searchText.indexOf(variant, start + 1)) {
        if (isInsideWord(text, start) || isInsideWord(text, start + variant.length)) continue;
        yield createMatch(start, start + variant.length);
        if (++matchCount === MAX_MATCHES_PER_VARIANT) break;
      }
    }
  };
}

/** Whether `quote` says what the page says at `match`: it omits no part of a number and no strike marks. */
export const isFaithfulQuote = (quote: string, { omission, isStruck }: QuoteMatch): boolean =>
  !omission && (!isStruck || quote.includes("~~"));

/** Finds text on a page. The result is expanded as in `QuoteMatch`, so it is safe to cite even if the query is not. */
export function findQuote(pageText: string, variants: readonly string[]): string | undefined {
  let expanded: QuoteMatch | undefined;
  for (const match of createQuoteMatcher(pageText)(variants)) {
    if (!match.omission && !match.isStruck) return normalizeWhitespace(match.text);
    if (match.omission !== "digits") expanded ??= match;
  }
  return expanded && normalizeWhitespace(expanded.text);
}
