/**
 * Settles like `operation`, or rejects with the abort reason as soon as `signal` aborts. Does not cancel `operation`.
 */
export function raceAbort<Value>(operation: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    operation.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * Runs `operation`; aborts its signal and rejects with a TimeoutError after `timeoutMs`. Avoids AbortSignal.timeout(),
 * whose timer cannot be cleared and keeps a Durable Object in memory, which is billed.
 */
export async function withTimeout<Value>(
  timeoutMs: number,
  operation: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  const message = `The operation timed out after ${timeoutMs} ms.`;
  const timer = setTimeout(() => controller.abort(new DOMException(message, "TimeoutError")), timeoutMs);
  try {
    return await raceAbort(operation(controller.signal), controller.signal);
  } finally {
    clearTimeout(timer);
  }
}

export function sleep(delayMs: number, signal?: AbortSignal): Promise<void> {
  return signal ? scheduler.wait(delayMs, { signal }) : scheduler.wait(delayMs);
}

/** Notifies subscribers of state changes, so that code can wait for a condition without polling. */
export class ChangeNotifier {
  readonly #listeners = new Set<() => void>();
  #progressAt = 0;

  /** Restarts the timeout of every pending `waitUntil`, which makes it an idle timeout. */
  reportProgress(): void {
    this.#progressAt = Date.now();
  }

  notify(): void {
    for (const onChange of [...this.#listeners]) onChange();
  }

  /** Calls `listener` on every change. Returns a function that unsubscribes it. */
  subscribe(listener: () => void): () => void {
    const onChange = (): void => listener();
    this.#listeners.add(onChange);
    return () => void this.#listeners.delete(onChange);
  }

  /** Resolves true once `condition` is truthy, or false after `timeoutMs`. Sets no timer if `timeoutMs` is omitted. */
  waitUntil(condition: () => unknown, timeoutMs?: number): Promise<boolean> {
    if (condition()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const finish = (isMet: boolean): void => {
        if (timer) clearTimeout(timer);
        this.#listeners.delete(onChange);
        resolve(isMet);
      };
      const onChange = (): void => {
        if (condition()) finish(true);
      };
      const onTimeout = (): void => {
        const remainingMs = this.#progressAt + (timeoutMs ?? 0) - Date.now();
        if (remainingMs > 0) timer = setTimeout(onTimeout, remainingMs);
        else finish(false);
      };
      let timer = timeoutMs === undefined ? null : setTimeout(onTimeout, Math.max(0, timeoutMs));
      this.#listeners.add(onChange);
    });
  }
}
