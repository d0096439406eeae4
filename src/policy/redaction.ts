import { escapeRegExp } from "./text.ts";

export const REDACTED = "[protected]";

// A shorter value occurs by chance inside other words and numbers, which must not be redacted.
const MIN_LONG_VALUE_CHARS = 8;
// A pattern for a few thousand consecutive characters overflows the stack of the regular expression compiler.
const CHUNK_CHARS = 512;
const NAMED_ENTITIES: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };
// Turkish, Greek and Lithuanian have their own case mappings.
const CASING_LOCALES = ["en", "tr", "el", "lt"];
// Mappings that depend on the position in a word, or that only CSS text-transform applies.
const EXTRA_CASE_VARIANTS: Record<string, string[]> = { σ: ["ς"], ß: ["ẞ"], ss: ["Ss"] };
// A longer value is a key or a document, for which the rarer forms would make the pattern too slow to compile.
const MAX_PASSWORD_CHARS = 200;
const MIN_SEPARATED_CHARS = 4;
// From this length on, a value is also matched in groups, as one-time codes are displayed: "123 456".
const MIN_GROUPED_CHARS = 6;
// Explicit ranges: a Unicode property class between every two characters takes seconds to compile.
const SPACING_SEPARATORS = String.raw`\s\u00ad\u00b7\u200b-\u2015\u2022\u2060|_*\-`;
const PUNCTUATION = String.raw`!-/:-@[-\x60{-~`;
const MAX_SEPARATOR_CHARS = 9;

export const isLongValue = (value: string): boolean => value.length >= MIN_LONG_VALUE_CHARS;

const compareLongestFirst = (a: string, b: string): number => b.length - a.length;
const encodeUtf8 = (text: string): number[] => [...new TextEncoder().encode(text)];
const encodeBase64 = (bytes: number[]): string => btoa(String.fromCharCode(...bytes));
const toHexPattern = (code: number, digits: number): string =>
  code
    .toString(16)
    .padStart(digits, "0")
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);

/** Patterns for one code point as it is written in text, in a URL (encoded once or twice), in JSON and in HTML. */
function getEncodingPatterns(character: string): string[] {
  const code = character.codePointAt(0) ?? 0;
  const percentEscapes = encodeUtf8(character).map((byte) => `%(?:25)?${toHexPattern(byte, 2)}`);
  const jsonEscapes = character.split("").map((unit) => `\\\\u${toHexPattern(unit.charCodeAt(0), 4)}`);
  return [
    percentEscapes.join(""),
    jsonEscapes.join(""),
    `&#(?:0*${code}|[xX]0*${toHexPattern(code, 1)});`,
    ...(NAMED_ENTITIES[character] ? [`&${NAMED_ENTITIES[character]};`] : []),
    ...(/\s/.test(character) ? ["\\s", "\\+", "%2[bB]", "\\\\[ntr]"] : [escapeRegExp(character)]),
    ...(/[\p{L}\p{N}\s]/u.test(character) ? [] : [`\\\\${escapeRegExp(character)}`]),
  ];
}

/** Drops duplicates, which would make a failing match take exponential time. */
const joinAlternatives = (patterns: string[]): string => `(?:${[...new Set(patterns)].join("|")})`;

/** Returns `text` in every letter case and Unicode normalization form: "ß" gives "SS", and "i" the Turkish "İ". */
function getCaseVariants(text: string): string[] {
  const uppercase = CASING_LOCALES.map((locale) => text.toLocaleUpperCase(locale));
  const lowercase = [text, text.toUpperCase()].flatMap((each) =>
    CASING_LOCALES.map((locale) => each.toLocaleLowerCase(locale)),
  );
  const variants = [text, ...uppercase, ...lowercase, ...lowercase.flatMap((each) => EXTRA_CASE_VARIANTS[each] ?? [])];
  return [...new Set(variants.flatMap((variant) => [variant, variant.normalize("NFC"), variant.normalize("NFD")]))];
}

/** A pattern for one character, with its combining marks, in any letter case and encoding. */
function createCharacterPattern(character: string): string {
  const toPatterns = (variant: string): string[] => {
    const patterns = [...variant].map(getEncodingPatterns);
    return patterns.length === 1 ? patterns.flat() : [patterns.map(joinAlternatives).join("")];
  };
  // The longest variant comes first, so that no combining mark is left behind at the end of a match.
  return joinAlternatives(getCaseVariants(character).sort(compareLongestFirst).flatMap(toPatterns));
}

/** Pages collapse runs of whitespace, and drop it at the ends. */
const createTextPattern = (value: string): string =>
  (value.trim().match(/\s+|\P{M}\p{M}*|\p{M}+/gu) ?? [])
    .map((part) =>
      /^\s+$/.test(part)
        ? `${joinAlternatives([...part].flatMap(getEncodingPatterns))}{1,${part.length + 8}}`
        : createCharacterPattern(part),
    )
    .join("");

