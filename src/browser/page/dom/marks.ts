import { escapeRegExp, getByteLength, truncateToBytes } from "../../../policy/text.ts";
import { hasShortNumber } from "./notation.ts";

// Strike-through and checkbox states are carried inside strings as Unicode noncharacters ("marked text"), so that one
// string yields both the Markdown and the quotable plain text.

const STRIKE_START = "\ufdd0";
const STRIKE_END = "\ufdd1";
const CHECKED = "\ufdd2";
const UNCHECKED = "\ufdd3";
const MARK = "[\ufdd0-\ufdd3]";
const MARKS = new RegExp(MARK, "g");

/** Whether an empty pseudo-element is drawn as a line across the middle of the element. */
function hasPseudoElementStrike(element: Element): boolean {
  return ["::before", "::after"].some((pseudo) => {
    const { content, position, top, width, height } = getComputedStyle(element, pseudo);
    if (content !== '""' || position !== "absolute" || Number.parseFloat(height) > 3) return false;
    const box = element.getBoundingClientRect();
    return Math.abs(Number.parseFloat(top) / box.height - 0.5) < 0.2 && Number.parseFloat(width) > box.width * 0.8;
  });
}

/** A line through text means that it no longer applies, as with an old price. */
export function isStruck(element: Element, style?: CSSStyleDeclaration, mayBePrice = hasShortNumber(element)): boolean {
  if (element.localName === "del" || style?.textDecorationLine.includes("line-through")) return true;
  return mayBePrice && style?.position === "relative" && hasPseudoElementStrike(element);
}

/** Marks each word separately, so that whitespace can still be collapsed and trimmed. */
export const markStruck = (text: string): string => text.replace(/\S+/g, `${STRIKE_START}$&${STRIKE_END}`);

export const getCheckboxMark = (isChecked: boolean): string => (isChecked ? CHECKED : UNCHECKED);

export const isCheckboxMark = (character: string): boolean => character === CHECKED || character === UNCHECKED;

export const stripMarks = (text: string): string => text.replace(MARKS, "");

/** Converts marks to Markdown. */
export function renderMarks(text: string): string {
  if (text.search(MARKS) < 0) return text;
  const struck = text.replace(/\ufdd0\ufdd1|\ufdd1( ?)\ufdd0/g, "$1").replace(/[\ufdd0\ufdd1]/g, "~~");
  return struck.replaceAll(CHECKED, "[x] ").replaceAll(UNCHECKED, "[ ] ");
}

/** Returns the text that a quote is verified against: a strike-through is part of it, and a checkbox state is not. */
export const toQuotableText = (marked: string): string => renderMarks(marked.replace(/[\ufdd2\ufdd3]/g, ""));

/** Like `slice`, but closes and reopens a strike-through that `start` or `end` divides. */
export function sliceMarkedText(marked: string, start: number, end: number): string {
  const isStruckAt = (index: number): boolean =>
    index > 0 && marked.lastIndexOf(STRIKE_START, index - 1) > marked.lastIndexOf(STRIKE_END, index - 1);
  return (isStruckAt(start) ? STRIKE_START : "") + marked.slice(start, end) + (isStruckAt(end) ? STRIKE_END : "");
}

/** Returns the longest chunk from `start` whose Markdown fits in `maxBytes`, and the index after it. */
export function takeMarkedChunk(marked: string, start: number, maxBytes: number): { chunk: string; end: number } {
  for (let budgetBytes = maxBytes; ;) {
    const end = start + truncateToBytes(marked.slice(start, start + maxBytes + 1), budgetBytes).length;
    const chunk = sliceMarkedText(marked, start, end);
    const excessBytes = getByteLength(renderMarks(chunk)) - maxBytes;
    if (excessBytes <= 0 || end === start) return { chunk, end };
    budgetBytes -= excessBytes;
  }
}

/** Returns `passage`, a substring of the plain text, with the marks that it has in `marked`. */
export function restoreMarks(passage: string, marked: string | undefined): string {
  if (!marked) return passage;
  const collapsed = marked.replace(/\s+/g, " ");
  const match = new RegExp(`${MARK}*${[...passage].map(escapeRegExp).join(`(?:${MARK} ?)*`)}`).exec(collapsed);
  return match ? sliceMarkedText(collapsed, match.index, match.index + match[0].length) : passage;
}
