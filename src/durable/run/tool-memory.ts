import type { KeyValueStore } from "../../agent/core/run-services.ts";

const PREFIX = "memory/";

/** The `run.memory` of custom tools: the run's key-value store, under a prefix that nothing else uses. */
export const createToolMemory = (kv: SyncKvStorage): KeyValueStore => ({
  get: (key) => kv.get(PREFIX + key),
  put: (key, value) => kv.put(PREFIX + key, value),
  delete: (key) => kv.delete(PREFIX + key),
});

// Both patterns describe storage version 1, so keys that are added later do not belong in them.
const OBJECT_KEYS = /^(run|version|secrets|ended|outbox\/\d+)$/;
const AMBIGUOUS_KEYS = /^(links|blind|unplanned|captchasCleared|refsReserved|kept|writes|strategy)$/;

/**
 * Moves the keys of custom tools, which have no prefix in storage version 1, under the prefix.
 * A key that either ambit or a tool may have written is copied, so that both still find it.
 */
export function migrateToolMemory(kv: SyncKvStorage): void {
  const entries = [...kv.list()].filter(([key]) => !OBJECT_KEYS.test(key));
  for (const [key] of entries) if (!AMBIGUOUS_KEYS.test(key)) kv.delete(key);
  for (const [key, value] of entries) kv.put(PREFIX + key, value);
}
