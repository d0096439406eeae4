import { hasLabelWord } from "../../../policy/writes/control-words.ts";
import type { ActivatedControl } from "../../../policy/writes/get-requests.ts";
import { formatLabel, getAccessibleName } from "../dom/accessible-name.ts";
import { getChildElements, isMatch, isTag } from "../dom/composed-tree.ts";
import { toDisplayText } from "../dom/elements.ts";
import { isTextBox, isTextEditable } from "../dom/fields.ts";
import { getOwnerFrame } from "../dom/frame-handles.ts";
import { findEnclosingControl, getReportedRole } from "../dom/roles.ts";
import { getVisibleText } from "../text/visible-text.ts";
import { ActionError } from "./action-error.ts";
import type { ActionErrorDetails, ElementDescription } from "./api.ts";
import { findVisibleControl } from "./hit-testing.ts";
import { findByRoleAndName, findBySelector, PIERCE_COMBINATOR } from "./match-locator.ts";

// Ids that a framework generates anew on each page load.
const GENERATED_ID = /\d{3}|[:«]|^_r_|^(?:mui|radix|react|ember|headlessui)/;

function getOwnSelectors(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const attributes = ["data-testid", "name"].flatMap((name) => {
    const value = element.getAttribute(name);
    return value && value.length < 100 ? [`${tag}[${name}="${CSS.escape(value)}"]`] : [];
  });
  const id = element.getAttribute("id");
  return id && id.length < 100 && !GENERATED_ID.test(id) ? [`#${CSS.escape(id)}`, ...attributes] : attributes;
}

function createSelector(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const steps: string[] = [];
  for (let candidate: Element | null = element; candidate; candidate = candidate.parentElement) {
    const ownSelector = getOwnSelectors(candidate).find((selector) => root.querySelectorAll(selector).length === 1);
    const { localName } = candidate;
    const siblings = getChildElements(candidate.parentNode).filter((sibling) => sibling.localName === localName);
    const position = siblings.length > 1 ? `:nth-of-type(${siblings.indexOf(candidate) + 1})` : "";
    steps.unshift(ownSelector ?? CSS.escape(localName) + position);
    if (ownSelector) break;
  }
  const path = steps.join(" > ");
  const outerElement = "host" in root ? root.host : getOwnerFrame(element);
  if (!outerElement || findBySelector(path).length <= 1) return path;
  return createSelector(outerElement) + PIERCE_COMBINATOR + path;
}

/** The element's role and name as in a snapshot. A hidden element gets no name, because hidden text must not reach the model. */
export function getElementLabel(element: Element): string {
  const role = getReportedRole(element);
  if (!findVisibleControl(element) || isMatch(element, "html, body")) return role || element.localName;
  const name = getAccessibleName(element);
  if (name || role || isTextEditable(element)) return formatLabel(role || element.localName, name);
  return formatLabel(element.localName, toDisplayText(getVisibleText(element), 60));
}

type ErrorCode = ActionErrorDetails["code"];

export const createElementError = (element: Element, reason: string, code: ErrorCode = "invalid_input"): ActionError =>
  new ActionError(code, `The ${getElementLabel(element)} ${reason}`);

export function describeElement(element: Element): ElementDescription {
  const role = getReportedRole(element);
  const name = role && findVisibleControl(element) ? getAccessibleName(element) : "";
  const [first, second] = name ? findByRoleAndName(role, name) : [];
  const target = first === element && !second ? { role, name } : { selector: createSelector(element) };
  return { label: getElementLabel(element), target };
}

const isSubmitter = (element: Element): element is HTMLButtonElement =>
  (isTag(element, "button") || isTag(element, "input")) && /^(?:submit|image)$/.test(element.type);

const NAVIGATION_CONTROL = `summary, [aria-expanded], [aria-haspopup], [aria-controls], [aria-sort], nav *, th, th *,
  :is([role=tab], [role=option], [role=treeitem], [role=row], [role=gridcell], [role=link], [role=combobox])`;

function describeForm(form: HTMLFormElement, submitter?: HTMLButtonElement): Pick<ActivatedControl, "kind" | "url"> {
  // A field named "action" or "method" hides the form's property of that name.
  const getAttribute = (name: string): string =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? "";
  const isSearchInput = (input: Element): boolean =>
    hasLabelWord(getAccessibleName(input), "search", getLanguage(form));
  const isSearch =
    isMatch(form, "search *, [role=search], [role=search] *, :has([type=search], [role=searchbox])") ||
    [...form.querySelectorAll("input")].some(isSearchInput);
  const url = URL.parse(getAttribute("action"), form.baseURI);
  const isDeclared = getAttribute("action") && url?.protocol.startsWith("http") && getAttribute("method") !== "dialog";
  return { kind: isSearch ? "search" : "form", url: isDeclared ? url?.href : undefined };
}

const getLanguage = (element: Element): string =>
  Element.prototype.closest.call(element, "[lang]")?.getAttribute("lang") ?? element.ownerDocument.documentElement.lang;

/** The control that a click on `element` activates. Undefined if the click only moves the caret or checks a form input. */
export function findActivatedControl(element: Element): ActivatedControl | undefined {
  const control = findEnclosingControl(element) ?? element;
  if (isTextEditable(control) || isMatch(control, "select, form [type=checkbox], form [type=radio]")) return undefined;
  const [name, text] = [getAccessibleName(control), toDisplayText(getVisibleText(control), 200)];
  // The accessible name can omit the visible text. Truncated text belongs to a container, and does not describe the click.
  const label = name.includes(text) || text.endsWith("…") ? name : `${name} ${text}`.trim();
  const common = { name: label, language: getLanguage(control) };
  if (isSubmitter(control) && control.form) return { ...common, ...describeForm(control.form, control) };
  const isLink =
    isTag(control, "a") &&
    /^(?!javascript:|blob:|data:|about:)[\w+.-]+:/.test(control.href) &&
    !control.getAttribute("href")?.startsWith("#");
  if (isLink) return { ...common, kind: "link", url: control.href };
  const isButton = findEnclosingControl(element) !== undefined && !isMatch(control, NAVIGATION_CONTROL);
  return { ...common, kind: isButton ? "button" : "navigation" };
}

/** The control that Enter activates: the focused one, its active descendant, or its form's default button. */
export function findControlActivatedByEnter(element: Element): ActivatedControl | undefined {
  if (element.ariaActiveDescendantElement) return findActivatedControl(element.ariaActiveDescendantElement);
  const form = isTag(element, "input") && !/^(?:button|submit|reset|image)$/.test(element.type) && element.form;
  if (!form) {
    // Outside a form, Enter is handled by the text box itself, whose name can be "Send a message".
    if (isTextEditable(element))
      return { name: getAccessibleName(element), kind: "navigation", language: getLanguage(element) };
    return isMatch(element, "html, body") ? undefined : findActivatedControl(element);
  }
  const root = element.getRootNode() as Document | ShadowRoot;
  const button = [...root.querySelectorAll("button, input")].filter(isSubmitter).find((other) => other.form === form);
  if (button) return findActivatedControl(button);
  if (!isTextBox(element)) return undefined;
  return { name: getAccessibleName(form), language: getLanguage(form), ...describeForm(form) };
}
