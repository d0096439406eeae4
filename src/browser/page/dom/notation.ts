import { getComposedChildren, getShortText, isElement, isText } from "./composed-tree.ts";
import { getTranslation, isSubtreeHidden, isTextVisible } from "./visibility.ts";

// Superscripts, subscripts, fractions and roots get their meaning from layout. A notation writes that meaning as plain
// text: 10^3, x_i, 1 1/2, √(x+1).

export interface Affixes {
  prefix: string;
  suffix?: string;
  /** A space is inserted before the following text if that text matches. */
  boundary?: RegExp;
}

/** `content` is the element's trimmed text, and `before` is the end of the text that precedes it. */
export type Notation = (content: string, before: string) => Affixes;

/** With "pseudo", the accompanying style is that of the element's ::before or ::after. */
type NotationLayout = "inline" | "box" | "block" | "stacked" | "pseudo";
type ScriptOperator = "^" | "_";

const MATHML_NAMESPACE = "http://www.w3.org/1998/Math/MathML";
const ALPHANUMERIC = /[\p{L}\p{N}]/u;
const OPERAND_START = /^[\p{L}\p{N}(√]/u;
const SINGLE_TERM = /^(?:[-−–+±]?(?:\d+(?:[.,]\d+)?|\p{L})|\S|\([^()]*\))$/u;
const ORDINAL_SUFFIX = /^(?:st|nd|rd|th|e|er|re|ère|ème|º|ª)$/i;
const MAX_SCRIPT_CHARS = 40;
// A smaller shift, as a fraction of the parent's font size, only corrects alignment.
const MIN_SCRIPT_SHIFT = 0.2;
const NO_AFFIXES: Affixes = { prefix: "" };
const SPACED: Affixes = { prefix: " ", boundary: OPERAND_START };

/** The operator before each child of a MathML element, by child index. The last two alternate for further children. */
const MATH_OPERATORS: Record<string, string[]> = {
  msup: ["", "^"],
  mover: ["", "^"],
  msub: ["", "_"],
  munder: ["", "_"],
  msubsup: ["", "_", "^"],
  munderover: ["", "_", "^"],
  mmultiscripts: ["", "_", "^"],
};

function formatOperand(operator: string, content: string, isSingleTerm = SINGLE_TERM.test(content)): Affixes {
  return isSingleTerm ? { prefix: operator, boundary: OPERAND_START } : { prefix: `${operator}(`, suffix: ")" };
}

const formatScript = (operator: string, content: string): Affixes =>
  formatOperand(operator, content, SINGLE_TERM.test(content) || /^\p{L}+$/u.test(content));

export const hasShortNumber = (element: Element): boolean => /\d/.test(getShortText(element));

export const isMathElement = (element: Element): boolean => element.namespaceURI === MATHML_NAMESPACE;

/** Returns "^" for raised text, "_" for lowered text, and undefined for text on the baseline. */
function getScriptOperator(
  element: Element,
  style?: CSSStyleDeclaration,
  layout?: NotationLayout,
): ScriptOperator | undefined {
  const pseudoParent = layout === "pseudo" ? element : undefined;
  if (!pseudoParent && element.localName === "sup") return "^";
  if (!pseudoParent && element.localName === "sub") return "_";
  if (!style) return undefined;
  const { verticalAlign, position } = style;
  if (verticalAlign === "super") return "^";
  if (verticalAlign === "sub") return "_";
  // These rarer properties are read only for numbers, where a missed superscript changes the value.
  const isNumber = /^[-−–+]?\d/.test(getShortText(element));
  const keywords = isNumber ? `${style.fontVariantPosition} ${style.getPropertyValue("baseline-shift")}` : "";
  if (/super|sub/.test(keywords)) return keywords.includes("super") ? "^" : "_";
  const isTransformed = layout !== "inline" && (style.transform !== "none" || style.translate !== "none");
  if (verticalAlign === "baseline" && position !== "relative" && !isTransformed) return undefined;
  const parentFontPx = Number.parseFloat(getComputedStyle(pseudoParent ?? element.parentElement ?? element).fontSize);
  if (verticalAlign.endsWith("top")) return Number.parseFloat(style.fontSize) < parentFontPx ? "^" : undefined;
  const alignmentPx = (Number.parseFloat(verticalAlign) || 0) * (verticalAlign.endsWith("%") ? parentFontPx / 100 : 1);
  const offsetPx = position === "relative" ? Number.parseFloat(style.top) || 0 : 0;
  const translationPx = isTransformed ? getTranslation(style).y : 0;
  const shift = (alignmentPx - offsetPx - translationPx) / parentFontPx;
  if (Math.abs(shift) < MIN_SCRIPT_SHIFT) return undefined;
  return shift > 0 ? "^" : "_";
}

/** Whether a slash and a subscript follow, as in `<sup>1</sup>/<sub>2</sub>`. */
function isNumerator({ nextSibling }: Element): boolean {
  const nextText = nextSibling?.textContent?.trim() ?? "";
  if (nextText.startsWith("⁄")) return true;
  const denominator = nextText === "/" ? nextSibling?.nextSibling : nextText.startsWith("/") && nextSibling;
  if (!denominator || !isElement(denominator)) return false;
  return getScriptOperator(denominator, getComputedStyle(denominator)) === "_";
}

function isCents(element: Element, content: string, before: string): boolean {
  if (!/^\d\d(?: ?\p{Sc})?$/u.test(content) || !/\d[.,]? ?\p{Sc}?$/u.test(before)) return false;
  const hasCurrencyAfter = /^\s*\p{Sc}/u.test(content.slice(2) || (element.nextSibling?.textContent ?? ""));
  return hasCurrencyAfter || /\p{Sc} ?[\d.,' ]*$/u.test(before);
}

function formatTextScript(element: Element, operator: ScriptOperator, content: string, before: string): Affixes {
  // Symbols, "[1]" and the decimals of "$12.99" read correctly as they are.
  if (!ALPHANUMERIC.test(content) || /^\[.*\]$|^[.,/⁄]\d+$/.test(content)) return NO_AFFIXES;
  if (content.length > MAX_SCRIPT_CHARS) return SPACED;
  if (isCents(element, content, before)) return /[.,]$/.test(before) ? NO_AFFIXES : SPACED;
  const hasBase = /\S$/.test(before);
  if (operator === "_") {
    if (/[/⁄] ?$/.test(before)) return formatOperand("", content);
    // H2O and CO2 are unambiguous, and are how users search for them.
    const isIndex = /[\p{L})]$/u.test(before) && /^\d+$/.test(content);
    return isIndex || !hasBase ? { prefix: "", boundary: /^\d/ } : formatScript("_", content);
  }
  if (isNumerator(element)) return formatOperand(/[\p{L}\p{N}]$/u.test(before) ? " " : "", content);
  if (/\d$/.test(before) && ORDINAL_SUFFIX.test(content)) return NO_AFFIXES;
  return hasBase || /^[-−–+]?\d+$/.test(content) ? formatScript("^", content) : NO_AFFIXES;
}

function getFractionNotation(part: Element, bar = "/"): Notation {
  if (part.previousElementSibling) return (content) => formatOperand(bar, content);
  return (content, before) => formatOperand(/[\p{L}\p{N})]$/u.test(before) ? " " : "", content);
}

