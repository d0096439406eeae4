import { getChildElements, getComposedParent, isMatch, iterateLocalAncestors } from "./composed-tree.ts";
import { cachePerTask } from "./timing.ts";

export const MIN_VISIBLE_ALPHA = 0.1;
const SAME_COLOR_DISTANCE = 24;

type Color = [red: number, green: number, blue: number, alpha: number];
const colors = new Map<string, Color>();
let canvasContext: OffscreenCanvasRenderingContext2D | null | undefined;

/** Converts any CSS color to sRGB. Colors in other color spaces are converted with a canvas. */
function parseColor(css: string): Color {
  const cached = colors.get(css);
  if (cached) return cached;
  const [isRgb, red, green, blue, alpha = 1] = /^rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)$/.exec(css) ?? [];
  const color: Color = isRgb ? [Number(red), Number(green), Number(blue), Number(alpha)] : convertWithCanvas(css);
  colors.set(css, color);
  return color;
}

function convertWithCanvas(css: string): Color {
  canvasContext ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvasContext) return [0, 0, 0, 1];
  canvasContext.clearRect(0, 0, 1, 1);
  canvasContext.fillStyle = css;
  canvasContext.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvasContext.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

/** Returns the color behind an element's text, given the color behind its parent. Undefined over an image. */
export function computeBackdrop(style: CSSStyleDeclaration, behind: string | undefined): string | undefined {
  if (style.backgroundImage !== "none") return undefined;
  const { backgroundColor } = style;
  const alpha = parseColor(backgroundColor)[3];
  if (alpha < MIN_VISIBLE_ALPHA) return behind;
  return alpha > 1 - MIN_VISIBLE_ALPHA ? backgroundColor : undefined;
}

export function getPageBackdrop(root: Element): string {
  const { colorScheme } = getComputedStyle(root);
  // The computed style omits a scheme that a meta tag declares. This live collection is cached, so the lookup is cheap.
  const metas = [...root.ownerDocument.getElementsByTagName("meta")];
  const declared = metas.find(({ name }) => name?.toLowerCase() === "color-scheme")?.content;
  const scheme = colorScheme === "normal" ? (declared ?? "") : colorScheme;
  return /dark/i.test(scheme) && !/light/i.test(scheme) ? "rgb(18, 18, 18)" : "rgb(255, 255, 255)";
}

const getBackdropCache = cachePerTask(() => new Map<Element, string | undefined>());

/** Returns the color behind an element's text, computed from its ancestors. Undefined over an image. */
export function getBackdrop(element: Element): string | undefined {
  const cache = getBackdropCache();
  const uncached: Element[] = [];
  let ancestor: Element | null = element;
  for (; ancestor && !cache.has(ancestor); ancestor = getComposedParent(ancestor)) uncached.push(ancestor);
  let backdrop = ancestor ? cache.get(ancestor) : getPageBackdrop(uncached.at(-1) ?? element);
  for (const descendant of uncached.reverse()) {
    backdrop = computeBackdrop(getComputedStyle(descendant), backdrop);
    cache.set(descendant, backdrop);
  }
  return backdrop;
}

/** Whether an image or a colored layer that is not an ancestor is behind the text. */
function hasLayerBehind(element: Element): boolean {
  const box = element.getBoundingClientRect();
  const hasBackground = (style: CSSStyleDeclaration): boolean =>
    style.backgroundImage !== "none" || parseColor(style.backgroundColor)[3] >= MIN_VISIBLE_ALPHA;
  const isBehindText = (layer: Element): boolean => {
    const { left, right, top, bottom } = layer.getBoundingClientRect();
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    if (x < left || x > right || y < top || y > bottom) return false;
    if (isMatch(layer, "img, video, canvas, svg, :has(img, video, canvas)")) return true;
    return hasBackground(getComputedStyle(layer));
  };
  for (let inner = element, outer = getComposedParent(inner); outer; inner = outer, outer = getComposedParent(outer)) {
    const decorated = ["::before", "::after"].map((part) => getComputedStyle(inner, part));
    if (decorated.some((style) => style.content !== "none" && style.position === "absolute" && hasBackground(style)))
      return true;
    const siblings = getChildElements(outer).slice(0, 50);
    if (siblings.some((sibling) => sibling !== inner && isBehindText(sibling))) return true;
  }
  return false;
}

/** Returns the visible text color: the fill, or the stroke if the fill is transparent. */
function getTextColor(style: CSSStyleDeclaration): Color {
  const fill = parseColor(style.webkitTextFillColor);
  const isOutlined = fill[3] < MIN_VISIBLE_ALPHA && Number.parseFloat(style.webkitTextStrokeWidth) > 0;
  return isOutlined ? parseColor(style.webkitTextStrokeColor) : fill;
}

/** Transparent text is still visible if a background is clipped to it. */
const hasTextClippedBackground = (element: Element): boolean =>
  iterateLocalAncestors(element).some((ancestor) => getComputedStyle(ancestor).backgroundClip.includes("text"));

/** Whether the element's text is transparent or has the same color as its background. */
export function hasInvisibleColor(element: Element, style: CSSStyleDeclaration, backdrop: string | undefined): boolean {
  const [red, green, blue, alpha] = getTextColor(style);
  if (alpha < MIN_VISIBLE_ALPHA) return !hasTextClippedBackground(element);
  if (backdrop === undefined) return false;
  const behind = parseColor(backdrop);
  const distance = Math.abs(red - behind[0]) + Math.abs(green - behind[1]) + Math.abs(blue - behind[2]);
  return distance < SAME_COLOR_DISTANCE && style.textShadow === "none" && !hasLayerBehind(element);
}
