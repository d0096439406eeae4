import { getComposedChildren, isElement, isMatch, isText, iterateLocalAncestors, toSet } from "./composed-tree.ts";
import { computeBackdrop, getBackdrop, hasInvisibleColor, MIN_VISIBLE_ALPHA } from "./text-contrast.ts";
import { cachePerTask } from "./timing.ts";

// Invisible text is a common carrier of prompt injections, so it is neither reported nor citable.

const MIN_FONT_PX = 4;
const OFFSCREEN_DISTANCE_PX = 3000;
const TEXT_LEVEL_TAGS = toSet("span a code em strong b i u s small sup sub abbr cite kbd var time label br");
const TRANSPARENT_FILTER = /opacity\(0(?:\.0\d*)?\)/;

/** Only a short animation counts as a fade-in. A long one could keep text hidden. */
const isShortAnimation = ({ playState, effect }: Animation): boolean =>
  playState === "running" && Number(effect?.getComputedTiming().endTime) <= 3000;
const isAnimating = (element: Element): boolean => element.getAnimations().some(isShortAnimation);

/** Elements that became visible when they were scrolled into view. */
export const revealedElements = new WeakSet<Element>();
let transparentElements: Set<Element> | undefined;

/** Calls `read`, and also returns the elements that it skipped only because they are transparent. */
export function collectTransparentElements<Value>(read: () => Value): { value: Value; skipped: Element[] } {
  transparentElements = new Set();
  try {
    return { value: read(), skipped: [...transparentElements] };
  } finally {
    transparentElements = undefined;
  }
}

export function isTransparent(element: Element): boolean {
  const { opacity, visibility } = getComputedStyle(element);
  return visibility !== "visible" || (Number(opacity) < MIN_VISIBLE_ALPHA && !isAnimating(element));
}

function recordIfNotRevealed(element: Element): boolean {
  if (revealedElements.has(element)) return false;
  transparentElements?.add(element);
  return true;
}

function isOffscreen(element: Element, position: string): boolean {
  const box = element.getBoundingClientRect();
  if (box.width === 0 && box.height === 0 && element.getClientRects().length === 0) return false;
  const inView = box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
  if (inView) return false;
  // The position of a zero-size wrapper does not locate its children, unless it is far outside the viewport.
  const tolerancePx = box.width === 0 || box.height === 0 ? OFFSCREEN_DISTANCE_PX / 3 : 0;
  if (position === "fixed")
    return tolerancePx === 0 || Math.max(Math.abs(box.left), Math.abs(box.top)) > OFFSCREEN_DISTANCE_PX;
  let [right, bottom, scrollsSideways] = [box.right, box.bottom, false];
  for (const parent of iterateLocalAncestors(element).drop(1)) {
    right += Math.abs(parent.scrollLeft);
    // A column-reverse container, such as a chat log, measures scrollTop from its end.
    const fillsUpwards = bottom <= 0 && getComputedStyle(parent).flexDirection === "column-reverse";
    bottom += parent.scrollTop + (fillsUpwards ? parent.scrollHeight - parent.clientHeight : 0);
    scrollsSideways ||=
      parent.scrollWidth > parent.clientWidth && /auto|scroll/.test(getComputedStyle(parent).overflowX);
  }
  if (bottom <= -tolerancePx) return true;
  if (scrollsSideways) return right <= -tolerancePx && getComputedStyle(element).direction !== "rtl";
  const { body } = element.ownerDocument;
  const anchoredToPage = position === "absolute" && (element as HTMLElement).offsetParent === body;
  const farBelow =
    anchoredToPage && box.top > Math.max(body.getBoundingClientRect().bottom, innerHeight) + OFFSCREEN_DISTANCE_PX;
  return right <= -tolerancePx || box.left > innerWidth + OFFSCREEN_DISTANCE_PX || farBelow;
}

/** Whether all content of `container` has its containing block outside `box`, which therefore cannot clip it. */
function isPositionedOutside(container: Element, box: Element): boolean {
  const renderedChildren = Array.from(getComposedChildren(container)).filter((child) =>
    isElement(child) ? getComputedStyle(child).display !== "none" : isText(child) && /\S/.test(child.data),
  );
  const isUnclipped = (child: Node): boolean => {
    if (!isElement(child)) return false;
    const isOutOfFlow = /^(?:absolute|fixed)$/.test(getComputedStyle(child).position);
    return isOutOfFlow ? !box.contains((child as HTMLElement).offsetParent ?? null) : isPositionedOutside(child, box);
  };
  return renderedChildren.length > 0 && renderedChildren.every(isUnclipped);
}

