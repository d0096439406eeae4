import type { LockQueue, ProfileKv } from "./stored-types.ts";

/** A first-in, first-out lock that lets one run at a time use a profile. */
export class ProfileLock {
  readonly #kv: ProfileKv;

  constructor(kv: ProfileKv) {
    this.#kv = kv;
  }

  get #queue(): LockQueue {
    return this.#kv.get("turns") ?? { runIds: [], heardAt: 0 };
  }

  /** The active run, followed by those that wait. */
  get runIds(): string[] {
    return this.#queue.runIds;
  }

  get activeRunId(): string | undefined {
    return this.runIds[0];
  }

  get timeSinceRenewalMs(): number {
    return Date.now() - this.#queue.heardAt;
  }

  enqueue(runId: string): void {
    if (!this.runIds.includes(runId)) this.#update({ runIds: [...this.runIds, runId] });
    this.renew(runId);
  }

  renew(runId: string): void {
    if (this.activeRunId === runId) this.#update({ heardAt: Date.now() });
  }

  /** Returns the run that the lock passes to, if any. */
  dequeue(runId: string): string | undefined {
    const wasActive = this.activeRunId === runId;
    const runIds = this.runIds.filter((id) => id !== runId);
    this.#update(wasActive ? { runIds, heardAt: Date.now() } : { runIds });
    return wasActive ? runIds[0] : undefined;
  }

  #update(change: Partial<LockQueue>): void {
    this.#kv.put("turns", { ...this.#queue, ...change });
  }
}
