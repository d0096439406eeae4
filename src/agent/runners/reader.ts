import type { ToolCall } from "../../contract/events.ts";
import type { Outcome } from "../../contract/run.ts";
import { quoteTopPassages } from "../../search/quoting.ts";
import { type DispatchResult, dispatch } from "../core/dispatch.ts";
import type { RunContext } from "../core/run-context.ts";
import { getSiteFailureOutcome } from "../core/run-ended-error.ts";
import type { SearchData } from "../tools/search-output.ts";
import { INITIAL_CALL_ID } from "./history.ts";

/** Dispatches `call`, or returns its journalled result if it completed before a restart. */
async function dispatchOnce(run: RunContext, call: ToolCall): Promise<DispatchResult> {
  for (const { callId, result, notes } of run.journal.entries("tool_result")) {
    if (callId === call.callId) return { result, outcome: notes.outcome };
  }
  return dispatch(run, { ...call, by: "reader" });
}

function createFinalCall(data: SearchData): Omit<ToolCall, "callId"> {
  const { answer, quotes } = quoteTopPassages(data);
  const sources = quotes.map(({ url, text, marked }) => ({ url, quote: marked?.includes("~~") ? marked : text }));
  if (sources.length > 0) return { tool: "answer", input: { answer, sources } };
  if (data.failure) return { tool: "give_up", input: data.failure };
  if (data.loading) {
    const message = "The site's pages never finished loading.";
    return { tool: "give_up", input: { reason: "site_unreachable", message } };
  }
  const searchedPages = data.pages === 1 ? "the one page" : `the ${data.pages} pages`;
  const message = `No passage in ${searchedPages} searched matches the question well. Try the site's own words, a closer startUrl, or a model.`;
  return { tool: "give_up", input: { reason: "not_found", message: [message, data.caveat].join(" ").trim() } };
}

/** Answers a question without a model by quoting the top-ranked passages. */
export async function runReader(run: RunContext, query: string, callId = INITIAL_CALL_ID): Promise<Outcome> {
  const { result, outcome } = await dispatchOnce(run, { callId, tool: "search", input: { query } });
  if (outcome) return outcome;
  if (!result.ok) {
    const { code, message } = result.error;
    return getSiteFailureOutcome(result) ?? { reason: code === "limit_exceeded" ? code : "site_unreachable", message };
  }
  const data = result.data as SearchData;
  const call = createFinalCall(data);
  if (call.tool === "give_up" && data.loading && callId === INITIAL_CALL_ID)
    return runReader(run, query, "second-look");
  const { result: finalResult, outcome: finalOutcome } = await dispatchOnce(run, { ...call, callId: call.tool });
  if (finalOutcome) return finalOutcome;
  if (!finalResult.ok && finalResult.error.code === "schema_violation")
    return { reason: "schema_violation", message: "The reader only quotes, and cannot fill outputSchema. Set MODEL." };
  return { reason: "unverified", message: finalResult.ok ? finalResult.text : finalResult.error.message };
}
