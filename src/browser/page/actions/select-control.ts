import { getAccessibleName } from "../dom/accessible-name.ts";
import { getChildElements, isAttached, isMatch, isTag, iterateAncestors } from "../dom/composed-tree.ts";
import { getDescendants, getReferencedElements, normalizeText, quoteText, toDisplayText } from "../dom/elements.ts";
import { describeField, findField, isChecked, isDisabled, isReadOnly, isTextEditable } from "../dom/fields.ts";
import { getDeclaredRole, isControl, OPTION_ROLES } from "../dom/roles.ts";
import { getScrollPosition, isScrollablePane } from "../dom/scroll-position.ts";
import { poll, waitForRender, waitForTransitions } from "../dom/timing.ts";
import { getFieldValue, getValueOrText, getVisibleText } from "../text/visible-text.ts";
import { ActionError, createInputError, ignoreActionError } from "./action-error.ts";
import type { Locator, OptionSearch, SelectControl, SelectOption, SelectState } from "./api.ts";
import { describeElement, getElementLabel } from "./describe.ts";
import { findVisibleControl, isVisibleControl } from "./hit-testing.ts";
import { findElement } from "./match-locator.ts";

type OptionElement = SelectOption & { element: Element };

const LIST_ROLES = /^(?:listbox|menu|menubar|tree|radiogroup|tablist)$/;
const MAX_OPTIONS_IN_ERROR = 20;
const MAX_OPTIONS = 5000;
const SCROLL_TIMEOUT_MS = 6000;
const SELECTION_TIMEOUT_MS = 1000;

let activeSelection:
  | { element: Element; target: Locator; before: Set<Element>; choice?: OptionElement; previousClassName?: string }
  | undefined;

export const getNativeOptions = (select: HTMLSelectElement): OptionElement[] =>
  [...select.options]
    .filter(({ hidden }) => !hidden)
    .map((element) => {
      const { label, value, selected } = element;
      return { element, label: toDisplayText(label, 150), value, selected, disabled: isMatch(element, ":disabled") };
    });

/**
 * "France" matches "France (+33)", but "Guinea" does not match "Guinea Bissau", nor "10" match "10 000". In a custom
 * option with child elements, further words can be a second line.
 */
function startsWithWords({ label, element }: OptionElement, requested: string): boolean {
  if (!normalizeText(label).startsWith(`${requested} `)) return false;
  const rest = normalizeText(label).slice(requested.length + 1);
  if (/\d$/.test(requested) && /^\d/.test(rest)) return false;
  const hasParts = getChildElements(element).length > 0;
  return hasParts || !/^[\p{L}\p{N}]/u.test(rest);
}

/** Lists often repeat common options at the top, which is not ambiguous if their values are equal. */
function assertUniqueLabel(label: string, choices: OptionElement[]): void {
  const duplicates = choices.filter((other) => other.label === label && !other.disabled && other.value !== undefined);
  if (new Set(duplicates.map(({ value }) => value)).size < 2) return;
  const values = duplicates.slice(0, MAX_OPTIONS_IN_ERROR).map(({ value = "", element }) => {
    const group = element.closest("optgroup")?.label;
    return quoteText(value, 150) + (group ? ` (under ${toDisplayText(group, 60)})` : "");
  });
  const message = `Several options have the label ${JSON.stringify(label)}. Give the value ${values.join(" or ")}.`;
  throw new ActionError("ambiguous", message);
}

/** Matches by label, then by value, then by either ignoring case. With `byPrefix`, also by a unique prefix of words. */
export function matchOption(choices: OptionElement[], option: string, byPrefix: boolean): OptionElement | undefined {
  const requested = normalizeText(option);
  const starting = choices.filter((choice) => requested && startsWithWords(choice, requested));
  const tests = [
    ({ label }: OptionElement) => label === option,
    ({ value }: OptionElement) => value === option,
    ({ label }: OptionElement) => normalizeText(label) === requested,
    ({ value }: OptionElement) => value !== undefined && normalizeText(value) === requested,
  ];
  const found = tests.map((test) => choices.find(test)).find(Boolean) ?? (byPrefix ? starting[0] : undefined);
  if (found && found === starting[0] && starting.length > 1 && !tests.some((test) => test(found))) {
    const labels = starting.slice(0, MAX_OPTIONS_IN_ERROR).map(({ label }) => JSON.stringify(label));
    throw new ActionError("ambiguous", `${JSON.stringify(option)} could mean ${labels.join(" or ")}.`);
  }
  if (found && found.value !== option) assertUniqueLabel(found.label, choices);
  if (found?.disabled) throw createInputError(`The option ${JSON.stringify(found.label)} is disabled.`);
  return found;
}

