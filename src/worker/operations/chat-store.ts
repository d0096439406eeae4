import { DAY_MS } from "../../contract/sizes.ts";
import type { Env } from "../../durable/env.ts";
import { getSettings } from "../../policy/settings.ts";
import { getDatabase, queryDatabase } from "../../storage/database.ts";

// Each insert deletes up to 10 expired rows, so the table needs no scheduled cleanup.
const DELETE_EXPIRED_SQL =
  "DELETE FROM chat WHERE rowid IN (SELECT rowid FROM chat ORDER BY rowid LIMIT 10) AND saved_at < ?";

/** A key-value store for chat state in D1. Entries expire after RETENTION_DAYS. */
export class ChatStore {
  readonly #env: Env;
  readonly #keyPrefix: string;

  constructor(env: Env, keyPrefix: string) {
    this.#env = env;
    this.#keyPrefix = keyPrefix;
  }

  async get(key: string): Promise<string | undefined> {
    const select = "SELECT value FROM chat WHERE key = ?";
    return (await queryDatabase<{ value: string }>(this.#env, select, `${this.#keyPrefix} ${key}`)).results[0]?.value;
  }

  async put(key: string, value: string): Promise<void> {
    await this.#insert("REPLACE", key, value);
  }

  /** Inserts `key` atomically. Returns false if it already exists. */
  claim(key: string): Promise<boolean> {
    return this.#insert("IGNORE", key, "claimed");
  }

  async #insert(onConflict: "REPLACE" | "IGNORE", key: string, value: string): Promise<boolean> {
    const db = await getDatabase(this.#env);
    const insert = db.prepare(`INSERT OR ${onConflict} INTO chat VALUES (?, ?, ?)`);
    const [inserted] = await db.batch([
      insert.bind(`${this.#keyPrefix} ${key}`, value, Date.now()),
      db.prepare(DELETE_EXPIRED_SQL).bind(Date.now() - getSettings(this.#env).RETENTION_DAYS * DAY_MS),
    ]);
    return inserted?.meta.changes !== 0;
  }
}
