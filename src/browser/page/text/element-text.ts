import { findVisibleControl } from "../actions/hit-testing.ts";
import { isMatch } from "../dom/composed-tree.ts";
import { collapseWhitespace, isDisplayed, normalizeText } from "../dom/elements.ts";
import { isChecked, isTextEditable, isToggle, isValueConfidential } from "../dom/fields.ts";
import { maskText } from "../dom/masking.ts";
import { poll } from "../dom/timing.ts";
import type { FrameReference, TextMatch } from "./api.ts";
import { TextExtractor } from "./text-extractor.ts";
import { getValueOrText, toQuotablePassage } from "./visible-text.ts";

const CONTEXT_CHARS = 150;

export function getElementText(element: Element): string {
  if (!(isDisplayed(element) || findVisibleControl(element)) || isValueConfidential(element)) return "";
  if (isMatch(element, "input") && isToggle(element)) return isChecked(element) ? "checked" : "unchecked";
  return maskText(getValueOrText(element));
}

export async function waitForText(expectedText: string, timeoutMs: number): Promise<TextMatch> {
  let frames: FrameReference[] = [];
  const shown = await poll(timeoutMs, () => {
    const extractor = new TextExtractor(document, { omitsFieldValues: true });
    // Text typed into an editor is not the page's own.
    const blocks = extractor.getAllBlocks().filter(({ element }) => !isTextEditable(element));
    const text = collapseWhitespace(blocks.map((block) => block.text).join(" "));
    frames = extractor.frames;
    const index = text.toLowerCase().indexOf(collapseWhitespace(expectedText).toLowerCase());
    if (index < 0) return undefined;
    const expected = normalizeText(expectedText);
    const block = blocks.find(({ text }) => text.length < 4 * CONTEXT_CHARS && normalizeText(text).includes(expected));
    const end = text.indexOf(" ", index + expectedText.length + CONTEXT_CHARS);
    const around = text.slice(text.lastIndexOf(" ", index) + 1, end < 0 ? undefined : end);
    const passage = collapseWhitespace(block?.text ?? around.slice(0, 2000));
    return toQuotablePassage(passage, block ? [block] : blocks).toWellFormed();
  });
  return { shown, frames };
}