function isClippedByStyle(style: CSSStyleDeclaration, position: string): boolean {
  if (/^(?:inset\((?:[5-9]\d|100)%|(?:circle|ellipse)\(0|polygon\((?:0\S* 0\S*\s?)+$)/.test(style.clipPath))
    return true;
  return (position === "absolute" || position === "fixed") && /^rect\((?:[01]px,? ?){4}\)/.test(style.clip);
}

function isClippedByOverflow(element: Element, style: CSSStyleDeclaration): boolean {
  const { overflow } = style;
  // The overflow of the root and the body applies to the viewport.
  if (overflow === "visible" || element.localName === "html" || element.localName === "body") return false;
  const [box] = element.getClientRects();
  if (box === undefined || style.display === "inline") return false;
  return (box.width <= 1 || box.height <= 1) && !isPositionedOutside(element, element);
}

const getCollapsedColumnCache = cachePerTask(() => new Map<Element, boolean>());

/** A cell does not inherit its column's `visibility: collapse`. It only loses its width, which is costly to measure. */
function isInCollapsedColumn(cell: Element): boolean {
  const [table, cache] = [cell.closest("table"), getCollapsedColumnCache()];
  if (!table) return false;
  if (!cache.has(table)) {
    const groups = [...table.children].filter(({ localName }) => localName === "colgroup");
    const columns = groups.flatMap((group) => [group, ...group.children]);
    const hasCollapsedColumn = columns.some((column) => getComputedStyle(column).visibility === "collapse");
    cache.set(table, hasCollapsedColumn);
  }
  return cache.get(table) === true && cell.getClientRects()[0]?.width === 0;
}

/** Whether the element and all its descendants are invisible. Forces a layout only if the style is suspicious. */
export function isSubtreeHidden(element: Element, style: CSSStyleDeclaration, display = style.display): boolean {
  if (display === "none" || display.startsWith("table-column")) return true;
  // Each property read costs about a microsecond, and overflow and transforms do not apply to inline text.
  const hasBox = display !== "inline" || !TEXT_LEVEL_TAGS.has(element.localName) || "ownerSVGElement" in element;
  if (hasBox && style.contentVisibility === "hidden") return true;
  if (Number(style.opacity) < MIN_VISIBLE_ALPHA) return !isAnimating(element) && recordIfNotRevealed(element);
  const { position, filter } = style;
  if ((filter !== "none" && TRANSPARENT_FILTER.test(filter)) || isClippedByStyle(style, position)) return true;
  if (display === "table-cell" && isInCollapsedColumn(element)) return true;
  if (hasBox && isClippedByOverflow(element, style)) return true;
  if (hasBox && (style.transform !== "none" || style.scale !== "none")) {
    const { width, height } = element.getBoundingClientRect();
    const shrunk = (width <= 1 || height <= 1) && (element as HTMLElement).offsetHeight > 1;
    if (shrunk && (element as HTMLElement).offsetWidth > 1) return !isAnimating(element);
    return isOffscreen(element, position);
  }
  const displaced = position !== "static" || (hasBox && style.translate !== "none") || hasNegativeMargin(style, hasBox);
  return displaced && isOffscreen(element, position);
}

const hasNegativeMargin = (style: CSSStyleDeclaration, hasBox: boolean): boolean =>
  /^-\d{3}/.test(style.marginLeft) || (hasBox && /^-\d{3}/.test(style.marginTop));

function isIndentedAway(style: CSSStyleDeclaration): boolean {
  const { textIndent } = style;
  const indent = Number.parseFloat(textIndent);
  const isPastTheEnd = textIndent.endsWith("%") && indent >= 100 && style.textWrapMode === "nowrap";
  return indent < -500 || (isPastTheEnd && /hidden|clip/.test(style.overflowX));
}

/** Whether the element's own text is invisible. Its children can override the styles that hide it. */
export function isTextHidden(
  element: Element,
  style: CSSStyleDeclaration,
  backdrop: string | undefined,
  ignoresVisibility = false,
): boolean {
  if (style.visibility !== "visible" && !ignoresVisibility) {
    transparentElements?.add(element);
    return true;
  }
  if (Number.parseFloat(style.fontSize) * element.currentCSSZoom < MIN_FONT_PX || isIndentedAway(style)) return true;
  if (element.namespaceURI?.endsWith("svg")) {
    const isRendered =
      element.closest("text, foreignObject") && !element.closest("symbol, mask, clipPath, pattern, marker");
    return !isRendered || style.fill === "none" || Number(style.fillOpacity) < MIN_VISIBLE_ALPHA;
  }
  return hasInvisibleColor(element, style, backdrop);
}

/** Whether the text directly inside a displayed element is visible. */
export const isTextVisible = (element: Element, style = getComputedStyle(element)): boolean =>
  !isTextHidden(element, style, getBackdrop(element));

// Without a box to resolve them against, percentages stay in the computed value, which DOMMatrix rejects.
const parseTransform = ({ transform }: CSSStyleDeclaration): DOMMatrix =>
  new DOMMatrix(transform.startsWith("matrix") ? transform : "");

/** Returns the offset in pixels that `transform` and `translate` apply. */
export function getTranslation(style: CSSStyleDeclaration): { x: number; y: number } {
  const [x = 0, y = 0] = style.translate.split(" ").map((length) => Number.parseFloat(length) || 0);
  const { e, f } = parseTransform(style);
  return { x: x + e, y: y + f };
}

/** A pseudo-element has no bounding box to measure, so only its computed `style` is evaluated. */
export function isPseudoElementHidden(
  element: Element,
  style: CSSStyleDeclaration,
  backdrop: string | undefined,
  ignoresVisibility = false,
): boolean {
  if ((style.visibility !== "visible" && !ignoresVisibility) || Number(style.opacity) < MIN_VISIBLE_ALPHA) return true;
  if (isClippedByStyle(style, style.position) || TRANSPARENT_FILTER.test(style.filter)) return true;
  const { a, b, c, d } = parseTransform(style);
  if (Math.abs(a * d - b * c) < 0.01 || /^0(?: |$)| 0$/.test(style.scale)) return true;
  const offsetsPx = [style.left, style.top, style.marginLeft, style.marginTop].map(Number.parseFloat);
  if ([...offsetsPx, ...Object.values(getTranslation(style))].some((px) => px < -500 || px > OFFSCREEN_DISTANCE_PX))
    return true;
  const isCollapsed = [style.width, style.height].some((size) => Number.parseFloat(size) <= 1);
  if (isCollapsed && style.overflow !== "visible") return true;
  return isTextHidden(element, style, computeBackdrop(style, backdrop), true);
}

/** Returns the controls that refer to a tab panel: by its id, by its aria-labelledby, or by position in a tab list. */
function findPanelControls(panel: Element): Element[] {
  const root = panel.getRootNode() as Document | ShadowRoot;
  const id = CSS.escape(panel.getAttribute("id") ?? "");
  const references = ["href", "data-target", "data-bs-target"].map((name) => `[${name}="#${id}"]`);
  const selector = `:is(a, button, [role=tab], [role=button]):is([aria-controls~="${id}"], ${references})`;
  const byId = id ? root.querySelectorAll(selector) : [];
  const isUnassignedTab = (tab: Element): boolean => isMatch(tab, "[role=tab]") && !tab.ariaControlsElements?.length;
  const byLabel = panel.ariaLabelledByElements?.filter(isUnassignedTab) ?? [];
  // Some site generators write no ids, and pair the tabs with the panels that directly follow them.
  const panels = [...(panel.parentElement?.children ?? [])].filter((sibling) => isMatch(sibling, "[role=tabpanel]"));
  const tabList = panels[0]?.previousElementSibling ?? panel.parentElement?.previousElementSibling;
  const tabs = [...(tabList?.querySelectorAll("[role=tab]") ?? [])];
  const isPaired = tabs.length > 1 && tabs.length === panels.length && tabs.every(isUnassignedTab);
  return [...byId, ...byLabel, ...(isPaired ? tabs.filter((_, index) => panels[index] === panel) : [])];
}

const getExpandableCache = cachePerTask(() => new Map<Element, boolean>());

/** Whether a user can reveal a hidden element: by searching the page, or with a visible control for a tab panel. */
export function isExpandable(element: Element): boolean {
  if (element.getAttribute("hidden") === "until-found") return true;
  if (element.getAttribute("role") !== "tabpanel") return false;
  if (!element.ownerDocument.defaultView) return true;
  const cache = getExpandableCache();
  if (!cache.has(element)) {
    // Set first, so that panels that contain each other's controls do not recurse forever.
    cache.set(element, false);
    cache.set(element, findPanelControls(element).some(canRevealPanel));
  }
  return cache.get(element) === true;
}

function canRevealPanel(control: Element): boolean {
  // If the tab is already selected, activating it reveals nothing.
  if (isMatch(control, ':disabled, [aria-disabled="true"], [aria-selected="true"]')) return false;
  let isInCollapsedPanel = false;
  for (const ancestor of iterateLocalAncestors(control)) {
    const style = getComputedStyle(ancestor);
    const isHidden = isSubtreeHidden(ancestor, style);
    if ((isHidden || style.visibility !== "visible") && isExpandable(ancestor)) isInCollapsedPanel = true;
    else if (isHidden) return false;
  }
  const { width, height } = control.getBoundingClientRect();
  if (!isInCollapsedPanel && (width <= 1 || height <= 1)) return false;
  return [control, ...control.querySelectorAll("*")].some((part) => {
    const hasText = [...part.childNodes].some((node) => isText(node) && /\S/.test(node.data));
    if (!hasText && !isMatch(part, "img, svg, i")) return false;
    const style = getComputedStyle(part);
    if (isSubtreeHidden(part, style) || (style.visibility !== "visible" && !isInCollapsedPanel)) return false;
    return !hasText || !isTextHidden(part, style, getBackdrop(part), true);
  });
}

/** Whether neither the element nor any of its ancestors is hidden. */
export function isVisible(element: Element): boolean {
  const isHidden = iterateLocalAncestors(element).some((node) => isSubtreeHidden(node, getComputedStyle(node)));
  return !isHidden && getComputedStyle(element).visibility === "visible";
}
