import { BrowserLostError } from "../../browser/cdp.ts";
import { describeIssues, getErrorMessage, quoteForMessage, ToolError } from "../../contract/errors.ts";
import type { ToolCall } from "../../contract/events.ts";
import type { Outcome } from "../../contract/run.ts";
import type { ToolResult } from "../../contract/tool-result.ts";
import { raceAbort } from "../../util/async.ts";
import { runWithDownloads } from "../tools/files/downloads.ts";
import { type Call, getPermittedTools, isWriteTool, type Tool, type ToolOutput } from "../tools/tool.ts";
import { withWriteApproval } from "../writes/with-write-approval.ts";
import { withCaptchaHandoff } from "./handoff.ts";
import type { RunContext } from "./run-context.ts";
import { RunEndedError } from "./run-ended-error.ts";

export interface DispatchResult {
  result: ToolResult;
  /** Set when the call ends the run. */
  outcome?: Outcome;
}

const MAX_BROWSER_LOSS_RETRIES = 3;
const OUTCOME_ERROR_CODES = ["permission_denied", "limit_exceeded", "site_blocked"] as const;

function getPermittedTool(run: RunContext, { tool: name, by }: ToolCall & Call): Tool {
  const tool = run.tools.get(name);
  const isByRunner = by === "model" || by === "reader";
  if (!tool || (tool.permission === "model" && !isByRunner)) {
    const names = getPermittedTools(run.tools, run.spec.permissions)
      .filter(({ usesModel }) => !(isByRunner && usesModel))
      .map((tool) => tool.name);
    throw new ToolError("invalid_input", `Unknown tool ${quoteForMessage(name)}. Use ${names.join(", ")}.`);
  }
  if (tool.permission !== "model" && !run.spec.permissions.includes(tool.permission)) {
    const message = `${name} needs the "${tool.permission}" permission, which this run was not given. Add it to permissions.`;
    throw isByRunner ? new RunEndedError("permission_denied", message) : new ToolError("permission_denied", message);
  }
  return tool;
}

function parseToolInput(tool: Tool, input: unknown): unknown {
  if (typeof input === "string")
    throw new ToolError("invalid_input", `The input of ${tool.name} is not a complete JSON object.`);
  const parsed = tool.input.safeParse(input);
  if (!parsed.success) throw new ToolError("invalid_input", `${tool.name}: ${describeIssues(parsed.error)}`);
  return parsed.data;
}

async function execute(run: RunContext, tool: Tool, input: unknown, call: Call): Promise<ToolOutput> {
  const executeTool = (): Promise<ToolOutput> => withCaptchaHandoff(run, call, () => tool.execute(input, run, call));
  const executeWithApproval = (): Promise<ToolOutput> => withWriteApproval(run, tool, call, executeTool);
  for (let retryCount = 0; ; retryCount += 1) {
    try {
      return await raceAbort(runWithDownloads(run, call, executeWithApproval), run.signal);
    } catch (error) {
      // Repeating a read is safe, but an API caller must be told that its tabs were closed.
      const canRetry = error instanceof BrowserLostError && call.by !== "caller" && !run.writes.hasActed;
      if (!canRetry || retryCount === MAX_BROWSER_LOSS_RETRIES) throw error;
    }
  }
}

function toErrorResult(run: RunContext, error: unknown, notices: string[]): DispatchResult {
  const outcome = error instanceof RunEndedError ? error.outcome : undefined;
  const outcomeCode = OUTCOME_ERROR_CODES.find((code) => code === outcome?.reason);
  const code = error instanceof ToolError ? error.code : (outcomeCode ?? "tool_failed");
  const message = run.secrets.redact([getErrorMessage(error), ...notices].join("\n")).toWellFormed();
  return { result: { ok: false, error: { code, message } }, outcome };
}

/**
 * Executes a tool call from any initiator: checks the permission, validates the input, charges the budget, journals the
 * call, executes it, then redacts and journals the result.
 */
export async function dispatch(run: RunContext, call: ToolCall & Call): Promise<DispatchResult> {
  await raceAbort(run.waitForControl(), run.signal);
  const { callId, tool: name, by, thread } = call;
  let isJournaled = false;
  const appendCallEntry = (): void => {
    const input = run.secrets.redactInput(call);
    if (!isJournaled) run.journal.append({ type: "tool_call", callId, tool: name, input, by, thread });
    isJournaled = true;
  };
  const takeNotices = (): string[] => run.openBrowser?.takeNotices() ?? [];
  let dispatched: DispatchResult;
  let shown: ToolOutput["shown"];
  try {
    // Tools that end the run are not counted, so that a run at limits.toolCalls can still answer.
    if (run.tools.get(name)?.permission !== "model") run.budget.spend("toolCalls");
    const tool = getPermittedTool(run, call);
    const input = parseToolInput(tool, call.input);
    if (tool.costMicros) await run.budget.chargeToolCost(tool.costMicros);
    appendCallEntry();
    const output = await execute(run, tool, input, call);
    const { url = "", title = "" } = run.openBrowser?.currentTab ?? {};
    const text = [...takeNotices(), output.text].join("\n").toWellFormed();
    const result = run.secrets.redact({ text, url, title, data: output.data });
    dispatched = { result: { ok: true, ...result, image: output.image }, outcome: output.outcome };
    shown = run.secrets.redact(output.shown);
  } catch (error) {
    run.signal.throwIfAborted();
    appendCallEntry();
    dispatched = toErrorResult(run, error, takeNotices());
  }
  const { result, outcome } = dispatched;
  run.journal.append({ type: "tool_result", callId, tool: name, result, thread }, { shown, outcome });
  return dispatched;
}

/**
 * Journals an `interrupted` result for a call that was in progress at a restart. Returns false, and journals nothing,
 * if the call is safe to repeat.
 */
export function recordInterruptedCall(run: RunContext, call: ToolCall & Pick<Call, "thread">): boolean {
  const { callId, tool: name, thread } = call;
  const tool = run.tools.get(name);
  if (!tool || !(isWriteTool(tool) || tool.costMicros)) return false;
  const message = `The service restarted during this ${name}. It was not repeated; check the page before trying again.`;
  const result = { ok: false, error: { code: "interrupted", message } } as const;
  run.journal.append({ type: "tool_result", callId, tool: name, result, thread });
  return true;
}
