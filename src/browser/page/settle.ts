import { isScripted, sleep } from "./dom/timing.ts";
import { getNavigationTiming, isLoading, isStarting } from "./page-info.ts";

const QUIET_MS = 25;
// A page that never stops changing, such as a clock or a ticker, is read after this time.
const QUIET_TIMEOUT_MS = 600;
const FIRST_QUIET_TTL_MS = 100;
// The maximum wait for a slow deferred script on a page that already has text.
const DEFERRED_SCRIPT_TIMEOUT_MS = 2000;
const SHELL_POLL_MS = 100;

const waitForEvent = (event: string): Promise<unknown> =>
  new Promise((resolve) => document.addEventListener(event, resolve, { once: true }));

/** Resolves once there has been no DOM mutation and no completed request for `QUIET_MS`. */
async function waitForQuiet(): Promise<void> {
  const started = performance.now();
  let changed = started;
  const recordChange = (): void => {
    changed = performance.now();
  };
  const mutations = new MutationObserver(recordChange);
  const requests = new PerformanceObserver((list) => {
    const entries = list.getEntries() as PerformanceResourceTiming[];
    if (entries.some(({ initiatorType }) => /^(?:fetch|xmlhttprequest|script)$/.test(initiatorType))) recordChange();
  });
  mutations.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  requests.observe({ type: "resource" });
  do await sleep(changed + QUIET_MS - performance.now());
  while (performance.now() - changed < QUIET_MS - 1 && performance.now() - started < QUIET_TIMEOUT_MS);
  mutations.disconnect();
  requests.disconnect();
}

// Observation of a new page starts at DOMContentLoaded, while the Worker's first call is still in transit.
let firstQuiet: Promise<void> | undefined;
if (self === top && document.readyState === "loading") {
  const watch = (): void => {
    firstQuiet = waitForQuiet();
    setTimeout(() => {
      firstQuiet = undefined;
    }, FIRST_QUIET_TTL_MS);
  };
  document.addEventListener("DOMContentLoaded", watch, { once: true });
}

/** Waits until the page appears to have finished loading, for at most `timeoutMs`. */
export async function waitUntilSettled(timeoutMs: number): Promise<void> {
  if (!isScripted()) return;
  const deadline = performance.now() + timeoutMs;
  if (document.readyState === "loading") await Promise.race([waitForEvent("readystatechange"), sleep(timeoutMs)]);
  if (isStarting()) {
    const scriptDeadline = (getNavigationTiming()?.domInteractive ?? 0) + DEFERRED_SCRIPT_TIMEOUT_MS;
    const waitMs = Math.min(deadline, scriptDeadline) - performance.now();
    // After an aborted navigation, DOMContentLoaded may never fire.
    await Promise.race([waitForEvent("DOMContentLoaded"), waitForEvent("readystatechange"), sleep(waitMs)]);
  }
  // A document without scripts cannot change, except while its style sheets are loading.
  if (document.scripts.length > 0 || document.readyState !== "complete") await (firstQuiet ?? waitForQuiet());
  firstQuiet = undefined;
  while (performance.now() < deadline && isLoading()) {
    await sleep(SHELL_POLL_MS);
    if (!isLoading()) await waitForQuiet();
  }
}
