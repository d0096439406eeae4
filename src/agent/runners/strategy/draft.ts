import { AmbitError } from "../../../contract/errors.ts";
import type { Run, Source } from "../../../contract/run.ts";
import { MAX } from "../../../contract/sizes.ts";
import { type Expectation, MAX_STEPS, type Step, type Strategy } from "../../../contract/strategy.ts";
import { normalizeWhitespace } from "../../../policy/quotes.ts";
import { escapeTemplates } from "../../../policy/templates.ts";
import { truncateToBytes } from "../../../policy/text.ts";
import { matchesWriteRule } from "../../../policy/writes/write-rules.ts";
import { getCanonicalUrl } from "../../core/evidence.ts";
import type { RunContext } from "../../core/run-context.ts";
import { getWriteKey } from "../../writes/write-log.ts";
import { type CompletedCall, listCompletedCalls } from "./completed-calls.ts";
import { createQuotePattern, createStepInput, Placeholders } from "./draft-steps.ts";

// Omitted from drafts: only a model needs them, to decide on its next call.
const READ_ONLY_TOOLS = ["read", "search", "snapshot", "find", "table", "screenshot"];
// The generated pattern is several times longer than its quote.
const MAX_QUOTE_BYTES = 300;

const createExpectation = (quote: string): Expectation => ({
  pattern: createQuotePattern(truncateToBytes(quote, MAX_QUOTE_BYTES).trim()),
});

/**
 * Finds the last call that was approved or sent a write outside `allowWrites`, or else the last that sent any write.
 */
function findCommitCall(history: CompletedCall[], allowWrites: string[]): CompletedCall | undefined {
  const writers = history.filter(({ writes, wasApproved }) => wasApproved || writes.length > 0);
  const isDeliberate = ({ writes, wasApproved }: CompletedCall): boolean =>
    wasApproved || writes.some(({ method, url }) => !matchesWriteRule(allowWrites, method, url));
  return writers.findLast(isDeliberate) ?? writers.at(-1);
}

/** Used when the run cited no quote: expects the first new line of text after the commit, or else the resulting URL. */
function inferConfirmation(history: CompletedCall[], commitIndex: number): Expectation {
  const getLines = (calls: CompletedCall[]): string[] =>
    calls.flatMap(({ shown }) => shown.flatMap(({ text }) => text.split("\n").map(normalizeWhitespace)));
  const before = new Set(getLines(history.slice(0, commitIndex)));
  const after = history.slice(commitIndex).filter(({ url }) => url === history[commitIndex]?.url);
  const line = getLines(after).find((each) => /\p{L}/u.test(each) && !before.has(each));
  if (line) return createExpectation(line);
  return { url: escapeTemplates(history[commitIndex]?.url.replace(/[?#\d].*/s, "") ?? "") };
}

/** Creates steps that repeat the run's actions and expect each quote on the page where it was last shown. */
function createSteps(
  run: RunContext,
  history: CompletedCall[],
  commit: CompletedCall | undefined,
  sources: Source[],
  placeholders: Placeholders,
): Step[] {
  const createGotoStep = (url: string): Step => ({ tool: "goto", input: { url: escapeTemplates(url) } });
  const createExpectStep = (source: Source): Step => {
    return { expect: createExpectation(source.quote), save: `quote${sources.indexOf(source) + 1}` };
  };
  const findLastCallShowing = ({ url, quote }: Source): CompletedCall | undefined => {
    const onPage = history.filter((call) => getCanonicalUrl(call.url) === getCanonicalUrl(url));
    return onPage.findLast(({ shown }) => run.evidence.findSource(quote, shown)) ?? onPage.at(-1);
  };
  const quotesByCall = Map.groupBy(sources, findLastCallShowing);
  const steps = history.flatMap((call): Step[] => {
    const input = createStepInput(call, placeholders);
    const step = { tool: call.tool, input, ...(call === commit && { commit: true }) };
    const expectSteps = (quotesByCall.get(call) ?? []).map(createExpectStep);
    return READ_ONLY_TOOLS.includes(call.tool) ? expectSteps : [step, ...expectSteps];
  });
  const { startUrl } = run.spec;
  if (startUrl && steps.length > 0 && steps[0]?.tool !== "goto") steps.unshift(createGotoStep(startUrl));
  // `search` returns passages from pages that no step opened.
  for (const [url, onPage] of Map.groupBy(quotesByCall.get(undefined) ?? [], ({ url }) => url))
    steps.push(createGotoStep(url), ...onPage.map(createExpectStep));
  const commitIndex = steps.findIndex((step) => step.commit);
  if (commit && !steps.slice(commitIndex).some((step) => step.expect))
    steps.splice(commitIndex + 1, 0, { expect: inferConfirmation(history, history.indexOf(commit)) });
  return steps;
}

/** Combines the run's question with notes on what a reviewer must add. */
function createDescription({ spec, journal, writes }: RunContext, commit?: CompletedCall): string | undefined {
  const hadHandoff = [...journal.entries("status")].some(({ status }) => status === "needs_handoff");
  // A session's writes are logged only when it uses a profile.
  const mayLackCommit = spec.kind === "session" && !spec.profile && writes.hasActed && !commit;
  const lines = [
    hadHandoff && "This run had a handoff. The user's actions are not included in the steps.",
    mayLackCommit && "This session's writes were not logged. If a step writes, mark it as the commit.",
    spec.question,
  ];
  return truncateToBytes(lines.filter(Boolean).join("\n\n"), MAX.questionChars) || undefined;
}

/** Creates a strategy that repeats a completed run without a model. */
export function draftStrategy(run: RunContext, { status, kind, sources }: Run): Strategy {
  if (status !== "completed" || (kind !== "question" && kind !== "session"))
    throw new AmbitError("conflict", `A draft needs a completed question or session. This ${kind} run is ${status}.`);
  const { scope, allowWrites } = run.spec;
  const [history, placeholders] = [listCompletedCalls(run), new Placeholders()];
  const commit = findCommitCall(history, allowWrites);
  const steps = createSteps(run, history, commit, sources, placeholders);
  if (steps.length === 0 || steps.length > MAX_STEPS)
    throw new AmbitError("conflict", `The draft has ${steps.length} steps; a strategy must have 1 to ${MAX_STEPS}.`);
  const otherWrites = history.flatMap((call) => (call === commit ? [] : call.writes));
  const properties = Object.fromEntries(placeholders.names.map((name) => [name, { type: "string" }]));
  return {
    description: createDescription(run, commit),
    origins: scope.origins,
    resourceOrigins: scope.resourceOrigins,
    inputSchema:
      placeholders.names.length > 0 ? { type: "object", properties, required: placeholders.names } : undefined,
    allowWrites: [...new Set(otherWrites.map(getWriteKey))],
    steps,
  };
}
