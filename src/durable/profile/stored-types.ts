import type { Profile } from "../../contract/profile.ts";
import type { TypedKv } from "../object-storage.ts";

// Everything that a ProfileObject stores. Renaming a key or field here needs a migration.

/**
 * `good` was imported, captured, or passed the `signedIn` check. `latest` adds the unchecked changes since then.
 * A run tries `latest` first, since only it has a rotated cookie, and falls back to `good`.
 */
export const LOGIN_SLOTS = ["latest", "good"] as const;
export type LoginSlot = (typeof LOGIN_SLOTS)[number];

/** Each login slot holds an encrypted login. */
export type ProfileKv = TypedKv<{ profile: ProfileRecord; turns: LockQueue } & Record<LoginSlot, string>>;

export interface ProfileRecord {
  owner: string;
  profile: Profile;
  /** The revision. It changes when the login is replaced, so that a run that began before cannot overwrite it. */
  edition: string;
  /** The id of the most recent capture's run. */
  lastCapture?: string;
  /** True if `latest` failed the last check. */
  doubtsLatest?: boolean;
}

export interface LockQueue {
  /** The first run holds the lock. */
  runIds: string[];
  /** When the first run acquired or last renewed the lock. */
  heardAt: number;
}
