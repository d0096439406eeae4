import type { Outcome, Reason } from "../../contract/run.ts";
import type { ToolResult } from "../../contract/tool-result.ts";

/** Thrown from anywhere in a run to end it. */
export class RunEndedError extends Error {
  readonly outcome: Outcome;

  constructor(reason: Reason, message: string, details: Partial<Outcome> = {}) {
    super(message);
    this.outcome = { ...details, reason, message };
  }
}

/** Returns the outcome if `result` shows that the site is unreadable, so that the run never ends as `not_found`. */
export function getSiteFailureOutcome(result: ToolResult): Outcome | undefined {
  if (result.ok) return undefined;
  const { code, message } = result.error;
  if (code === "site_blocked" || code === "browser_error") return { reason: code, message };
  return code === "site_unreachable" || code === "timeout" ? { reason: "site_unreachable", message } : undefined;
}
