import type { Citation } from "../../agent/runners/strategy/recheck.ts";
import type { StrategyJob } from "../../agent/runners/strategy/run-strategy.ts";
import type { Outcome, Run, Status, Usage } from "../../contract/run.ts";
import type { LinkMode } from "../../contract/watch.ts";
import type { RunSpec } from "../../policy/run-spec.ts";
import type { Migration, TypedKv } from "../object-storage.ts";
import { migrateToolMemory } from "./tool-memory.ts";

// Everything that a RunObject stores. Renaming a key, column or field here needs a migration.

export const RUN_MIGRATIONS: Migration[] = [
  "CREATE TABLE journal (id INTEGER PRIMARY KEY, type TEXT, at INTEGER, state TEXT, event TEXT, notes TEXT)",
  migrateToolMemory,
];

/** `state`, `event` and `notes` hold JSON: a RunState, an EventBody and the agent's notes. */
export type JournalRow = { id: number; at: number; state: string; event: string; notes: string };

/** The same store also holds the outbox (`outbox/`), custom tools' memory (`memory/`) and the agent's `run.state`. */
export type RunKv = TypedKv<{
  run: RunRecord;
  /** The encrypted protected values. Deleted when the run ends. */
  secrets: string;
  ended: RunEnd;
  links: StoredLink[];
}>;

/** The immutable part of a run. */
export interface RunRecord {
  id: string;
  owner: string;
  spec: RunSpec;
  createdAt: number;
  /** Distinguishes a retry from a different request with the same idempotency key. */
  requestHash: string;
  attachments: RunAttachments;
}

/** The runner's input, and the run's address for each delivery channel, under the channel's name. */
export interface RunAttachments {
  strategy?: StrategyJob;
  recheck?: Citation[];
  [channelName: string]: unknown;
}

/** The mutable part of a run. Every journal row has a copy, so the last row holds the current state. */
export interface RunState {
  status: Status;
  usage: Usage;
  fence: Run["fence"];
  refused: Run["refused"];
  /** Time spent in status `running` before `runningSince`. */
  activeMs: number;
  runningSince?: number;
  browserSince?: number;
}

export interface RunEnd {
  outcome: Outcome;
  at: number;
  /** True once the browser is released and the run index has the outcome. */
  isClean?: boolean;
}

export interface StoredLink {
  id: string;
  mode: LinkMode;
  /** SHA-256 of the link's token. */
  hash: string;
  expiresAt: number;
}

/** Serialized on a viewer's WebSocket, which survives the object's hibernation. */
export interface ViewerAttachment extends Omit<StoredLink, "hash"> {
  acknowledges?: boolean;
  wantsControl?: boolean;
}
