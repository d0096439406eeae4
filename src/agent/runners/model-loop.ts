import type { ToolCall } from "../../contract/events.ts";
import type { Outcome } from "../../contract/run.ts";
import type { Model } from "../../models/model.ts";
import { classifyProgress } from "../../policy/loop-detection.ts";
import { callModel, type ModelRequest, ModelRequestRejectedError } from "../core/call-model.ts";
import { dispatch, recordInterruptedCall } from "../core/dispatch.ts";
import { IMAGES_REJECTED_KEY, type RunContext } from "../core/run-context.ts";
import { getSiteFailureOutcome, RunEndedError } from "../core/run-ended-error.ts";
import { buildConversation } from "./conversation.ts";
import {
  getPlanThread,
  INITIAL_CALL_ID,
  type RecordedCall,
  readHistory,
  type ThreadHistory,
  toAttempt,
} from "./history.ts";
import { buildInstructions, canAct, getToolDefinitions } from "./prompt.ts";

export interface ModelLoopOptions {
  task: string;
  /** A tool call that precedes the first model call, so that the model starts with page content. */
  initialCall?: Omit<ToolCall, "callId">;
  /** The id of the enclosing `act` call. Undefined for the run's top-level loop. */
  thread?: string;
}

const MAX_REJECTED_ANSWERS = 2;
const PLANNER_DISABLED_KEY = "unplanned";
const PLANNING_PROMPT =
  "Do not call a tool now. Write a short numbered plan of the steps that remain, for another agent to follow.";

/** Returns the outcome for a loop that must stop. Rejected answers take precedence, as the more specific reason. */
function getFailureOutcome({ turns }: ThreadHistory): Outcome | undefined {
  const errors = turns
    .flatMap(({ calls }) => calls)
    .flatMap(({ tool, result }) => (tool === "answer" && result && !result.result.ok ? [result.result.error] : []));
  const rejections = errors.filter(({ code }) => code === "quote_not_found" || code === "schema_violation");
  const progress = classifyProgress(turns.map(toAttempt));
  const shouldStop = progress === "loop_detected" || progress === "too_many_failures";
  const lastRejection = rejections.at(-1);
  if (lastRejection && (shouldStop || rejections.length > MAX_REJECTED_ANSWERS)) {
    if (lastRejection.code === "schema_violation")
      return { reason: lastRejection.code, message: `The model's ${lastRejection.message}` };
    const message = "The model's quotes are not on the pages that it cited, so its answer was withheld.";
    return { reason: "unverified", message };
  }
  if (!shouldStop) return undefined;
  if (progress === "loop_detected")
    return { reason: progress, message: "The model kept repeating a step that changed nothing." };
  return { reason: progress, message: "The model's steps kept failing. The event log has each error." };
}

async function executePendingCalls(run: RunContext, calls: RecordedCall[], thread: string | undefined): Promise<void> {
  let failedAction: string | undefined;
  for (const { result, isStarted, ...call } of calls) {
    if (result || (isStarted && recordInterruptedCall(run, { ...call, thread }))) {
      if (!result) failedAction = call.tool;
    } else if (failedAction && run.tools.get(call.tool)?.permission !== "read") {
      // The model chose this call on the assumption that the preceding action succeeded.
      const error = { code: "interrupted", message: `Skipped, because the ${failedAction} before it failed.` } as const;
      const { callId, tool } = call;
      run.journal.append({ type: "tool_result", callId, tool, result: { ok: false, error }, thread });
    } else {
      const dispatched = await dispatch(run, { ...call, by: "model", thread });
      if (dispatched.outcome) return;
      if (!dispatched.result.ok && run.tools.get(call.tool)?.permission === "act") failedAction = call.tool;
    }
  }
}

function needsPlan(run: RunContext, { plan, turns }: ThreadHistory): boolean {
  const last = turns.at(-1);
  if (!last) return canAct(run.spec) && plan === undefined;
  return last.plan === undefined && classifyProgress(turns.map(toAttempt)) === "stuck";
}

async function requestNextTurn(
  run: RunContext,
  model: Model,
  { task, thread }: ModelLoopOptions,
  history: ThreadHistory,
): Promise<void> {
  const request: ModelRequest = {
    instructions: buildInstructions(run),
    tools: getToolDefinitions(run, thread ? undefined : run.spec.outputSchema),
    thread,
    ...(await buildConversation(run, model, task, history)),
  };
  if (run.planner && !run.state.get(PLANNER_DISABLED_KEY) && needsPlan(run, history)) {
    const messages = [...request.messages, { role: "user" as const, content: PLANNING_PROMPT }];
    const planRequest = { ...request, messages, maxInputTokens: undefined, thread: getPlanThread(thread) };
    await callModel(run, run.planner, planRequest).catch((error) => {
      // A plan is optional, so the run continues without a planner that fails or exceeds the budget.
      if (!(error instanceof RunEndedError)) throw error;
      run.state.put(PLANNER_DISABLED_KEY, true);
    });
    return;
  }
  run.budget.spend("steps");
  try {
    await callModel(run, model, request);
  } catch (error) {
    // Providers do not list image support, so the run continues without images once the model rejects one.
    const hadImages = request.messages.some(({ role, content }) => role === "user" && typeof content !== "string");
    if (!(error instanceof ModelRequestRejectedError && hadImages)) throw error;
    run.state.put(IMAGES_REJECTED_KEY, true);
  }
}

/** Runs the model loop. Each iteration derives its next step from the journal, so it resumes after a restart. */
export async function runModelLoop(run: RunContext, model: Model, options: ModelLoopOptions): Promise<Outcome> {
  const { initialCall, thread } = options;
  for (;;) {
    run.signal.throwIfAborted();
    const history = readHistory(run.journal, thread);
    const { initialResult, turns } = history;
    const calls = turns.at(-1)?.calls ?? [];
    const finalResult = [initialResult, ...calls.map(({ result }) => result)].find((result) => result?.notes.outcome);
    const outcome = finalResult?.notes.outcome ?? (initialResult && getSiteFailureOutcome(initialResult.result));
    if (outcome) return outcome;
    if (initialCall && !initialResult)
      await dispatch(run, { ...initialCall, callId: INITIAL_CALL_ID, by: "model", thread });
    else if (calls.some(({ result }) => !result)) await executePendingCalls(run, calls, thread);
    else {
      const failureOutcome = getFailureOutcome(history);
      if (failureOutcome) return failureOutcome;
      await requestNextTurn(run, model, options, history);
    }
  }
}
