import { isCheckboxMark, renderMarks, stripMarks } from "../dom/marks.ts";
import { maskMarkedText, maskText } from "../dom/masking.ts";

/** A heading, paragraph, list item, table row or code listing. */
export interface Block {
  kind: "heading" | "paragraph" | "item" | "term" | "row" | "code";
  /** The visible plain text. Each cell ends with a tab. */
  text: string;
  /** The marked text (see marks.ts), if it differs from `text`. */
  marked?: string;
  markdown: string;
  /** A list item's number, letter or symbol and a space, or "". It precedes the text but cannot be quoted. */
  markerPrefix: string;
  /** Whether the page still has the text node that the block starts with. */
  isCurrent(): boolean;
  /** The heading level, or 0 for other blocks. */
  level: number;
  /** Whether the block is in navigation, a banner or a footer, or outside the main element. */
  isAside: boolean;
  /** The element that contains the start of the block's text. */
  element: Element;
  /** The table's first row, for every later row. */
  header?: Block;
}

/** The formatting context of the text that is being written. */
export interface BlockContext {
  kind: Block["kind"];
  level: number;
  isAside: boolean;
  /** The line prefix, such as "> " or a list's indentation. */
  indent: string;
  table?: { header?: Block };
  /** Typed text is reported, but it is not the page's own and cannot be quoted. */
  isTyped?: boolean;
}

const BLANK_TEXT = /^[\s\u200b\ufdd0-\ufdd3\u{e0000}-\u{e007f}]*$/u;

/** Buffers inline text, and completes a block at each break. */
export class BlockWriter {
  readonly blocks: Block[] = [];
  /** If set, the closing markup that has been written, so that a link's URL is written only once. */
  writtenLinks?: Set<string>;
  #text = "";
  #markdown = "";
  /** Reading this from `#text` would flatten the growing string on every write. */
  #lastCharacter = "";
  #start?: { context: BlockContext; element: Element; node?: Text };
  #opening = "";
  #unclosed: string[] = [];
  #isSpacePending = false;
  #cellCount = 0;
  /** Set from the start of a list item until its first block is written. */
  #listItem?: { marker?: string };
  #isNewlinePending = false;

  write(raw: string, context: BlockContext, element: Element, node?: Text): void {
    if (context.kind === "code") {
      if (!raw || (!this.#start && BLANK_TEXT.test(raw) && raw.includes("\n"))) return;
      const code = this.#isNewlinePending && !raw.startsWith("\n") ? `\n${raw}` : raw;
      this.#isNewlinePending = false;
      this.#append(code, code, context, element, node);
      return;
    }
    const spaced = raw.replace(/\s+/g, " ");
    const trimmed = spaced.trim();
    if (spaced.startsWith(" ")) this.writeSpace();
    if (!trimmed) return;
    this.#append(trimmed, context.kind === "row" ? trimmed.replaceAll("|", "\\|") : trimmed, context, element, node);
    if (spaced.endsWith(" ")) this.writeSpace();
  }

  /** A block boundary starts a new line only if the current one has text. With `isForced`, as for `<br>`, always. */
  endCodeLine(context: BlockContext, element: Element, isForced: boolean): void {
    if (isForced) this.write(this.#isNewlinePending ? "\n\n" : "\n", context, element);
    else this.#isNewlinePending = this.#lastCharacter !== "" && this.#lastCharacter !== "\n";
  }

  startListItem(marker: string | undefined): void {
    this.#listItem = { marker: marker && maskText(marker) };
  }

  endListItem(): void {
    this.endBlock();
    this.#listItem = undefined;
  }

  writeSpace(): void {
    const last = this.#lastCharacter || " ";
    this.#isSpacePending = last !== " " && last !== "\t" && !isCheckboxMark(last);
  }

  /** Opens inline Markdown, and returns the function that closes it. Markup around no text is omitted. */
  openMarkup(opening: string, closing: string): () => void {
    const [blocks, before] = [this.blocks.length, this.#opening];
    this.#opening += opening;
    this.#unclosed.push(closing);
    return () => {
      const pendingClosing = this.blocks.length === blocks ? this.#unclosed.pop() : undefined;
      if (pendingClosing === undefined) return;
      if (this.#opening === before + opening) this.#opening = before;
      else this.#markdown += pendingClosing;
    };
  }

  openLink(href: string): (() => void) | undefined {
    const closing = `](${href})`;
    return this.writtenLinks?.has(closing) ? undefined : this.openMarkup("[", closing);
  }

  endCell(context: BlockContext, element: Element): void {
    this.#start ??= { context, element };
    this.#text += "\t";
    this.#markdown += " | ";
    this.#lastCharacter = "\t";
    this.#isSpacePending = false;
    this.#cellCount += 1;
  }

  /** Completes the current block, if there is one. */
  endBlock(): void {
    const start = this.#start;
    if (!start) return;
    if (!BLANK_TEXT.test(this.#text)) {
      // A link that spans several blocks is written on the first.
      if (!this.#opening) this.#markdown += this.#unclosed.reverse().join("");
      this.#unclosed = [];
      this.#opening = "";
      this.#push(start.context, start.element, start.node);
    }
    this.#text = this.#markdown = this.#lastCharacter = "";
    this.#start = undefined;
    this.#isSpacePending = this.#isNewlinePending = false;
    this.#cellCount = 0;
  }

  #append(text: string, markdown: string, context: BlockContext, element: Element, node?: Text): void {
    this.#start ??= { context, element };
    this.#start.node ??= node;
    this.#lastCharacter = text.at(-1) ?? "";
    const space = this.#isSpacePending ? " " : "";
    if (this.#opening) for (const closing of this.#unclosed) this.writtenLinks?.add(closing);
    this.#text += space + (context.isTyped ? "…" : text);
    this.#markdown += space + this.#opening + markdown;
    this.#opening = "";
    this.#isSpacePending = false;
  }

  #push(context: BlockContext, element: Element, node?: Text): void {
    const { kind, level, isAside, table } = context;
    const marked = maskMarkedText(this.#text.trimEnd());
    const text = stripMarks(marked).trimEnd();
    const data = node?.data;
    const block: Block = {
      kind: kind === "item" && !this.#listItem ? "paragraph" : kind,
      text,
      marked: marked === text ? undefined : marked,
      markdown: this.#format(context),
      markerPrefix: this.#listItem?.marker ? `${this.#listItem.marker} ` : "",
      isCurrent: () => (node ?? element).isConnected && node?.data === data,
      level: kind === "heading" ? level : 0,
      isAside,
      element,
      header: kind === "row" ? table?.header : undefined,
    };
    if (kind === "row" && table) table.header ??= block;
    this.#listItem = undefined;
    this.blocks.push(block);
  }

  #format({ kind, level, indent, table }: BlockContext): string {
    const body = renderMarks(maskMarkedText(this.#markdown)).trimEnd();
    const marker = this.#listItem?.marker;
    if (kind === "code") return `\`\`\`\n${body}\n\`\`\``;
    if (kind === "heading") return `${"#".repeat(level)} ${marker ? `${marker} ` : ""}${body}`;
    if (kind === "row") return table?.header ? `| ${body}` : `| ${body}\n|${"---|".repeat(this.#cellCount)}`;
    return (this.#listItem ? `${indent.slice(0, -2)}${marker ?? "-"} ` : indent) + body;
  }
}

/** Returns the Markdown separator between two blocks. List items and table rows have no blank line between them. */
export const getBlockSeparator = (before: Block, after: Block): string =>
  before.kind === "term" || (before.kind === after.kind && (after.kind === "item" || after.header)) ? "\n" : "\n\n";
