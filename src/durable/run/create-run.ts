import type { RunContext } from "../../agent/core/run-context.ts";
import { watchDownloads } from "../../agent/tools/files/downloads.ts";
import { getSettings } from "../../policy/settings.ts";
import { ChangeNotifier } from "../../util/async.ts";
import type { Env } from "../env.ts";
import { logFailure } from "../log.ts";
import { migrate } from "../object-storage.ts";
import type { DeliveryOptions } from "../outbox/delivery-channel.ts";
import { AlarmScheduler } from "./alarm-scheduler.ts";
import { BrowserManager } from "./browser-manager.ts";
import { createRunContext, loadSecrets } from "./create-run-context.ts";
import { executeRun, finalizeOutcome } from "./execute-run.ts";
import { LoginHook } from "./login/login-hook.ts";
import { PauseManager } from "./pause-manager.ts";
import { RunCleanup } from "./run-cleanup.ts";
import type { RunDependencies } from "./run-dependencies.ts";
import type { RunHook } from "./run-hook.ts";
import { RunIndexWriter } from "./run-index-writer.ts";
import { RunJournal } from "./run-journal.ts";
import { RunLifecycle } from "./run-lifecycle.ts";
import { createRunNotifier } from "./run-notifier.ts";
import { Session } from "./session.ts";
import { RUN_MIGRATIONS, type RunRecord } from "./stored-types.ts";
import { WatchHook } from "./watch/watch-hook.ts";

/** The components that RunObject's methods delegate to. */
export interface RunComponents extends RunDependencies<"record" | "changes" | "journal" | "lifecycle" | "context"> {
  pauseManager: PauseManager;
  browserManager: BrowserManager;
  indexWriter: RunIndexWriter;
  cleanup: RunCleanup;
  alarmScheduler: AlarmScheduler;
  watch: WatchHook;
  session?: Session;
}

/**
 * Constructs a run's components, and starts or resumes the run.
 * A component reaches one that is constructed after it through a callback, which its constructor must not call.
 */
export function createRun(
  ctx: DurableObjectState,
  env: Env,
  options: DeliveryOptions,
  record: RunRecord,
): RunComponents {
  const { storage } = ctx;
  const { id, owner } = record;
  migrate(storage, RUN_MIGRATIONS);
  const changes = new ChangeNotifier();
  const hooks: RunHook[] = [];
  const scheduleAlarm = (): void => alarmScheduler.schedule();
  const journal = new RunJournal(storage.sql, (event) => {
    for (const hook of hooks) hook.onEvent?.(event);
    Promise.try(() => options.onEvent?.(event, { id, owner, env })).catch(logFailure("onEvent", id));
    changes.notify();
  });
  const base = { env, options, settings: getSettings(env), storage, kv: storage.kv, record, changes, journal };

  const lifecycle: RunLifecycle = new RunLifecycle({
    ...base,
    getPending: () => pauseManager.pending,
    finalizeOutcome: (proposed) => finalizeOutcome(context, proposed),
    onStatusChange() {
      scheduleAlarm();
      indexWriter.update().catch(logFailure("updating the run index", id));
    },
    onEnd: () => void cleanup.releaseResources(),
  });
  const context: RunContext = createRunContext({
    ...base,
    signal: lifecycle.signal,
    getBrowserManager: () => browserManager,
    getPauseManager: () => pauseManager,
    onCredentialTyped: () => login.onCredentialTyped(),
  });
  const secretsLoaded = loadSecrets(base.settings, storage.kv, context.secrets);
  const shared = { ...base, lifecycle, context, hooks, scheduleAlarm, secretsLoaded };

  const pauseManager = new PauseManager(shared);
  const browserManager = new BrowserManager(shared);
  const indexWriter = new RunIndexWriter({ env, owner, getRun: () => lifecycle.toRun() });
  const cleanup = new RunCleanup({ ...shared, browserManager, indexWriter });
  const session = record.spec.kind === "session" ? new Session(shared) : undefined;
  const getIdleSince = (): number | undefined => session?.idleSince;
  const alarmScheduler = new AlarmScheduler({ ...shared, pauseManager, browserManager, cleanup, getIdleSince });
  const login = new LoginHook(shared);
  const watch = new WatchHook({ ...shared, ctx, pauseManager, onControlReleased: () => session?.resetIdleTimer() });
  hooks.push({ onBrowser: (browser) => watchDownloads(context, browser) }, login, createRunNotifier(shared), watch);

  void executeRun({ ...shared, browserManager, alarmScheduler, login });
  return { ...shared, pauseManager, browserManager, indexWriter, cleanup, alarmScheduler, watch, session };
}