export function createOptionNotFoundError(controlLabel: string, option: string, choices: SelectOption[]): ActionError {
  const labels = choices.slice(0, MAX_OPTIONS_IN_ERROR).map(({ label }) => JSON.stringify(label));
  const more = choices.length > labels.length ? `, and ${choices.length - labels.length} more` : "";
  const offer = labels.length > 0 ? `It offers ${labels.join(", ")}${more}.` : "It shows no options.";
  return new ActionError("not_found", `The ${controlLabel} has no option ${quoteText(option, 150)}. ${offer}`);
}

/** Whether the element displays its options without being opened. */
const isList = (element: Element): boolean =>
  LIST_ROLES.test(getDeclaredRole(element)) || isMatch(element, ":is(fieldset, [role=group]):has([type=radio])");

const isOption = (element: Element): boolean => OPTION_ROLES.has(getDeclaredRole(element));

export function getSelectElement(): Element {
  if (!activeSelection) throw new ActionError("stale_ref", "The page has changed. Call snapshot for fresh refs.");
  const { element, target } = activeSelection;
  return isAttached(element) ? element : (ignoreActionError(() => findField(findElement(target))) ?? element);
}

/** Returns the visible options: in the control itself, in the popup that it references, or newly added to the page. */
function findOptionElements(control: Element): Element[] {
  const isInlineList = isList(control);
  const popups = ["aria-controls", "aria-owns"].flatMap((attribute) => getReferencedElements(control, attribute));
  const inside = [control, ...popups].flatMap((list) => getDescendants(list));
  const isChoice = (element: Element): boolean => isOption(element) || (isInlineList && isControl(element));
  const own = inside.filter(isChoice).filter(findVisibleControl);
  if (own.length > 0 || isInlineList) return own;
  const isOpen = control.ariaExpanded === "true" && popups.length === 0;
  const controls = getDescendants().filter((element) => element !== control && isVisibleControl(element));
  const appeared = controls.filter((candidate) => !activeSelection?.before.has(candidate));
  const options = [appeared, isOpen ? controls : []].map((some) => some.filter(isOption)).find(({ length }) => length);
  // In a menu without ARIA roles, the options are the controls that appeared after the click.
  return options ?? (isTextEditable(control) ? [] : appeared);
}

function getOptions(control: Element): OptionElement[] {
  if (isTag(control, "select")) return getNativeOptions(control);
  return findOptionElements(control).map((element) => ({
    element,
    label: getAccessibleName(element),
    value: element.getAttribute("data-value") ?? element.getAttribute("value") ?? undefined,
    selected: element.ariaSelected === "true" || isChecked(element),
    disabled: isDisabled(element),
    isOneOfSeveral: iterateAncestors(element).some((node) => node.ariaMultiSelectable === "true") || undefined,
  }));
}

export function findSelectControl(locator: Locator): SelectControl {
  const found = findElement(locator);
  const element = isList(found) ? found : findField(found);
  const described = describeElement(element);
  const isNative = isTag(element, "select");
  const opens = "[aria-haspopup], [aria-expanded], [aria-controls], [aria-autocomplete], [role], [popovertarget]";
  const isPlain =
    isMatch(element, "a[href], input, textarea, form button:not([type=button])") && !isMatch(element, opens);
  if (isPlain) throw createInputError(`The ${described.label} offers no options. Use fill or click.`);
  const before = new Set(isNative ? [] : getDescendants().filter(isVisibleControl));
  activeSelection = { element, target: described.target, before };
  const field = isTextEditable(element) && !isReadOnly(element) ? describeField(element) : undefined;
  const isCombobox = getDeclaredRole(element) === "combobox";
  return { ...described, isNative, isCombobox, isOpen: isNative || findOptionElements(element).length > 0, field };
}

