import { ToolError } from "../../contract/errors.ts";
import { createPostPauseOutput } from "../core/handoff.ts";
import type { RunContext } from "../core/run-context.ts";
import { NO_CHANGES } from "../tools/page/report.ts";
import { type Call, isWriteTool, type Tool, type ToolOperation, type ToolOutput } from "../tools/tool.ts";
import { formatReports } from "./request-approval.ts";

async function executeAndReview(run: RunContext, tool: Tool, call: Call, execute: ToolOperation) {
  const { writes } = run;
  if (tool.name === "answer") {
    // A delayed save must not be lost because the run ends. If it fails, the answer may no longer be true.
    const reports = await writes.reviewPendingWrites("answer");
    if (reports.some(({ outcome }) => outcome === "failed" || outcome === "denied"))
      return createPostPauseOutput(run, `${formatReports(reports)}\nCall answer again if it still holds.`);
  }
  const [attempt] = await Promise.allSettled([execute()]);
  if (attempt.status === "rejected" && !(attempt.reason instanceof ToolError)) throw attempt.reason;
  let output = attempt.status === "fulfilled" ? attempt.value : undefined;
  if (output?.outcome) return output;
  writes.resumeCall(call, tool.name);
  const outcomes = new Set<string>();
  // The response to one write can cause the next, while the page is being read again.
  for (;;) {
    const reports = await writes.reviewPendingWrites("call");
    if (reports.length === 0) break;
    output = await createPostPauseOutput(run, formatReports(reports), output);
    for (const { outcome } of reports) outcomes.add(outcome);
  }
  if (!output) throw (attempt as PromiseRejectedResult).reason;
  // After a write, a model would read this line as a failure.
  if (outcomes.size > 0) output.text = output.text.replaceAll(`\n${NO_CHANGES}`, "");
  // The calls that the model queued behind this one assume that it worked.
  if (outcomes.size === 1 && outcomes.has("denied")) throw new ToolError("permission_denied", output.text);
  return output;
}

/** Executes a tool, asks for approval of the writes that it caused, and waits for the responses to released ones. */
export async function withWriteApproval(
  run: RunContext,
  tool: Tool,
  call: Call,
  execute: ToolOperation,
): Promise<ToolOutput> {
  await run.writes.startCall(call, tool.name, isWriteTool(tool));
  try {
    return await executeAndReview(run, tool, call, execute);
  } finally {
    const notice = run.writes.endCall();
    if (notice) run.openBrowser?.addNotice(notice);
  }
}
