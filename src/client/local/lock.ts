import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";

const SQLITE_BUSY = 5;

// Keeps each database referenced, since garbage collection would close it and release its lock.
const openDatabases = new Set<DatabaseSync>();

/**
 * Acquires a lock and returns its release function, or undefined if another process holds it for `timeoutMs`.
 * Node.js has no flock(), so this uses SQLite's file lock, which the OS releases when the process exits.
 */
export function acquireLock(file: string, timeoutMs: number): (() => void) | undefined {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const database = new DatabaseSync(file, { timeout: timeoutMs });
  const release = (): void => {
    openDatabases.delete(database);
    database.close();
  };
  try {
    database.exec("BEGIN IMMEDIATE");
  } catch (error) {
    release();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
  openDatabases.add(database);
  return release;
}
