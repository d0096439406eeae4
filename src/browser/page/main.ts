import { catchActionError } from "./actions/action-error.ts";
import { actionsApi } from "./actions/index.ts";
import type { PageApi, PageMethod, SettledResult } from "./api.ts";
import { checkExpectation } from "./check-expectation.ts";
import { getFrameElement } from "./dom/frame-handles.ts";
import { protect } from "./dom/masking.ts";
import { filesApi } from "./files/index.ts";
import { getFocusedField, renderSelectsInPage } from "./live-view.ts";
import { searchApi } from "./search/index.ts";
import { waitUntilSettled } from "./settle.ts";
import { storageApi } from "./storage/index.ts";
import type { PageInfo } from "./text/api.ts";
import { readingApi } from "./text/reading.ts";

const api: PageApi = {
  ...readingApi,
  protect,
  navigate: (url) => location.assign(url),
  ...filesApi,
  getFocusedField,
  renderSelectsInPage,
  ...searchApi,
  ...storageApi,
  checkExpectation: catchActionError(checkExpectation),
  ...actionsApi,
};

const call = (method: PageMethod, args: unknown[]): unknown => Reflect.apply(api[method], api, args);

let lastInfo: PageInfo | undefined;

/** Waits for the page to settle and calls `method`, in one round trip. */
async function callSettled(
  method: PageMethod,
  args: unknown[],
  timeoutMs: number,
  isContinuation: boolean,
): Promise<SettledResult<unknown>> {
  // Analyzing the whole page again for each cursor would take quadratic time.
  if (isContinuation && lastInfo?.url === location.href && !lastInfo.loading)
    return { value: await call(method, args), info: lastInfo };
  await waitUntilSettled(timeoutMs);
  const value = await call(method, args);
  lastInfo = api.getPageInfo();
  return { value, info: lastInfo };
}

Object.assign(globalThis, { ambit: { call, callSettled, frameElement: getFrameElement } });
