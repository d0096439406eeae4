import { classifySensitiveField } from "../../../policy/sensitive-fields.ts";
import type { FieldDescriptor } from "../actions/api.ts";
import { getAccessibleName } from "./accessible-name.ts";
import { isMatch, isTag, iterateAncestors } from "./composed-tree.ts";
import { getDescendants, isDisplayed } from "./elements.ts";
import { isPasswordField, wasMaskedByProgram } from "./masking.ts";
import { getDeclaredRole, TOGGLE_ROLES } from "./roles.ts";

const NON_TEXT_INPUT_TYPES = /^(?:button|submit|reset|image|file|checkbox|radio|hidden)$/;

export const isTextBox = (element: Element): element is HTMLInputElement | HTMLTextAreaElement =>
  isTag(element, "textarea") || (isTag(element, "input") && !NON_TEXT_INPUT_TYPES.test(element.type));

export const isTextEditable = (element: Element): element is HTMLElement =>
  isTextBox(element) || (element as HTMLElement).isContentEditable === true;

export const hasEditableDescendant = (element: Element): boolean => getDescendants(element).some(isTextEditable);

export const getSelectedLabels = ({ selectedOptions }: HTMLSelectElement): string =>
  Array.from(selectedOptions, ({ label }) => label).join(", ");

export const isToggle = (element: Element): boolean =>
  TOGGLE_ROLES.has(getDeclaredRole(element)) || isMatch(element, "[aria-pressed], [type=checkbox], [type=radio]");

export function isChecked(element: Element): boolean {
  if (isTag(element, "input") && /^(?:checkbox|radio)$/.test(element.type)) return element.checked;
  return (element.ariaChecked ?? element.ariaPressed) === "true";
}

export const isDisabled = (element: Element): boolean =>
  isMatch(element, ":disabled") || iterateAncestors(element).some((candidate) => candidate.ariaDisabled === "true");

export const isReadOnly = (element: Element): boolean =>
  (isTextBox(element) && element.readOnly) || element.ariaReadOnly === "true";

const isField = (element: Element): boolean =>
  isTextBox(element) ||
  isTag(element, "select") ||
  isToggle(element) ||
  /^(?:textbox|combobox|listbox)$/.test(getDeclaredRole(element));

/** Returns the field that a label, a wrapper or a web component represents, or otherwise `element`. */
export function findField(element: Element): Element {
  if (isField(element)) return element;
  if (isTag(element, "label") && element.control) return element.control;
  const inner = getDescendants(element).filter((candidate) => isField(candidate) && candidate.ariaHidden !== "true");
  const displayed = inner.filter(isDisplayed);
  const [only, other] = displayed.length > 0 ? displayed : inner;
  const isPopup = other && getDeclaredRole(other) === "listbox";
  return only && (!other || isPopup) ? only : element;
}

/** Returns the text directly before a field, which serves as its label if it has none. */
function getPrecedingText(field: Element): string {
  const cell = field.closest("td");
  const before = field.previousSibling?.textContent?.trim() || (cell ?? field).previousElementSibling?.textContent;
  return before && before.length < 60 ? before : "";
}

const hasTextSecurity = (field: Element): boolean =>
  getComputedStyle(field).getPropertyValue("-webkit-text-security") !== "none";

export function describeField(field: Element, name = getAccessibleName(field)): FieldDescriptor {
  const attributeValues = ["name", "id", "placeholder"].map((attribute) => field.getAttribute(attribute) ?? "");
  const sensitive = classifySensitiveField({
    type: isTag(field, "input") ? field.type : undefined,
    autocomplete: field.getAttribute("autocomplete") ?? undefined,
    inputMode: field.getAttribute("inputmode") ?? undefined,
    maxLength: Number(field.getAttribute("maxlength")),
    isMasked: hasTextSecurity(field) && !wasMaskedByProgram(field as HTMLElement),
    words: [name || getPrecedingText(field), ...attributeValues],
  });
  // An about:blank or srcdoc frame has its parent's origin, and a sandboxed frame has an opaque origin.
  return { url: field.ownerDocument.defaultView?.origin ?? "null", name, sensitive };
}

export const isSameField = (first: FieldDescriptor, second: FieldDescriptor): boolean =>
  first.url === second.url && first.name === second.name && first.sensitive === second.sensitive;

/** Whether a field's value must stay out of tool results: it is sensitive or masked, or was ever a password. */
export const isValueConfidential = (field: Element): boolean =>
  isTextBox(field) &&
  (isPasswordField(field) || hasTextSecurity(field) || describeField(field).sensitive !== undefined);
