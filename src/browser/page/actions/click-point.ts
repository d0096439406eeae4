import { isAttached, isInside, isMatch, iterateAncestors } from "../dom/composed-tree.ts";
import { isDisabled } from "../dom/fields.ts";
import { getFrameElement, getOwnerFrame } from "../dom/frame-handles.ts";
import { findEnclosingControl } from "../dom/roles.ts";
import { getTransitioningElements, waitForRender } from "../dom/timing.ts";
import { ActionError, ignoreActionError, retryUntilActionable } from "./action-error.ts";
import type { ClickPoint, Gesture, Locator, Point } from "./api.ts";
import { createElementError, describeElement, findActivatedControl } from "./describe.ts";
import { expectClick } from "./hit-target-interceptor.ts";
import {
  describeCover,
  findVisibleControl,
  type HitTestResult,
  hitTestAncestorFrames,
  hitTestElement,
  isHitOnElement,
} from "./hit-testing.ts";
import { resolveLocator } from "./resolve-locator.ts";

// If a fixed bar covers the element at one viewport edge, another alignment uncovers it.
const ALIGNMENTS = ["center", "end", "start"] as const;

export function requireVisibleControl(element: Element, requiresEnabled: boolean): Element {
  const visibleControl = findVisibleControl(element);
  if (!visibleControl)
    throw createElementError(element, "is not visible. Open or hover over its container.", "timeout");
  if (requiresEnabled && isDisabled(findEnclosingControl(element) ?? element))
    throw createElementError(element, "is disabled.", "timeout");
  return visibleControl;
}

/** Scrolls until the hit test succeeds. `moved` means that the page may still be reacting to the scroll. */
export function scrollUntilHittable(
  element: Element,
  visibleControl: Element,
  hitTest = (): HitTestResult => hitTestElement(element, visibleControl),
) {
  let { success, cover } = hitTest();
  const moved = !success;
  for (const block of ALIGNMENTS) {
    if (success) break;
    visibleControl.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    const hitTestResult = hitTest();
    [success, cover] = [hitTestResult.success, cover ?? hitTestResult.cover];
  }
  if (success) return { ...success, moved };
  if (!cover) throw createElementError(element, "cannot be scrolled into view.", "timeout");
  throw createElementError(element, `is covered by ${describeCover(cover, element)}. Dismiss that first.`, "covered");
}

/** A validation message that appears on blur can move a button between pointerdown and pointerup. */
function createMovementCheck(element: Element, visibleControl: Element): ((event: MouseEvent) => boolean) | undefined {
  if (!isMatch(element, "button, a, input") || isMatch(element, "[aria-haspopup], [aria-expanded]")) return undefined;
  const before = visibleControl.getBoundingClientRect();
  return (event) => {
    const now = visibleControl.getBoundingClientRect();
    const hasMoved = now.width > 0 && Math.abs(now.top - before.top) + Math.abs(now.left - before.left) > 4;
    return hasMoved && !event.composedPath().some((ancestor) => ancestor === element || ancestor === visibleControl);
  };
}

function interceptClick(element: Element, visibleControl: Element, locator: Locator): void {
  const isExpectedTarget = (hit: Element): boolean => {
    if (isAttached(element))
      return isHitOnElement(hit, element, visibleControl) || (hit.shadowRoot !== null && isInside(element, hit));
    // A re-render has replaced the element, so the locator is resolved again. A ref never resolves to a replacement.
    const replacement = ignoreActionError(() => resolveLocator(locator));
    return !!replacement && isHitOnElement(hit, replacement, findVisibleControl(replacement) ?? replacement);
  };
  const view = element.ownerDocument.defaultView ?? window;
  expectClick({ view, isExpectedTarget, hasMovedAway: createMovementCheck(element, visibleControl) });
}

function getClickPointAt(point: Point): ClickPoint {
  const hit = resolveLocator({ point });
  const element = findEnclosingControl(hit) ?? hit;
  if (isDisabled(element)) throw createElementError(element, "at that point is disabled.", "tool_failed");
  interceptClick(element, hit, { point });
  return { ...describeElement(element), point, activation: findActivatedControl(hit) };
}

export async function findClickPoint(
  locator: Locator,
  gesture: Gesture,
  refineTarget = (found: Element) => found,
): Promise<ClickPoint> {
  if (locator.point) return getClickPointAt(locator.point);
  return retryUntilActionable(async () => {
    const resolveTarget = () => {
      const element = refineTarget(resolveLocator(locator));
      const visibleControl = requireVisibleControl(element, gesture === "click");
      return { element, visibleControl, ...scrollUntilHittable(element, visibleControl) };
    };
    let target = resolveTarget();
    if (target.moved) {
      await waitForRender();
      target = resolveTarget();
    }
    const { element, visibleControl, point, hit } = target;
    const moving = new Set(getTransitioningElements());
    if (iterateAncestors(visibleControl).some((ancestor) => moving.has(ancestor)))
      throw createElementError(element, "keeps moving.", "timeout");
    if (gesture === "click") interceptClick(element, visibleControl, locator);
    return { ...describeElement(element), point, activation: findActivatedControl(hit) };
  });
}

export function convertFramePoint(handle: number, inner: Point, gesture: Gesture): Promise<Point> {
  return retryUntilActionable(async () => {
    const frame = getFrameElement(handle);
    if (!frame || !isAttached(frame))
      throw new ActionError("stale_ref", "The frame is detached. Call snapshot for fresh refs.");
    // Scrolling inside the frame may not have propagated to this document yet.
    await waitForRender();
    const { point, moved } = scrollUntilHittable(frame, frame, () => hitTestAncestorFrames(frame, inner, frame));
    if (moved) await waitForRender();
    // A click that this document receives did not reach the frame.
    const view = getOwnerFrame(frame)?.contentWindow ?? window;
    if (gesture === "click") expectClick({ view, isExpectedTarget: () => false });
    return point;
  });
}