/** Matches the value's letters and digits with other separators between them, as in "4111-1111" or "t r 0 u b". */
function createSeparatedPatterns(value: string): string[] {
  const characters = value.match(/[\p{L}\p{N}]\p{M}*/gu) ?? [];
  if (characters.length < MIN_SEPARATED_CHARS || characters.length > MAX_PASSWORD_CHARS) return [];
  const patterns = characters.map((each) => joinAlternatives(getCaseVariants(each).sort(compareLongestFirst)));
  const trailing = [...(/[^\p{L}\p{N}\p{M}]{1,8}$/u.exec(value)?.[0].replace(/\s/g, "") ?? "")];
  const trailingPattern = trailing.map((symbol) => `(?:\\s{0,2}${escapeRegExp(symbol)})?`).join("");
  const ownSymbols = [...new Set(value.match(/[^\p{L}\p{N}\p{M}\p{ASCII}]/gu))].join("");
  const anySeparator = `[${SPACING_SEPARATORS}${PUNCTUATION}${ownSymbols}]{0,${MAX_SEPARATOR_CHARS}}`;
  if (characters.length >= MIN_LONG_VALUE_CHARS) return [patterns.join(anySeparator) + trailingPattern];
  // A short value needs stronger evidence: the PIN 1234 is not in "12.34" or "12-34".
  const separator = `[${SPACING_SEPARATORS}]{${characters.length < MIN_GROUPED_CHARS ? 1 : 0},3}`;
  return [requireWordBoundaries(patterns.join(separator)) + trailingPattern];
}

const requireWordBoundaries = (pattern: string): string =>
  `(?<=^|[^A-Za-z0-9]|%[0-9A-Fa-f]{2})(?:${pattern})(?![A-Za-z0-9])`;

/** Splits `value` into chunks of equal length, so that none is short enough to match unrelated text. */
function splitIntoChunks(value: string): string[] {
  const characters = [...value];
  const count = Math.ceil(characters.length / CHUNK_CHARS);
  const size = characters.length / count;
  return Array.from({ length: count }, (_, index) =>
    characters.slice(Math.round(index * size), Math.round((index + 1) * size)).join(""),
  );
}

/** Patterns for the base64 characters that depend only on `bytes`, for each of the three possible alignments. */
function createBase64Patterns(bytes: number[]): string[] {
  return [0, 1, 2].map((offset) => {
    const encoded = encodeBase64([...Array(offset).fill(0), ...bytes]);
    const core = encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
    return core.replace(/[+/]/g, (sign) => (sign === "+" ? "(?:[+-]|%2[bB])" : "(?:[/_]|%2[fF])"));
  });
}

function createValuePatterns(value: string): string[] {
  const textPattern = createTextPattern(value);
  if (!textPattern) return [];
  const variantBytes = (value.length <= MAX_PASSWORD_CHARS ? getCaseVariants(value) : [value]).map(encodeUtf8);
  if (isLongValue(value)) {
    const hexPatterns = variantBytes.map((bytes) => bytes.map((byte) => toHexPattern(byte, 2)).join(""));
    return [textPattern, ...variantBytes.flatMap(createBase64Patterns), ...hexPatterns];
  }
  const base64Patterns = variantBytes.map((bytes) => escapeRegExp(encodeBase64(bytes).replace(/=+$/, "")));
  return [requireWordBoundaries([textPattern, ...(value.length >= 4 ? base64Patterns : [])].join("|"))];
}

/** Returns a global pattern that matches any of `values` in any common encoding, or undefined if there are none. */
export function createRedactionPattern(values: readonly string[]): RegExp | undefined {
  const chunks = values.flatMap(splitIntoChunks).sort(compareLongestFirst);
  const patterns = [...chunks.flatMap(createValuePatterns), ...chunks.flatMap(createSeparatedPatterns)];
  return patterns.length > 0 ? new RegExp(patterns.join("|"), "g") : undefined;
}

/** Replaces the matches of `pattern` in every string of a JSON value, and in its keys below the top two levels. */
export function redact<Value>(value: Value, pattern: RegExp | undefined, depth = 0): Value {
  if (!pattern) return value;
  if (typeof value === "string") return value.replace(pattern, REDACTED) as Value;
  if (Array.isArray(value)) return value.map((item) => redact(item, pattern, depth)) as Value;
  if (!value || typeof value !== "object") return value;
  const redactKey = (key: string): string => (depth > 1 ? redact(key, pattern) : key);
  const entries = Object.entries(value).map(([key, inner]) => [redactKey(key), redact(inner, pattern, depth + 1)]);
  return Object.fromEntries(entries) as Value;
}

/** Like `redact`, but for every key and number too. A number that contains a protected value becomes a string. */
export function redactData(data: unknown, pattern: RegExp | undefined): unknown {
  if (!pattern) return data;
  const redactNumber = (_: string, value: unknown): unknown =>
    typeof value === "number" && String(value).search(pattern) >= 0 ? REDACTED : value;
  return redact(JSON.parse(JSON.stringify(data), redactNumber), pattern, Number.POSITIVE_INFINITY);
}
