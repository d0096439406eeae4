/** A half-open range of UTF-16 offsets. */
export interface TextRange {
  start: number;
  end: number;
}

// Bounds the work for each offset. No number that a reader could take in is longer.
const CONTEXT_CHARS = 100;
const LOCAL_CURRENCIES = ["kr", "Kč", "zł", "Ft", "Rs", "Rp", "руб"];
const TOKEN = /(?:per|pour|por) ci?ento?\b|[A-Za-zÀ-ÖØ-öø-ž\u0370-\u04ff]+|[^\0-~]/gu;
const MULTIPLIER_WORD =
  /^(?:[kKMBT]|bn|mn|tn|[Mm]io|Mrd|Mds?|Tsd|mln|mld|mil|mille|lakhs?|crores?|тыс|млн|млрд|CR|DR|(?:[Hh]undred|[Tt]housand|[Dd]ozen)s?|[Tt]ausend|[Pp]rozent|(?:per|pour|por) ?ci?ento?|(?:(?:[MmBb]|[Tt]r)i(?:ll?i?[oó]n|ll?iard|ljo|ljard|lh[ãõ])|тысяч|миллион|миллиард).{0,3})$/;

/** The symbol that represents each class of token in a shape. The first match wins, and other tokens are unchanged. */
const SYMBOLS: [pattern: RegExp, symbol: string][] = [
  [MULTIPLIER_WORD, "%"],
  [/^[％٪‰‱十百千万萬億亿兆천만억]/, "%"],
  [/^[eE]$/, "e"],
  [/^[x×]$/, "x"],
  [/^(?:m|MM)$/, "m"],
  [/^(?:to|bis|à)$/, "t"],
  [/^[A-Z]{1,3}$/, "U"],
  [/^[A-Za-zÀ-ÖØ-öø-ž\u0370-\u04ff]/, "a"],
  [/\p{Nd}/u, "0"],
  [/\p{N}/u, "½"],
  [/\p{Sc}/u, "$"],
  [/\p{Zs}/u, " "],
  [/[\p{Pd}˗₋➖]/u, "-"],
  [/[＋∓△▲≈]/, "+"],
  [/[≤≥]/, "<"],
  [/[～]/, "~"],
  [/[’‘′´·٫٬．，]/, ","],
  [/[⁄∕]/, "/"],
];

let currencyWords: Set<string> | undefined;

function isCurrencyWord(word: string): boolean {
  if (!/^[A-Z]{3}$/.test(word)) return LOCAL_CURRENCIES.includes(word);
  currencyWords ??= new Set(Intl.supportedValuesOf("currency"));
  return currencyWords.has(word);
}

/**
 * Replaces each word and non-ASCII character with a symbol of the same length: "5 000 EUR" becomes "5 000 $$$". The
 * grammar below matches shapes, because with Unicode classes and word lists it takes 200 ms to compile in each page.
 */
const toShape = (text: string): string =>
  text.replace(TOKEN, (token) => {
    const symbol = isCurrencyWord(token) ? "$" : SYMBOLS.find(([pattern]) => pattern.test(token))?.[1];
    return symbol?.repeat(token.length) ?? token;
  });

// A space in these patterns never matches a newline or a tab, which separate blocks and table cells.
const SIGN = "[-−⁻+±~<>]";
const NOT_AFTER_WORD = String.raw`(?<![aexmtU\d½])`;
const CURRENCY = "U{0,3}[$]{1,3}";
// Each alternative is followed by more digits: groups, decimals, fractions, times and exponents.
const DIGIT_SEPARATOR = [
  "[.,'`_:]| ?/ ?",
  String.raw` (?=\d{3}(?!\d)|½|\d{1,3}/\d)`,
  // Raised cents are extracted as "$12 99".
  String.raw`(?<=\$[\d.,]{1,12}) (?=\d\d(?!\d))| (?=\d\d ?\$(?!\$*\s?\d))`,
  "[e^][-−+]?|[⁻⁺]| ?[x*] ?(?=10[½⁻^])",
].join("|");
const DIGITS = String.raw`(?:√|${NOT_AFTER_WORD}\.)?[\d½]+(?:(?:${DIGIT_SEPARATOR})[\d½]+)*(?:\^(?:\([^()\n]*\)|[aexmtU%]+))?`;
// After a word, a hyphen joins ("COVID-19") and a spaced dash separates ("Basic - $5").
const LEADING_SIGN = String.raw`(?:${NOT_AFTER_WORD}${SIGN}|[−<>±] ?|(?<=^|[\n\t]|[:=(] ?)- )`;
const PREFIX = `${LEADING_SIGN}?(?:${CURRENCY} ?${SIGN}?)?`;
const SUFFIX = String.raw`(?: ?%+|m+)?(?:[-−+](?![^\s.,;)]))?(?: ?${CURRENCY}(?!\$| ?\d))?`;
const AMOUNT = String.raw`(?:(?:${CURRENCY} ?)?\( ?${PREFIX}${DIGITS}${SUFFIX} ?\)|${PREFIX}${DIGITS})${SUFFIX}`;
const NUMBER = `${AMOUNT}(?:(?: ?[-−~±] ?| t+ )${AMOUNT})*`;
const NEGATIVE = /^\D*?(?:[-−⁻]|\(\$|\$ ?\()|\d[-−]$/;

/** Finds the number that `offset` splits, with its sign, currency, multiplier, and both ends if it is a range. */
export function findNumberAround(text: string, offset: number): TextRange | undefined {
  const contextStart = Math.max(0, offset - CONTEXT_CHARS);
  const context = text.slice(contextStart, offset + CONTEXT_CHARS);
  if (!/\p{N}/u.test(context)) return undefined;
  for (const match of toShape(context).matchAll(new RegExp(NUMBER, "g"))) {
    const start = contextStart + match.index;
    const end = start + match[0].length;
    if (end > offset) return start < offset ? { start, end } : undefined;
  }
  return undefined;
}

/** Expands a range of `text` so that it neither starts nor ends inside a number. */
export function expandToWholeNumbers(text: string, start: number, end: number): TextRange {
  return { start: findNumberAround(text, start)?.start ?? start, end: findNumberAround(text, end)?.end ?? end };
}

/** Whether `text` is empty, or is a currency symbol or code and nothing else. */
export const isCurrencyOrEmpty = (text: string): boolean => /^ ?(?:U{0,3}\$+ ?)?$/.test(toShape(text));

/** Every value that the numbers in `text` could have, with either a point or a comma as the decimal separator. */
export function parseNumericValues(text: string): Set<number> {
  const values = new Set<number>();
  for (const { 0: shape, index } of toShape(text).matchAll(new RegExp(AMOUNT, "g"))) {
    const amount = text.slice(index, index + shape.length);
    const sign = NEGATIVE.test(shape) ? -1 : 1;
    for (const [numeral] of amount.matchAll(/[.,]?\d+(?:[.,'’]\d+|\p{Zs}\d{3}(?!\d))*/gu)) {
      const digits = numeral.replace(/['’\s]/g, "");
      values.add(sign * Number(digits.replace(/(?<=\d),(?=\d{3}(?!\d))/g, "")));
      values.add(sign * Number(digits.replace(/(?<=\d)\.(?=\d{3}(?!\d))/g, "").replace(",", ".")));
    }
  }
  return values;
}
