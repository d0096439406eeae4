import { truncateToChars } from "../../../util/strings.ts";
import type { FrameReference } from "../text/api.ts";
import { getComposedChildren, isMatch, iterateElements } from "./composed-tree.ts";
import { createFrameReference, getFrameDocument, getOwnerFrame, isFrame } from "./frame-handles.ts";
import { maskText } from "./masking.ts";
import { isVisible } from "./visibility.ts";

export const collapseWhitespace = (text: string): string => text.replace(/[\s\u200b]+/g, " ").trim();

/** Normalizes text for comparisons that ignore case and whitespace. */
export const normalizeText = (text: string): string => collapseWhitespace(text).normalize("NFKC").toLowerCase();

/** Masks protected values, collapses whitespace and truncates, for one line of a result. */
export const toDisplayText = (text: string, maxChars: number): string =>
  truncateToChars(collapseWhitespace(maskText(text)), maxChars);

export const quoteText = (text: string, maxChars: number): string => JSON.stringify(toDisplayText(text, maxChars));

/** Returns the composed descendants in document order, through shadow roots and same-origin frames. */
export function getDescendants(root: Element | null = document.documentElement): Element[] {
  const getChildren = (element: Element): ArrayLike<Node> =>
    isFrame(element) ? (getFrameDocument(element)?.childNodes ?? []) : getComposedChildren(element);
  return root ? [...iterateElements(root, getChildren)] : [];
}

export const getLabels = (element: Element): HTMLLabelElement[] =>
  element.localName === "form" ? [] : [...((element as HTMLInputElement).labels ?? [])];

export function hasArea(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1;
}

/** An empty element with role=img renders nothing, so its label is hidden text. */
export const isRenderedImage = (element: Element, style = getComputedStyle(element)): boolean =>
  (isMatch(element, "img, svg, canvas, video, progress, meter, :not(:empty)") || style.backgroundImage !== "none") &&
  style.visibility === "visible" &&
  hasArea(element);

/** Stricter than `isVisible`: the content of closed details can be read but not operated. */
export function isDisplayed(element: Element): boolean {
  const frame = getOwnerFrame(element);
  const isRendered = element.checkVisibility() || getComputedStyle(element).display === "contents";
  return isRendered && isVisible(element) && (!frame || (hasArea(frame) && isDisplayed(frame)));
}

export const findInaccessibleFrames = (): FrameReference[] =>
  getDescendants()
    .filter(isFrame)
    .filter((frame) => !getFrameDocument(frame) && hasArea(frame) && isDisplayed(frame))
    .map(createFrameReference);

// Long enough for "Not included in this plan". The name is not rendered, so a longer one could be a prompt injection.
const MAX_ICON_NAME_CHARS = 30;

/** Returns the name of the icon in a cell without text, so that check marks and crosses can be told apart. */
export function getIconName(cell: Element): string {
  const icon = cell.querySelector("img, svg, i:empty, [role=img]");
  if (!icon) return "";
  const attributes = ["aria-label", "alt", "title"];
  const labels = [icon, icon.parentElement].flatMap((node) => attributes.map((name) => node?.getAttribute(name)));
  // Any text in the cell is an SVG title or screen-reader text.
  const name = [...labels, cell.textContent].map((candidate) => candidate?.trim()).find(Boolean);
  if (!name || name.length > MAX_ICON_NAME_CHARS) return "";
  if (!cell.ownerDocument.defaultView) return icon.closest("[hidden]") ? "" : `(${name})`;
  return isVisible(icon) && icon.getBoundingClientRect().width > 1 ? `(${name})` : "";
}

/** Returns the focused element, descending into shadow roots and same-origin frames. */
export function getFocusedElement(root: DocumentOrShadowRoot = document): Element | null {
  const active = root.activeElement;
  const inner = active && (isFrame(active) ? getFrameDocument(active) : active.shadowRoot);
  return (inner && getFocusedElement(inner)) ?? active;
}

/** Returns the elements that an id-reference attribute, such as aria-controls, refers to. */
export function getReferencedElements(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute(attribute)?.trim().split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}
