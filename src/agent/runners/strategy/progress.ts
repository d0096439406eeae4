import type { JsonObject } from "../../../contract/request.ts";
import type { Outcome } from "../../../contract/run.ts";
import type { RunContext } from "../../core/run-context.ts";
import { findUnconfirmedWrite } from "../../writes/write-log.ts";

const STATE_KEY = "strategy";

/** A strategy's progress, stored before each step. */
export interface StrategyProgress {
  step: number;
  /** Whether the commit step has started. */
  hasCommitted: boolean;
  /** Whether a custom tool has run. A restart would repeat its side effects. */
  hasUsedOwnTool: boolean;
  data: JsonObject;
}

export const getProgress = ({ state }: RunContext): StrategyProgress | undefined => state.get(STATE_KEY);

export const storeProgress = ({ state }: RunContext, progress: StrategyProgress): void =>
  state.put(STATE_KEY, progress);

/** Adds the failed step to an interrupted strategy's outcome, which is `uncertain` once the commit has started. */
export function addProgressToOutcome(run: RunContext, outcome: Outcome): Outcome {
  const progress = getProgress(run);
  const unconfirmed = findUnconfirmedWrite(run.journal);
  if (!progress) return unconfirmed?.outcome ?? outcome;
  if (!unconfirmed?.message && (outcome.reason === "confirmed" || outcome.reason === "dry_run")) return outcome;
  const stopped = { ...outcome, failedStep: progress.step, data: progress.data };
  if (!unconfirmed?.message && !progress.hasCommitted) return stopped;
  const warning =
    unconfirmed?.message ??
    "The commit may have taken effect. It was not retried. Check on the site before running again.";
  const message = outcome.message.includes(warning) ? outcome.message : `${outcome.message} ${warning}`;
  return { ...stopped, reason: "unconfirmed_write", message };
}
