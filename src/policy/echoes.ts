import { UNSPACED_SCRIPT } from "./quotes.ts";

// A hyphenated slug is one token, so "#refund-policy" does not match the heading "Refund policy".
const TOKEN = new RegExp(
  String.raw`${UNSPACED_SCRIPT.source}|(?:[-_]?(?!${UNSPACED_SCRIPT.source})[\p{L}\p{N}\p{M}])+`,
  "gu",
);
const SENTENCE_BREAK = /\n|(?<=[.!?]['"’”)]?) |(?<=[。！？])/;
// A shared run of this many words is attributed to the input. A shorter one counts only if it is an entire input.
const MIN_SHARED_WORDS = 3;
// Up to this many words are a name or a search term, which the site's own sentences may contain.
const MAX_TERM_WORDS = 3;

const tokenize = (text: string): string[] =>
  text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .toLowerCase()
    .match(TOKEN)
    ?.map((token) => token.replace(/^[-_]/, "")) ?? [];

/** In scripts without spaces a token is one character, and a word has about two. */
const countWords = (tokens: string[]): number =>
  tokens.reduce((count, token) => count + (UNSPACED_SCRIPT.test(token) ? 0.5 : 1), 0);

const toPhrase = (tokens: string[]): string => ` ${tokens.join(" ")} `;

/** Returns the tokens of `sentence` that come from `inputPhrases`. */
function findEchoedTokens(sentence: string[], inputPhrases: string[]): string[] {
  const isEchoed = sentence.map(() => false);
  for (let start = 0; start < sentence.length; start += 1) {
    for (let end = start + 1; end <= sentence.length; end += 1) {
      const run = sentence.slice(start, end);
      const phrase = toPhrase(run);
      if (!inputPhrases.some((input) => input.includes(phrase))) break;
      const isLongRun = countWords(run) >= MIN_SHARED_WORDS;
      if (isLongRun || inputPhrases.includes(phrase)) isEchoed.fill(true, start, end);
      if (isLongRun) break;
    }
  }
  return sentence.filter((_, index) => isEchoed[index]);
}

/**
 * Whether `quote` repeats `inputs` instead of stating something of the site's own: all of it is input, or one of its
 * sentences is a phrase of input, or mostly consists of one. "Thanks, Ada." is not an echo of "Ada".
 */
export function isEcho(quote: string, inputs: readonly string[]): boolean {
  const inputPhrases = inputs.map(tokenize).flatMap((tokens) => (tokens.length > 0 ? toPhrase(tokens) : []));
  if (inputPhrases.length === 0) return false;
  const quoteTokens = tokenize(quote);
  const quotePhrase = toPhrase(quoteTokens);
  if (inputPhrases.some((input) => input.includes(quotePhrase))) return true;
  if (findEchoedTokens(quoteTokens, inputPhrases).length === quoteTokens.length) return true;
  return quote.split(SENTENCE_BREAK).some((sentence) => {
    const tokens = tokenize(sentence);
    const [wordCount, echoedCount] = [countWords(tokens), countWords(findEchoedTokens(tokens, inputPhrases))];
    if (echoedCount === wordCount) return wordCount >= MIN_SHARED_WORDS;
    return echoedCount > MAX_TERM_WORDS && echoedCount > wordCount / 2;
  });
}

/** Returns the texts in a URL that a page could echo: the query, the fragment, and path segments that contain spaces. */
export function extractUrlInputs(href: string): string[] {
  const url = URL.parse(href, "https://relative.invalid");
  if (!url) return [];
  const decodeParameters = (encoded: string): string[] =>
    [...new URLSearchParams(encoded)].map(([name, value]) => value || name);
  const pathInputs = url.pathname.split("/").flatMap(decodeParameters);
  return [
    ...pathInputs.filter((segment) => /\s/.test(segment)),
    ...decodeParameters(url.search),
    ...decodeParameters(url.hash.slice(1)),
  ];
}
