import { ignoreToolError } from "../../browser/cdp.ts";
import { getMainFrameContext, queryDescendantFrames } from "../../browser/frame-context.ts";
import type { Tab } from "../../browser/tab.ts";
import { quoteForMessage, ToolError } from "../../contract/errors.ts";
import type { Source } from "../../contract/run.ts";
import { terminalInputs } from "../../contract/tools/reading.ts";
import { describeSchemaViolations } from "../../policy/json-schema.ts";
import { getQuoteVariants } from "../../policy/quotes.ts";
import { checkPageUrl } from "../../policy/scope.ts";
import { findUnverifiedValues } from "../../policy/unverified-data.ts";
import { formatCount } from "../../util/strings.ts";
import { getCanonicalUrl, type QuoteRejection } from "../core/evidence.ts";
import type { VisibleText } from "../core/journal.ts";
import { resolveUrl } from "../core/navigation.ts";
import type { RunContext } from "../core/run-context.ts";
import { addPageNumbers } from "./files/downloads.ts";
import { defineTool } from "./tool.ts";

/** Returns the passage that matches `quote` in the tab or one of its frames, with newlines between its blocks. */
export async function locateInTab(tab: Tab, quote: string): Promise<string | undefined> {
  const variants = getQuoteVariants(quote);
  const { value } = await tab.look("locate", variants);
  if (value.shown) return value.shown;
  const inFrames = await queryDescendantFrames(await getMainFrameContext(tab), value.frames, ({ frame }) =>
    tab.guard(frame.call("locate", variants)),
  );
  return inFrames.find(({ shown: passage }) => passage)?.shown;
}

/** The quote's passage in the open tab: it may have loaded late, or lie just outside what a tool returned. */
async function readLivePassages(run: RunContext, url: string, quote: string): Promise<VisibleText[]> {
  const tab = run.openBrowser?.allTabs.find((each) => getCanonicalUrl(each.url) === getCanonicalUrl(url));
  const text = tab && (await locateInTab(tab, quote).catch(ignoreToolError));
  if (!tab || !text || getCanonicalUrl(tab.url) !== getCanonicalUrl(url)) return [];
  return run.secrets.redact(addPageNumbers(run, [{ url, title: tab.title, text }]));
}

const REJECTION_MESSAGES: Record<QuoteRejection["reason"], (pageText: string) => string> = {
  partial: (pageText) => `omits part of a number or a strike-through. The page says: ${pageText}`,
  echo: () => "repeats text that you entered. Quote the site's own words.",
  scripted: () => "was first shown after your script could have changed the site. Quote text shown before evaluate.",
};

function describeMissingQuote(run: RunContext, url: string, quote: string): string {
  const otherSource = run.evidence.findSource(quote);
  if (otherSource) return `${quoteForMessage(quote)} is not on ${url}, but on ${otherSource.url}.`;
  const pageTexts = run.evidence.getTextsAt(url);
  if (pageTexts.length === 0) return `${url} was not shown in this run. Open it before citing it.`;
  const [nearest] = run.evidence.findClosestPassages(quote, pageTexts);
  return `${quoteForMessage(quote)} is not on ${url}.${nearest ? ` The nearest passage there is: ${nearest.quote}` : ""}`;
}

/** Returns the source for a citation, or the error message for the model. */
async function verifyCitation(run: RunContext, url: string, quote: string): Promise<Source | string> {
  const decision = checkPageUrl(run.spec.scope, url);
  if (decision.kind === "deny") return decision.message;
  const journalResult = run.evidence.verifyQuote(quote, run.evidence.getTextsAt(url));
  if (journalResult.source) return journalResult.source;
  const live = run.evidence.verifyQuote(quote, await readLivePassages(run, url, quote));
  if (live.source) return live.source;
  const rejection = journalResult.rejection ?? live.rejection;
  if (!rejection) return describeMissingQuote(run, url, quote);
  return `${quoteForMessage(quote)} ${REJECTION_MESSAGES[rejection.reason](rejection.text)}`;
}

/** Enforces the "proven" guarantee: a source is returned only if its quote is verified against its page. */
async function verifyCitations(run: RunContext, citations: { url: string; quote: string }[]): Promise<Source[]> {
  if (citations.length === 0)
    throw new ToolError("quote_not_found", "An answer needs at least one source with a quote.");
  const sources = new Map<string, Source>();
  const errors = new Set<string>();
  for (const { url, quote } of citations) {
    const result = await verifyCitation(run, resolveUrl(run, url), quote);
    if (typeof result === "string") errors.add(result);
    else sources.set(`${result.link} ${result.quote}`, result);
  }
  if (errors.size === 0) return [...sources.values()];
  const message = `${[...errors].join("\n")}\nCopy each quote exactly, in one piece, and answer again.`;
  throw new ToolError("quote_not_found", message);
}

export const answer = defineTool({
  name: "answer",
  description: "Finish, in plain text. Each source is a page's URL and a short, exact quote from it, which is checked.",
  input: terminalInputs.answer,
  permission: "model",
  async execute({ answer, sources: citations, data }, run, { thread }) {
    const sources = await verifyCitations(run, citations);
    const schema = thread ? undefined : run.spec.outputSchema;
    const validationErrors = schema && describeSchemaViolations(schema, data);
    if (validationErrors)
      throw new ToolError("schema_violation", `data does not match outputSchema. ${validationErrors}`);
    const texts = sources.flatMap(({ url, quote }) => [quote, ...run.evidence.getUnscriptedTexts(url)]);
    const unverifiedData = data === undefined ? undefined : findUnverifiedValues(data, texts);
    const message = `Answered, with ${formatCount(sources.length, "verified quote")}.`;
    return { text: message, outcome: { reason: "answered", message, answer, sources, data, unverifiedData } };
  },
});
