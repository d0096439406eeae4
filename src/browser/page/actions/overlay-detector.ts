import { isInside, isMatch, iterateAncestors } from "../dom/composed-tree.ts";
import { isDisabled } from "../dom/fields.ts";
import { canScrollVertically } from "../dom/scroll-position.ts";
import { findFixedAncestor, getElementAtPoint, getVisibleRects, hitTestElement } from "./hit-testing.ts";

const SAMPLES = [0.5, 0.03, 0.25, 0.75, 0.97];

function isViewportSized(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= innerWidth * 0.9 && height >= innerHeight * 0.9;
}

/** Returns the layer that covers the whole page, such as a modal dialog's backdrop. */
function findOverlay(): Element | undefined {
  for (const point of SAMPLES.flatMap((x) => SAMPLES.map((y) => ({ x: x * innerWidth, y: y * innerHeight })))) {
    const hit = getElementAtPoint(document, point);
    const layer = hit && findFixedAncestor(hit);
    if (isMatch(layer, ":modal")) return layer;
    if (!layer || !isViewportSized(layer)) continue;
    if (getComputedStyle(document.body ?? layer).pointerEvents === "none") return layer;
    // A fixed background or an application shell has no page content beneath it.
    const stack = document.elementsFromPoint(point.x, point.y);
    const beneath = stack.slice(stack.findLastIndex((candidate) => isInside(candidate, layer)) + 1);
    if (beneath.some((element) => !isInside(layer, element) && element.textContent.trim())) return layer;
  }
  return undefined;
}

/** Detects elements that are covered by others. An instance is valid only until the page changes. */
export class OverlayDetector {
  readonly #overlay = findOverlay();
  readonly #inFront = new Map<Element, boolean>();

  /** Returns the full-page overlay that hides an element's text. Smaller covers leave text readable. */
  findTextCover(element: Element): Element | undefined {
    return this.#overlay && !this.#isInFront(element, this.#overlay) ? this.#overlay : undefined;
  }

  findControlCover(element: Element, visibleControl: Element): Element | undefined {
    const { success, cover } = hitTestElement(element, visibleControl);
    if (success) return undefined;
    if (!cover || isDisabled(element)) return this.findTextCover(visibleControl);
    // Scrolling moves the element out from under a fixed bar.
    const bar = findFixedAncestor(cover);
    const isBar = bar && !isViewportSized(bar) && !isInside(element, bar) && !isMatch(bar, ":modal");
    const canScrollClear = isBar && iterateAncestors(visibleControl).some(canScrollVertically);
    return canScrollClear ? this.findTextCover(visibleControl) : cover;
  }

  #isInFront(element: Element, overlay: Element): boolean {
    if (isInside(element, overlay)) return true;
    // An element that is scrolled out of view is evaluated by its nearest ancestor in view.
    const visibleAncestor = iterateAncestors(element).find((candidate) => getVisibleRects(candidate).length > 0);
    if (!visibleAncestor || isInside(overlay, visibleAncestor)) return false;
    if (!this.#inFront.has(visibleAncestor))
      this.#inFront.set(visibleAncestor, hitTestElement(visibleAncestor, visibleAncestor).success !== undefined);
    return this.#inFront.get(visibleAncestor) === true;
  }
}
