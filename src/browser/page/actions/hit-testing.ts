import { formatLabel, getAccessibleName } from "../dom/accessible-name.ts";
import { getChildElements, isInside, isMatch, isTag, iterateAncestors } from "../dom/composed-tree.ts";
import { getLabels, hasArea, isDisplayed, toDisplayText } from "../dom/elements.ts";
import { isTextEditable } from "../dom/fields.ts";
import { getOwnerFrame } from "../dom/frame-handles.ts";
import { findEnclosingControl, getDeclaredRole, isControl } from "../dom/roles.ts";
import { getVisibleText } from "../text/visible-text.ts";
import type { Point } from "./api.ts";

// The points to test in a box, as fractions of its width and height.
const SAMPLE_POINTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
] as const;
export const CUSTOM_STYLED_INPUTS =
  "[type=checkbox], [type=radio], [type=file], [type=range], select, input[role=combobox]";

type Rect = Pick<DOMRect, "left" | "top" | "right" | "bottom">;

/** Neither field is set for an element that is scrolled out of view. */
export interface HitTestResult {
  /** The point is in the coordinates of this script's viewport. */
  success?: { point: Point; hit: Element };
  cover?: Element;
}

const intersectRects = (first: Rect, second: Rect): Rect => ({
  left: Math.max(first.left, second.left),
  top: Math.max(first.top, second.top),
  right: Math.min(first.right, second.right),
  bottom: Math.min(first.bottom, second.bottom),
});
const isEmpty = (box: Rect): boolean => box.right - box.left < 1 || box.bottom - box.top < 1;

/** Returns the element that represents a control on screen: itself, or the styled replacement of a hidden input. */
export function findVisibleControl(element: Element): Element | undefined {
  if (isDisplayed(element)) {
    const rendered = hasArea(element) ? element : getChildElements(element).find(findVisibleControl);
    if (rendered) return rendered;
  }
  if (!isMatch(element, CUSTOM_STYLED_INPUTS) || element.ariaHidden === "true") return undefined;
  const label = getLabels(element).find((candidate) => hasArea(candidate) && isDisplayed(candidate));
  if (label && isMatch(element, "[type=checkbox], [type=radio], [type=file]")) return label;
  if (!element.checkVisibility()) return undefined;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const near = { left: left - 2, top: top - 2, right: right + 2, bottom: bottom + 2 };
  const wrapper = iterateAncestors(element).drop(1).take(2).find(hasArea);
  if (!wrapper || !isDisplayed(wrapper)) return undefined;
  return isEmpty(intersectRects(near, wrapper.getBoundingClientRect())) ? undefined : wrapper;
}

export const isVisibleControl = (element: Element): boolean => isControl(element) && !!findVisibleControl(element);

export function getElementAtPoint(root: Document, { x, y }: Point): Element | undefined {
  let hit = root.elementFromPoint(x, y) ?? undefined;
  while (hit?.shadowRoot) {
    const host: Element = hit;
    // Slotted text is hit-tested as its host, although it is rendered inside the shadow tree.
    const inner = hit.shadowRoot.elementsFromPoint(x, y).find((candidate) => candidate !== host);
    if (!inner || !isInside(inner, host)) break;
    hit = inner;
  }
  return hit;
}

/** Returns the part of the viewport that the element's clipping ancestors leave visible. */
function getClipRect(element: Element): Rect {
  const view = element.ownerDocument.defaultView ?? window;
  let clipRect: Rect = { left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight };
  let { position } = getComputedStyle(element);
  for (const ancestor of iterateAncestors(element).drop(1)) {
    if (position === "fixed" || ancestor.ownerDocument !== element.ownerDocument) break;
    const style = getComputedStyle(ancestor);
    if (position === "absolute" && style.position === "static") continue;
    const clips = style.overflow !== "visible" && !/^(?:inline|contents)$/.test(style.display);
    if (clips && !isMatch(ancestor, "html, body"))
      clipRect = intersectRects(clipRect, ancestor.getBoundingClientRect());
    position = style.position;
  }
  return clipRect;
}

/** Returns the element's client rectangles that are scrolled into view in its own document. */
export function getVisibleRects(element: Element): Rect[] {
  const { top, bottom } = element.getBoundingClientRect();
  if (bottom < 0 || top > (element.ownerDocument.defaultView ?? window).innerHeight) return [];
  const clipRect = getClipRect(element);
  return [...element.getClientRects()].map((box) => intersectRects(box, clipRect)).filter((box) => !isEmpty(box));
}

/** Returns the origin of a frame's viewport in its parent's coordinates, and its scale. */
export function getFrameOffset(frame: HTMLElement): Point & { scale: number } {
  const box = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = box.width / frame.offsetWidth || 1;
  const x = box.left + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale;
  return { x, y: box.top + (frame.clientTop + Number.parseFloat(paddingTop)) * scale, scale };
}

