import { getOwnerFrame } from "./frame-handles.ts";
// Nodes of a frame belong to another realm, where instanceof fails.
export const isElement = (node: Node): node is Element => node.nodeType === Node.ELEMENT_NODE;
export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;
export const isTag = <Tag extends keyof HTMLElementTagNameMap>(
  element: Element,
  tag: Tag,
): element is HTMLElementTagNameMap[Tag] => element.localName === tag;

/** Parses a space-separated list of tag names or roles. */
export const toSet = (names: string): Set<string> => new Set(names.split(" "));

/** Returns the rendered children: a shadow root's instead of the host's, and a slot's assigned nodes. */
export function getComposedChildren(element: Element): ArrayLike<Node> {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const { localName } = element;
  if (localName === "table") return getTableChildren(element as HTMLTableElement);
  const assigned = localName === "slot" ? (element as HTMLSlotElement).assignedNodes?.() : undefined;
  return assigned?.length ? assigned : element.childNodes;
}

/** The browser renders the caption and thead first and the tfoot last, whatever their order in the markup. */
function getTableChildren({ childNodes, caption, tHead, tFoot }: HTMLTableElement): ArrayLike<Node> {
  if (!tHead && !tFoot) return childNodes;
  const body = [...childNodes].filter((node) => node !== caption && node !== tHead && node !== tFoot);
  return [caption, tHead, ...body, tFoot].filter((node) => node !== null);
}

export function getComposedParent(node: Element | Text): Element | null {
  return node.assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host ?? null;
}

/** Yields the element and its composed ancestors, through shadow roots but not frames. */
export function* iterateLocalAncestors(element: Element | null): Generator<Element> {
  for (let ancestor = element; ancestor; ancestor = getComposedParent(ancestor)) yield ancestor;
}

/** Yields the element and its composed ancestors, through shadow roots and frames. */
export function* iterateAncestors(element: Element): Generator<Element> {
  for (let node: Element | null = element; node; node = getComposedParent(node) ?? getOwnerFrame(node)) yield node;
}

export const isInside = (element: Element, ancestor: Element): boolean =>
  iterateAncestors(element).some((candidate) => candidate === ancestor);

/** An element of a frame that has navigated still has `isConnected`, so its window is checked too. */
export const isAttached = (element: Element): boolean =>
  element.isConnected && element.ownerDocument.defaultView !== null;

/** A form's `children` property is shadowed by a field with that name, which booking forms have. */
export const getChildElements = (parent: ParentNode | null): Element[] =>
  [...(parent?.childNodes ?? [])].filter(isElement);

/** A form's fields shadow its methods: with a field named "matches", `form.matches` is that field. */
export const isMatch = (element: Element | null | undefined, selector: string): boolean =>
  !!element && Element.prototype.matches.call(element, selector);

/** Returns the text of an element whose only child is a text node of at most `maxChars`, and otherwise "". */
export function getShortText(element: Element, maxChars = 24): string {
  const child = element.firstChild;
  const text = child && isText(child) && !child.nextSibling ? child.data.trim() : "";
  return text.length <= maxChars ? text : "";
}

/** Yields the elements below `root` in document order, without recursion. `getChildren` decides where to descend. */
export function* iterateElements(root: Element, getChildren = getComposedChildren): Generator<Element> {
  const stack = [{ children: getChildren(root), index: 0 }];
  for (let level = stack.at(-1); level; level = stack.at(-1)) {
    const child = level.children[level.index++];
    if (!child) stack.pop();
    else if (isElement(child)) {
      yield child;
      stack.push({ children: getChildren(child), index: 0 });
    }
  }
}
