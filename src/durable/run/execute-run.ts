import type { RunContext } from "../../agent/core/run-context.ts";
import { RunEndedError } from "../../agent/core/run-ended-error.ts";
import { answerQuestion } from "../../agent/runners/answer-question.ts";
import { addProgressToOutcome } from "../../agent/runners/strategy/progress.ts";
import { recheckCitations } from "../../agent/runners/strategy/recheck.ts";
import { runStrategy } from "../../agent/runners/strategy/run-strategy.ts";
import { findUnconfirmedWrite } from "../../agent/writes/write-log.ts";
import { AmbitError, getErrorMessage } from "../../contract/errors.ts";
import { isPaused, type Outcome } from "../../contract/run.ts";
import { logFailure } from "../log.ts";
import type { AlarmScheduler } from "./alarm-scheduler.ts";
import type { BrowserManager } from "./browser-manager.ts";
import type { LoginHook } from "./login/login-hook.ts";
import { captureLogin, probeLogin } from "./login/login-runners.ts";
import type { RunDependencies } from "./run-dependencies.ts";

interface ExecuteRunDependencies
  extends RunDependencies<"record" | "journal" | "lifecycle" | "context" | "secretsLoaded"> {
  browserManager: BrowserManager;
  alarmScheduler: AlarmScheduler;
  login: LoginHook;
}

/** Starts the run or resumes it from its journal, and ends it with its runner's outcome. A session has no runner. */
export async function executeRun(dependencies: ExecuteRunDependencies): Promise<void> {
  const { record, lifecycle, context, secretsLoaded, browserManager } = dependencies;
  if (lifecycle.signal.aborted) return;
  try {
    recoverState(dependencies);
    await secretsLoaded;
    if (record.spec.kind === "session") return lifecycle.setStatus("running");
    await browserManager.acquireLease();
    lifecycle.end(await invokeRunner(dependencies));
  } catch (error) {
    if (lifecycle.signal.aborted) return;
    if (error instanceof RunEndedError) return lifecycle.end(error.outcome);
    const message = context.secrets.redact(getErrorMessage(error));
    logFailure("executing a run", record.id)(message);
    lifecycle.end({ reason: error instanceof AmbitError ? "model_error" : "browser_error", message });
  }
}

/** Adds sources to `proposed` and redacts it. A write with an unknown result takes precedence over any other outcome. */
export function finalizeOutcome(context: RunContext, proposed: Outcome): Outcome {
  const { evidence, journal, secrets, spec } = context;
  const outcome =
    spec.kind === "strategy"
      ? addProgressToOutcome(context, proposed)
      : (findUnconfirmedWrite(journal)?.outcome ?? proposed);
  const sources = outcome.sources ?? (spec.question ? evidence.findClosestPassages(spec.question) : []);
  return { ...secrets.redact({ ...outcome, sources }), reason: outcome.reason };
}

/** A newly loaded object has no browser connection, and therefore no pending write and no pause. */
function recoverState({ record, journal, lifecycle, alarmScheduler }: ExecuteRunDependencies): void {
  if (journal.lastEntry.id === 0) lifecycle.setStatus(record.spec.kind === "session" ? "running" : "queued");
  if (lifecycle.state.browserSince !== undefined) {
    lifecycle.stopBrowserTimer(journal.lastEntry.at);
    journal.append({ type: "browser", state: "lost" });
  }
  const unconfirmed = findUnconfirmedWrite(journal);
  if (unconfirmed) throw unconfirmed;
  if (isPaused(lifecycle.state.status)) lifecycle.setStatus("running");
  alarmScheduler.schedule();
}

async function invokeRunner({ context, record, lifecycle, login }: ExecuteRunDependencies): Promise<Outcome> {
  const { spec, attachments } = record;
  // A strategy opens the browser itself, and after a restart only if it is safe to start over.
  if (attachments.strategy) return runStrategy(context, attachments.strategy);
  // Opening the browser checks the login, so an expired one ends the run before any model call or step.
  if (spec.profile) await context.getBrowser();
  if (spec.kind === "probe") return probeLogin(context);
  if (spec.kind === "capture") return captureLogin(context, lifecycle, login);
  if (attachments.recheck) return recheckCitations(context, attachments.recheck);
  return answerQuestion(context).finally(() => context.writes.close());
}
