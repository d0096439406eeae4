import { ignoreToolError } from "../../browser/cdp.ts";
import { ToolError } from "../../contract/errors.ts";
import type { Outcome } from "../../contract/run.ts";
import { terminalInputs } from "../../contract/tools/reading.ts";
import type { RunContext } from "../core/run-context.ts";
import { defineTool } from "./tool.ts";

/** Returns the outcome that replaces `not_found` if the site could not be read, since its content is then unknown. */
async function findSiteFailure(run: RunContext): Promise<Outcome | undefined> {
  let [sawText, wasLoading, wasWarned] = [false, false, false];
  let siteFailure: Outcome | undefined;
  for (const { tool, result, notes } of run.journal.entries("tool_result")) {
    sawText ||= notes.shown?.some(({ text }) => text.trim()) ?? false;
    wasWarned ||= tool === "give_up";
    if (result.ok && notes.shown) wasLoading = result.data?.loading === true;
    if (result.ok) continue;
    const { code, message } = result.error;
    if (code === "site_blocked" || code === "site_unreachable") siteFailure = { reason: code, message };
  }
  if (siteFailure && !sawText) return siteFailure;
  if (!wasLoading) return undefined;
  if (!wasWarned)
    throw new ToolError("timeout", "The page was still loading when it was last read. Read it again first.");
  const info = await run.openBrowser?.currentTab?.call("getPageInfo").catch(ignoreToolError);
  return info?.loading ? { reason: "site_unreachable", message: `${info.url} never finished loading.` } : undefined;
}

export const giveUp = defineTool({
  name: "give_up",
  description: "Finish without an answer, and say why.",
  input: terminalInputs.give_up,
  permission: "model",
  async execute({ reason, message }, run) {
    const outcome = (reason === "not_found" ? await findSiteFailure(run) : undefined) ?? { reason, message };
    return { text: outcome.message, outcome };
  },
});