/** Converts a point through each ancestor frame, and checks that none of them is covered there. */
export function hitTestAncestorFrames(frame: HTMLIFrameElement | null, inner: Point, hit: Element): HitTestResult {
  if (!frame) return { success: { point: inner, hit } };
  const { x, y, scale } = getFrameOffset(frame);
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  const spot = { left: point.x - 1, top: point.y - 1, right: point.x + 1, bottom: point.y + 1 };
  if (isEmpty(intersectRects(spot, getClipRect(frame)))) return {};
  const cover = getElementAtPoint(frame.ownerDocument, point);
  return cover === frame ? hitTestAncestorFrames(getOwnerFrame(frame), point, hit) : { cover };
}

/** Whether `hit` is a placeholder, check mark or floating label that the page renders over its own field. */
function isDecoration(hit: Element, field: Element): boolean {
  if (!(isTextEditable(field) || isMatch(field, CUSTOM_STYLED_INPUTS))) return false;
  const isSmall = hit.getBoundingClientRect().height <= Math.max(field.getBoundingClientRect().height, 20) * 2;
  const wrapper = [...iterateAncestors(field).take(3)].findLast((ancestor) => !isMatch(ancestor, "html, body, form"));
  return isSmall && !!wrapper && isInside(hit, wrapper) && getDeclaredRole(hit) === "" && !hit.hasAttribute("onclick");
}

/** Whether a click on `hit` activates `element`. */
export function isHitOnElement(hit: Element, element: Element, visibleControl: Element): boolean {
  const isPart = (other: Element): boolean =>
    other === element || other === visibleControl || (isTag(other, "label") && other.control === element);
  if (iterateAncestors(hit).some(isPart) || isDecoration(hit, element)) return true;
  // A button's text often has pointer-events: none, so the button receives its clicks.
  return getComputedStyle(element).pointerEvents === "none" && hit !== element && findEnclosingControl(element) === hit;
}

export function hitTestElement(element: Element, visibleControl: Element): HitTestResult {
  const isTarget = (other: Element): boolean => other === visibleControl || other === element;
  let fallback: HitTestResult = {};
  for (const { left, top, right, bottom } of getVisibleRects(visibleControl).slice(0, 3)) {
    for (const [xFraction, yFraction] of SAMPLE_POINTS) {
      const point = { x: left + (right - left) * xFraction, y: top + (bottom - top) * yFraction };
      const hit = getElementAtPoint(element.ownerDocument, point);
      if (!hit) continue;
      const result = isHitOnElement(hit, element, visibleControl)
        ? hitTestAncestorFrames(getOwnerFrame(element), point, hit)
        : { cover: hit };
      // A nested control, such as a link in a label or a button in a card, would consume the click.
      const inner = iterateAncestors(hit).find((ancestor) => isTarget(ancestor) || isControl(ancestor));
      if (result.success && (!inner || isTarget(inner))) return result;
      if (!fallback.success && (result.success || !fallback.cover)) fallback = result;
    }
  }
  return fallback;
}

export const findFixedAncestor = (element: Element): Element | undefined =>
  iterateAncestors(element).find((candidate) => /^(?:fixed|sticky)$/.test(getComputedStyle(candidate).position));

const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog]";

/** Describes a covering element by the dialog or layer that contains it. */
export function describeCover(cover: Element, covered?: Element): string {
  const own = iterateAncestors(cover).filter((candidate) => !covered || !isInside(covered, candidate));
  const layer = own.toArray().at(-1) ?? cover;
  const nearest = findFixedAncestor(cover) ?? (covered ? layer : cover);
  // An empty backdrop is described by the dialog that is open above it.
  const findOpenDialog = (): Element | undefined =>
    getVisibleText(nearest) ? undefined : [...document.querySelectorAll(DIALOGS)].findLast(isDisplayed);
  const dialog =
    cover.closest(DIALOGS) ?? [...nearest.querySelectorAll(DIALOGS)].findLast(isDisplayed) ?? findOpenDialog();
  if (!dialog && covered && isInside(covered, cover)) return "something that takes no clicks";
  const element = dialog ?? (covered && isInside(covered, nearest) ? layer : nearest);
  const role = getDeclaredRole(element);
  const id = /^[\w-]{1,30}$/.test(element.id) ? `#${element.id}` : "";
  if (!isDisplayed(element)) return role || element.localName + id;
  const name = (role && getAccessibleName(element, role)) || toDisplayText(getVisibleText(element), 80);
  return formatLabel(role || element.localName + id, name);
}
