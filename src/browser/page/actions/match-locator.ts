import { formatLabel, getAccessibleName } from "../dom/accessible-name.ts";
import { isInside, isMatch } from "../dom/composed-tree.ts";
import {
  findInaccessibleFrames,
  getDescendants,
  getFocusedElement,
  isDisplayed,
  normalizeText,
} from "../dom/elements.ts";
import { createFrameReference, getFrameDocument, isFrame } from "../dom/frame-handles.ts";
import { getDeclaredRole, getRole } from "../dom/roles.ts";
import { getElementByRef } from "../snapshot/ref-registry.ts";
import { getVisibleText } from "../text/visible-text.ts";
import { ActionError, createInputError } from "./action-error.ts";
import type { Locator, Point } from "./api.ts";
import { findVisibleControl, getElementAtPoint, getFrameOffset } from "./hit-testing.ts";
import { OverlayDetector } from "./overlay-detector.ts";

const MAX_NAMES_IN_ERROR = 8;
/** The selector combinator that enters a shadow root or a frame. */
export const PIERCE_COMBINATOR = " >>> ";

export const createNotFoundError = (locator: Locator, message: string): ActionError =>
  new ActionError("not_found", message, { frames: findInaccessibleFrames(), locator });

/** Tells the Worker to continue with `locator` inside a cross-origin frame. */
export const createFrameError = (frame: HTMLIFrameElement, locator: Locator, message: string): ActionError =>
  new ActionError("not_found", message, { frames: [createFrameReference(frame)], locator });

/** Returns the elements that match `selector` in the document, its shadow roots and same-origin frames. */
export function findBySelector(selector: string): Element[] {
  const prefix = `selector: ${JSON.stringify(selector)}`;
  // Frameworks mirror typed text in the value attribute, so substring matches could extract a password.
  if (/\[[\s*|]*(?:value|[^\]=]*\\[^\]=]*)\s*[\^$*|~]=/i.test(selector.replace(/\/\*.*?\*\//gs, "")))
    throw createInputError(`${prefix} matches part of a value attribute. Only [value=…] is allowed.`);
  let found: Element[] | undefined;
  for (const part of selector.split(PIERCE_COMBINATOR.trim())) {
    try {
      document.createDocumentFragment().querySelector(part);
    } catch {
      throw createInputError(`${prefix} is not valid CSS.`);
    }
    const descendants = found?.flatMap((root) => getDescendants(root));
    const candidates = descendants ?? [document.documentElement, ...getDescendants()];
    found = [...new Set(candidates)].filter((candidate) => isMatch(candidate, part));
  }
  return found ?? [];
}

function findByRole(role: string): Element[] {
  const getComparedRole = role === "clickable" ? getRole : getDeclaredRole;
  return getDescendants().filter((element) => getComparedRole(element) === role && findVisibleControl(element));
}

/** Normalizes "Email *" and "Email:" to "email". */
const normalizeName = (name: string): string => normalizeText(name).replace(/^[\s*]+|[\s*:…]+$/g, "");

function findByText(text: string): Element[] {
  const expectedText = normalizeText(text);
  const matches = getDescendants()
    .filter(({ textContent }) => textContent.length < 5000 && normalizeText(textContent).includes(expectedText))
    .filter((element) => isDisplayed(element) && normalizeText(getVisibleText(element)) === expectedText);
  return matches.filter((match, index) => !matches[index + 1] || !isInside(matches[index + 1] as Element, match));
}

/** Returns the elements with this role and complete name: "Delete" must not match "Delete all". */
export function findByRoleAndName(role: string, name: string | undefined): Element[] {
  if (role === "text") return findByText(name ?? "");
  const candidates = findByRole(role);
  if (name === undefined) return candidates;
  const names = new Map(candidates.map((candidate) => [candidate, getAccessibleName(candidate)]));
  const exact = candidates.filter((candidate) => names.get(candidate) === name);
  if (exact.length > 0) return exact;
  const findMatches = (normalize: (text: string) => string): Element[] =>
    candidates.filter((candidate) => normalize(names.get(candidate) ?? "") === normalize(name));
  const similar = findMatches(normalizeName);
  // A caller may give "m2" for the name "m^2", as the page's markup spells it.
  return similar.length > 0 ? similar : findMatches((text) => normalizeName(text).replace(/[\s^_()]/g, ""));
}

function pickUniqueElement(found: Element[], description: string): Element | undefined {
  if (found.length <= 1) return found[0];
  const displayed = found.filter(findVisibleControl);
  const overlayDetector = new OverlayDetector();
  const inFront = displayed.filter((candidate) => !overlayDetector.findTextCover(candidate));
  const announced = inFront.filter((candidate) => !candidate.closest('[aria-hidden="true"]'));
  const best = [announced, inFront, displayed, found].find((some) => some.length > 0) ?? [];
  if (best.length === 1) return best[0];
  throw new ActionError("ambiguous", `${best.length} elements match ${description}. Use a ref from snapshot or find.`);
}

function requireByRole(role: string, name: string | undefined): Element {
  const description = formatLabel(role, name ?? "");
  const element = pickUniqueElement(findByRoleAndName(role, name), description);
  if (element) return element;
  const others = findByRole(role).map((candidate) => getAccessibleName(candidate));
  const isNear = (other: string): boolean => normalizeName(other).includes(normalizeName(name ?? ""));
  const names = [...new Set([...others.filter(isNear), ...others])].slice(0, MAX_NAMES_IN_ERROR);
  const quotedNames = names.map((other) => JSON.stringify(other)).join(", ");
  const hint = quotedNames ? `That role has: ${quotedNames}.` : "Call snapshot to list the elements.";
  throw createNotFoundError({ role, name }, `There is no ${description}. ${hint}`);
}

function requireElementAtPoint(root: Document, point: Point): Element {
  const hit = getElementAtPoint(root, point);
  const viewportSize = `${innerWidth} by ${innerHeight}`;
  if (!hit) throw createInputError(`x ${point.x} and y ${point.y} must be inside the viewport, ${viewportSize}.`);
  if (!isFrame(hit)) return hit;
  const { x, y, scale } = getFrameOffset(hit);
  const inner = { x: (point.x - x) / scale, y: (point.y - y) / scale };
  const frameDocument = getFrameDocument(hit);
  if (frameDocument) return requireElementAtPoint(frameDocument, inner);
  throw createFrameError(hit, { point: inner }, "The point is in an inaccessible frame.");
}

function requireFocusedElement(): Element {
  const element = getFocusedElement() ?? document.documentElement;
  if (!isFrame(element)) return element;
  throw createFrameError(element, { internal: "focused" }, "The focus is in an inaccessible frame.");
}

/** Returns the one element that a caller's target identifies. It can be hidden if a selector matches nothing else. */
export function findElement(locator: Locator): Element {
  const { ref, selector, role, name, point, internal } = locator;
  if (point) return requireElementAtPoint(document, point);
  if (role) return requireByRole(role, name);
  if (internal === "focused") return requireFocusedElement();
  if (selector) {
    const description = `the selector ${JSON.stringify(selector)}`;
    const element = pickUniqueElement(findBySelector(selector), description);
    if (element) return element;
    throw createNotFoundError(locator, `Nothing matches ${description}.`);
  }
  const element = getElementByRef(ref ?? "");
  if (element) return element;
  throw new ActionError("stale_ref", `${ref} is no longer on the page. Call snapshot for fresh refs.`);
}
