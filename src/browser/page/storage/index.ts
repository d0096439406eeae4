import type { Database } from "../../../contract/profile.ts";
import { isVisible } from "../dom/visibility.ts";
import type { StorageApi, StorageSnapshot } from "./api.ts";
import { deleteDatabases, readDatabase, writeDatabase } from "./databases.ts";

// Reads by index, because an item named like a member of Storage is not enumerable.
const readItems = (storage: Storage): StorageSnapshot["localStorage"] =>
  Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "")
    .sort()
    .map((name) => ({ name, value: storage.getItem(name) ?? "" }));

const describeDatabase = (database: string): string => `IndexedDB "${database}" of ${location.origin}`;

async function readDatabases(maxBytes: number, notKept: string[]): Promise<Database[]> {
  const databases: Database[] = [];
  let remainingBytes = maxBytes;
  for (const { name = "" } of await indexedDB.databases()) {
    const omittedTypes = new Set<string>();
    try {
      const database = await readDatabase(name, remainingBytes, omittedTypes);
      remainingBytes -= JSON.stringify(database).length;
      databases.push(database);
      for (const type of omittedTypes)
        notKept.push(`${describeDatabase(name)}: records that hold a ${type} cannot be saved.`);
    } catch (error) {
      notKept.push(`${describeDatabase(name)}: ${(error as Error).message}.`);
    }
  }
  return databases;
}

/** Reports the storage types that profiles do not support. Only secure contexts have them. */
async function describeUnsupportedStorage(): Promise<string[]> {
  if (!isSecureContext) return [];
  const [cached, files] = await Promise.all([caches.keys(), navigator.storage.getDirectory()]);
  const kinds = [cached.length > 0 && "Cache Storage", !(await files.keys().next()).done && "The private file system"];
  return kinds.filter(Boolean).map((kind) => `${kind} of ${location.origin}: profiles do not keep it.`);
}

export const storageApi: StorageApi = {
  async readStorage(databaseBytes) {
    const notKept = databaseBytes ? await describeUnsupportedStorage() : [];
    const databases = databaseBytes ? await readDatabases(databaseBytes, notKept) : undefined;
    const items = { localStorage: readItems(localStorage), sessionStorage: readItems(sessionStorage) };
    return { origin: location.origin, indexedDB: databases, ...items, notKept };
  },
  async writeStorage(items, databases) {
    localStorage.clear();
    for (const { name, value } of items) localStorage.setItem(name, value);
    await deleteDatabases();
    const written = await Promise.allSettled(databases.map(writeDatabase));
    const failed = databases.filter((_, index) => written[index]?.status === "rejected");
    return failed.map(({ name }) => `${describeDatabase(name)}: the browser would not restore it.`);
  },
  seedSession(origin, items) {
    if (window !== top || self.origin !== origin || sessionStorage.length > 0) return;
    for (const { name, value } of items) sessionStorage.setItem(name, value);
  },
  hasSignInForm() {
    const visibleFields = [...document.querySelectorAll('input[type="password"]')].filter(isVisible);
    return visibleFields.length === 1 && visibleFields[0]?.getAttribute("autocomplete") !== "new-password";
  },
};