/** Whether `element` is an inline box that stacks two short terms with a border between them. */
export function isStackedFraction(element: Element | null): boolean {
  const numerator = element?.firstElementChild;
  const denominator = numerator?.nextElementSibling;
  if (!numerator || !denominator || denominator.nextElementSibling || !element.ownerDocument.defaultView) return false;
  if (![numerator, denominator].every((part) => /\d|^\p{L}$/u.test(getShortText(part, 12)))) return false;
  if (!getComputedStyle(element).display.startsWith("inline-")) return false;
  const [upper, lower] = [getComputedStyle(numerator), getComputedStyle(denominator)];
  const hasBar = upper.borderBottomWidth !== upper.borderTopWidth || lower.borderTopWidth !== lower.borderBottomWidth;
  return hasBar && upper.display === "block" && lower.display === "block";
}

/**
 * Returns the children to read. KaTeX renders a formula as positioned spans, in no readable order, next to a hidden
 * MathML copy. The copy is read instead if it has exactly the characters that are visible.
 */
export function getReadableChildren(element: Element): ArrayLike<Node> {
  const math = element.localName === "span" ? element.firstElementChild?.firstElementChild : undefined;
  const rendering = math?.localName === "math" ? math.parentElement?.nextElementSibling : undefined;
  if (!math || rendering?.ariaHidden !== "true" || element.childNodes.length !== 2) return getComposedChildren(element);
  if (!element.ownerDocument.defaultView) return [math];
  const sortCharacters = (parts: Element[]): string =>
    parts
      .flatMap((part) => [...part.childNodes].filter(isText))
      .flatMap(({ data }) => data.normalize("NFKC").match(/[\p{L}\p{N}−]/gu) ?? [])
      .sort()
      .join();
  const isVisible = (part: Element): boolean => !isSubtreeHidden(part, getComputedStyle(part)) && isTextVisible(part);
  const visibleParts = isVisible(rendering) ? [...rendering.querySelectorAll("*")].filter(isVisible) : [];
  const mathParts = [math, ...math.querySelectorAll(":not(semantics > annotation:not(:first-child))")];
  return sortCharacters(mathParts) === sortCharacters(visibleParts) ? [math] : getComposedChildren(element);
}

