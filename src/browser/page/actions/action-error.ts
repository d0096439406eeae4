import { isScripted, POLL_INTERVAL_MS, sleep } from "../dom/timing.ts";
import type { ActionErrorDetails, AsyncResult } from "./api.ts";

const ACTIONABLE_TIMEOUT_MS = 3000;

/** An operation that the page's current state does not allow. */
export class ActionError extends Error {
  readonly details: ActionErrorDetails;

  constructor(code: ActionErrorDetails["code"], message: string, otherFrames?: ActionErrorDetails["otherFrames"]) {
    super(message);
    this.details = { code, message, otherFrames };
  }
}

export const createInputError = (message: string): ActionError => new ActionError("invalid_input", message);

/** Returns the operation's result, or undefined if it throws an `ActionError`. */
export function ignoreActionError<Value>(operation: () => Value): Value | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof ActionError) return undefined;
    throw error;
  }
}

/**
 * Returns an `ActionError` as data, because an exception loses its code on the way to the Worker. Also restores
 * undefined arguments, which JSON converts to null.
 */
export function catchActionError<Args extends unknown[], Value>(operation: (...args: Args) => Value) {
  return async (...args: Args): AsyncResult<Awaited<Value>> => {
    try {
      return { value: await operation(...(args.map((arg) => arg ?? undefined) as Args)) };
    } catch (error) {
      if (error instanceof ActionError) return { refused: error.details };
      throw error;
    }
  };
}

/** Retries the operation while its element is covered, hidden, disabled or moving. */
export async function retryUntilActionable<Value>(operation: () => Promise<Value>): Promise<Value> {
  const deadline = performance.now() + ACTIONABLE_TIMEOUT_MS;
  for (;;) {
    try {
      return await operation();
    } catch (error) {
      const isTransient = error instanceof ActionError && /^(?:covered|timeout)$/.test(error.details.code);
      if (!isTransient || performance.now() > deadline || !isScripted()) throw error;
      await sleep(POLL_INTERVAL_MS);
    }
  }
}
