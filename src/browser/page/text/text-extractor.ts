import { removeAnchor } from "../../../policy/url-fragments.ts";
import { isMatch } from "../dom/composed-tree.ts";
import { createFrameReference, getFrameDocument, isFrame } from "../dom/frame-handles.ts";
import { cachePerTask } from "../dom/timing.ts";
import { isVisible } from "../dom/visibility.ts";
import { type TextEvent, type VisibleElement, type WalkEvent, walkVisibleNodes } from "../dom/walk-visible-nodes.ts";
import type { FrameReference } from "./api.ts";
import { type Block, type BlockContext, BlockWriter } from "./block-writer.ts";

const MAX_HREF_CHARS = 300;
const ASIDE_ROLES = new Set(["navigation", "banner", "contentinfo", "search"]);

const getPageLocation = cachePerTask(() => ({
  pageUrl: removeAnchor(document.URL),
  origin: location.origin,
  directory: location.origin + location.pathname.replace(/[^/]*$/, ""),
}));

interface ExtractorOptions {
  /** Extracts this element instead of the whole document. */
  only?: Element;
  /** Field values may have been typed, and so are not the page's own text. */
  omitsFieldValues?: boolean;
  /** Writes each link's URL only once, for text that is read in order. */
  omitsRepeatedLinks?: boolean;
}

interface ExtractorLevel {
  context: BlockContext;
  isInLink?: boolean;
  isOmitted?: boolean;
  closeMarkup?: () => void;
}

function findMainElement(document: Document): Element | undefined {
  const articles = document.querySelectorAll("article");
  const candidates = [...document.querySelectorAll('main, [role="main"]'), ...(articles.length === 1 ? articles : [])];
  return candidates.find((element) => !document.defaultView || isVisible(element));
}

/** Returns the context for the text of a block element whose parent has `context`. */
function getBlockContext({ element, isDataRow }: VisibleElement, context: BlockContext): BlockContext {
  const tag = element.localName;
  const role = element.getAttribute("role") ?? "";
  if (isDataRow) return { ...context, kind: "row" };
  if (/^h[1-6]$/.test(tag) || role === "heading") {
    const level = Number(tag[1]) || Number(element.getAttribute("aria-level")) || 2;
    return { ...context, kind: "heading", level: Math.max(1, Math.min(6, level)) };
  }
  if (tag === "li") return { ...context, kind: "item", indent: `${context.indent.slice(-20)}  ` };
  if (tag === "pre") return { ...context, kind: "code" };
  if (tag === "dt") return { ...context, kind: "term" };
  if (tag === "blockquote") return { ...context, indent: `${context.indent.slice(-20)}> ` };
  const isPageEdge = (tag === "header" || tag === "footer") && element.parentElement?.localName === "body";
  return tag === "nav" || isPageEdge || ASIDE_ROLES.has(role) ? { ...context, isAside: true } : context;
}

/** Returns the shortest URL that resolves to the link's target from this page, or undefined for the page itself. */
function getShortHref(link: HTMLAnchorElement): string | undefined {
  // Fragments cost a reference page many tokens, so only those that are application routes are retained.
  const url: unknown = link.href;
  const href = typeof url === "string" ? removeAnchor(url) : "";
  if (!/^(?:https?|blob|mailto|tel):/.test(href) || href.length > MAX_HREF_CHARS) return undefined;
  const { pageUrl, origin, directory } = getPageLocation();
  if (href === (link.ownerDocument === document ? pageUrl : removeAnchor(link.ownerDocument.URL))) return undefined;
  const rest = href.slice(directory.length);
  const isInDirectory = href.startsWith(directory) && /^[\w-][^:]*$/.test(rest);
  const short = isInDirectory ? rest : href.startsWith(`${origin}/`) ? href.slice(origin.length) : href;
  // A relative URL is resolved against the tab's URL, so links in a frame stay absolute.
  return (self === top ? short : href).replaceAll("(", "%28").replaceAll(")", "%29");
}

/** Backticks delimit code. Around a single identifier they add little, and cost a reference page 6% more tokens. */
const needsBackticks = (code: Element): boolean =>
  !isMatch(code.firstElementChild, "a, code") && (!/\w/.test(code.textContent) || /\S\s+\S/.test(code.textContent));

/**
 * Converts the visible text of a document, main content first, or of one element to blocks. It walks only as far as the
 * requested block, so the start of a huge page is cheap.
 */
