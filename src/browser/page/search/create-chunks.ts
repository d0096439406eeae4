import { truncateToBytes } from "../../../policy/text.ts";
import type { Chunk } from "../../../search/passages.ts";
import { isMatch } from "../dom/composed-tree.ts";
import { renderMarks, sliceMarkedText, stripMarks, toQuotableText } from "../dom/marks.ts";
import type { Block } from "../text/block-writer.ts";

const CHUNK_CHARS = { min: 160, target: 400, max: 640 };
const SENTENCE_END = /[.!?][)"”]? (?=[^a-z])|[。！？]/g;
const LABEL_CHARS = 140;
// A link with more text than this is an unclosed tag, and not a card.
const CARD_CHARS = 1000;
const NOTE = "aside, [role=note], .note, .tip, .warning, .caution, .important, .admonition, .callout";

/** A heading, or a term whose definition extends to the end of `scope`. */
interface SectionLabel {
  chunkIndex: number;
  level: number;
  scope?: Element | null;
}

function takeFirstChunk(text: string, isCode: boolean): string {
  const window = text.slice(0, CHUNK_CHARS.max);
  const breaks = isCode ? [/\n\s*\n/g, /\n/g] : [SENTENCE_END];
  for (const pattern of breaks) {
    const ends = Array.from(window.matchAll(pattern), (match) => match.index + match[0].length);
    const usableEnds = ends.filter((offset) => offset >= CHUNK_CHARS.min);
    const end = usableEnds.findLast((offset) => offset <= CHUNK_CHARS.target) ?? usableEnds[0];
    if (end) return text.slice(0, end);
  }
  return truncateToBytes(window, CHUNK_CHARS.target);
}

/** Splits a long block at sentence boundaries, without dropping any text. */
function splitBlock({ text, marked, kind }: Block): string[] {
  const parts: string[] = [];
  const source = marked ?? text;
  for (let start = 0; start < source.length;) {
    const rest = source.slice(start);
    const isLast = rest.length <= CHUNK_CHARS.target + CHUNK_CHARS.min;
    const end = start + (isLast ? rest : takeFirstChunk(rest, kind === "code")).length;
    parts.push(marked ? sliceMarkedText(marked, start, end) : source.slice(start, end));
    start = end;
  }
  return parts;
}

// Cached, because an unclosed tag can wrap a whole page and would be measured again for each block.
let lengths = new WeakMap<Element, number>();

function getTextLength(element: Element): number {
  const length = lengths.get(element) ?? element.textContent.replace(/\s+/g, " ").trim().length;
  lengths.set(element, length);
  return length;
}

function isNavigation({ isAside, element, text, kind }: Block): boolean {
  if (isAside) return true;
  if (kind === "heading") return false;
  let linked = 0;
  let link = element.closest("a[href]");
  for (; link?.localName === "a" && linked < text.length; link = link.nextElementSibling)
    linked += getTextLength(link) + 1;
  return linked > text.length * 0.6 && linked < text.length + CARD_CHARS;
}

/** Returns the element that a block labels, if the block is a term, summary, caption, question or bold line. */
function getLabelScope({ kind, element, text }: Block): Element | null | undefined {
  if (kind === "term") return element.closest("dl");
  // The heading of a note does not end the section that contains the note.
  if (kind === "heading") return isMatch(element.parentElement, NOTE) ? element.parentElement : undefined;
  if (kind !== "paragraph" || text.length > LABEL_CHARS) return undefined;
  const caption = element.closest("summary, caption, legend");
  const bold = element.closest("b, strong");
  const isTitle = /[?？]$/.test(text) || (bold && getTextLength(bold) === text.length);
  return (caption ?? (isTitle ? element.closest("p, div") : undefined))?.parentElement;
}

/** Classifies a table's first row as column headers, as data, or as unknown. */
function classifyFirstRow({ kind, header, element }: Block): "columns" | "fact" | "unknown" | undefined {
  if (kind !== "row" || header) return undefined;
  const row = element.closest("tr, [role=row]");
  if (isMatch(row, "thead > *, :has(> [role=columnheader]), tr:not(:has(> td))")) return "columns";
  return row?.querySelector("th") && row.firstElementChild?.textContent.trim() ? "fact" : "unknown";
}

/** Splits a page's blocks into chunks, and links each chunk to its heading or term. */
export function createChunks(blocks: Block[], { withMarkdown = false } = {}): Chunk[] {
  lengths = new WeakMap();
  const chunks: Chunk[] = [];
  const labels: SectionLabel[] = [];
  const headers = new Map<Block | undefined, number>();
  for (const block of blocks) {
    const navigation = isNavigation(block);
    const scope = navigation ? undefined : getLabelScope(block);
    const endsLabel = (label: SectionLabel): boolean => {
      if (block.kind === "heading" && !scope) return Boolean(label.scope) || label.level >= block.level;
      if (!label.scope) return false;
      // Consecutive terms share one definition.
      return scope === label.scope ? label.chunkIndex !== chunks.length - 1 : !label.scope.contains(block.element);
    };
    for (let last = labels.at(-1); last && !block.isAside && endsLabel(last); last = labels.at(-1)) labels.pop();
    const [chunkIndex, labelIndex] = [chunks.length, block.isAside ? undefined : labels.at(-1)?.chunkIndex];
    const parts = splitBlock(block);
    const role = classifyFirstRow(block);
    for (const [index, part] of parts.entries()) {
      const markerPrefix = index === 0 ? block.markerPrefix : "";
      chunks.push({
        index: chunkIndex + index,
        kind: scope ? "term" : role === "columns" ? role : block.kind,
        text: block.marked ? stripMarks(part) : part,
        marked: block.marked || markerPrefix ? markerPrefix + renderMarks(part) : undefined,
        quotable: block.marked && toQuotableText(part),
        markdown: withMarkdown && parts.length === 1 ? block.markdown : undefined,
        isContinuation: index > 0 || undefined,
        labelIndex,
        headerIndex: headers.get(block.header),
        isNavigation: navigation || undefined,
      });
    }
    if (role && role !== "fact") headers.set(block, chunkIndex);
    if (!block.isAside && (scope || block.kind === "heading")) labels.push({ chunkIndex, level: block.level, scope });
  }
  return chunks;
}
