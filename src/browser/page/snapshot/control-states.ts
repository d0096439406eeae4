import { isMatch, isTag } from "../dom/composed-tree.ts";
import { getFocusedElement, toDisplayText } from "../dom/elements.ts";
import { isChecked, isDisabled, isReadOnly, isToggle, isValueConfidential } from "../dom/fields.ts";
import { getFieldValue } from "../text/visible-text.ts";

const MAX_VALUE_CHARS = 300;
const MAX_LISTED_OPTIONS = 25;
const TYPES_WITH_A_FORMAT = /^(?:password|date|time|datetime-local|month|week|color|file)$/;

function getStates(element: Element): string[] {
  const type = isTag(element, "input") ? element.type : "";
  const details = element.localName === "summary" ? element.parentElement?.hasAttribute("open") : undefined;
  const expanded = String(element.ariaExpanded ?? details);
  const isMixed = element.ariaChecked === "mixed" || (type === "checkbox" && isMatch(element, ":indeterminate"));
  const isOn = isToggle(element) && !isMixed && isChecked(element);
  const states = {
    [`type=${type}`]: TYPES_WITH_A_FORMAT.test(type),
    [element.ariaPressed ? "pressed" : "checked"]: isOn,
    mixed: isMixed,
    selected: element.ariaSelected === "true",
    current: (element.ariaCurrent ?? "false") !== "false",
    expanded: expanded === "true",
    collapsed: expanded === "false",
    disabled: isDisabled(element),
    readonly: isReadOnly(element),
    required: isMatch(element, ":required") || element.ariaRequired === "true",
    invalid: element.ariaInvalid === "true" || isMatch(element, ":user-invalid"),
    multiple: isMatch(element, "select[multiple], input[multiple]"),
  };
  return Object.keys(states).filter((state) => states[state]);
}

function formatOptions(element: Element): string {
  const select = isTag(element, "select") ? element : isTag(element, "input") && element.list;
  if (!select) return "";
  const enabledOptions = [...select.options].filter(({ hidden, disabled }) => !hidden && !disabled);
  const labels = enabledOptions.map(({ label, value }) => (select === element ? label : value).trim()).filter(Boolean);
  const listedLabels = labels.slice(0, MAX_LISTED_OPTIONS).map((label) => toDisplayText(label, 60));
  const more = labels.length > MAX_LISTED_OPTIONS ? `, and ${labels.length - MAX_LISTED_OPTIONS} more` : "";
  return ` (options: ${listedLabels.join(" | ")}${more})`;
}

/** The browser shows a validation message in a bubble that is not part of the DOM. */
function formatValidationMessage(element: Element): string {
  if (!isMatch(element, ":user-invalid") || element !== getFocusedElement()) return "";
  return ` (${toDisplayText((element as HTMLInputElement).validationMessage, MAX_VALUE_CHARS)})`;
}

/** Returns the text after a control's ref in its line: its states, value and options. */
export function formatControlDetail(element: Element): string {
  const states = getStates(element);
  const content = getFieldValue(element);
  const isSecret = !!content && isValueConfidential(element);
  if (isSecret) states.push("filled");
  const value = content && !isSecret ? toDisplayText(content, MAX_VALUE_CHARS) : "";
  const formattedStates = states.map((state) => ` [${state}]`).join("");
  return formattedStates + (value && `: ${value}`) + formatOptions(element) + formatValidationMessage(element);
}
