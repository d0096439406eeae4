import { findQuote } from "../../../policy/quotes.ts";
import { escapeRegExp, getByteLength } from "../../../policy/text.ts";
import { removeAnchor } from "../../../policy/url-fragments.ts";
import { renderMarks, takeMarkedChunk, toQuotableText } from "../dom/marks.ts";
import { getPageInfo } from "../page-info.ts";
import type { Excerpt, ReadingApi, TextPosition } from "./api.ts";
import { type Block, getBlockSeparator } from "./block-writer.ts";
import { readWithReveal } from "./reveal.ts";
import { TextExtractor } from "./text-extractor.ts";

const MAX_STORED_EXTRACTORS = 3;

// A cursor continues the extractor that issued it, so paging takes linear time. An unknown id is from another document.
const extractors = new Map<number, { id: number; extractor: TextExtractor; url: string }>();

/** Returns the extractor for `from`, a new one if `from` has none, or undefined if the page has changed since. */
function getExtractor(from?: TextPosition, isRestart = false): { id: number; extractor: TextExtractor } | undefined {
  const url = removeAnchor(location.href);
  if (from?.extractorId) {
    const stored = extractors.get(from.extractorId);
    if (stored?.url !== url || stored.extractor.getBlock(from.block)?.isCurrent() === false) return undefined;
    if (!isRestart) return stored;
  }
  const id = from?.extractorId || 1 + Math.floor(Math.random() * (36 ** 5 - 1));
  const extractor = new TextExtractor(document, { omitsRepeatedLinks: true });
  extractors.set(id, { id, extractor, url });
  for (const oldId of [...extractors.keys()].slice(0, -MAX_STORED_EXTRACTORS)) extractors.delete(oldId);
  return { id, extractor };
}

function read(maxBytes: number, start?: TextPosition | "anchor", isRestart = false): Excerpt {
  const from = start === "anchor" ? undefined : start;
  const { id, extractor } = getExtractor(from, isRestart) ?? {};
  if (!id || !extractor) return { markdown: "", shown: [], frames: [], isStale: true };
  const target = start === "anchor" ? document.querySelector(":target") : null;
  const skipped = target ? extractor.seek(target) : undefined;
  if (target && skipped === undefined) return read(maxBytes);
  let [markdown, quotableText, remainingBytes] = ["", "", maxBytes];
  let previous: Block | undefined;
  let offset = from?.offset ?? 0;
  const createExcerpt = (next?: TextPosition): Excerpt => {
    return { markdown, shown: [quotableText], next, frames: extractor.frames, skipped, extractorId: id };
  };

  for (let index = from?.block ?? skipped ?? 0; ; index += 1) {
    const block = extractor.getBlock(index);
    if (!block) return createExcerpt();
    const gap = previous ? getBlockSeparator(previous, block) : "";
    const mayFit = offset === 0 && block.markdown.length < remainingBytes;
    const blockBytes = mayFit ? getByteLength(block.markdown) + gap.length : Infinity;
    if (blockBytes <= remainingBytes) {
      markdown += gap + block.markdown;
      quotableText += `${block.marked ? toQuotableText(block.marked) : block.text}\n`;
      remainingBytes -= blockBytes;
    } else {
      if (offset === 0 && remainingBytes < maxBytes / 2)
        return createExcerpt({ extractorId: id, block: index, offset });
      // A block that is too long for one excerpt is returned in chunks, without its links.
      const marked = block.marked ?? block.text;
      const prefix = gap + (offset === 0 ? block.markerPrefix : "");
      const { chunk, end } = takeMarkedChunk(marked, offset, remainingBytes - getByteLength(prefix));
      markdown += prefix + renderMarks(chunk);
      quotableText += `${toQuotableText(chunk)}\n`;
      remainingBytes -= getByteLength(prefix + renderMarks(chunk));
      if (end < marked.length) return createExcerpt({ extractorId: id, block: index, offset: end });
    }
    [previous, offset] = [block, 0];
  }
}

export const readingApi: ReadingApi = {
  getPageInfo,
  read: (maxBytes, from) => readWithReveal((isRestart) => read(maxBytes, from, isRestart)),
  locate(readings) {
    const extractor = new TextExtractor(document);
    const blocks = extractor.getAllBlocks();
    const text = blocks.map((block) => toQuotableText(block.marked ?? block.text)).join("\n");
    const quote = findQuote(text, readings);
    if (quote === undefined) return { frames: extractor.frames };
    // The match retains the line breaks between blocks, which a text fragment link needs.
    const found = new RegExp(escapeRegExp(quote).replaceAll(" ", "\\s+")).exec(text);
    return { shown: found?.[0] ?? quote, frames: [] };
  },
};
