import { getComposedParent, isMatch, isTag, iterateAncestors, toSet } from "./composed-tree.ts";

const MAX_DELEGATION_DEPTH = 5;

export const OPTION_ROLES = toSet("option menuitem menuitemcheckbox menuitemradio treeitem");
export const TOGGLE_ROLES = toSet("checkbox radio switch menuitemcheckbox menuitemradio");
export const CELL_ROLES = toSet("cell gridcell columnheader rowheader");
export const TABLE_ROLES = toSet("table grid treegrid");
export const CHOICE_ROLES = OPTION_ROLES.union(TOGGLE_ROLES);
export const CONTROL_ROLES = CHOICE_ROLES.union(
  toSet("button link textbox searchbox combobox listbox slider spinbutton tab clickable"),
);
/** Roles that give context to the snapshot lines inside them. Lists and paragraphs would only cost tokens. */
export const GROUP_ROLES = toSet(
  "dialog alertdialog alert status navigation main banner contentinfo complementary search form region " +
    "group radiogroup menu menubar tablist tabpanel toolbar tree tooltip row",
).union(TABLE_ROLES);

const parseRoleMap = (text: string): Map<string, string> =>
  new Map(text.split(" ").map((pair) => pair.split(":") as [string, string]));

const ROLE_BY_TAG = parseRoleMap(
  "button:button summary:button textarea:textbox option:option dialog:dialog nav:navigation main:main " +
    "aside:complementary search:search form:form section:region fieldset:group table:table tr:row td:cell " +
    "th:columnheader img:img progress:progressbar meter:meter output:status iframe:iframe frame:iframe ul:list " +
    "ol:list li:listitem article:article h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading",
);
const ROLE_BY_INPUT_TYPE = parseRoleMap(
  "button:button submit:button reset:button image:button file:button checkbox:checkbox radio:radio range:slider " +
    "number:spinbutton search:searchbox hidden:",
);

export const isEditor = (element: Element): element is HTMLElement =>
  (element as HTMLElement).isContentEditable === true && !element.parentElement?.isContentEditable;

function getImplicitRole(element: Element): string {
  const tag = element.localName;
  if (isTag(element, "input")) return element.list ? "combobox" : (ROLE_BY_INPUT_TYPE.get(element.type) ?? "textbox");
  if (isTag(element, "select")) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : "";
  if (tag === "header" || tag === "footer") {
    if (element.closest("article, aside, main, nav, section, dialog, [role=dialog]")) return "";
    return tag === "header" ? "banner" : "contentinfo";
  }
  return isEditor(element) ? "textbox" : (ROLE_BY_TAG.get(tag) ?? "");
}

/** Whether an element without a control role appears to handle clicks. This script cannot inspect event listeners. */
function hasClickAffordance(element: Element, role: string, style: CSSStyleDeclaration): boolean {
  if (isMatch(element, "html, body") || (isTag(element, "label") && element.control)) return false;
  if (element.hasAttribute("onclick")) return true;
  if (!role && isMatch(element, '[tabindex="0"]:not(pre), [aria-haspopup], [aria-expanded]')) return true;
  const parent = getComposedParent(element);
  return style.cursor === "pointer" && (!parent || getComputedStyle(parent).cursor !== "pointer");
}

/** Whether `element` is one of several similar siblings, like the items of a menu. */
function isRepeatedItem(element: Element): boolean {
  if (element.localName === "li") return true;
  const { localName, classList, parentElement, previousElementSibling, nextElementSibling } = element;
  const isSimilar = (sibling: Element | null): boolean =>
    sibling?.localName === localName && sibling.classList[0] === classList[0];
  if (!isSimilar(previousElementSibling) && !isSimilar(nextElementSibling)) return false;
  if (isMatch(element, "svg *, math *, br, p, b, strong, em, td, th, tbody") || /^\p{L}$/u.test(element.textContent))
    return false;
  // Two plain siblings with several words are more likely a title and its description.
  const hasOwnData = element.getAttributeNames().some((name) => name.startsWith("data-") && element.getAttribute(name));
  const pair = [element, previousElementSibling ?? nextElementSibling];
  const areSingleWords = pair.every((item) => /^\S+$/.test(item?.textContent.trim() ?? ""));
  return (parentElement?.childElementCount ?? 0) > 2 || hasOwnData || classList.length === 1 || areSingleWords;
}

/** One of several similar clickable siblings is a single control, whatever it contains. */
const isCard = (element: Element): boolean =>
  isRepeatedItem(element) &&
  [element.previousElementSibling, element.nextElementSibling].some(
    (sibling) => sibling && (sibling.hasAttribute("onclick") || getComputedStyle(sibling).cursor === "pointer"),
  );

/** Whether `element` is an item whose clicks are handled by a container, through event delegation. */
function isDelegatedItem(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.cursor !== "pointer" && !isMatch(element, "[onclick] > *, [onclick] li")) return false;
  if (!isRepeatedItem(element)) return false;
  for (const ancestor of iterateAncestors(element).drop(1).take(MAX_DELEGATION_DEPTH)) {
    const role = getDeclaredRole(ancestor);
    if (CONTROL_ROLES.has(role) || role === "row" || ancestor.localName === "label") return false;
    if (element.localName !== "li" && isCard(ancestor)) return false;
    if (hasClickAffordance(ancestor, role, getComputedStyle(ancestor)))
      return style.cursor === "pointer" || ancestor.hasAttribute("onclick");
  }
  return false;
}

/** Returns the explicit or implicit ARIA role, or "" for none. */
export function getDeclaredRole(element: Element): string {
  const [explicitRole = ""] = element.getAttribute("role")?.trim().toLowerCase().split(/\s+/) ?? [];
  if (!/^[a-z-]{1,24}$/.test(explicitRole) || /^(?:generic|doc-.*)$/.test(explicitRole))
    return getImplicitRole(element);
  if (!/^(?:none|presentation)$/.test(explicitRole)) return explicitRole === "image" ? "img" : explicitRole;
  const native = getImplicitRole(element);
  return CONTROL_ROLES.has(native) ? native : "";
}

export function getRole(element: Element, style = getComputedStyle(element)): string {
  const role = getDeclaredRole(element);
  if (CONTROL_ROLES.has(role) || GROUP_ROLES.has(role) || role === "iframe") return role;
  return hasClickAffordance(element, role, style) || isDelegatedItem(element, style) ? "clickable" : role;
}

/** Returns the role to report. A clickable cell or image keeps its own role. */
export const getReportedRole = (element: Element, role = getRole(element)): string =>
  role === "clickable" ? getDeclaredRole(element) || role : role;

export const isControl = (element: Element): boolean => CONTROL_ROLES.has(getRole(element));

/** Returns the control that a click on `element` activates. */
export function findEnclosingControl(element: Element): Element | undefined {
  let clickable: Element | undefined;
  for (const candidate of iterateAncestors(element)) {
    if (isTag(candidate, "label") && candidate.control) return candidate.control;
    if (CONTROL_ROLES.has(getDeclaredRole(candidate))) return candidate;
    if (!clickable && isControl(candidate)) clickable = candidate;
  }
  return clickable;
}
