import { getByteLength, truncateToBytes } from "../policy/text.ts";
import type { Chunk, Passage } from "./passages.ts";

const GAP = "…";
// Covers a line break and a gap marker.
const CHUNK_OVERHEAD_BYTES = 6;

function formatChunk({ kind, markdown, ...chunk }: Chunk): string {
  if (markdown) return markdown;
  const text = chunk.marked ?? chunk.text;
  if (kind === "heading") return `## ${text}`;
  return kind === "row" || kind === "columns" ? text.replaceAll("\t", " | ") : text;
}

const countBytes = (chunks: Chunk[]): number =>
  chunks.reduce((sum, chunk) => sum + getByteLength(formatChunk(chunk)) + CHUNK_OVERHEAD_BYTES, 0);

function truncateChunk(chunk: Chunk, maxBytes: number): Chunk[] {
  const truncate = (fullText: string): string =>
    truncateToBytes(fullText, maxBytes - CHUNK_OVERHEAD_BYTES - getByteLength(GAP));
  const fullText = chunk.marked ?? chunk.text;
  const [text, start] = [truncate(chunk.text), truncate(fullText)];
  if (!text) return [];
  const quotable = chunk.quotable && truncate(chunk.quotable);
  const markdown = start === fullText ? start : start + GAP;
  return [{ ...chunk, text, quotable, marked: chunk.marked && start, markdown }];
}

/** The passages selected from one page. They are formatted in document order. */
export class PassageSelection {
  readonly #chunks = new Map<number, Chunk>();

  get isEmpty(): boolean {
    return this.#chunks.size === 0;
  }

  /** Adds a passage and its context if they fit, and returns the bytes used. The first passage is truncated to fit. */
  add({ chunk, context }: Passage, maxBytes: number): number {
    let added = [...context, chunk].filter(({ index }) => !this.#chunks.has(index));
    if (countBytes(added) > maxBytes) added = this.isEmpty ? truncateChunk(chunk, maxBytes) : [];
    for (const addedChunk of added) this.#chunks.set(addedChunk.index, addedChunk);
    return countBytes(added);
  }

  /** Returns the selected, possibly truncated, chunk of a passage. */
  getSelectedChunk({ chunk }: Passage): Chunk | undefined {
    return this.#chunks.get(chunk.index);
  }

  /** Returns the Markdown with gaps marked, and the visible text of each contiguous range of chunks. */
  format(): { markdown: string; shown: string[] } {
    let markdown = "";
    const visibleTexts: string[] = [];
    let previous: Chunk | undefined;
    for (const chunk of [...this.#chunks.values()].sort((a, b) => a.index - b.index)) {
      const isAdjacent = previous?.index === chunk.index - 1;
      const separator = isAdjacent && chunk.isContinuation ? "" : "\n";
      const needsGapMarker = !isAdjacent && chunk.kind !== "heading" && (previous || chunk.isContinuation);
      markdown += `${previous ? separator : ""}${needsGapMarker ? `${GAP} ` : ""}${formatChunk(chunk)}`;
      visibleTexts.push((isAdjacent ? visibleTexts.pop() + separator : "") + (chunk.quotable ?? chunk.text));
      previous = chunk;
    }
    return { markdown, shown: visibleTexts };
  }
}
