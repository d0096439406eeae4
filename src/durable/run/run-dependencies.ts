import type { RunContext } from "../../agent/core/run-context.ts";
import type { Settings } from "../../policy/settings.ts";
import type { ChangeNotifier } from "../../util/async.ts";
import type { AmbitOptions, Env } from "../env.ts";
import type { RunHook } from "./run-hook.ts";
import type { RunJournal } from "./run-journal.ts";
import type { RunLifecycle } from "./run-lifecycle.ts";
import type { RunKv, RunRecord } from "./stored-types.ts";

interface SharedDependencies {
  env: Env;
  options: AmbitOptions;
  settings: Settings;
  kv: RunKv;
  record: RunRecord;
  /** Notified after every event. */
  changes: ChangeNotifier;
  journal: RunJournal;
  lifecycle: RunLifecycle;
  context: RunContext;
  hooks: readonly RunHook[];
  secretsLoaded: Promise<void>;
  scheduleAlarm(): void;
}

/** The subset of a run's shared dependencies that one component uses. */
export type RunDependencies<Name extends keyof SharedDependencies> = Pick<SharedDependencies, Name>;
