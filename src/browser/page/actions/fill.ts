import { isReformatted } from "../../../policy/reformatting.ts";
import { isAttached, isMatch, isTag } from "../dom/composed-tree.ts";
import { collapseWhitespace, getFocusedElement, quoteText } from "../dom/elements.ts";
import {
  describeField,
  findField,
  isChecked,
  isSameField,
  isTextBox,
  isTextEditable,
  isToggle,
  isValueConfidential,
} from "../dom/fields.ts";
import { getDeclaredRole } from "../dom/roles.ts";
import { runInSequence, sleep } from "../dom/timing.ts";
import { getValueOrText } from "../text/visible-text.ts";
import { ActionError, ignoreActionError, retryUntilActionable } from "./action-error.ts";
import type {
  ElementDescription,
  FieldCheck,
  FieldDescriptor,
  FillBatch,
  FillProgress,
  FillRequirement,
  FillStep,
} from "./api.ts";
import { findClickPoint, requireVisibleControl, scrollUntilHittable } from "./click-point.ts";
import { createElementError, describeElement } from "./describe.ts";
import { resolveLocator } from "./resolve-locator.ts";
import { enterText, hasPicker, setOptions } from "./set-value.ts";
import { getRemainingInputs, releaseKeyGuard } from "./typing.ts";

interface FilledField extends ElementDescription {
  field: Element;
  expectedValue: string | boolean;
  canRetryWithKeys?: boolean;
}

type StartedStep = { entry?: FilledField; requirement?: FillRequirement };

// A controlled input reverts an edit at the next render, and no event reports that.
const RERENDER_DELAY_MS = 130;
const AUTOCOMPLETE_SELECTOR = "[role=combobox], [aria-autocomplete], [type=search], [role=searchbox]";

const filledFields = new Map<number, FilledField>();
let fillId = "";
let lastEditAtMs = 0;

function describeUpcomingField({ locator, needsText }: FillStep): FieldDescriptor | null {
  const field = needsText ? ignoreActionError(() => findField(resolveLocator(locator))) : undefined;
  return field ? describeFillTarget(field) : null;
}

/** Selecting an option discloses no secret, so a select is never treated as sensitive. */
const describeFillTarget = (field: Element): FieldDescriptor =>
  isTag(field, "select") ? { ...describeField(field), sensitive: undefined } : describeField(field);

async function toggleField(field: Element, step: FillStep): Promise<FillRequirement | undefined> {
  if (!isToggle(field))
    throw createElementError(field, "is not a checkbox, switch or radio button. Give text or option.");
  if (isChecked(field) === step.checked) return undefined;
  if (getDeclaredRole(field) === "radio" && !step.checked)
    throw createElementError(field, "cannot be unchecked. Check another radio button in its group.");
  return { kind: "click", clickPoint: await findClickPoint(step.locator, "click", findField) };
}

/** Returns undefined if the step's text has not been authorized for its field yet. */
async function startStep(step: FillStep, usesKeyEvents: boolean): Promise<StartedStep | undefined> {
  const field = findField(resolveLocator(step.locator));
  if (step.needsText && !(step.authorizedField && isSameField(step.authorizedField, describeFillTarget(field))))
    return undefined;
  const described = { ...describeElement(field), field };
  if (step.checked !== undefined)
    return { requirement: await toggleField(field, step), entry: { ...described, expectedValue: step.checked } };
  if (step.options && !isTag(field, "select")) return { requirement: { kind: "choose" } };
  scrollUntilHittable(field, requireVisibleControl(field, true));
  if (isTag(field, "select")) {
    field.focus({ preventScroll: true });
    return { entry: { ...described, expectedValue: setOptions(field, step.options ?? [step.text ?? ""]) } };
  }
  const [expectedValue, requirement] = enterText(field, step, usesKeyEvents);
  const canRetryWithKeys = !step.isGuarded && !usesKeyEvents && isTag(field, "input") && !hasPicker(field);
  return { requirement, entry: { ...described, expectedValue, canRetryWithKeys } };
}

