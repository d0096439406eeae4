import { REDACTED } from "../../../policy/redaction.ts";
import { getComposedParent, isElement, isMatch, isText, iterateAncestors, toSet } from "./composed-tree.ts";
import { getCounterResolver } from "./counters.ts";
import { getIconName } from "./elements.ts";
import { getSelectedLabels, isValueConfidential } from "./fields.ts";
import { getFrameDocument, isFrame } from "./frame-handles.ts";
import { getGeneratedContent, getListMarker, mayHaveGeneratedContent, padGeneratedText } from "./generated-content.ts";
import { getCheckboxMark, isStruck, markStruck, sliceMarkedText, stripMarks } from "./marks.ts";
import { getMaskedData, observePasswordFields } from "./masking.ts";
import { getNotations, getReadableChildren, hasShortNumber, type Notation } from "./notation.ts";
import { type GridRow, getSpans, isRow, isTable, TableGrid } from "./table-grid.ts";
import { computeBackdrop, getBackdrop, getPageBackdrop } from "./text-contrast.ts";
import { getLayout, isWhitespaceIgnored, type Layout, TextJoiner, type TextOrigin } from "./text-joiner.ts";
import { isExpandable, isPseudoElementHidden, isSubtreeHidden, isTextHidden } from "./visibility.ts";

const UNRENDERED_TAGS = toSet("head script style template noscript datalist title desc defs metadata annotation");
const LEAF_TAGS = toSet("br input select textarea img canvas video audio object embed meter progress");
const FIELD_TYPES_WITHOUT_TEXT = toSet("hidden file image range color");
const SINGLE_LINE_TAGS = toSet("h1 h2 h3 h4 h5 h6 dt");
// These limits keep the output proportional to the page when a long cell spans many slots.
const MAX_REPEATED_CELL_CHARS = 200;
const MAX_REPEATED_ROW_CHARS = 1000;

const editedElements = new WeakSet<EventTarget>();
// Rich-text editors cancel beforeinput and apply the change themselves, so that no input event follows.
for (const type of ["beforeinput", "input"])
  addEventListener(type, (event) => editedElements.add(event.composedPath()[0] ?? self), true);

export interface VisibleElement {
  element: Element;
  /** Undefined in a parsed document without a window, where only the markup is evaluated. */
  style?: CSSStyleDeclaration;
  /** Whether line breaks surround the element. Blocks inside a heading, a term or a data row get spaces instead. */
  isBlock: boolean;
  isTable: boolean;
  /** Whether it is a table row whose cells are followed by "cellEnd" events. */
  isDataRow: boolean;
  /** A list item's number, letter or symbol. It is not quotable text. */
  listMarker?: string;
  /** Whether its text was typed by the agent or a user, and so is not the page's own. */
  isEdited: boolean;
}

export interface TextEvent {
  type: "text";
  /** Marked text (see marks.ts), with its whitespace not yet collapsed. */
  text: string;
  source: "page" | "field" | "checkbox" | "icon";
  parent: VisibleElement;
  node?: Text;
}

export type WalkEvent =
  | TextEvent
  | { type: "enter"; target: VisibleElement }
  | { type: "exit"; target: VisibleElement }
  | { type: "blockBreak" | "lineBreak" | "cellEnd"; parent: VisibleElement }
  | { type: "hidden"; element: Element };

export interface WalkOptions {
  /** Includes what a user can expand: closed details, inactive tab panels and hidden=until-found. */
  includesCollapsed: boolean;
  includesFieldValues: boolean;
  excludedElement?: Element;
}

