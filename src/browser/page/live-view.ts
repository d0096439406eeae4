import { getInputRow } from "./actions/typing.ts";
import type { FocusedField } from "./api.ts";
import { getFocusedElement } from "./dom/elements.ts";
import { describeField, isTextBox, isTextEditable } from "./dom/fields.ts";
import { maskField } from "./dom/masking.ts";

// The maximum length of a secret. Each character lengthens the redaction pattern.
const MAX_VALUE_CHARS = 4096;

type TextBoxElement = HTMLInputElement | HTMLTextAreaElement;

/** A field remains sensitive when the page reveals its password as text. */
const sensitiveIds = new WeakMap<Element, string>();

function getValueAfterInput({ value, selectionStart, selectionEnd }: TextBoxElement, text: string): string {
  if (!text) return value;
  return value.slice(0, selectionStart ?? value.length) + text + value.slice(selectionEnd ?? value.length);
}

export function renderSelectsInPage(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("select:not([multiple], [size]), ::picker(select) { appearance: base-select !important }");
  document.adoptedStyleSheets.push(sheet);
}

export function getFocusedField(text: string): FocusedField | undefined {
  const field = getFocusedElement();
  if (field?.ownerDocument !== document) return undefined;
  if (!isTextBox(field)) return isTextEditable(field) ? {} : undefined;
  const boxes = getInputRow(field).filter(isTextBox);
  const [first = field] = boxes;
  if (!sensitiveIds.has(first) && !boxes.some((box) => describeField(box).sensitive)) return {};
  const id = sensitiveIds.get(first) ?? Math.random().toString(36);
  sensitiveIds.set(first, id);
  for (const box of boxes) maskField(box);
  const value = boxes.map((box) => (box === field ? getValueAfterInput(box, text) : box.value)).join("");
  return { sensitive: { id, value: value.slice(0, MAX_VALUE_CHARS) } };
}
