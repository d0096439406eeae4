import { AmbitError, quoteForMessage } from "../contract/errors.ts";
import { getSettings } from "../policy/settings.ts";
import { reencrypt } from "./crypto.ts";
import { queryDatabase, type StorageBindings } from "./database.ts";

export type SavedItemKind = "strategy" | "preset" | "schedule" | "profile";

export const MAX_SAVED_ITEMS = 1000;

export const createNotFoundError = (kind: SavedItemKind, name: string): AmbitError =>
  new AmbitError("not_found", `There is no ${kind} named ${quoteForMessage(name)}.`);

export const createItemLimitError = (kind: SavedItemKind): AmbitError =>
  new AmbitError(
    "conflict",
    `An owner can save at most ${MAX_SAVED_ITEMS} items of kind "${kind}". Delete a ${kind} first.`,
  );

/** One owner's named items of one kind, in the D1 table `saved`. */
export class SavedItemStore<Body> {
  readonly #env: StorageBindings;
  readonly #owner: string;
  readonly #kind: SavedItemKind;

  constructor(env: StorageBindings, owner: string, kind: SavedItemKind) {
    this.#env = env;
    this.#owner = owner;
    this.#kind = kind;
  }

  async put(name: string, body: Body): Promise<void> {
    const { meta } = await this.#query(
      `INSERT OR REPLACE INTO saved SELECT ?1, ?2, ?3, ?4, ?5
       WHERE (SELECT count(*) FROM saved WHERE owner = ?1 AND kind = ?2 AND name != ?3) < ${MAX_SAVED_ITEMS}`,
      name,
      JSON.stringify(body),
      new Date().toISOString(),
    );
    if (meta.changes === 0) throw createItemLimitError(this.#kind);
  }

  /** Also re-encrypts a body that an older VAULT_KEY encrypted. */
  async get(name: string): Promise<Body> {
    const [row] = (await this.#query("SELECT body FROM saved WHERE owner = ? AND kind = ? AND name = ?", name)).results;
    if (!row) throw createNotFoundError(this.#kind, name);
    const body = JSON.parse(row.body);
    const reencrypted = await reencrypt(getSettings(this.#env), body.sealed);
    // replace() matches the old ciphertext, so it leaves a body that was saved in the meantime unchanged.
    const update = "UPDATE saved SET body = replace(body, ?4, ?5) WHERE owner = ?1 AND kind = ?2 AND name = ?3";
    if (reencrypted) await this.#query(update, name, body.sealed, reencrypted);
    return body;
  }

  async list(): Promise<(Body & { name: string })[]> {
    const { results } = await this.#query("SELECT name, body FROM saved WHERE owner = ? AND kind = ? ORDER BY name");
    return results.map(({ name, body }) => ({ name, ...JSON.parse(body) }));
  }

  async delete(name: string): Promise<void> {
    await this.get(name);
    await this.#query("DELETE FROM saved WHERE owner = ? AND kind = ? AND name = ?", name);
  }

  #query(sql: string, ...values: string[]): Promise<D1Result<{ name: string; body: string }>> {
    return queryDatabase(this.#env, sql, this.#owner, this.#kind, ...values);
  }
}
