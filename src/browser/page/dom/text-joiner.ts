import { getComposedParent, getShortText, toSet } from "./composed-tree.ts";
import { isMathElement, isStackedFraction, type Notation } from "./notation.ts";

/**
 * "box" is an inline-level element with its own box, such as an inline-block, an image or an item in a flex row.
 * "stacked" is the numerator or denominator of a fraction that is built from two blocks.
 */
export type Layout = "inline" | "box" | "block" | "stacked";

// Used only for documents without a window, which have no computed styles.
const BLOCK_TAGS = toSet(
  "address article aside blockquote body caption dd details dialog div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table tbody td tfoot th thead tr ul",
);
const REPLACED_TAGS = toSet("img svg canvas video audio object embed iframe input select textarea meter progress");
const PHRASING_TAGS = toSet("span b strong i em small s del ins sup sub");
const ALPHANUMERIC = /[\p{L}\p{N}]/u;
const MIN_GAP_PX = 3;
const CONTEXT_CHARS = 24;

function isFlexRow(style: CSSStyleDeclaration, display = style.display): boolean {
  if (display.endsWith("flex")) return style.flexDirection === "row";
  return display.endsWith("grid") && style.gridAutoFlow === "column";
}

/** Whether whitespace between the element's children is not rendered. */
export function isWhitespaceIgnored(element: Element, style?: CSSStyleDeclaration, display = style?.display): boolean {
  if (isMathElement(element)) return true;
  if (!style || display === "inline") return false;
  return isFlexRow(style, display) || (display !== "block" && isStackedFraction(element));
}

const isSingleCharacter = (text: string): boolean => text.length < 20 && /^\s*\S\s*$/u.test(text);

export function getLayout(element: Element, style?: CSSStyleDeclaration, computedDisplay = style?.display): Layout {
  const tag = element.localName;
  const display = computedDisplay ?? (BLOCK_TAGS.has(tag) ? "block" : "inline");
  if (display === "inline") return REPLACED_TAGS.has(tag) ? "box" : "inline";
  if (isMathElement(element) && (tag !== "math" || display === "math")) return tag === "mspace" ? "box" : "inline";
  if (display === "contents" || display.startsWith("ruby")) return "inline";
  if (display.startsWith("inline")) return "box";
  const parent =
    style && (PHRASING_TAGS.has(tag) || (tag === "div" && getShortText(element, 12))) && getComposedParent(element);
  if (!parent) return "block";
  if (isStackedFraction(parent)) return "stacked";
  // Floats and flex items are blocks, but the sign, currency and digits of a price still form one line of text.
  const hasSymbol = (part: Element | null): boolean => !!part && isSingleCharacter(getShortText(part));
  const isNextToSymbol = [element, element.previousElementSibling, parent.firstElementChild].some(hasSymbol);
  if (tag === "div" && !isNextToSymbol) return "block";
  return isFlexRow(getComputedStyle(parent)) || (hasSymbol(element) && style.float === "left") ? "box" : "block";
}

/** Returns the horizontal distance between two text nodes, or undefined if they are not rendered on the same line. */
function measureGapPx(first: Text, second: Text): number | undefined {
  const [start, end] = [first, second].map((node) => {
    const range = node.ownerDocument.createRange();
    range.selectNodeContents(node);
    return [...range.getClientRects()].at(node === first ? -1 : 0);
  });
  if (!start || !end || start.bottom <= end.top || end.bottom <= start.top) return undefined;
  const isRightToLeft = getComputedStyle(second.parentElement ?? second.ownerDocument.body).direction === "rtl";
  return isRightToLeft ? Math.max(end.left - start.right, start.left - end.right) : Math.abs(end.left - start.right);
}

/** Where a run of text comes from. Generated content has no node. */
export interface TextOrigin {
  node?: Text;
  style?: CSSStyleDeclaration;
  isStruck?: boolean;
}

interface Edge {
  element: Element;
  side: "left" | "right";
  layout: Layout;
}

/** Decides whether consecutive runs of inline text form one word, or need a space or a notation between them. */
export class TextJoiner {
  #before = "";
  #previous: TextOrigin = {};
  #boundary?: RegExp;
  #edges: Edge[] = [];

  get isInsideWord(): boolean {
    return Boolean(this.#before.at(-1)?.trim());
  }

  /** Records that the walk has crossed one side of an inline element. */
  recordEdge(element: Element, side: Edge["side"], layout: Layout): void {
    if (this.isInsideWord) this.#edges.push({ element, side, layout });
  }

  /** Appends `text`, and returns the separator that must precede it: a space or "". */
  append(text: string, origin: TextOrigin = {}): string {
    if (!text) return "";
    const separator = this.isInsideWord && text[0]?.trim() && this.#needsSpace(text, origin) ? " " : "";
    this.#before = text.length < CONTEXT_CHARS ? (this.#before + separator + text).slice(-CONTEXT_CHARS) : text;
    this.#previous = origin;
    this.#boundary = undefined;
    if (this.#edges.length > 0) this.#edges = [];
    return separator;
  }

  /** Starts a notation. Call the result with the text that was appended in between, to get the text around it. */
  openNotation(notation: Notation): (content: string) => { prefix: string; suffix: string } {
    const [before, previous, boundary, edges] = [this.#before, this.#previous, this.#boundary, this.#edges];
    [this.#before, this.#boundary, this.#edges] = ["", undefined, []];
    return (content) => {
      [this.#before, this.#previous, this.#boundary, this.#edges] = [before, previous, boundary, edges];
      if (!content.trim()) return { prefix: this.append(content), suffix: "" };
      const affixes = notation(content.trim(), before.slice(-CONTEXT_CHARS));
      const { prefix, suffix = "" } = affixes;
      if (prefix) this.#edges = [];
      if (/\d$/.test(before)) this.#boundary ??= /^\d/;
      const separator = this.append(prefix + content.trimStart() + suffix);
      this.#boundary = affixes.boundary;
      return { prefix: separator + prefix, suffix };
    };
  }

  #needsSpace(text: string, next: TextOrigin): boolean {
    if (this.#boundary?.test(text)) return true;
    const [previous, lastCharacter, nextCharacter] = [this.#previous, this.#before.at(-1) ?? "", text[0] ?? ""];
    const isInsideNumber = /\d/.test(lastCharacter) && /\d/.test(nextCharacter);
    if (isInsideNumber && !previous.isStruck !== !next.isStruck) return true;
    const getFont = ({ style }: TextOrigin): string | undefined => style && style.fontSize + style.fontVariantNumeric;
    if (isInsideNumber && previous.style && next.style && getFont(previous) !== getFont(next)) return true;
    const measure = (): number | undefined => previous.node && next.node && measureGapPx(previous.node, next.node);
    if (this.#edges.some(({ layout }) => layout === "box")) {
      // Animated headings and counters put each character in its own box, and prices do so with a sign.
      const isFragment = isSingleCharacter(previous.node?.data ?? "") || isSingleCharacter(text);
      return !isFragment || (measure() ?? MIN_GAP_PX) >= MIN_GAP_PX;
    }
    if (!next.style) return false;
    if (isInsideNumber && (measure() ?? 0) >= MIN_GAP_PX) return true;
    // The typed value of a margin, unlike the resolved one, does not force a layout.
    const hasMargin = ({ element, side }: Edge): boolean =>
      ALPHANUMERIC.test(side === "left" ? lastCharacter : nextCharacter) &&
      Number.parseFloat(String(element.computedStyleMap().get(`margin-${side}`))) >= MIN_GAP_PX;
    return this.#edges.some(hasMargin);
  }
}