export class TextExtractor {
  readonly frames: FrameReference[] = [];
  readonly #writer = new BlockWriter();
  readonly #main?: Element;
  readonly #roots: Element[];
  #events?: Iterator<WalkEvent, void>;
  readonly #stack: ExtractorLevel[] = [];
  readonly #options: ExtractorOptions;
  #anchor?: { element: Element; block?: number };

  constructor(document: Document, options: ExtractorOptions = {}) {
    this.#options = options;
    this.#main = options.only ?? findMainElement(document);
    this.#roots = [this.#main, options.only ? undefined : document.documentElement].filter((root) => root != null);
    if (options.omitsRepeatedLinks) this.#writer.writtenLinks = new Set();
  }

  /** Returns the index of the block in which `element` starts, or undefined if it is not visible. */
  seek(element: Element): number | undefined {
    this.#anchor = { element };
    while (this.#anchor.block === undefined && this.#advance());
    return this.#anchor.block;
  }

  getBlock(index: number): Block | undefined {
    const { blocks } = this.#writer;
    while (blocks.length <= index && this.#advance());
    return blocks[index];
  }

  getAllBlocks(): Block[] {
    while (this.#advance());
    return this.#writer.blocks;
  }

  #startNextRoot(): boolean {
    this.#writer.endBlock();
    const root = this.#roots.shift();
    if (!root) return false;
    const isAside = this.#main !== undefined && root !== this.#main;
    this.#stack[0] = { context: { kind: "paragraph", level: 0, isAside, indent: "" } };
    const [includesFieldValues, excludedElement] = [!this.#options.omitsFieldValues, isAside ? this.#main : undefined];
    this.#events = walkVisibleNodes(root, { includesCollapsed: true, includesFieldValues, excludedElement });
    return true;
  }

  #advance(): boolean {
    const event = this.#events?.next().value;
    if (!event) return this.#startNextRoot();
    const level = this.#stack.at(-1) as ExtractorLevel;
    const { context } = level;
    const writer = this.#writer;
    if (event.type === "text") {
      if (!level.isOmitted) this.#writeText(event, context);
    } else if (event.type === "enter") this.#stack.push(this.#enterElement(event.target, level));
    else if (event.type === "exit") {
      this.#stack.pop()?.closeMarkup?.();
      if (event.target.element.localName === "li" && event.target.isBlock && context.kind !== "code")
        writer.endListItem();
    } else if (event.type === "cellEnd") writer.endCell(context, event.parent.element);
    else if (event.type === "hidden") return true;
    else if (context.kind === "code") writer.endCodeLine(context, event.parent.element, event.type === "lineBreak");
    else if (event.type === "blockBreak" || context.kind === "paragraph") writer.endBlock();
    else writer.writeSpace();
    return true;
  }

  #writeText({ text, source, parent, node }: TextEvent, context: BlockContext): void {
    const isTyped = parent.isEdited && source !== "checkbox" && !this.#options.only && !this.#options.omitsFieldValues;
    this.#writer.write(text, isTyped ? { ...context, isTyped } : context, parent.element, node);
  }

  #enterElement(target: VisibleElement, parent: ExtractorLevel): ExtractorLevel {
    const { element, style, isBlock, listMarker } = target;
    const tag = element.localName;
    const writer = this.#writer;
    if (element === this.#anchor?.element) {
      this.#anchor.block = writer.blocks.length;
      writer.writtenLinks?.clear();
    }
    if (isFrame(element) && !getFrameDocument(element)) this.frames.push(createFrameReference(element));
    const level: ExtractorLevel = { context: parent.context, isInLink: parent.isInLink, isOmitted: parent.isOmitted };
    if (level.context.kind === "code") return level;
    if (isBlock) level.context = getBlockContext(target, level.context);
    if (target.isTable) level.context = { ...level.context, table: {} };
    if (isBlock && tag === "li") writer.startListItem(listMarker);
    if (tag === "code" && needsBackticks(element)) level.closeMarkup = writer.openMarkup("`", "`");
    if (tag === "a" && !level.isInLink) {
      level.isInLink = true;
      // A permalink symbol beside a heading is decoration.
      level.isOmitted = element.firstChild === element.lastChild && /^[#¶§]$/.test(element.textContent);
      const href = style && getShortHref(element as HTMLAnchorElement);
      if (href !== undefined) level.closeMarkup = writer.openLink(href);
    }
    return level;
  }
}

export const getBlocks = (options: ExtractorOptions): Block[] =>
  new TextExtractor(options.only?.ownerDocument ?? document, options).getAllBlocks();
