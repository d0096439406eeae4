import { getChildElements, isElement, isMatch, isTag, isText, toSet } from "./composed-tree.ts";
import { getCounterResolver } from "./counters.ts";
import {
  collapseWhitespace,
  getLabels,
  getReferencedElements,
  hasArea,
  isDisplayed,
  toDisplayText,
} from "./elements.ts";
import { getGeneratedContent, mayHaveGeneratedContent, padGeneratedText } from "./generated-content.ts";
import { isStruck } from "./marks.ts";
import { getMaskedData, maskText } from "./masking.ts";
import { getNotations, getReadableChildren, type Notation } from "./notation.ts";
import { CELL_ROLES, CHOICE_ROLES, getDeclaredRole, getRole } from "./roles.ts";
import { getBackdrop } from "./text-contrast.ts";
import { getLayout, isWhitespaceIgnored, TextJoiner, type TextOrigin } from "./text-joiner.ts";
import { isPseudoElementHidden, isSubtreeHidden, isTextVisible } from "./visibility.ts";

export const MAX_NAME_CHARS = 150;
// Long enough for a protected value to be matched completely before the name is truncated.
const MAX_COLLECTED_CHARS = 5000;
// The name computation is recursive, and a page can nest elements deeper than the call stack allows.
const MAX_DEPTH = 100;

const TEXT_NAMED_ROLES = toSet("button link tab heading tooltip row clickable").union(CHOICE_ROLES.union(CELL_ROLES));
const EXCLUDED_ELEMENTS = "script, style, template, noscript, title, desc, textarea, select";
const EXCLUDED_ROLES = /^(?:group|menu|listbox|tree|dialog|textbox|searchbox)$/;
const CAPTIONS: Record<string, string> = { fieldset: "legend", table: "caption", svg: "title" };
const DEFAULT_LABELS: Record<string, string> = { submit: "Submit", reset: "Reset", image: "Submit" };

interface NameContext {
  root: Element;
  joiner: TextJoiner;
  depth: number;
  /** Whether to include text that is only for screen readers. */
  includesHidden: boolean;
  /** Set inside an aria-labelledby reference, which is not followed recursively and can refer to hidden elements. */
  referenced?: "displayed" | "hidden";
}

const getTrimmedAttribute = (element: Element, name: string): string => element.getAttribute(name)?.trim() ?? "";

const appendText = (text: string, { joiner }: NameContext, origin?: TextOrigin): string =>
  joiner.append(text, origin) + text;

function applyNotations(notations: Notation[], context: NameContext, getContent: () => string): string {
  const [notation, ...inner] = notations;
  if (!notation) return getContent();
  const closeNotation = context.joiner.openNotation(notation);
  const content = applyNotations(inner, context, getContent);
  const { prefix, suffix } = closeNotation(content);
  return prefix + (prefix ? content.trimStart() : content) + suffix;
}

function getPseudoElementText(element: Element, pseudo: "::before" | "::after", context: NameContext): string {
  const content = mayHaveGeneratedContent(element) && getGeneratedContent(element, pseudo, getCounterResolver());
  if (!content) return "";
  const { style, altText, text } = content;
  if (!context.includesHidden && isPseudoElementHidden(element, style, getBackdrop(element))) return "";
  const notations = getNotations(element, "pseudo", style);
  const padded = notations.length > 0 ? (altText ?? text) : padGeneratedText(element, altText ?? text, style);
  return applyNotations(notations, context, () => appendText(padded, context, { style }));
}

