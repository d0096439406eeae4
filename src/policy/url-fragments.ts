import { normalizeWhitespace, removeStrikeMarks } from "./quotes.ts";

/** Removes a plain anchor. Fragments that start with "#/" or "#!" are client-side routes, and are retained. */
export const removeAnchor = (href: string): string => href.replace(/#(?![/!]).*/s, "");

export const removeFragment = (href: string): string => href.replace(/#.*/s, "");

// Browsers match each part of a text directive within one block, and long parts often fail to match.
const MAX_EXACT_CHARS = 300;
const EDGE_WORDS = 6;
// Words with the extractor's notation for superscripts, subscripts and roots, which the DOM does not contain.
const NOTATION = /(?:^| )\S*(?:[\^√]|(?<!\p{L}{2})_)\S* ?/u;

const encodeDirectivePart = (part: string): string => encodeURIComponent(part.toWellFormed()).replaceAll("-", "%2D");

/** Splits `quote` at the block boundaries (lines and table cells) that it crosses in the page's text. */
function splitQuoteIntoBlocks(quote: string, pageText: string): string[] {
  const lines = pageText.split(/[\n\t]/);
  const blocks = lines.map(normalizeWhitespace).filter(Boolean);
  const start = blocks.join(" ").indexOf(quote);
  if (start < 0) return [quote];
  let offset = 0;
  return blocks.flatMap((block) => {
    const part = block.slice(Math.max(0, start - offset), Math.max(0, start + quote.length - offset));
    offset += block.length + 1;
    return part ? [part] : [];
  });
}

/** Returns a URL with a text fragment, which scrolls the page to `quote`. */
export function createQuoteLink(url: string, quote: string, pageText: string): string {
  const blocks = splitQuoteIntoBlocks(quote, pageText).flatMap((block) =>
    removeStrikeMarks(block).split(NOTATION).filter(Boolean),
  );
  const [firstWords, lastWords] = [(blocks[0] ?? quote).split(" "), (blocks.at(-1) ?? quote).split(" ")];
  const isShort = blocks.length <= 1 && (quote.length <= MAX_EXACT_CHARS || firstWords.length < 2 * EDGE_WORDS);
  const parts = isShort ? [firstWords] : [firstWords.slice(0, EDGE_WORDS), lastWords.slice(-EDGE_WORDS)];
  const directive = parts.map((words) => encodeDirectivePart(words.join(" "))).join(",");
  return `${url.replace(/#?:~:.*$/, "")}${/#(?!:~:)/.test(url) ? "" : "#"}:~:text=${directive}`;
}
