import type { Outcome, Reason } from "../../contract/run.ts";
import { DAY_MS } from "../../contract/sizes.ts";
import { logFailure } from "../log.ts";
import type { BrowserManager } from "./browser-manager.ts";
import { createPauseTimeoutError, type PauseManager } from "./pause-manager.ts";
import type { RunCleanup } from "./run-cleanup.ts";
import type { RunDependencies } from "./run-dependencies.ts";

// The platform stops background work about a minute after the last incoming event, and an alarm counts as one.
const HEARTBEAT_MS = 10_000;
const QUEUED_HEARTBEAT_MS = 30_000;

interface AlarmSchedulerDependencies extends RunDependencies<"settings" | "record" | "lifecycle" | "hooks"> {
  storage: Pick<DurableObjectStorage, "setAlarm">;
  pauseManager: PauseManager;
  browserManager: BrowserManager;
  cleanup: RunCleanup;
  /** Undefined unless the run is a session with no call in progress. */
  getIdleSince(): number | undefined;
}

interface RunDeadline {
  at: number;
  outcome: Outcome;
}

/** Multiplexes a run's heartbeat, deadlines, hooks and retention period onto the object's single alarm. */
export class AlarmScheduler {
  readonly #dependencies: AlarmSchedulerDependencies;
  #alarmAt = Infinity;
  #isStopped = false;

  constructor(dependencies: AlarmSchedulerDependencies) {
    this.#dependencies = dependencies;
  }

  /** Moves the alarm earlier if anything is due before it. */
  schedule(): void {
    if (this.#isStopped) return;
    const { storage, lifecycle, hooks } = this.#dependencies;
    const heartbeatAt = Date.now() + (lifecycle.state.status === "queued" ? QUEUED_HEARTBEAT_MS : HEARTBEAT_MS);
    const dueAt = Math.min(
      lifecycle.ended?.isClean ? this.#retainedUntil : Math.min(heartbeatAt, this.#findDeadline()?.at ?? Infinity),
      ...hooks.map((hook) => hook.getDueAt?.() ?? Infinity),
    );
    if (dueAt >= this.#alarmAt) return;
    this.#alarmAt = dueAt;
    void storage.setAlarm(dueAt);
  }

  /** Call before deleting the object's storage: a later alarm would recreate it. */
  stop(): void {
    this.#isStopped = true;
  }

  /** Resolves true when the run's retention period is over and it must be erased. */
  async onAlarm(): Promise<boolean> {
    const { record, lifecycle, browserManager, cleanup, hooks } = this.#dependencies;
    this.#alarmAt = Infinity;
    const deadline = this.#findDeadline();
    if (deadline && deadline.at <= Date.now()) lifecycle.end(deadline.outcome);
    const onError = logFailure("handling a run's alarm", record.id);
    // Scheduled first, so that no failure below can leave the run without an alarm.
    this.schedule();
    await Promise.all([
      (lifecycle.signal.aborted ? cleanup.releaseResources() : browserManager.sendHeartbeat()).catch(onError),
      ...hooks.map((hook) => Promise.try(() => hook.onAlarm?.()).catch(onError)),
    ]);
    this.#alarmAt = Infinity;
    this.schedule();
    return !this.#isStopped && this.#retainedUntil <= Date.now();
  }

  get #retainedUntil(): number {
    const { lifecycle, settings } = this.#dependencies;
    return (lifecycle.ended?.at ?? Infinity) + settings.RETENTION_DAYS * DAY_MS;
  }

  /** Returns the earliest time at which a live run must end. */
  #findDeadline(): RunDeadline | undefined {
    const { record, lifecycle, settings, pauseManager, getIdleSince } = this.#dependencies;
    if (lifecycle.signal.aborted) return undefined;
    const { runningSince, activeMs, browserSince } = lifecycle.state;
    const { durationMs, idleMs, pauseMs } = record.spec.limits;
    const timeoutReason = record.spec.kind === "session" ? "closed" : "limit_exceeded";
    const deadlines: RunDeadline[] = [];
    const addDeadline = (since: number | undefined, timeoutMs: number, reason: Reason, message: string): void => {
      if (since !== undefined) deadlines.push({ at: since + timeoutMs, outcome: { reason, message } });
    };
    const { pending } = pauseManager;
    const durationMessage = `The run reached limits.durationMs (${durationMs}).`;
    addDeadline(runningSince, durationMs - activeMs, timeoutReason, durationMessage);
    const browserMessage = `The browser reached this service's MAX_BROWSER_MS (${settings.MAX_BROWSER_MS}).`;
    addDeadline(browserSince, settings.MAX_BROWSER_MS, pending ? "expired" : timeoutReason, browserMessage);
    if (pending)
      deadlines.push({ at: Date.parse(pending.expiresAt), outcome: createPauseTimeoutError(pending, pauseMs).outcome });
    if (!pauseManager.isUserInControl)
      addDeadline(getIdleSince(), idleMs, "closed", `The session had no call for limits.idleMs (${idleMs}).`);
    return deadlines.sort((a, b) => a.at - b.at)[0];
  }
}
