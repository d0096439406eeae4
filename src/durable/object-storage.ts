/** A Durable Object's key-value store, restricted to the keys and value types that `Values` declares. */
export interface TypedKv<Values> {
  get<Key extends keyof Values & string>(key: Key): Values[Key] | undefined;
  put<Key extends keyof Values & string>(key: Key, value: Values[Key]): void;
  delete(key: keyof Values & string): unknown;
}

/** SQL statements, or a function that changes the key-value store. */
export type Migration = string | ((kv: SyncKvStorage) => void);

/**
 * Applies the pending `migrations`. The list is append-only: the stored `version` counts those that have run.
 * Throws on storage from a newer release, which this one could corrupt.
 */
export function migrate(storage: DurableObjectStorage, migrations: readonly Migration[]): void {
  const kv: TypedKv<{ version: number }> = storage.kv;
  const version = kv.get("version") ?? 0;
  if (version > migrations.length)
    throw new Error(
      `Storage version ${version} is from a newer ambit: expected at most ${migrations.length}. Upgrade ambit.`,
    );
  if (version === migrations.length) return;
  storage.transactionSync(() => {
    for (const migration of migrations.slice(version)) {
      if (typeof migration === "string") storage.sql.exec(migration);
      else migration(storage.kv);
    }
    kv.put("version", migrations.length);
  });
}