/** Returns the notation that a MathML element gets from its position in its parent. */
function getOperandNotation(element: Element): Notation | undefined {
  const { parentElement: parent, previousElementSibling: previous } = element;
  const parentTag = parent?.localName ?? "";
  if (parentTag === "mtable" || parentTag === "mtr")
    return () => ({ prefix: previous ? (parentTag === "mtr" ? ", " : "; ") : "" });
  if (parentTag === "mfrac") {
    // Without a bar it is a binomial coefficient, for which UnicodeMath has the broken bar.
    const hasBar = Number.parseFloat(parent?.getAttribute("linethickness") ?? "") !== 0;
    return getFractionNotation(element, hasBar ? "/" : "¦");
  }
  if (parentTag === "mroot" && previous) return () => ({ prefix: "^(1/", suffix: ")" });
  const operators = parentTag === "mroot" ? [""] : MATH_OPERATORS[parentTag];
  if (!parent || !operators) return undefined;
  if (!previous) return (content) => ({ ...formatScript("", content), boundary: undefined });
  const index = Array.prototype.indexOf.call(parent.children, element);
  return (content) => formatScript(operators[2 - (index % 2)] ?? "", content);
}

function getMathTokenNotation({ localName }: Element): Notation | undefined {
  if (localName === "msqrt") return (content) => formatOperand("√", content);
  if (localName !== "mi" && localName !== "mn" && localName !== "mtext") return undefined;
  // A function name such as "sin" must not merge with its neighbors.
  return (content, before) =>
    /^\p{L}{2}/u.test(content) ? { ...SPACED, prefix: /[\p{L}\p{N}]$/u.test(before) ? " " : "" } : NO_AFFIXES;
}

/** Returns the notations of an inline element, outermost first. */
export function getNotations(element: Element, layout: NotationLayout, style?: CSSStyleDeclaration): Notation[] {
  if (isMathElement(element) && layout !== "pseudo")
    return [getOperandNotation(element), getMathTokenNotation(element)].filter((notation) => notation !== undefined);
  if (layout === "stacked") return [getFractionNotation(element)];
  // An overline groups repeating decimals, as in 0.(3), or a radicand.
  if (style && hasShortNumber(element) && style.textDecorationLine === "overline")
    return [() => ({ prefix: "(", suffix: ")" })];
  const operator = getScriptOperator(element, style, layout);
  return operator ? [(content, before) => formatTextScript(element, operator, content, before)] : [];
}
