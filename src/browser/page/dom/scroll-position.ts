import { isMatch } from "./composed-tree.ts";

const SCROLLABLE_OVERFLOW = /auto|scroll/;
// Rounding causes a few pixels of overflow in elements that do not scroll.
const TOLERANCE_PX = 4;

const isRoot = (element: Element): boolean => element === element.ownerDocument.scrollingElement;

export const canScrollVertically = (element: Element): boolean =>
  (isRoot(element) || SCROLLABLE_OVERFLOW.test(getComputedStyle(element).overflowY)) &&
  element.scrollHeight > element.clientHeight + TOLERANCE_PX;

export const isScrollablePane = (element: Element): boolean =>
  !isMatch(element, "html, body") && canScrollVertically(element);

export const canScrollHorizontally = (element: Element): boolean =>
  (isRoot(element) || SCROLLABLE_OVERFLOW.test(getComputedStyle(element).overflowX)) &&
  element.scrollWidth > element.clientWidth + TOLERANCE_PX;

/** Returns the vertical scroll position, or the horizontal one if the element scrolls only that way. */
export function getScrollPosition(element: Element): { offsetPx: number; isAtEnd: boolean; text: string } {
  const isHorizontal = !canScrollVertically(element) && canScrollHorizontally(element);
  const offsetPx = Math.round(isHorizontal ? Math.abs(element.scrollLeft) : element.scrollTop);
  const endPx = isHorizontal ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  return { offsetPx, isAtEnd: offsetPx >= endPx - TOLERANCE_PX, text: `${offsetPx} of ${Math.max(0, endPx)} px` };
}
