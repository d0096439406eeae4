import type { Database, OriginStorage } from "../../../contract/profile.ts";

type Items = OriginStorage["localStorage"];

export interface StorageSnapshot {
  origin: string;
  localStorage: Items;
  sessionStorage: Items;
  indexedDB?: Database[];
  notKept: string[];
}

export interface StorageApi {
  /** Returns this origin's storage. IndexedDB is read only if `databaseBytes` is set. */
  readStorage(databaseBytes?: number): Promise<StorageSnapshot>;
  /** Replaces this origin's localStorage and IndexedDB. Returns a message for each database that it cannot write. */
  writeStorage(localStorage: Items, indexedDB: Database[]): Promise<string[]>;
  /** Fills a tab's empty sessionStorage before the first script of `origin` runs. */
  seedSession(origin: string, items: Items): void;
  /** Whether the page shows a sign-in form, which has one password field. A form that sets a password has more. */
  hasSignInForm(): boolean;
}