function applyTextTransform(text: string, element: Element): string {
  const { textTransform } = getComputedStyle(element);
  if (textTransform === "none" || textTransform === "math-auto") return text;
  // Protected values are redacted before the case changes.
  const safe = maskText(text);
  if (textTransform === "capitalize") return safe.replace(/(?<![\p{L}'’])\p{Ll}/gu, (letter) => letter.toUpperCase());
  return textTransform === "uppercase" ? safe.toUpperCase() : safe.toLowerCase();
}

function getNodeText(node: Text, parent: Element, context: NameContext): string {
  const style = getComputedStyle(parent);
  const data = getMaskedData(node);
  if (!data.trim()) return isWhitespaceIgnored(parent, style) ? "" : appendText(data, context);
  if (!context.includesHidden && !isTextVisible(parent, style)) return appendText(" ", context);
  return appendText(applyTextTransform(data, parent), context, { node, style, isStruck: isStruck(parent, style) });
}

function getContentText(element: Element, outer: NameContext): string {
  const context = { ...outer, depth: outer.depth + 1 };
  let text = getPseudoElementText(element, "::before", context);
  for (const child of Array.from(getReadableChildren(element))) {
    if (text.length > MAX_COLLECTED_CHARS || context.depth > MAX_DEPTH) break;
    if (isElement(child)) text += getDescendantText(child, context);
    else if (isText(child)) text += getNodeText(child, element, context);
  }
  return text + getPseudoElementText(element, "::after", context);
}

/** Returns the text that a descendant contributes to a name. */
function getDescendantText(element: Element, context: NameContext): string {
  if (element === context.root || element.localName === "br") return appendText(" ", context);
  if (isMatch(element, EXCLUDED_ELEMENTS)) return "";
  const style = getComputedStyle(element);
  const isHidden = style.display === "none" || style.visibility !== "visible" || element.ariaHidden === "true";
  if (isHidden && context.referenced !== "hidden") return "";
  if (!context.includesHidden && isSubtreeHidden(element, style)) return "";
  if (EXCLUDED_ROLES.test(getDeclaredRole(element))) return appendText(" ", context);
  const label = getExplicitName(element, context);
  const mayBeLabelled = (): boolean => context.includesHidden || hasArea(element);
  if (label && mayBeLabelled()) return appendText(` ${label} `, context);
  if (isMatch(element, "img[title], svg[title]") && !element.textContent.trim() && mayBeLabelled())
    return appendText(` ${getTrimmedAttribute(element, "title")} `, context);
  const layout = getLayout(element, style);
  if (layout === "block") return appendText(" ", context) + getContentText(element, context) + appendText(" ", context);
  const notations = getNotations(element, layout, style);
  if (notations.length > 0) return applyNotations(notations, context, () => getContentText(element, context));
  context.joiner.recordEdge(element, "left", layout);
  const content = getContentText(element, context);
  context.joiner.recordEdge(element, "right", layout);
  return content;
}

function getLabelledByText(element: Element, context: NameContext): string {
  if (context.referenced) return "";
  const parts = getReferencedElements(element, "aria-labelledby").map((label) => {
    const referenced = label.checkVisibility({ visibilityProperty: true }) ? "displayed" : "hidden";
    if (!context.includesHidden && !isDisplayed(label)) return "";
    const inner = { ...context, referenced, joiner: new TextJoiner() } as const;
    return getExplicitName(label, inner) || getContentText(label, inner);
  });
  return collapseWhitespace(parts.join(" "));
}

function getNativeName(element: Element, context: NameContext): string {
  const getText = (label: Element): string => getContentText(label, { ...context, joiner: new TextJoiner() });
  const labels = element === context.root ? getLabels(element) : [];
  const usable = labels.filter((label) => (context.includesHidden ? label.checkVisibility() : isDisplayed(label)));
  const labelTexts = usable.map((label) => getTrimmedAttribute(label, "aria-label") || getText(label));
  const labelled = collapseWhitespace(labelTexts.join(" "));
  if (labelled) return labelled;
  if (isTag(element, "input") && /^(?:button|submit|reset|image)$/.test(element.type))
    return getTrimmedAttribute(element, "alt") || element.value || (DEFAULT_LABELS[element.type] ?? "");
  if (isMatch(element, "img, area")) return getTrimmedAttribute(element, "alt");
  if (isTag(element, "option")) return element.label;
  const caption = getChildElements(element).find(({ localName }) => localName === CAPTIONS[element.localName]);
  if (caption?.localName === "title") return caption.textContent;
  return caption && (context.includesHidden || isDisplayed(caption)) ? getText(caption) : "";
}

const getExplicitName = (element: Element, context: NameContext): string =>
  getLabelledByText(element, context) ||
  getTrimmedAttribute(element, "aria-label") ||
  getNativeName(element, context).trim();

/**
 * Returns the accessible name. Unlike a screen reader, it omits invisible text unless the control has no other name, as
 * with an icon button.
 */
export function getAccessibleName(element: Element, role = getRole(element)): string {
  const computeName = (includesHidden: boolean): string => {
    const context = { root: element, includesHidden, joiner: new TextJoiner(), depth: 0 };
    const name =
      getExplicitName(element, context) || (TEXT_NAMED_ROLES.has(role) ? getContentText(element, context) : "");
    // Icon fonts use private-use characters, which have no meaning as text.
    return collapseWhitespace(name.replace(/\p{Co}/gu, ""));
  };
  const getFallbackName = (): string | undefined =>
    ["title", "placeholder", "aria-placeholder"].map((name) => getTrimmedAttribute(element, name)).find(Boolean);
  const allowsHiddenText = !/^(?:clickable|heading|row|cell)$/.test(role);
  const name = computeName(false) || (allowsHiddenText && computeName(true)) || getFallbackName();
  return toDisplayText(name ?? "", MAX_NAME_CHARS);
}

export const formatLabel = (role: string, name: string): string => (name ? `${role} ${JSON.stringify(name)}` : role);
