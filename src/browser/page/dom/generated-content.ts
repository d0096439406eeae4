import { isMatch } from "./composed-tree.ts";
import { type CounterResolver, formatCounter, type PseudoElement } from "./counters.ts";
import { cachePerTask } from "./timing.ts";

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const CONTENT_TOKEN = new RegExp(
  String.raw`(?:url|type)\(${STRING}\)|(${STRING})|counters?\(([^,)]+)(?:, (${STRING}))?(?:, ([^)]+))?\)|(?<!no-)(open|close)-quote|/`,
  "g",
);
// These fonts draw pictures for ordinary letters and ligatures.
const ICON_FONT = /^[^,]*(?:icon|awesome|material symbols|glyph|dings|icomoon|fontello)/i;
const MAX_MARKER_CHARS = 30;

const parseCssString = (quoted: string): string =>
  quoted.slice(1, -1).replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, hex, character) => (hex ? " " : character));

const MAX_INDEXED_SELECTORS = 100;
const ANY_ELEMENT = "*";
const selectorsBySheet = new WeakMap<CSSStyleSheet, { ruleCount: number; selectors: string[] }>();

/** Yields a selector for the elements that each rule can give generated text. It may match more than they are. */
function* findContentSelectors(rules: CSSRuleList): Generator<string> {
  for (const rule of rules as Iterable<Partial<CSSStyleRule & CSSImportRule>>) {
    const nestedRules = rule.styleSheet?.cssRules ?? rule.cssRules;
    if (nestedRules?.length) yield* findContentSelectors(nestedRules);
    if (/^(?:|none|normal|"\p{Co}*")$/u.test(rule.style?.content ?? "")) continue;
    const { selectorText = "&" } = rule;
    // A nested or scoped selector cannot be evaluated apart from its parent rule.
    const isRelative = /&|:scope|^[>+~]|\||::part/.test(selectorText);
    yield isRelative ? ANY_ELEMENT : selectorText.replace(/(?<=^|[\s>+~])(?=::)/g, "*").replace(/::[\w-]+/g, "");
  }
}

function getSheetSelectors(sheet: CSSStyleSheet): string[] {
  try {
    const ruleCount = sheet.cssRules.length;
    let cached = selectorsBySheet.get(sheet);
    if (cached?.ruleCount !== ruleCount) cached = { ruleCount, selectors: [...findContentSelectors(sheet.cssRules)] };
    selectorsBySheet.set(sheet, cached);
    return cached.selectors;
  } catch {
    // The rules of a cross-origin style sheet cannot be read.
    return [ANY_ELEMENT];
  }
}

const getContentSelector = cachePerTask(() => {
  const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(getSheetSelectors);
  const isUsable = selectors.length <= MAX_INDEXED_SELECTORS && !selectors.includes(ANY_ELEMENT);
  return isUsable ? `:is(q, ${selectors.join()})` : ANY_ELEMENT;
});

/** A cheap filter. Computing the pseudo-element styles of every element would make reading a third slower. */
export const mayHaveGeneratedContent = (element: Element): boolean =>
  isMatch(element, getContentSelector()) ||
  !!(element.shadowRoot ?? element.assignedSlot) ||
  element.getRootNode() !== document;

export interface GeneratedContent {
  /** The rendered text, without icon glyphs. */
  text: string;
  /** The alternative text, which follows a slash in the `content` property. */
  altText?: string;
  style: CSSStyleDeclaration;
}

/** Returns the text of a pseudo-element, or undefined if it has none. The browser has already resolved attr(). */
export function getGeneratedContent(
  element: Element,
  pseudo: PseudoElement,
  counters: CounterResolver,
): GeneratedContent | undefined {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal" || content === '""' || style.display === "none") return undefined;
  const parts = [""];
  for (const [token, literal, name, separator, counterStyle = "decimal", quote] of content.matchAll(CONTENT_TOKEN)) {
    if (token === "/") parts.push("");
    else if (literal) parts[parts.length - 1] += parseCssString(literal);
    else if (name) {
      const values = counters.getValues(element, pseudo, name).map((value) => formatCounter(value, counterStyle));
      parts[parts.length - 1] += separator ? values.join(parseCssString(separator)) : (values.at(-1) ?? "");
    } else if (quote && style.quotes !== "none") parts[parts.length - 1] += quote === "open" ? "“" : "”";
  }
  const [text = "", altText] = parts;
  return { text: ICON_FONT.test(style.fontFamily) ? "" : text.replace(/[\p{Co}\u200b]/gu, ""), altText, style };
}

/** Pads generated text with a space on each side where its box is set apart from the neighboring text. */
export function padGeneratedText(element: Element, text: string, style: CSSStyleDeclaration): string {
  const isFlexItem = (): boolean => {
    const { display, columnGap } = getComputedStyle(element);
    return display.endsWith("flex") && columnGap === "normal" && style.position !== "absolute";
  };
  // A sign or a currency symbol belongs to its number even when it has its own box.
  const isInline =
    style.display === "inline" || (text.length === 1 && (style.display === "inline-block" || isFlexItem()));
  const getPadding = (side: string): string => {
    const gapsPx = ["margin", "padding"].map((name) => Number.parseFloat(style.getPropertyValue(`${name}-${side}`)));
    return !isInline || gapsPx.some((gapPx) => gapPx >= 3) ? " " : "";
  };
  return getPadding("left") + text + getPadding("right");
}

/** Returns the marker of a list item, such as "3.", "b." or "✓". A plain bullet has none. */
export function getListMarker(
  item: Element,
  style: CSSStyleDeclaration | undefined,
  counters: CounterResolver,
): string | undefined {
  if (!style) return item.parentElement?.localName === "ol" ? `${counters.getOrdinal(item)}.` : undefined;
  if (!style.display.includes("list-item")) return undefined;
  const type = style.listStyleType;
  let marker = mayHaveGeneratedContent(item) ? getGeneratedContent(item, "::marker", counters)?.text : undefined;
  if (type.startsWith('"')) marker ??= parseCssString(type);
  else if (formatCounter(1, type)) marker ??= `${formatCounter(counters.getOrdinal(item), type)}.`;
  marker = marker?.trim();
  return marker && marker.length <= MAX_MARKER_CHARS && !/^[-–—•·▪◦*\p{Co}]$/u.test(marker) ? marker : undefined;
}