/** Retries a step whose field or option is missing: a dependent list often loads after the previous selection. */
async function startStepWithRetry(step: FillStep, usesKeyEvents: boolean, followsAnother: boolean) {
  let notFoundError: ActionError | undefined;
  const attempt = (): ReturnType<typeof startStep> =>
    startStep(step, usesKeyEvents).catch((error) => {
      const mayArrive = followsAnother && error instanceof ActionError && error.details.code === "not_found";
      notFoundError = mayArrive && !error.details.otherFrames ? error : undefined;
      throw notFoundError ? new ActionError("timeout", notFoundError.message) : error;
    });
  return retryUntilActionable(attempt).catch((error) => Promise.reject(notFoundError ?? error));
}

export async function fill(steps: FillStep[], batch: FillBatch): Promise<FillProgress> {
  const { id, firstIndex, usesKeyEvents = false } = batch;
  if (id !== fillId) filledFields.clear();
  fillId = id;
  const startedSteps: ElementDescription[] = [];
  for (const [index, step] of steps.entries()) {
    try {
      const outcome = await startStepWithRetry(step, usesKeyEvents, firstIndex + index > 0);
      if (!outcome) {
        const fields = steps.slice(index).map(describeUpcomingField);
        return { startedSteps, requirement: { kind: "clearance", fields } };
      }
      const { entry, requirement } = outcome;
      if (entry) {
        filledFields.set(firstIndex + index, entry);
        startedSteps.push({ label: entry.label, target: entry.target });
      }
      if (requirement?.kind !== "click") lastEditAtMs = performance.now();
      if (requirement) return { startedSteps, requirement };
      // Frameworks re-render after an edit in a separate task.
      if (document.scripts.length > 0) await sleep(0);
    } catch (error) {
      if (!(error instanceof ActionError) || index === 0) throw error;
      return { startedSteps, requirement: { kind: "refused", refused: error.details } };
    }
  }
  return { startedSteps };
}

function checkField(entry: FilledField): Pick<FieldCheck, "isRetained" | "actualValue"> {
  const { field: original, target, expectedValue } = entry;
  const current = isAttached(original) ? original : ignoreActionError(() => findField(resolveLocator(target)));
  // The page may have consumed the value and removed the field, as when a code is submitted at its last digit.
  const field = current ?? original;
  if (typeof expectedValue === "boolean") {
    if (isChecked(field) === expectedValue) return { isRetained: true };
    return { isRetained: false, actualValue: expectedValue ? "unchecked" : "checked" };
  }
  if (!current && !isTextBox(field)) return { isRetained: true };
  const actualText = getRemainingInputs(field).map(getValueOrText).join("");
  const normalize = isTextBox(field) ? String : collapseWhitespace;
  if (normalize(actualText) === normalize(expectedValue)) return { isRetained: true };
  if (isMatch(field, "[type=password]")) return { isRetained: false };
  const isSecret = isValueConfidential(field) || (isTextEditable(field) && describeField(field).sensitive);
  const actualValue = isSecret ? undefined : quoteText(actualText, 200);
  return { isRetained: !isTag(field, "select") && isReformatted(actualText, expectedValue), actualValue };
}

/** Many fields commit or reject a value only on blur. A field with suggestions keeps the focus. */
function blurAndRefocus(): void {
  const active = getFocusedElement();
  if (!active || !isTextBox(active) || isMatch(active, AUTOCOMPLETE_SELECTOR)) return;
  if (![...filledFields.values()].some(({ field }) => field === active)) return;
  active.blur();
  if (isMatch(getFocusedElement(), "body")) active.focus({ preventScroll: true });
}

export function checkFilledFields(): Promise<FieldCheck[]> {
  return runInSequence(async () => {
    releaseKeyGuard();
    blurAndRefocus();
    if (document.scripts.length > 0) await sleep(Math.max(0, lastEditAtMs + RERENDER_DELAY_MS - performance.now()));
    return [...filledFields].map(([index, entry]) => {
      return { index, canRetryWithKeys: entry.canRetryWithKeys ?? false, ...checkField(entry) };
    });
  });
}
