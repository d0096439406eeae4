import type { LeaseRow } from "./stored-types.ts";

const LEASE_DURATION_MS = 60_000;

/** The browser leases and their queue. Every method is synchronous, and therefore atomic within the GateObject. */
export class LeaseStore {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  list(): LeaseRow[] {
    return this.#sql.exec<LeaseRow>("SELECT * FROM leases").toArray();
  }

  findByRun(runId: string): LeaseRow | undefined {
    return this.list().find((lease) => lease.run_id === runId);
  }

  countQueuedByOwner(): Map<string, number> {
    return new Map(this.#sql.exec("SELECT owner, count(*) FROM queue GROUP BY owner").raw<[string, number]>());
  }

  /** A run counts toward MAX_QUEUED at once, but gets a lease only when `isReady`: it may need a profile lock first. */
  enqueue(runId: string, owner: string, since: number, isReady: boolean): void {
    const upsert =
      "INSERT INTO queue VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET ready = 1 WHERE excluded.ready > ready";
    this.#sql.exec(upsert, runId, owner, since, Number(isReady));
  }

  /** Grants each free slot to the owner with the fewest leases, then the least recently served. Returns the run ids. */
  grantFreeSlots(capacity: number): string[] {
    const grantedRunIds: string[] = [];
    const usedSlots = this.list().map(({ slot }) => slot);
    for (let slot = 0; usedSlots.length < capacity; slot += 1) {
      if (usedSlots.includes(slot)) continue;
      const [next] = this.#sql.exec<{ run_id: string; owner: string }>(
        `SELECT run_id, owner FROM (SELECT run_id, owner, min(since) AS since FROM queue WHERE ready GROUP BY owner) AS first
         ORDER BY (SELECT count(*) FROM leases WHERE owner = first.owner),
                  coalesce((SELECT turn FROM turns WHERE owner = first.owner), 0), since LIMIT 1`,
      );
      if (!next) break;
      this.dequeue(next.run_id);
      const dueAt = Date.now() + LEASE_DURATION_MS;
      this.#sql.exec("INSERT INTO leases VALUES (?, ?, ?, NULL, NULL, ?, 0)", slot, next.run_id, next.owner, dueAt);
      this.#sql.exec("INSERT OR REPLACE INTO turns SELECT ?, coalesce(max(turn), 0) + 1 FROM turns", next.owner);
      usedSlots.push(slot);
      grantedRunIds.push(next.run_id);
    }
    return grantedRunIds;
  }

  /** Returns false if the run has no lease. */
  renew(runId: string): boolean {
    const dueAt = Date.now() + LEASE_DURATION_MS;
    return this.#sql.exec("UPDATE leases SET due_at = ? WHERE run_id = ?", dueAt, runId).rowsWritten > 0;
  }

  /** Returns false if the run has no lease. */
  registerBrowser(runId: string, provider: string, handle: string): boolean {
    const update = "UPDATE leases SET provider = ?, handle = ? WHERE run_id = ?";
    return this.#sql.exec(update, provider, handle, runId).rowsWritten > 0;
  }

  /** Removes runs that crashed between admission and being stored. One that is only slow enqueues again when ready. */
  deleteUnready(enqueuedBefore: number): void {
    this.#sql.exec("DELETE FROM queue WHERE NOT ready AND since < ?", enqueuedBefore);
  }

  dequeue(runId: string): void {
    this.#sql.exec("DELETE FROM queue WHERE run_id = ?", runId);
  }

  /** Detaches `slot` from its run. The slot stays in use until `releaseSlot`, and is due again after `retryMs`. */
  detachSlot(slot: number, retryMs: number): void {
    const update = "UPDATE leases SET run_id = NULL, attempts = attempts + 1, due_at = ? WHERE slot = ?";
    this.#sql.exec(update, Date.now() + retryMs, slot);
  }

  releaseSlot({ slot, handle }: LeaseRow): void {
    this.#sql.exec("DELETE FROM leases WHERE slot = ? AND run_id IS NULL AND handle IS ?", slot, handle);
  }
}