interface WalkLevel extends VisibleElement {
  children: ArrayLike<Node>;
  childIndex: number;
  layout: Layout;
  backdrop?: string;
  isStruck: boolean;
  isSingleLine: boolean;
  isPreformatted: boolean;
  /** Inside a collapsed panel that is hidden by `visibility`, which its descendants inherit. */
  ignoresVisibility: boolean;
  ignoresWhitespace?: boolean;
  hasPseudoElements?: boolean;
  hasShortNumber?: boolean;
  isTextHidden?: boolean;
  grid?: TableGrid;
  row?: { gridRow: GridRow; nextColumn: number; repeatedChars: number };
  /** Callbacks to run after the "exit" event, in reverse order. */
  exitCallbacks?: (() => void)[];
  textCountAtEntry: number;
}

/** A right-to-left override displays the number "21" as "12". */
function toDisplayOrder(text: string, style?: CSSStyleDeclaration): string {
  const isNumber = text.length < 40 && /^[!-~]*\d[!-~]*$/.test(text);
  const isReversed = isNumber && style?.unicodeBidi.endsWith("override") && style.direction === "rtl";
  return isReversed ? [...text].reverse().join("") : text;
}

class VisibleNodeWalker {
  readonly events: WalkEvent[] = [];
  /** While positive, queued events can still change and must not be yielded. */
  openCaptureCount = 0;
  readonly #options: WalkOptions;
  readonly #stack: WalkLevel[];
  readonly #joiner = new TextJoiner();
  readonly #counters = getCounterResolver();
  readonly #spanningCellTexts = new Map<Element | undefined, string>();
  readonly #isRendered: boolean;
  #textCount = 0;
  #isAtBlockStart = false;

  constructor(root: Element, options: WalkOptions) {
    this.#options = options;
    this.#isRendered = root.ownerDocument.defaultView !== null;
    const parent = this.#isRendered ? getComposedParent(root) : null;
    const rootLevel: WalkLevel = {
      element: root,
      children: [root],
      childIndex: 0,
      layout: "block",
      backdrop: this.#isRendered ? (parent ? getBackdrop(parent) : getPageBackdrop(root)) : undefined,
      isBlock: true,
      isTable: false,
      isDataRow: false,
      isEdited: false,
      isStruck: !!parent && iterateAncestors(parent).some((ancestor) => isStruck(ancestor, getComputedStyle(ancestor))),
      isSingleLine: false,
      isPreformatted: false,
      ignoresVisibility: false,
      textCountAtEntry: 0,
    };
    this.#stack = [rootLevel];
  }

  /** Processes one node. Returns false at the end of the walk. */
  advance(): boolean {
    const level = this.#stack.at(-1) as WalkLevel;
    const node = level.children[level.childIndex++];
    if (!node && this.#stack.length === 1) return false;
    if (!node) this.#exitElement(this.#stack.pop() as WalkLevel, this.#stack.at(-1) as WalkLevel);
    else if (isText(node)) this.#visitText(node, level);
    else if (isElement(node) && node !== this.#options.excludedElement) this.#enterElement(node, level);
    return true;
  }

  #emitText(text: string, parent: WalkLevel, source: TextEvent["source"] = "page", origin?: TextOrigin): void {
    const plain = origin?.node ? text : stripMarks(text);
    const separator = this.#joiner.append(plain, origin);
    if (/\S/.test(plain)) this.#textCount += 1;
    this.#isAtBlockStart = false;
    const marked = (origin?.isStruck ?? parent.isStruck) ? markStruck(plain) : plain;
    this.events.push({ type: "text", text: separator + marked, source, parent, node: origin?.node });
  }

  #emitBreak(type: "blockBreak" | "lineBreak" | "cellEnd", parent: WalkLevel): void {
    if (type !== "cellEnd" && parent.isSingleLine) this.#emitText(" ", parent);
    else {
      this.#joiner.append("\n");
      this.#isAtBlockStart = true;
      this.events.push({ type, parent });
    }
  }

