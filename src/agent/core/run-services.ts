import type { Browser } from "../../browser/browser.ts";
import type { Downloads } from "../../browser/files/downloads.ts";
import type { CallInitiator } from "../../contract/events.ts";
import type { ResumeRequest } from "../../contract/request.ts";
import type { Pending, StoredFile } from "../../contract/run.ts";
import type { RunSpec } from "../../policy/run-spec.ts";
import type { Journal } from "./journal.ts";

/** The tool call that is being executed. */
export interface Call {
  callId: string;
  by: CallInitiator;
  /** The id of the enclosing call, if any. */
  thread?: string;
  /** True for a strategy's commit step, whose writes need no approval. */
  commit?: boolean;
}

/** The owner's files: uploads, and files that runs have saved. */
export interface RunFiles {
  /** Stores a file and lists it in the run's `files`. */
  save(file: { name: string; mediaType: string; bytes: Uint8Array }): Promise<StoredFile>;
  load(id: string): Promise<{ file: StoredFile; bytes: Uint8Array } | undefined>;
}

/** A key-value store for small values that must survive a restart of the run. */
export interface KeyValueStore {
  get<Value>(key: string): Value | undefined;
  put(key: string, value: unknown): void;
  delete(key: string): unknown;
}

export interface RunInfo {
  readonly id: string;
  readonly spec: RunSpec;
  /** Aborted when the run ends, for any reason. */
  readonly signal: AbortSignal;
}

export interface RunStorage {
  readonly journal: Journal;
  /** For built-in tools and runners. Its keys are stored without a prefix, beside those of the Durable Object. */
  readonly state: KeyValueStore;
  readonly files: RunFiles;
}

export interface BrowserAccess {
  /** Returns the run's browser. It is opened on first use, and again after it was lost. */
  getBrowser(): Promise<Browser>;
  /** The browser, if it is open now. */
  readonly openBrowser?: Browser;
  /** The downloads of the most recently opened browser. */
  downloads?: Downloads;
}

export interface PauseController {
  /** Waits for a user's decision, and ends the run on timeout. Resolves undefined if `abortSignal` aborts first. */
  pause(pending: Omit<Pending, "id" | "expiresAt">, abortSignal?: AbortSignal): Promise<ResumeRequest | undefined>;
  /** Resolves once no user has control of the browser. */
  waitForControl(): Promise<void>;
}
