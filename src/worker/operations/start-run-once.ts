import { AmbitError } from "../../contract/errors.ts";
import type { Caller } from "../auth/caller.ts";
import type { StartRunOptions } from "./run-draft.ts";
import { findRun } from "./runs.ts";
import { deriveRunId, startRun } from "./start-run.ts";

// An Idempotency-Key header cannot contain a line break, so these keys cannot collide with a client's.
const toIdempotencyKey = (deduplicationKey: string): string => `\n${deduplicationKey}`;

/** Returns the id of the run started for `deduplicationKey`, if there is one. */
export async function findStartedRunId(caller: Caller, deduplicationKey: string): Promise<string | undefined> {
  return (await findRun(caller, await deriveRunId(caller.owner, toIdempotencyKey(deduplicationKey))))?.id;
}

/**
 * Starts one run for an event that may be delivered again, such as a due time or a chat message. A duplicate returns
 * the existing run even if `startOptions` has changed or would now be rejected.
 */
export async function startRunOnce(
  caller: Caller,
  deduplicationKey: string,
  startOptions: StartRunOptions,
): Promise<{ id: string; isNew: boolean }> {
  try {
    const idempotencyKey = toIdempotencyKey(deduplicationKey);
    const { run, isNew } = await startRun(caller, { ...startOptions, idempotencyKey });
    return { id: run.id, isNew };
  } catch (error) {
    const id = error instanceof AmbitError && (await findStartedRunId(caller, deduplicationKey));
    if (!id) throw error;
    return { id, isNew: false };
  }
}