  #isTextHidden(level: WalkLevel): boolean {
    const { element, style, backdrop, ignoresVisibility } = level;
    level.isTextHidden ??= !!style && isTextHidden(element, style, backdrop, ignoresVisibility);
    return level.isTextHidden;
  }

  #visitText(node: Text, parent: WalkLevel): void {
    const { style, isStruck } = parent;
    const data = getMaskedData(node);
    if (/\S/.test(data)) {
      // A space keeps the words on both sides of hidden text apart.
      if (this.#isTextHidden(parent)) this.#emitText(" ", parent);
      else this.#emitText(toDisplayOrder(data, style), parent, "page", { node, style, isStruck });
    } else if (!parent.ignoresWhitespace && (parent.isPreformatted || !this.#isAtBlockStart)) {
      this.#emitText(data, parent, "page", { node });
    }
  }

  #enterElement(element: Element, parent: WalkLevel): void {
    const tag = element.localName;
    if (UNRENDERED_TAGS.has(tag)) return;
    const style = this.#isRendered ? getComputedStyle(element) : undefined;
    const { includesCollapsed } = this.#options;
    const display = style?.display;
    const isHidden = style ? isSubtreeHidden(element, style, display) : element.hasAttribute("hidden");
    if (isHidden && !(includesCollapsed && isExpandable(element))) {
      this.events.push({ type: "hidden", element });
      return;
    }
    const role = element.getAttribute("role");
    const isHiddenPanel = role === "tabpanel" && style?.visibility !== "visible";
    const isNumeric = hasShortNumber(element);
    const isLeaf = LEAF_TAGS.has(tag);
    const layout = getLayout(element, style, display);
    const gridRow = parent.grid && isRow(element) ? parent.grid.getDataRow(element) : undefined;
    const column = parent.row?.gridRow.columnByCell.get(element);
    const level: WalkLevel = {
      element,
      style,
      children: isLeaf ? [] : getReadableChildren(element),
      childIndex: 0,
      layout: gridRow || (layout === "box" && parent.isPreformatted && display === "block") ? "block" : layout,
      backdrop: style && computeBackdrop(style, parent.backdrop),
      isBlock: false,
      isTable: (tag === "table" || role !== null) && !parent.isSingleLine && isTable(element),
      isDataRow: gridRow !== undefined,
      listMarker: tag === "li" ? getListMarker(element, style, this.#counters) : undefined,
      isEdited:
        parent.isEdited || (editedElements.has(element) && isMatch(element, "[contenteditable], input, textarea")),
      isStruck: parent.isStruck || isStruck(element, style, isNumeric),
      isSingleLine: parent.isSingleLine || gridRow !== undefined || SINGLE_LINE_TAGS.has(tag) || role === "heading",
      isPreformatted: parent.isPreformatted || tag === "pre",
      ignoresVisibility: parent.ignoresVisibility || (includesCollapsed && isHiddenPanel && isExpandable(element)),
      ignoresWhitespace: isWhitespaceIgnored(element, style, display),
      hasPseudoElements: style && !isLeaf && mayHaveGeneratedContent(element),
      hasShortNumber: isNumeric,
      isTextHidden: undefined,
      exitCallbacks: undefined,
      grid: parent.isSingleLine || gridRow || tag === "td" ? undefined : parent.grid,
      row: gridRow ? { gridRow, nextColumn: 0, repeatedChars: 0 } : parent.row,
      textCountAtEntry: this.#textCount,
    };
    level.isBlock = level.layout === "block" && !parent.isSingleLine;
    if (level.isTable) level.grid = new TableGrid(element);
    if (isFrame(element) && !this.#prepareFrame(element, level)) return;
    if (tag === "details" && !includesCollapsed && !element.hasAttribute("open"))
      level.children = Array.from(level.children).filter((child) => child.nodeName === "SUMMARY");
    if (element.shadowRoot) observePasswordFields(element.shadowRoot);

    if (column !== undefined) this.#openCell(level, parent, column);
    else if (tag === "br") this.#emitBreak("lineBreak", parent);
    else if (level.layout === "block") this.#emitBreak("blockBreak", parent);
    else this.#openInline(level);
    if (level.listMarker && !level.isBlock) {
      this.#emitText(`${level.listMarker} `, level);
      level.listMarker = undefined;
    }
    this.events.push({ type: "enter", target: level });
    this.#stack.push(level);
    if (tag === "input" || tag === "select" || tag === "textarea") this.#visitField(level);
    else this.#visitPseudoElement(level, "::before");
  }

  #exitElement(level: WalkLevel, parent: WalkLevel): void {
    const { element, row } = level;
    this.#visitPseudoElement(level, "::after");
    if (level.isDataRow && row) {
      // A cell that is alone in its row is a section title, which needs no repeating.
      if (new Set(row.gridRow.slots).size > 1) this.#fillSlots(level, row.gridRow.slots.length);
    } else if (this.#textCount === level.textCountAtEntry) {
      const isValueCell = element.localName === "dd" || row?.gridRow.columnByCell.has(element);
      if (isValueCell) this.#emitText(getIconName(element), level, "icon");
    }
    this.events.push({ type: "exit", target: level });
    if (level.exitCallbacks) for (const callback of level.exitCallbacks.reverse()) callback();
    else if (level.layout === "block") this.#emitBreak("blockBreak", parent);
    else if (!level.isPreformatted) this.#joiner.recordEdge(element, "right", level.layout);
  }

  #openInline(level: WalkLevel): void {
    // Reading styles dominates the cost of a walk. Raised text matters only if it follows a base or is a number.
    const mayBeScript = !level.isPreformatted && (this.#joiner.isInsideWord || level.hasShortNumber);
    const notations = getNotations(level.element, level.layout, mayBeScript ? level.style : undefined);
    if (notations.length > 0) level.exitCallbacks = notations.map((notation) => this.#openNotation(notation, level));
    else if (!level.isPreformatted) this.#joiner.recordEdge(level.element, "left", level.layout);
  }

  /** Holds events back until the returned function is called, which returns the text events queued in between. */
  #openCapture(): () => TextEvent[] {
    const start = this.events.length;
    this.openCaptureCount += 1;
    return () => {
      this.openCaptureCount -= 1;
      return this.events.slice(start).filter((event) => event.type === "text");
    };
  }

  /** The prefix of a notation depends on its visible content, so the returned function fills it in afterwards. */
  #openNotation(notation: Notation, parent: WalkLevel): () => void {
    const prefixEvent: TextEvent = { type: "text", text: "", source: "page", parent };
    this.events.push(prefixEvent);
    const [closeCapture, closeNotation] = [this.#openCapture(), this.#joiner.openNotation(notation)];
    return () => {
      const captured = closeCapture();
      const { prefix, suffix } = closeNotation(stripMarks(captured.map(({ text }) => text).join("")));
      for (const event of prefix ? captured : []) {
        event.text = event.text.trimStart();
        if (event.text) break;
      }
      prefixEvent.text = parent.isStruck ? markStruck(prefix) : prefix;
      this.events.push({ ...prefixEvent, text: parent.isStruck ? markStruck(suffix) : suffix });
    };
  }

  #openCell(cell: WalkLevel, parent: WalkLevel, column: number): void {
    this.#fillSlots(parent, column);
    cell.textCountAtEntry = this.#textCount;
    const { columnSpan, rowSpan } = getSpans(cell.element);
    const closeCapture = columnSpan > 1 || rowSpan > 1 ? this.#openCapture() : undefined;
    const closeCell = (): void => {
      const ownEvents = closeCapture?.().filter(({ source, parent }) => source !== "field" && !parent.isEdited);
      const text = ownEvents?.map((event) => event.text).join("");
      if (text) this.#spanningCellTexts.set(cell.element, text.replace(/\s+/g, " ").trim());
      if (parent.row) parent.row.nextColumn = column + 1;
      this.#emitBreak("cellEnd", parent);
    };
    cell.exitCallbacks = [closeCell];
  }

  /** Emits the slots before `endColumn` that no visible cell starts in. One that a cell spans repeats its text. */
  #fillSlots(parent: WalkLevel, endColumn: number): void {
    for (const { row } = parent; row && row.nextColumn < endColumn; row.nextColumn += 1) {
      let text = this.#spanningCellTexts.get(row.gridRow.slots[row.nextColumn]) ?? "";
      const maxChars = row.repeatedChars < MAX_REPEATED_ROW_CHARS ? MAX_REPEATED_CELL_CHARS : 0;
      if (text.length > maxChars) text = `${sliceMarkedText(text, 0, Math.max(0, text.lastIndexOf(" ", maxChars)))}…`;
      row.repeatedChars += text.length;
      this.events.push({ type: "text", text, source: "page", parent });
      this.#emitBreak("cellEnd", parent);
    }
  }

  /** Makes a same-origin frame's document its only child. Returns false if the frame is not visible. */
  #prepareFrame(frame: HTMLIFrameElement, level: WalkLevel): boolean {
    if (level.style?.visibility !== "visible" || frame.offsetWidth <= 2 || frame.offsetHeight <= 2) return false;
    const root = getFrameDocument(frame)?.documentElement;
    level.children = root ? [root] : [];
    if (root) observePasswordFields(root.ownerDocument);
    // A frame is transparent unless its color scheme differs from the page's.
    if (root && getPageBackdrop(root) !== getPageBackdrop(frame)) level.backdrop = getPageBackdrop(root);
    return true;
  }

  #visitField(level: WalkLevel): void {
    const field = level.element as HTMLInputElement | HTMLSelectElement;
    if (FIELD_TYPES_WITHOUT_TEXT.has(field.type) || !this.#options.includesFieldValues) return;
    if ("checked" in field && (field.type === "checkbox" || field.type === "radio")) {
      if (level.style?.visibility !== "visible") return;
      this.#emitText(" ", level);
      this.#textCount += 1;
      this.events.push({ type: "text", text: getCheckboxMark(field.checked), source: "checkbox", parent: level });
      return;
    }
    let value = "options" in field ? getSelectedLabels(field) : field.value;
    if (value && level.style && isValueConfidential(field)) [value, level.isEdited] = [REDACTED, false];
    if (field.type !== "password" && !this.#isTextHidden(level)) this.#emitText(` ${value} `, level, "field");
  }

  #visitPseudoElement(level: WalkLevel, pseudo: "::before" | "::after"): void {
    const { element, backdrop, ignoresVisibility } = level;
    if (!level.hasPseudoElements) return;
    const content = getGeneratedContent(element, pseudo, this.#counters);
    if (!content?.text) return;
    const { text, style } = content;
    // A counter in a code listing is a line number.
    if (level.isPreformatted && /counter|^"\d+"$/.test(style.content)) return;
    if (text.trim() && isPseudoElementHidden(element, style, backdrop, ignoresVisibility)) return;
    const [notation] = getNotations(element, "pseudo", style);
    const closeNotation = notation && this.#openNotation(notation, level);
    const origin = { style, isStruck: level.isStruck || isStruck(element, style) };
    this.#emitText(notation ? text : padGeneratedText(element, text, style), level, "page", origin);
    closeNotation?.();
  }
}

/**
 * Yields what a user can see of `root`, in reading order, through shadow roots and same-origin frames. Every tool's
 * text comes from these events. The walk is lazy and does not recurse, so its cost depends only on what is consumed.
 */
export function* walkVisibleNodes(root: Element, options: WalkOptions): Generator<WalkEvent> {
  const walker = new VisibleNodeWalker(root, options);
  while (walker.advance()) {
    if (walker.openCaptureCount > 0) continue;
    for (let event = walker.events.shift(); event; event = walker.events.shift()) yield event;
  }
}
