import type { FrameReference } from "../text/api.ts";

const elements: WeakRef<HTMLIFrameElement>[] = [];
const handles = new WeakMap<HTMLIFrameElement, number>();

export const isFrame = (element: Element): element is HTMLIFrameElement =>
  element.localName === "iframe" || element.localName === "frame";

/** Returns the frame element that contains `element`, or null in this script's own document. */
export const getOwnerFrame = ({ ownerDocument }: Element): HTMLIFrameElement | null =>
  ownerDocument === document ? null : ((ownerDocument.defaultView?.frameElement as HTMLIFrameElement) ?? null);

/** A frame whose load was blocked or has not started keeps its initial about:blank document. */
const hasLoaded = (frame: HTMLIFrameElement): boolean =>
  !(frame.contentDocument?.URL === "about:blank" && /^https?:/.test(frame.src));

/** Returns the frame's document if it is loaded and same-origin. */
export const getFrameDocument = (frame: HTMLIFrameElement): Document | null =>
  hasLoaded(frame) ? frame.contentDocument : null;

export function createFrameReference(frame: HTMLIFrameElement): FrameReference {
  const handle = handles.get(frame) ?? elements.push(new WeakRef(frame)) - 1;
  handles.set(frame, handle);
  return { handle, src: frame.src.slice(0, 300), loaded: hasLoaded(frame) };
}

export const getFrameElement = (handle: number): HTMLIFrameElement | undefined => elements[handle]?.deref();
