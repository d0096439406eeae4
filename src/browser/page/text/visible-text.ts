import { isTag } from "../dom/composed-tree.ts";
import { collapseWhitespace, toDisplayText } from "../dom/elements.ts";
import { getSelectedLabels, isTextBox, isTextEditable } from "../dom/fields.ts";
import { renderMarks, restoreMarks, toQuotableText } from "../dom/marks.ts";
import { getDeclaredRole } from "../dom/roles.ts";
import type { Block } from "./block-writer.ts";
import { getBlocks } from "./text-extractor.ts";

export function getVisibleText(element: Element): string {
  const blocks = getBlocks({ only: element });
  return blocks.map(({ text }) => text).join("\n");
}

/** Returns an element's text on one line: as it can be quoted, and with checkbox states and list markers too. */
export function getTextLine(element: Element, maxChars: number): { text: string; marked: string } {
  const blocks = getBlocks({ only: element });
  const text = toDisplayText(blocks.map((block) => toQuotableText(block.marked ?? block.text)).join(" "), maxChars);
  const marked = blocks.map((block) => block.markerPrefix + renderMarks(block.marked ?? block.text)).join(" ");
  return { text, marked: toDisplayText(marked, maxChars) };
}

/** Returns `passage`, a part of the plain text of `blocks`, with the strike marks that it needs to be quoted. */
export function toQuotablePassage(passage: string, blocks: Block[]): string {
  if (!blocks.some(({ marked }) => marked)) return passage;
  const marked = blocks.map((block) => block.marked ?? block.text).join(" ");
  const quotable = toQuotableText(restoreMarks(collapseWhitespace(passage), marked));
  // Only the original passage has the line breaks that a link to it needs.
  return quotable.includes("~~") ? quotable : passage;
}

/** Returns a field's value, or undefined for any other element. Check `isValueConfidential` before reporting it. */
export function getFieldValue(element: Element): string | undefined {
  if (isTextBox(element)) return element.value;
  if (isTag(element, "select")) return getSelectedLabels(element);
  if (isTag(element, "input") && element.files) return [...element.files].map(({ name }) => name).join(", ");
  if (isTextEditable(element) || /^(?:textbox|combobox)$/.test(getDeclaredRole(element)))
    return getVisibleText(element);
  if (isTag(element, "progress") || isTag(element, "meter")) return String(element.value);
  return element.ariaValueText ?? element.ariaValueNow ?? undefined;
}

export const getValueOrText = (element: Element): string => getFieldValue(element) ?? getVisibleText(element);
