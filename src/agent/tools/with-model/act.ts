import { ToolError } from "../../../contract/errors.ts";
import { getStatusForReason, type Outcome, type Reason } from "../../../contract/run.ts";
import { modelInputs } from "../../../contract/tools/reading.ts";
import { RunEndedError } from "../../core/run-ended-error.ts";
import { runModelLoop } from "../../runners/model-loop.ts";
import { defineTool } from "../tool.ts";
import { requireModel } from "./query-model.ts";

// These end the run: the page's state is unknown, or a user denied a write.
const TERMINAL_REASONS: Reason[] = ["unconfirmed_write", "expired", "approval_denied"];

const toOutcome = (error: unknown): Outcome | Promise<never> =>
  error instanceof RunEndedError ? error.outcome : Promise.reject(error);

export const act = defineTool({
  name: "act",
  description: "Have a model reach a goal on this page, in as many steps as it takes. data.status says how it ended.",
  input: modelInputs.act,
  permission: "act",
  usesModel: true,
  async execute({ goal }, run, { callId, by }) {
    const assignment = { task: run.secrets.redact(goal), initialCall: { tool: "snapshot", input: {} }, thread: callId };
    const outcome = await runModelLoop(run, requireModel(run, "act"), assignment).catch(toOutcome);
    run.signal.throwIfAborted();
    const status = getStatusForReason(outcome.reason);
    const text = `${status}/${outcome.reason}: ${outcome.answer ?? outcome.message}`;
    const isTerminal = TERMINAL_REASONS.includes(outcome.reason);
    // A strategy does not read the status, and must not continue after an incomplete step.
    if (by === "strategy" && status !== "completed" && !isTerminal) throw new ToolError("tool_failed", text);
    return { text, data: { status, ...outcome }, outcome: isTerminal ? outcome : undefined };
  },
});
