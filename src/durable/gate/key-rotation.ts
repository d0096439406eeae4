import { AmbitError } from "../../contract/errors.ts";
import { DAY_MS } from "../../contract/sizes.ts";
import { getSettings } from "../../policy/settings.ts";
import { computeSha256, reencrypt } from "../../storage/crypto.ts";
import { queryDatabase } from "../../storage/database.ts";
import { SavedItemStore } from "../../storage/saved-item-store.ts";
import type { Env } from "../env.ts";
import { logEvent, logFailure } from "../log.ts";
import { getProfileStub } from "../profile/profile-object.ts";
import { type EncryptedObject, getStub } from "../rpc.ts";
import { getScheduleStub } from "../schedule/schedule-object.ts";
import type { GateKv } from "./stored-types.ts";

// An item costs up to two D1 queries, and Cloudflare's free plan allows 50 in one invocation.
const BATCH_SIZE = 20;

// An ended chat run retries its last message, whose address is encrypted, for less than a day.
const SELECT_ITEMS = `
  SELECT kind, owner, name FROM saved WHERE kind = 'profile' OR (kind = 'preset' AND body ->> 'sealed' IS NOT NULL)
  UNION ALL SELECT 'schedules', value, '' FROM json_each(?1)
  UNION ALL SELECT 'run', owner, id FROM runs
    WHERE run ->> 'endedAt' IS NULL OR (labels ->> 'chat' IS NOT NULL AND run ->> 'endedAt' > ?2)
  UNION ALL SELECT 'reply', '', key FROM chat WHERE key LIKE '% reply %'`;

interface EncryptedItem {
  kind: "profile" | "preset" | "schedules" | "run" | "reply";
  owner: string;
  name: string;
}

async function reencryptChatReply(env: Env, key: string): Promise<void> {
  const value = (await queryDatabase(env, "SELECT value FROM chat WHERE key = ?", key)).results[0]?.value;
  const reencrypted = await reencrypt(getSettings(env), value);
  if (reencrypted)
    await queryDatabase(env, "UPDATE chat SET value = ? WHERE key = ? AND value = ?", reencrypted, key, value);
}

function reencryptItem(env: Env, { kind, owner, name }: EncryptedItem): Promise<unknown> {
  if (kind === "profile") return getProfileStub(env, owner, name).load();
  if (kind === "schedules") return getScheduleStub(env, owner).load();
  if (kind === "run") return getStub<EncryptedObject>(env.RUN, name).load();
  return kind === "preset" ? new SavedItemStore(env, owner, kind).get(name) : reencryptChatReply(env, name);
}

/** Re-encrypts all stored data under the first key of VAULT_KEY, once for each value of that setting. */
export class KeyRotation {
  readonly #kv: GateKv;
  readonly #env: Env;
  /** Held in memory only: re-encryption is idempotent, so after an eviction it starts again. */
  #pendingItems?: EncryptedItem[];
  #failedItems: EncryptedItem[] = [];
  #currentBatch?: Promise<boolean>;

  constructor(kv: GateKv, env: Env) {
    this.#kv = kv;
    this.#env = env;
  }

  /** Resolves true while items remain to be tried. Concurrent callers share one batch. */
  runBatch(): Promise<boolean> {
    this.#currentBatch ??= this.#runBatch().finally(() => {
      this.#currentBatch = undefined;
    });
    return this.#currentBatch;
  }

  async #runBatch(): Promise<boolean> {
    const keysHash = await computeSha256(JSON.stringify(getSettings(this.#env).VAULT_KEY));
    if (this.#kv.get("keyRotation") === keysHash) return false;
    this.#pendingItems ??= await this.#listItems();
    await Promise.all(this.#pendingItems.splice(-BATCH_SIZE).map((item) => this.#tryItem(item)));
    if (this.#pendingItems.length > 0) return true;
    this.#pendingItems = this.#failedItems.splice(0);
    if (this.#pendingItems.length === 0) {
      this.#kv.put("keyRotation", keysHash);
      logEvent("key_rotation_completed");
    }
    return false;
  }

  async #listItems(): Promise<EncryptedItem[]> {
    const owners = JSON.stringify([...new Set(getSettings(this.#env).API_KEYS.map(({ owner }) => owner))]);
    const endedAfter = new Date(Date.now() - DAY_MS).toISOString();
    return (await queryDatabase<EncryptedItem>(this.#env, SELECT_ITEMS, owners, endedAfter)).results;
  }

  async #tryItem(item: EncryptedItem): Promise<void> {
    try {
      await reencryptItem(this.#env, item);
    } catch (error) {
      if (error instanceof AmbitError && error.code === "not_found") return;
      logFailure(`re-encrypting ${item.kind} data`)(error);
      this.#failedItems.push(item);
    }
  }
}
