import { ToolError } from "../../contract/errors.ts";
import { readingInputs } from "../../contract/tools/reading.ts";
import type { PassageSource } from "../../search/passage-source.ts";
import { getCurrentTab, visitUrl } from "../core/navigation.ts";
import type { RunContext } from "../core/run-context.ts";
import { type CrawlContext, createCrawlSource } from "../crawl/crawl-source.ts";
import { INITIAL_CALL_ID } from "../runners/history.ts";
import { getTextBudgetBytes } from "./page-text.ts";
import { createSearchOutput } from "./search-output.ts";
import { type Call, defineTool } from "./tool.ts";

/** Chooses where the passages for one `search` call come from. */
function createPassageSource(run: RunContext, { callId, by }: Call): PassageSource {
  const { scope, permissions, profile } = run.spec;
  const current = run.openBrowser?.currentTab;
  const startUrl = run.spec.startUrl ?? (current?.url.startsWith("http") ? current.url : undefined);
  if (!startUrl) throw new ToolError("invalid_input", "search has no start URL. Call goto first, or set startUrl.");
  const signedIn = profile !== undefined;
  const context: CrawlContext = {
    scope,
    signal: run.signal,
    budget: run.budget,
    throttle: run.throttle,
    checksWrites: permissions.length > 1 || signedIn,
    getBrowser: () => run.getBrowser(),
    getCurrentTab: () => getCurrentTab(run),
    visitPage: (tab, url, request) => visitUrl(run, tab, url, "analyzePage", request),
    reportProgress: (message) => run.journal.append({ type: "progress", message }),
  };
  // With a saved login, links are followed only when a model or a caller requests the search.
  const isAutomatic = callId === INITIAL_CALL_ID || by === "reader";
  return createCrawlSource(context, { startUrl, signedIn, startPageOnly: isAutomatic && signedIn });
}

export const search = defineTool({
  name: "search",
  description: "Search the allowed sites. Returns the best passages, each with its URL.",
  input: readingInputs.search,
  permission: "read",
  execute: async ({ query }, run, call) =>
    createSearchOutput(await createPassageSource(run, call).search(query), getTextBudgetBytes(run)),
});
