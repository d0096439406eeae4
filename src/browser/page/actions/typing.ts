import { isInside, isMatch, isTag, iterateAncestors } from "../dom/composed-tree.ts";
import { getDescendants, getFocusedElement, isDisplayed } from "../dom/elements.ts";
import { describeField, findField, isReadOnly, isSameField, isTextBox, isTextEditable } from "../dom/fields.ts";
import { getFrameDocument, isFrame } from "../dom/frame-handles.ts";
import { maskField } from "../dom/masking.ts";
import { ActionError, retryUntilActionable } from "./action-error.ts";
import type { FieldDescriptor, FocusInfo, Locator } from "./api.ts";
import { requireVisibleControl, scrollUntilHittable } from "./click-point.ts";
import {
  createElementError,
  describeElement,
  findActivatedControl,
  findControlActivatedByEnter,
  getElementLabel,
} from "./describe.ts";
import { getInnermostTarget, INTERCEPT_TIMEOUT_MS } from "./hit-target-interceptor.ts";
import { resolveLocator } from "./resolve-locator.ts";

const MAX_TYPED_LINES = 20;

let activeKeyGuard: { hasBlockedInput: boolean; controller: AbortController } | undefined;

/** Blocks key input to other sensitive fields, because a page can move the focus while keys are being sent. */
export function guardKeys(element: Element): void {
  releaseKeyGuard();
  const guard = { hasBlockedInput: false, controller: new AbortController() };
  let deadlineMs = performance.now() + INTERCEPT_TIMEOUT_MS;
  const onBeforeInput = (event: Event): void => {
    const target = getInnermostTarget(event);
    if (performance.now() > deadlineMs) return;
    if (target && target !== element && describeField(target).sensitive) {
      guard.hasBlockedInput = true;
      event.preventDefault();
    } else deadlineMs = performance.now() + INTERCEPT_TIMEOUT_MS;
  };
  const frames = getDescendants().filter(isFrame);
  for (const view of [window, ...frames.map((frame) => getFrameDocument(frame)?.defaultView)])
    view?.addEventListener("beforeinput", onBeforeInput, { capture: true, signal: guard.controller.signal });
  activeKeyGuard = guard;
}

export function releaseKeyGuard(): boolean {
  const guard = activeKeyGuard;
  activeKeyGuard = undefined;
  guard?.controller.abort();
  return !guard?.hasBlockedInput;
}

function hasFocus(element: Element): boolean {
  const active = getFocusedElement();
  return !!active && (isInside(active, element) || (isTextEditable(active) && isInside(element, active)));
}

export function takeFocus(element: Element): void {
  (element as HTMLElement).focus({ preventScroll: true });
  if (!hasFocus(element)) throw createElementError(element, "does not keep the focus.", "timeout");
}

/** Returns the row of one-character inputs that `field` is part of. Together they are one field. */
export function getInputRow(field: Element): Element[] {
  const isBox = (candidate: Element): boolean => isTag(candidate, "input") && candidate.maxLength === 1;
  if (!isBox(field)) return [field];
  const rows = iterateAncestors(field).drop(1).take(3);
  return rows.map((candidate) => getDescendants(candidate).filter(isBox)).find((boxes) => boxes.length > 1) ?? [field];
}

/** Returns `field` and the inputs after it in its row. */
export function getRemainingInputs(field: Element): Element[] {
  const row = getInputRow(field);
  if (row.length === 1) return row;
  return row.slice(row.indexOf(field)).filter((box) => box.ownerDocument === field.ownerDocument && isDisplayed(box));
}

export function selectContents(field: Element): void {
  if (isTextBox(field)) field.select();
  else field.ownerDocument.getSelection()?.selectAllChildren(field);
}

/**
 * Inserts text with execCommand, so the page gets a trusted input event. No page script can run between the focus check
 * and the edit.
 */
export function insertInto(field: Element, text: string, { replaces = false, masks = false }): void {
  const boxes = getRemainingInputs(field);
  const characters = [...text];
  for (const [index, box] of boxes.entries()) {
    const part = boxes.length > 1 ? (characters[index] ?? "") : text;
    // A secret that the field splits, truncates or reformats would no longer match the redaction pattern.
    if (masks && isTextBox(box)) maskField(box);
    takeFocus(box);
    if (replaces) selectContents(box);
    const selected = isTextBox(box) ? box : box.ownerDocument.getSelection()?.anchorNode;
    if (!hasFocus(box) || !box.contains(selected ?? null))
      throw new ActionError("tool_failed", `The page moved the focus away from the ${getElementLabel(box)}.`);
    // execCommand lays the field out again for each line, so all lines except the last are set directly.
    const lastBreak = isTag(box, "textarea") && part.split("\n").length > MAX_TYPED_LINES ? part.lastIndexOf("\n") : 0;
    if (lastBreak > 0 && isTextBox(box))
      box.setRangeText(part.slice(0, lastBreak), box.selectionStart ?? 0, box.selectionEnd ?? 0, "end");
    if (part || replaces) box.ownerDocument.execCommand(part ? "insertText" : "delete", false, part.slice(lastBreak));
  }
}

export function insertGuarded(text: string, authorizedField: FieldDescriptor): void {
  const field = resolveLocator({ internal: "focused" });
  if (!isTextEditable(field) || !isSameField(describeField(field), authorizedField)) {
    const message = `The page moved the focus away from "${authorizedField.name}", so nothing was typed.`;
    throw new ActionError("tool_failed", message);
  }
  insertInto(field, text, { masks: true });
}

function moveCaretToEnd(field: Element): void {
  selectContents(field);
  field.ownerDocument.getSelection()?.modify("move", "forward", "documentboundary");
}

/** Returns the element that receives typed text. For a segmented date field, that is its first segment. */
export function findTypingTarget(element: Element): Element {
  const field = findField(element);
  if (isTextEditable(field)) return field;
  return getDescendants(field).find((candidate) => candidate.getAttribute("role") === "spinbutton") ?? field;
}

export function focusElement(locator: Locator): Promise<FocusInfo> {
  return retryUntilActionable(async () => {
    let element = resolveLocator(locator);
    if (locator.internal !== "focused") {
      element = findTypingTarget(element);
      scrollUntilHittable(element, requireVisibleControl(element, true));
      const hadFocus = hasFocus(element);
      takeFocus(element);
      if (!hadFocus && isTextEditable(element)) moveCaretToEnd(element);
    }
    if (describeField(element).sensitive) releaseKeyGuard();
    else guardKeys(element);
    const isBody = isMatch(element, "html, body");
    return {
      ...describeElement(element),
      field: isTextEditable(element) && !isReadOnly(element) ? describeField(element) : undefined,
      isTextRejected: isTextEditable(element) ? isReadOnly(element) : isBody,
      onEnter: findControlActivatedByEnter(element),
      onSpace: isBody ? undefined : findActivatedControl(element),
    };
  });
}
