import { createHash } from "node:crypto";
import type { PendingWrite, Write } from "../../browser/writes/write.ts";
import { SOCKET_METHOD } from "../../policy/writes/write-rules.ts";
import { getWriteKey } from "./write-log.ts";

/** `abandoned`: it succeeded after the page had stopped waiting for it. */
export type WriteOutcome = "succeeded" | "abandoned" | "failed" | "denied";

export interface PendingWriteEntry {
  write: PendingWrite;
  /** Describes the action during which the write started. Undefined outside actions. */
  getCause?(): string;
  /** A navigation or socket message that followed a response. The page stays usable without it. */
  isDeferrable: boolean;
  /** The model has been told that it is held. */
  isReported?: boolean;
}

/**
 * When held writes are reviewed: at the end of a call, while `wait` finds no text, once `wait` has run for long or was
 * given no text, and before `answer`.
 */
export type ReviewTrigger = "call" | "stall" | "long-stall" | "answer";

const MAX_PENDING_COUNT = 2500;
const MAX_PENDING_BYTES = 32 * 1024 * 1024;
const MAX_PERIODIC_PER_KEY = 5;
// A page that answers each response with another request must not keep one call from ending.
const MAX_PAUSES_PER_CALL = 10;

/** Equal for repeats of one write. Those of a timer may differ in their counters and timestamps. */
export function getWriteSignature({ method, url, body, isPeriodic }: Write): string {
  const content = `${method} ${url} ${body?.toString("latin1")}`;
  return createHash("sha256")
    .update(isPeriodic ? content.replace(/\d+/g, "0") : content)
    .digest("hex");
}

/** The writes that wait for approval, oldest first, and the rules for when they are worth a pause. */
export class PendingWrites {
  #entries: PendingWriteEntry[] = [];
  /** What became of each write that a user has decided on since the latest action began, by signature. */
  readonly #outcomes = new Map<string, WriteOutcome>();
  /** Keys of the writes that a user has decided on during the current call. */
  readonly #decidedKeys = new Set<string>();
  /** Keys of the writes that a user has decided on although no action depended on them. */
  readonly #backgroundKeys = new Set<string>();
  #pauseCount = 0;
  #hasActedSincePause = false;

  get entries(): readonly PendingWriteEntry[] {
    return this.#entries;
  }

  hasCapacityFor({ body }: Write): boolean {
    const pendingBytes = this.#entries.reduce((sum, { write }) => sum + (write.body?.length ?? 0), 0);
    return this.#entries.length < MAX_PENDING_COUNT && pendingBytes + (body?.length ?? 0) <= MAX_PENDING_BYTES;
  }

  /** Returns the older write of the same timer that this one displaces, if any. */
  add(entry: PendingWriteEntry): PendingWrite | undefined {
    const key = getWriteKey(entry.write);
    const periodic = this.#entries.filter(({ write }) => write.isPeriodic && getWriteKey(write) === key);
    this.#entries.push(entry);
    if (!entry.write.isPeriodic) return undefined;
    const duplicate = periodic.find(({ write }) => write.url === entry.write.url && isSameBody(write, entry.write));
    const displaced = duplicate ?? (periodic.length >= MAX_PERIODIC_PER_KEY ? periodic[0] : undefined);
    this.#entries = this.#entries.filter((other) => other !== displaced);
    return displaced?.write;
  }

  startCall(isAction: boolean): void {
    if (isAction) this.#outcomes.clear();
    this.#hasActedSincePause ||= isAction;
    this.#decidedKeys.clear();
    this.#pauseCount = 0;
  }

  /** Whether a write is worth a pause of its own. Others are only included in a pause that happens anyway. */
  isDue(entry: PendingWriteEntry, trigger: ReviewTrigger): boolean {
    const { write } = entry;
    const isEligible = {
      call: isBlockingAction(entry),
      // Applications send many socket messages of their own, which they seldom wait for.
      stall: !write.isPeriodic && write.method !== SOCKET_METHOD,
      "long-stall": !write.isPeriodic || !this.#decidedKeys.has(getWriteKey(write)),
      // It may be the delayed save of an action, unless it is known as the page's own bookkeeping.
      answer: this.#hasActedSincePause || !this.#backgroundKeys.has(getWriteKey(write)),
    }[trigger];
    if (!isEligible || this.#pauseCount >= MAX_PAUSES_PER_CALL) return false;
    const outcome = this.#outcomes.get(getWriteSignature(write));
    if (outcome === "denied" || (outcome && write.isPeriodic)) return false;
    // The repeat of a successful write may be polling, so it does not pause the same call again.
    return outcome !== "succeeded" || (trigger !== "call" && !this.#decidedKeys.has(getWriteKey(write)));
  }

  recordOutcome(write: Write, outcome: WriteOutcome): void {
    this.#outcomes.set(getWriteSignature(write), outcome);
  }

  /** Whether the page is retrying a write that timed out during its pause, and that the site has received. */
  isNeedlessRetry(write: Write): boolean {
    return this.#outcomes.get(getWriteSignature(write)) === "abandoned";
  }

  /** The writes that may matter to the task and that the model has not been told of. Each is returned once. */
  takeUnreported(): PendingWrite[] {
    const reported = this.#entries.filter(({ isReported }) => isReported);
    const reportedKeys = new Set(reported.map(({ write }) => getWriteKey(write)));
    const candidates = this.#entries.filter(({ write }) => !reportedKeys.has(getWriteKey(write)));
    const unreported = candidates.filter((entry) => this.isDue(entry, "stall") || this.isDue(entry, "answer"));
    for (const entry of unreported) entry.isReported = true;
    return unreported.map(({ write }) => write);
  }

  /** Removes the oldest `count` entries, which one pause is about to cover. */
  takeGroup(count: number): PendingWriteEntry[] {
    const group = this.#entries.splice(0, count);
    this.#pauseCount += 1;
    this.#hasActedSincePause = false;
    // A write that caused the pause by itself, outside an action, may have been a delayed save.
    const isActionPause = group.some(isBlockingAction);
    for (const entry of group) {
      const { write } = entry;
      if (isActionPause && !isBlockingAction(entry)) this.#backgroundKeys.add(getWriteKey(write));
      this.#decidedKeys.add(getWriteKey(write));
    }
    return group;
  }

  take(predicate: (write: PendingWrite) => boolean): PendingWrite[] {
    const taken = new Set(this.#entries.map(({ write }) => write).filter(predicate));
    this.#entries = this.#entries.filter(({ write }) => !taken.has(write));
    return [...taken];
  }
}

const isSameBody = (first: Write, second: Write): boolean => !!second.body && !!first.body?.equals(second.body);

export const isCausedByAction = ({ write, getCause }: PendingWriteEntry): boolean =>
  getCause !== undefined && !write.isPeriodic;

export const isBlockingAction = (entry: PendingWriteEntry): boolean => isCausedByAction(entry) && !entry.isDeferrable;
