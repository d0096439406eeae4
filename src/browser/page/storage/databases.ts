import type { Database } from "../../../contract/profile.ts";
import { decode, encode, isJson } from "./values.ts";

type Store = Database["stores"][number];
type Row = Store["records"][number];

const waitForRequest = <Value>(request: IDBRequest<Value>): Promise<Value> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const getKeyPath = ({ keyPath }: IDBObjectStore | IDBIndex): Pick<Store, "keyPath" | "keyPathArray"> =>
  Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

const encodeField = (name: "key" | "value", value: unknown): Row =>
  isJson(value) ? { [name]: value } : { [`${name}Encoded`]: encode(value) };

/** Throws as soon as the byte budget is exceeded, so that a large cache costs no more than a small one. */
async function readStore(store: IDBObjectStore, budget: { bytes: number }, omittedTypes: Set<string>): Promise<Store> {
  const records: Row[] = [];
  const request = store.openCursor();
  for (let cursor = await waitForRequest(request); cursor; cursor = await waitForRequest(request)) {
    try {
      const key = store.keyPath === null && encodeField("key", cursor.key);
      const row = { ...key, ...encodeField("value", cursor.value) };
      budget.bytes -= JSON.stringify(row).length;
      records.push(row);
    } catch (error) {
      omittedTypes.add((error as Error).message);
    }
    if (budget.bytes < 0) throw new RangeError("it is too large");
    cursor.continue();
  }
  const indexes = Array.from(store.indexNames, (name) => store.index(name)).map((index) => {
    return { name: index.name, ...getKeyPath(index), multiEntry: index.multiEntry, unique: index.unique };
  });
  return { name: store.name, autoIncrement: store.autoIncrement, ...getKeyPath(store), indexes, records };
}

/** Throws if the database exceeds `maxBytes`. Adds the unsupported value types of omitted records to `omittedTypes`. */
export async function readDatabase(name: string, maxBytes: number, omittedTypes: Set<string>): Promise<Database> {
  const database = await waitForRequest(indexedDB.open(name));
  try {
    const budget = { bytes: maxBytes };
    const stores: Store[] = [];
    for (const store of database.objectStoreNames)
      stores.push(await readStore(database.transaction(store).objectStore(store), budget, omittedTypes));
    return { name, version: database.version, stores };
  } finally {
    database.close();
  }
}

export async function deleteDatabases(): Promise<void> {
  const all = await indexedDB.databases();
  await Promise.all(all.map(({ name = "" }) => waitForRequest(indexedDB.deleteDatabase(name))));
}

/** The upgrade is one transaction, so a database is restored atomically. */
export async function writeDatabase({ name, version, stores }: Database): Promise<void> {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of stores) {
      const store = request.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
      for (const row of records) {
        const key = row.key ?? decode(row.keyEncoded);
        store.add("value" in row ? row.value : decode(row.valueEncoded), key as IDBValidKey | undefined);
      }
    }
  };
  (await waitForRequest(request)).close();
}
