import type { JournalNotes } from "../../agent/core/journal.ts";
import { RunEndedError } from "../../agent/core/run-ended-error.ts";
import { AmbitError } from "../../contract/errors.ts";
import type { Outcome, Pending, Run, Status } from "../../contract/run.ts";
import { getStatusForReason, hasEnded, isPaused } from "../../contract/run.ts";
import { logRunEnded } from "../log.ts";
import type { RunJournal } from "./run-journal.ts";
import type { RunEnd, RunKv, RunRecord, RunState } from "./stored-types.ts";

interface RunLifecycleDependencies {
  record: RunRecord;
  journal: RunJournal;
  kv: RunKv;
  getPending(): Pending | undefined;
  /** Returns the outcome to store in place of the proposed one. */
  finalizeOutcome(proposed: Outcome): Outcome;
  onStatusChange(): void;
  onEnd(): void;
}

/** Owns a run's status and outcome, and ends the run exactly once. */
export class RunLifecycle {
  readonly #dependencies: RunLifecycleDependencies;
  readonly #abortController = new AbortController();
  #ended?: RunEnd;

  constructor(dependencies: RunLifecycleDependencies) {
    this.#dependencies = dependencies;
    this.#ended = dependencies.kv.get("ended");
    if (hasEnded(this.state.status)) this.#abortController.abort(new AmbitError("conflict", "The run has ended."));
  }

  get state(): RunState {
    return this.#dependencies.journal.state;
  }

  /** Aborted when the run ends. */
  get signal(): AbortSignal {
    return this.#abortController.signal;
  }

  get ended(): RunEnd | undefined {
    return this.#ended;
  }

  /** Only time in status `running` counts toward limits.durationMs. */
  setStatus(status: Status, outcome?: Outcome, notes?: JournalNotes): void {
    const { journal, getPending, onStatusChange } = this.#dependencies;
    const { state } = this;
    if (hasEnded(state.status) || (status === state.status && journal.lastEntry.id > 0)) return;
    const now = Date.now();
    state.activeMs += now - (state.runningSince ?? now);
    state.runningSince = status === "running" ? now : undefined;
    state.status = status;
    const pending = isPaused(status) ? getPending() : undefined;
    journal.append({ type: "status", status, reason: outcome?.reason, message: outcome?.message, pending }, notes);
    onStatusChange();
  }

  /** Only the first call has an effect. */
  end(proposed: Outcome): void {
    if (this.signal.aborted) return;
    const { record, kv, finalizeOutcome, onEnd } = this.#dependencies;
    const outcome = finalizeOutcome(proposed);
    this.stopBrowserTimer();
    kv.delete("secrets");
    this.#saveEnd({ outcome, at: Date.now() });
    this.#abortController.abort(new RunEndedError(outcome.reason, outcome.message));
    this.setStatus(getStatusForReason(outcome.reason), outcome);
    logRunEnded(record.owner, this.toRun());
    onEnd();
  }

  markCleanedUp(): void {
    if (this.#ended) this.#saveEnd({ ...this.#ended, isClean: true });
  }

  /** Adds the time since the browser opened to `usage.browserMs`. */
  stopBrowserTimer(now = Date.now()): void {
    this.state.usage.browserMs = this.#getBrowserMs(now);
    this.state.browserSince = undefined;
  }

  /** Returns the run's public representation. */
  toRun(): Run {
    const { record, journal, getPending } = this.#dependencies;
    const { spec } = record;
    const { state, ended } = this;
    return {
      id: record.id,
      kind: spec.kind,
      status: state.status,
      ...ended?.outcome,
      sources: ended?.outcome.sources ?? [],
      pending: isPaused(state.status) ? getPending() : undefined,
      question: spec.question,
      strategy: spec.strategy,
      profile: spec.profile,
      origins: spec.scope.origins,
      resourceOrigins: spec.scope.resourceOrigins,
      startUrl: spec.startUrl,
      permissions: spec.permissions,
      limits: spec.limits,
      model: spec.model,
      fence: state.fence,
      refused: state.refused,
      files: [...journal.entries("file")].map(({ file }) => file),
      usage: { ...state.usage, browserMs: this.#getBrowserMs(Date.now()) },
      labels: spec.labels,
      createdAt: new Date(record.createdAt).toISOString(),
      endedAt: ended && new Date(ended.at).toISOString(),
    };
  }

  #getBrowserMs(now: number): number {
    return this.state.usage.browserMs + now - (this.state.browserSince ?? now);
  }

  #saveEnd(ended: RunEnd): void {
    this.#ended = ended;
    this.#dependencies.kv.put("ended", ended);
  }
}
