import { isElement, toSet } from "../dom/composed-tree.ts";
import { isScripted, runInSequence, sleep } from "../dom/timing.ts";
import type { ClickOutcome } from "./api.ts";

// A page can change between the hit test and the click. The interceptor receives each pointer event first, and cancels
// those that target another element.

const POINTER_EVENTS = toSet("pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu");
// After this time no click is cancelled, so that a click that was never sent cannot block a user's click.
export const INTERCEPT_TIMEOUT_MS = 5000;

export interface ExpectedClick {
  view: Window;
  isExpectedTarget(hit: Element): boolean;
  /** Whether the element moved away from the pointer between pointerdown and pointerup. */
  hasMovedAway?(event: MouseEvent): boolean;
}

let activeInterceptor: { outcome: ClickOutcome; completion: Promise<void>; controller: AbortController } | undefined;

export const getInnermostTarget = (event: Event): Element | undefined =>
  event.composedPath().find((target): target is Element => isElement(target as Node));

export function expectClick({ view, isExpectedTarget, hasMovedAway }: ExpectedClick): void {
  activeInterceptor?.controller.abort();
  const { promise: completion, resolve } = Promise.withResolvers<void>();
  const controller = new AbortController();
  const interceptor = { outcome: (isScripted() ? "unseen" : "landed") as ClickOutcome, completion, controller };
  const deadlineMs = performance.now() + INTERCEPT_TIMEOUT_MS;
  const onPointerEvent = (event: Event): void => {
    const hit = getInnermostTarget(event);
    if (!event.isTrusted || !hit) return;
    if (interceptor.outcome === "unseen") {
      if (event.type !== "pointerdown" || (!isExpectedTarget(hit) && performance.now() > deadlineMs)) return;
      interceptor.outcome = isExpectedTarget(hit) ? "landed" : "missed";
    } else if (event.type === "pointerup" && hasMovedAway?.(event as MouseEvent)) interceptor.outcome = "missed";
    if (interceptor.outcome === "missed" && performance.now() < deadlineMs + INTERCEPT_TIMEOUT_MS) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    // The click event is dispatched in the same task.
    if (event.type === "pointerup") setTimeout(resolve);
  };
  for (const type of POINTER_EVENTS)
    view.addEventListener(type, onPointerEvent, { capture: true, signal: controller.signal });
  activeInterceptor = interceptor;
}

/** Returns the outcome of the intercepted click. If `timeoutMs` is 0 it is final, and the interceptor is removed. */
export function getClickOutcome(timeoutMs: number): Promise<ClickOutcome> {
  const interceptor = activeInterceptor;
  return runInSequence(async () => {
    if (!interceptor) return "unseen";
    if (timeoutMs > 0) {
      const isComplete = await Promise.race([interceptor.completion.then(() => true), sleep(timeoutMs)]);
      if (!isComplete || interceptor.outcome === "missed") return "unseen";
    }
    interceptor.controller.abort();
    return interceptor.outcome;
  });
}
