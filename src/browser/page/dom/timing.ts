export const POLL_INTERVAL_MS = 40;
const TRANSITION_TIMEOUT_MS = 700;
const MOVEMENT_PROPERTIES =
  /^(?:opacity|transform|translate|scale|visibility|(?:max)?[hH]eight|top|left|right|bottom)$/;

/** In a sandbox that disables scripts, timers and event listeners never fire. */
export const isScripted = (): boolean => !matchMedia("(scripting: none)").matches;

export const sleep = (durationMs: number): Promise<void> =>
  new Promise((resolve) => (isScripted() ? setTimeout(resolve, durationMs) : resolve()));

/** Waits for two animation frames, so that scroll handlers have run and hit testing is up to date. */
export async function waitForRender(): Promise<void> {
  const twice = new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  await Promise.race([twice, sleep(250)]);
}

/** Returns the first result that is not undefined, or undefined after the timeout. */
export async function poll<Value>(timeoutMs: number, check: () => Value | undefined): Promise<Value | undefined> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const started = performance.now();
    const value = check();
    if (value !== undefined || started >= deadline || !isScripted()) return value;
    // On a huge page each check is slow, so the page gets at least as much time between checks.
    await sleep(Math.max(POLL_INTERVAL_MS, performance.now() - started));
  }
}

/** Returns the elements with text that are in a short movement or fade. Ripples and spinners are excluded. */
export function getTransitioningElements(): Element[] {
  return document.getAnimations().flatMap(({ playState, effect }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return [];
    if (Number(effect.getComputedTiming().endTime) > 2 * TRANSITION_TIMEOUT_MS || !effect.target?.textContent.trim())
      return [];
    const properties = effect.getKeyframes().flatMap(Object.keys);
    return properties.some((property) => MOVEMENT_PROPERTIES.test(property)) ? [effect.target] : [];
  });
}

export const waitForTransitions = (): Promise<unknown> =>
  poll(TRANSITION_TIMEOUT_MS, () => getTransitioningElements().length === 0 || undefined);

let queueTail: Promise<unknown> | undefined;

/** Runs operations in sequence, so that the Worker can send later calls without waiting for this one's reply. */
export function runInSequence<Value>(operation: () => Promise<Value>): Promise<Value> {
  const result = queueTail ? queueTail.then(operation) : operation();
  const done = Promise.allSettled([result]).then(() => {
    if (queueTail === done) queueTail = undefined;
  });
  queueTail = done;
  return result;
}

/** Waits for the queued operations, and returns whether there were any. */
export async function waitForQueue(): Promise<boolean> {
  const pendingTail = queueTail;
  await pendingTail;
  return pendingTail !== undefined;
}

/** Caches the result of `create` until the current script returns. The page cannot change before then. */
export function cachePerTask<Value>(create: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    if (value === undefined) {
      value = create();
      queueMicrotask(() => {
        value = undefined;
      });
    }
    return value;
  };
}