/** A virtualized list renders only the options that are scrolled into view. */
async function scrollThrough(element: Element, option: string | undefined): Promise<OptionElement[]> {
  const seen = new Map<string, OptionElement>();
  const deadline = performance.now() + SCROLL_TIMEOUT_MS;
  const first = getOptions(element);
  if (!first[0] || isTag(element, "select")) return first;
  const scroller = iterateAncestors(first[0].element).drop(1).take(6).find(isScrollablePane);
  const renderedHeightPx = first.reduce((sum, candidate) => sum + candidate.element.getBoundingClientRect().height, 0);
  if (!scroller || renderedHeightPx > scroller.scrollHeight * 0.8) return first;
  for (let top = 0; seen.size < MAX_OPTIONS && performance.now() < deadline; top += scroller.clientHeight) {
    scroller.scrollTo({ top, behavior: "instant" });
    await waitForRender();
    const showing = getOptions(element);
    for (const choice of showing) seen.set(choice.label, choice);
    if (getScrollPosition(scroller).isAtEnd || (option !== undefined && matchOption(showing, option, false))) break;
  }
  return [...seen.values()];
}

export async function findOption(option: string | undefined, timeoutMs: number): Promise<OptionSearch> {
  const element = getSelectElement();
  const findExactMatch = (): OptionElement | undefined =>
    option === undefined ? undefined : matchOption(getOptions(element), option, false);
  // A filtered list updates asynchronously, and shows the previous options until then.
  const isFiltered = option !== undefined && isTextEditable(element) && getFieldValue(element) === option;
  await poll(timeoutMs, () => (isFiltered ? findExactMatch() : getOptions(element)[0]));
  await waitForTransitions();
  const all = findExactMatch() ? getOptions(element) : await scrollThrough(element, option);
  const choice = option === undefined ? undefined : matchOption(all, option, true);
  if (activeSelection) Object.assign(activeSelection, { choice, previousClassName: choice?.element.className });
  const toSelectOption = ({ element: _, value, ...rest }: OptionElement): SelectOption => {
    return { ...rest, value: value && toDisplayText(value, 150) };
  };
  const choices = all.slice(0, MAX_OPTIONS).map(toSelectOption);
  if (choice || option === undefined) return { found: choice && toSelectOption(choice), choices };
  return { choices, absence: createOptionNotFoundError(getElementLabel(element), option, choices).message };
}

/** A virtualized list may have reused the element for another option, so its name is checked again. */
export function findLastOption(): Element | undefined {
  const choice = activeSelection?.choice;
  if (!choice) return undefined;
  if (isAttached(choice.element) && getAccessibleName(choice.element) === choice.label) return choice.element;
  return getOptions(getSelectElement()).find(({ label }) => label === choice.label)?.element;
}

function isOptionSelected(element: Element, { element: option, label, value }: OptionElement): boolean {
  // A menu item is a command, and has no state to verify.
  const isCommand = !/^(?:option|radio|tab)$/.test(getDeclaredRole(option));
  if (isCommand || !isAttached(element) || option.ariaSelected === "true" || isChecked(option)) return true;
  // Some lists show the selection only by a class.
  if (isList(element)) return !findVisibleControl(option) || option.className !== activeSelection?.previousClassName;
  // The selection may be rendered as a tag next to the input, with shorter text than the option.
  const ancestors = iterateAncestors(element).take(isTextEditable(element) ? 3 : 1);
  const texts = [getFieldValue(element) ?? "", ...ancestors.map(getVisibleText)].map(normalizeText).filter(Boolean);
  const expectedText = normalizeText(label);
  return texts.some((text) => text.includes(expectedText) || expectedText.includes(text) || text === value);
}

export async function getSelectState(awaitedState?: "choice" | "closing"): Promise<SelectState> {
  const element = getSelectElement();
  const isOpen = (): boolean =>
    !isList(element) && element.ariaExpanded !== "false" && findOptionElements(element).length > 0;
  const choice = activeSelection?.choice;
  const isDone = (): boolean =>
    awaitedState === "closing" ? !isOpen() : !choice || isOptionSelected(getSelectElement(), choice);
  const isApplied =
    !awaitedState || (await poll(SELECTION_TIMEOUT_MS, () => isDone() || undefined)) || awaitedState === "closing";
  await waitForTransitions();
  const actualValue = isApplied ? undefined : quoteText(getValueOrText(element), 200);
  return { isOpen: isOpen(), actualValue };
}
