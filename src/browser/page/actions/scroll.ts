import { isMatch, iterateAncestors } from "../dom/composed-tree.ts";
import { getDescendants, isDisplayed } from "../dom/elements.ts";
import { getFrameDocument, isFrame } from "../dom/frame-handles.ts";
import { canScrollHorizontally, canScrollVertically, getScrollPosition } from "../dom/scroll-position.ts";
import { poll, waitForRender } from "../dom/timing.ts";
import type { Locator, ScrollResult } from "./api.ts";
import { requireVisibleControl } from "./click-point.ts";
import { describeElement } from "./describe.ts";
import { getVisibleRects } from "./hit-testing.ts";
import { createFrameError } from "./match-locator.ts";
import { OverlayDetector } from "./overlay-detector.ts";
import { resolveLocator } from "./resolve-locator.ts";

// How long to wait at the end of a list for more items to load.
const LOAD_MORE_TIMEOUT_MS = 400;

let lastScroller: Element | undefined;

export const getLastScroller = (): Element | undefined => lastScroller;

const getVisibleArea = (element: Element): number =>
  getVisibleRects(element).reduce((sum, box) => sum + (box.right - box.left) * (box.bottom - box.top), 0);

function findLargestScroller(root: Element): Element | undefined {
  const detector = new OverlayDetector();
  const isUsable = (box: Element): boolean => isDisplayed(box) && !detector.findTextCover(box);
  const boxes = getDescendants(root).filter(canScrollVertically).filter(isUsable);
  return boxes.sort((first, second) => getVisibleArea(second) - getVisibleArea(first))[0];
}

/** Returns the element that scrolls the content. Applications and dialogs often scroll a pane instead of the page. */
function findMainScroller({ scrollingElement, documentElement, body }: Document): Element {
  const page = scrollingElement ?? documentElement;
  const isPageScrollable = canScrollVertically(page) && !new OverlayDetector().findTextCover(body ?? page);
  return isPageScrollable ? page : (findLargestScroller(documentElement) ?? page);
}

function findOwnScroller(element: Element): Element | undefined {
  if (isFrame(element)) {
    const inner = getFrameDocument(element);
    if (inner) return findMainScroller(inner);
    throw createFrameError(element, { selector: ":root" }, "The frame is inaccessible.");
  }
  if (isMatch(element, "html, body")) return findMainScroller(element.ownerDocument);
  if (canScrollVertically(element)) return element;
  const isList = isMatch(element, "table, [role=table], [role=grid], [role=treegrid], [role=list], [role=listbox]");
  return (isList ? findLargestScroller(element) : undefined) ?? (canScrollHorizontally(element) ? element : undefined);
}

export async function scroll(locator: Locator, pages: number | undefined): Promise<ScrollResult> {
  const element = locator.selector === ":root" ? document.documentElement : resolveLocator(locator);
  const ownScroller = findOwnScroller(element);
  const scroller = ownScroller ?? iterateAncestors(element).find(canScrollVertically) ?? findMainScroller(document);
  const startPx = getScrollPosition(scroller).offsetPx;
  const visibleControl = isMatch(element, "html, body") ? undefined : requireVisibleControl(element, false);
  if (!ownScroller && pages === undefined) visibleControl?.scrollIntoView({ block: "center", behavior: "instant" });
  else {
    if (ownScroller) visibleControl?.scrollIntoView({ block: "nearest", behavior: "instant" });
    const [top, left] = [scroller.clientHeight * (pages ?? 1), scroller.clientWidth * (pages ?? 1)];
    scroller.scrollBy({ ...(canScrollVertically(scroller) ? { top } : { left }), behavior: "instant" });
  }
  await waitForRender();
  if (getScrollPosition(scroller).isAtEnd && document.scripts.length > 0)
    await poll(LOAD_MORE_TIMEOUT_MS, () => !getScrollPosition(scroller).isAtEnd || undefined);
  const isPage = scroller === scroller.ownerDocument.scrollingElement;
  lastScroller = isPage ? scroller.ownerDocument.documentElement : scroller;
  const { offsetPx, text: position, isAtEnd: atEnd } = getScrollPosition(scroller);
  return { ...describeElement(element), label: isPage ? "page" : "box", moved: offsetPx !== startPx, position, atEnd };
}
