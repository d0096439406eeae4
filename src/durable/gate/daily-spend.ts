/** The amount that each owner has spent or reserved on the current UTC day. */
export class DailySpend {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** Reserves as much of `requestedMicros` as `limitMicros` allows. */
  reserve(owner: string, requestedMicros: number, limitMicros: number): { day: string; micros: number } {
    const day = new Date().toISOString().slice(0, 10);
    const select = "SELECT micros FROM spend WHERE owner = ? AND day = ?";
    const [row] = this.#sql.exec<{ micros: number }>(select, owner, day);
    const spentMicros = row?.micros ?? 0;
    const micros = Math.max(0, Math.min(requestedMicros, limitMicros - spentMicros));
    if (micros > 0) this.#sql.exec("INSERT OR REPLACE INTO spend VALUES (?, ?, ?)", owner, day, spentMicros + micros);
    return { day, micros };
  }

  /** Has no effect once the owner's row has moved on to a later `day`. */
  adjust(owner: string, day: string, micros: number): void {
    this.#sql.exec("UPDATE spend SET micros = micros + ? WHERE owner = ? AND day = ?", micros, owner, day);
  }
}
