import type { RunContext } from "../../agent/core/run-context.ts";
import { RunEndedError } from "../../agent/core/run-ended-error.ts";
import { AmbitError, createInvalidRequestError, quoteForMessage } from "../../contract/errors.ts";
import type { ResumeRequest } from "../../contract/request.ts";
import type { Pending } from "../../contract/run.ts";
import { validateSecrets } from "../../policy/secrets.ts";
import { createRandomId } from "../../storage/crypto.ts";
import { raceAbort } from "../../util/async.ts";
import type { RunDependencies } from "./run-dependencies.ts";

interface PauseManagerDependencies extends RunDependencies<"lifecycle" | "settings" | "record" | "changes"> {
  context: Pick<RunContext, "journal" | "secrets" | "writes">;
}

export function createPauseTimeoutError(pending: Pick<Pending, "kind" | "message">, pauseMs: number): RunEndedError {
  const awaited = pending.kind === "write" ? "an approval, and nothing was sent" : "a user";
  return new RunEndedError("expired", `The run waited limits.pauseMs (${pauseMs}) for ${awaited}. ${pending.message}`);
}

/** Pauses a run until a user resumes it. A pause is held in memory only, like the tool call that it blocks. */
export class PauseManager {
  pending?: Pending;
  #resumeRequest?: ResumeRequest;
  readonly #dependencies: PauseManagerDependencies;

  constructor(dependencies: PauseManagerDependencies) {
    this.#dependencies = dependencies;
  }

  readonly pause: RunContext["pause"] = async (request, cancelSignal) => {
    const { record, context, lifecycle, changes } = this.#dependencies;
    const { pauseMs } = record.spec.limits;
    const redacted = { ...context.secrets.redact(request), kind: request.kind };
    if (pauseMs === 0) throw createPauseTimeoutError(redacted, pauseMs);
    this.#resumeRequest = undefined;
    const expiresAt = new Date(Date.now() + pauseMs).toISOString();
    this.pending = { id: createRandomId("pending"), ...redacted, expiresAt };
    lifecycle.setStatus(request.kind === "write" ? "needs_approval" : "needs_handoff");
    const onCancel = (): void => this.#endPause();
    cancelSignal?.addEventListener("abort", onCancel);
    if (cancelSignal?.aborted) onCancel();
    const pauseEnded = changes.waitUntil(() => !this.pending);
    await raceAbort(pauseEnded, lifecycle.signal);
    cancelSignal?.removeEventListener("abort", onCancel);
    return this.#resumeRequest;
  };

  /** Of concurrent calls, the first ends the pause and the others get `conflict`. */
  async resume({ secrets: providedSecrets, ...decision }: ResumeRequest): Promise<void> {
    const { record, context, lifecycle, settings } = this.#dependencies;
    const { pending } = this;
    if (!pending || lifecycle.signal.aborted)
      throw new AmbitError("conflict", `The run is ${lifecycle.state.status}, so there is nothing to resume.`);
    if (decision.pendingId && decision.pendingId !== pending.id) {
      const message = `pendingId: ${quoteForMessage(decision.pendingId)} is not the current pause.`;
      throw new AmbitError("conflict", `${message} Get the run to read its \`pending\`.`);
    }
    if (pending.kind === "write" && decision.approve === undefined)
      throw createInvalidRequestError("approve: the run is waiting for an approval. Send true or false.");
    if (pending.kind === "write" && !decision.pendingId && this.#countApprovalRequests() > 1) {
      // The call may be a retry of an earlier decision.
      throw new AmbitError(
        "conflict",
        "pendingId is required, because this run has asked for approval before. Review the run's `pending`, and send its id.",
      );
    }
    const requestCount = pending.requests?.length ?? 0;
    const unknownIndex = decision.except?.find((index) => index >= requestCount);
    if (unknownIndex !== undefined)
      throw createInvalidRequestError(
        `except: invalid index ${unknownIndex}. pending.requests has ${requestCount} entries.`,
      );
    if (pending.kind !== "write" && decision.approve !== undefined)
      throw createInvalidRequestError('approve: the run is waiting for a hand-off. Send {}, "message" or "secrets".');
    const secrets = providedSecrets && validateSecrets(providedSecrets, record.spec, settings);
    if (secrets) await context.secrets.add(secrets);
    if (this.pending !== pending) throw new AmbitError("conflict", "The run was resumed by a concurrent request.");
    this.#resumeRequest = { ...context.secrets.redact(decision), secrets };
    this.setUserInControl(false);
    this.#endPause();
  }

  /** While true, the runner waits before its next tool call. */
  get isUserInControl(): boolean {
    return this.#dependencies.context.writes.isUserInControl;
  }

  setUserInControl(isUserInControl: boolean): void {
    this.#dependencies.context.writes.isUserInControl = isUserInControl;
    this.#dependencies.changes.notify();
  }

  #countApprovalRequests(): number {
    const statuses = [...this.#dependencies.context.journal.entries("status")];
    return statuses.filter(({ status }) => status === "needs_approval").length;
  }

  #endPause(): void {
    if (!this.pending) return;
    this.pending = undefined;
    this.#dependencies.lifecycle.setStatus("running", undefined, { said: this.#resumeRequest?.message });
  }
}
