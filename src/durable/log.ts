import { getErrorMessage } from "../contract/errors.ts";
import type { Run } from "../contract/run.ts";

const MAX_ERROR_CHARS = 300;

/** Writes one JSON line for the operator. `fields` must hold no text from a page, a model or a caller. */
export function logEvent(event: string, fields: object = {}): void {
  console.log(JSON.stringify({ event, ...fields }));
}

export function logRunEnded(owner: string, run: Run): void {
  const { id, kind, status, reason, model, fence, usage, refused, createdAt } = run;
  const counts = { refusedOrigins: refused.length, elapsedMs: Date.now() - Date.parse(createdAt) };
  logEvent("run_ended", { id, owner, kind, status, reason, model, fence, usage, ...counts });
}

/** Returns a rejection handler that logs the failure of an `operation` that is optional or will be retried. */
export const logFailure =
  (operation: string, runId?: string) =>
  (error: unknown): undefined => {
    const message = getErrorMessage(error).slice(0, MAX_ERROR_CHARS);
    console.error(JSON.stringify({ event: "failure", what: operation, runId, error: message }));
  };
