import type { Migration, TypedKv } from "../object-storage.ts";

// Everything that the GateObject stores. Renaming a key, column or field here needs a migration.

/** `turns` holds a sequence number for each owner's most recent lease. `spend` holds each owner's current UTC day. */
export const GATE_MIGRATIONS: Migration[] = [
  `CREATE TABLE leases (slot INTEGER PRIMARY KEY, run_id TEXT, owner TEXT, provider TEXT, handle TEXT, due_at INTEGER, attempts INTEGER);
   CREATE TABLE queue (run_id TEXT PRIMARY KEY, owner TEXT, since INTEGER, ready INTEGER) WITHOUT ROWID;
   CREATE TABLE turns (owner TEXT PRIMARY KEY, turn INTEGER) WITHOUT ROWID;
   CREATE TABLE spend (owner TEXT PRIMARY KEY, day TEXT, micros INTEGER) WITHOUT ROWID;`,
];

/** The right to keep one browser open. */
export type LeaseRow = {
  slot: number;
  /** Null once the run has released the lease and the browser has yet to be closed. */
  run_id: string | null;
  owner: string;
  provider: string | null;
  handle: string | null;
  /** When the lease expires or, once it is released, when closing the browser is next attempted. */
  due_at: number;
  attempts: number;
};

/** `probe PROVIDER URL` */
export type ProxyProbeKey = `probe ${string} ${string}`;

export type GateKv = TypedKv<{
  /** A hash of the last VAULT_KEY value for which re-encryption completed. */
  keyRotation: string;
  [key: ProxyProbeKey]: { works: boolean; at: number };
}>;
