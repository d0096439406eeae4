import type { RunRequest } from "../../contract/request.ts";
import type { Run } from "../../contract/run.ts";
import type { Caller } from "../auth/caller.ts";

/** A run request during admission, while the preset, strategy and profile that it names are merged in. */
export interface RunDraft {
  kind: Run["kind"];
  request: RunRequest;
  /** Stored with the run unchanged. Each key belongs to the run hook or runner that reads it. */
  attachments: Record<string, unknown>;
}

/** Updates the draft from a resource that its request names, or throws an AmbitError to reject it. */
export type DraftPreparer = (caller: Caller, draft: RunDraft) => Promise<void>;

/** What an adapter or a schedule passes to `startRun`. Admission copies it into a `RunDraft`. */
export interface StartRunOptions extends Omit<RunDraft, "attachments"> {
  attachments?: RunDraft["attachments"];
  /** Requests with the same key and owner start one run. */
  idempotencyKey?: string;
}
