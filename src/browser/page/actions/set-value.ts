import { isTag } from "../dom/composed-tree.ts";
import { getSelectedLabels, isReadOnly, isTextBox, isTextEditable, isToggle } from "../dom/fields.ts";
import type { FillRequirement, FillStep } from "./api.ts";
import { createElementError, getElementLabel } from "./describe.ts";
import { createOptionNotFoundError, getNativeOptions, matchOption } from "./select-control.ts";
import { findTypingTarget, guardKeys, insertInto, selectContents, takeFocus } from "./typing.ts";

// The browser's time to insert rich text grows faster than the number of lines.
const MAX_RICH_LINES = 500;
// Native pickers are browser UI and cannot be operated with page input events, so these types are set directly.
const FORMATS: Record<string, string> = {
  date: "YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
  range: "a number",
};

export const hasPicker = (input: HTMLInputElement): boolean => Object.hasOwn(FORMATS, input.type);

function dispatchChangeEvents(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

const toTwoDigits = (number: number): string => String(number).padStart(2, "0");

/** `Date` accepts most text, and parses "31 February" as 3 March, so the result is verified against the input. */
function parseDate(text: string): string | undefined {
  const date = new Date(text);
  const [year, month, day] = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  const numbers = text.match(/\d+/g)?.map(Number) ?? [];
  const monthName = date.toLocaleString("en-US", { month: "short" }).toLowerCase();
  const isAsWritten = numbers.includes(year) && numbers.includes(day) && text.toLowerCase().includes(monthName);
  return isAsWritten ? `${year}-${toTwoDigits(month)}-${toTwoDigits(day)}` : undefined;
}

/** Accepts only unambiguous formats: 3/4/2027 can be in March or in April. */
function toInputFormat(type: string, text: string): string | undefined {
  if (type === "range") return text !== "" && Number.isFinite(Number(text)) ? text : undefined;
  if (type === "color") {
    const canvasContext = new OffscreenCanvas(1, 1).getContext("2d");
    if (!canvasContext || !CSS.supports("color", text)) return undefined;
    return String(Object.assign(canvasContext, { fillStyle: text }).fillStyle);
  }
  if (type === "date" && /\p{L}{3}/u.test(text)) return parseDate(text);
  const [, hour, minute, meridiem] = (type === "time" && /^(\d\d?):(\d\d) ?(?:([ap])\.?m\.?)?$/i.exec(text)) || [];
  if (!hour) return text;
  if (Number(hour) > 12 && /a/i.test(meridiem ?? "")) return undefined;
  return `${toTwoDigits(meridiem ? (Number(hour) % 12) + (/p/i.test(meridiem) ? 12 : 0) : Number(hour))}:${minute}`;
}

/** Returns the value in the field's normalized format. */
function setPickerValue(input: HTMLInputElement, text: string): string {
  const value = toInputFormat(input.type, text.trim());
  const testInput = Object.assign(document.createElement("input"), { type: input.type, value });
  if (value === undefined || (value !== "" && testInput.value === ""))
    throw createElementError(input, `takes ${FORMATS[input.type]}.`);
  input.value = value;
  dispatchChangeEvents(input);
  return input.type === "range" ? value : testInput.value;
}

/** Returns the labels of the selected options, as the field will report them. */
export function setOptions(select: HTMLSelectElement, requested: string[]): string {
  if (requested.length !== 1 && !select.multiple)
    throw createElementError(select, `takes exactly one option, but got ${requested.length}.`);
  const choices = getNativeOptions(select);
  const picked = requested.map((option) => {
    const found = matchOption(choices, option, true);
    if (!found) throw createOptionNotFoundError(getElementLabel(select), option, choices);
    return found.element;
  });
  for (const option of select.options) option.selected = picked.includes(option);
  const labels = getSelectedLabels(select);
  dispatchChangeEvents(select);
  return labels;
}

/** Returns the value that the field should then have, and what the Worker must still do to enter it. */
export function enterText(field: Element, step: FillStep, usesKeyEvents: boolean): [string, FillRequirement?] {
  let text = (step.text ?? "").replace(/\r\n?/g, "\n");
  const start = findTypingTarget(field);
  if (!isTextEditable(start)) {
    const advice = isToggle(field) ? "Give checked." : "If it offers choices, give option.";
    throw createElementError(field, `does not take text. ${advice}`);
  }
  if (isReadOnly(start))
    throw createElementError(field, "is read-only. If it opens a picker or a list, click it or give option.");
  if (!isTextBox(start) && text.split("\n").length > MAX_RICH_LINES)
    throw createElementError(field, `is a rich-text editor, which accepts at most ${MAX_RICH_LINES} lines.`);
  takeFocus(start);
  if (isTag(field, "input")) {
    if (hasPicker(field)) return [setPickerValue(field, text)];
    text = (/^(?:number|email|url)$/.test(field.type) ? text.trim() : text).replace(/\n+$/, "").replaceAll("\n", " ");
    if (field.type === "number" && !Number.isFinite(Number(text)))
      throw createElementError(field, "takes a number, such as 1234.5.");
  }
  if (step.isGuarded || (isTextBox(field) && !usesKeyEvents)) {
    insertInto(start, text, { replaces: true, masks: step.isGuarded && text !== "" });
    return [text];
  }
  // Rich-text editors keep their own model, which only real input events update.
  selectContents(start);
  guardKeys(start);
  return [text, { kind: usesKeyEvents || start !== field ? "keys" : "insert" }];
}
