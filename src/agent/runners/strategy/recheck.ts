import { getErrorMessage, ToolError } from "../../../contract/errors.ts";
import type { Outcome, Source } from "../../../contract/run.ts";
import type { Recheck } from "../../../contract/strategy.ts";
import { dispatch } from "../../core/dispatch.ts";
import type { RunContext } from "../../core/run-context.ts";
import { RunEndedError } from "../../core/run-ended-error.ts";
import { locateInTab } from "../../tools/answer.ts";

export type Citation = Pick<Source, "url" | "quote">;

/** Reads with the quote as `focus`, which also covers PDFs, then searches the full text of the live page. */
async function isQuoteOnPage(run: RunContext, { url, quote }: Citation, isOpen: boolean): Promise<boolean> {
  const call = isOpen ? { tool: "read", input: { focus: quote } } : { tool: "goto", input: { url, focus: quote } };
  const { result, outcome } = await dispatch(run, { callId: crypto.randomUUID(), ...call, by: "strategy" });
  if (outcome) throw new RunEndedError(outcome.reason, outcome.message);
  if (!result.ok) throw new ToolError(result.error.code, result.error.message);
  if (run.evidence.findSource(quote, [...run.evidence.getTextsAt(url), ...run.evidence.getTextsAt(result.url)]))
    return true;
  const tab = run.openBrowser?.currentTab;
  const text = tab?.url === result.url && (await locateInTab(tab, quote));
  // The live match may be a longer number than the quote has, which `findSource` rejects.
  return Boolean(text && run.evidence.findSource(quote, [{ url, title: "", text }]));
}

/** Checks that each quote is still on its page, without a model. Each page is opened once. */
export async function recheckCitations(run: RunContext, citations: Citation[]): Promise<Outcome> {
  const sources: Recheck["sources"] = citations.map(({ url, quote }) => ({ url, quote, found: false }));
  for (const onPage of Map.groupBy(sources, ({ url }) => url).values()) {
    try {
      for (const [index, source] of onPage.entries()) source.found = await isQuoteOnPage(run, source, index > 0);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      for (const source of onPage) if (!source.found) source.error = getErrorMessage(error);
    }
  }
  const message = `Found ${sources.filter(({ found }) => found).length} of ${sources.length} quotes again.`;
  return { reason: "confirmed", message, data: { sources } };
}
