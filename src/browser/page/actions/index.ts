import { recordStateBeforeAction } from "../snapshot/changes.ts";
import { queryPage } from "../snapshot/query-page.ts";
import { waitForText } from "../text/element-text.ts";
import { catchActionError } from "./action-error.ts";
import type { ActionsApi } from "./api.ts";
import { convertFramePoint, findClickPoint } from "./click-point.ts";
import { describeElement } from "./describe.ts";
import { checkFilledFields, fill } from "./fill.ts";
import { getClickOutcome } from "./hit-target-interceptor.ts";
import { resolveLocator } from "./resolve-locator.ts";
import { scroll } from "./scroll.ts";
import { findOption, findSelectControl, getSelectState } from "./select-control.ts";
import { focusElement, insertGuarded, releaseKeyGuard } from "./typing.ts";

/** Wraps a method that starts an action, so that the page's state is recorded first. */
export function wrapActionStart<Args extends unknown[], Value>(operation: (...args: Args) => Value) {
  return catchActionError((...args: Args) => {
    recordStateBeforeAction();
    return operation(...args);
  });
}

export const actionsApi: ActionsApi = {
  queryPage: catchActionError(queryPage),
  identify: catchActionError((locator) => describeElement(resolveLocator(locator))),
  waitForText: wrapActionStart(waitForText),
  findClickPoint: wrapActionStart(findClickPoint),
  convertFramePoint: wrapActionStart(convertFramePoint),
  getClickOutcome: catchActionError(getClickOutcome),
  focusElement: wrapActionStart(focusElement),
  insertGuarded: catchActionError(insertGuarded),
  releaseKeyGuard: catchActionError(releaseKeyGuard),
  fill: wrapActionStart(fill),
  checkFilledFields: catchActionError(checkFilledFields),
  findSelectControl: wrapActionStart(findSelectControl),
  findOption: catchActionError(findOption),
  getSelectState: catchActionError(getSelectState),
  scroll: wrapActionStart(scroll),
};
