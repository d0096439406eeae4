import { ignoreToolError } from "../../../browser/cdp.ts";
import { quoteForMessage } from "../../../contract/errors.ts";
import { normalizeWhitespace } from "../../../policy/quotes.ts";
import type { RunContext } from "../../core/run-context.ts";
import { screenshot } from "../../tools/files/screenshot.ts";
import { getWriteKey } from "../../writes/write-log.ts";

const MAX_EXCERPT_BYTES = 400;
const MAX_LISTED_WRITES = 3;

export const listRefusedWrites = ({ journal }: RunContext): string[] =>
  [...journal.entries("write")].filter(({ state }) => state === "refused").map(getWriteKey);

/** Describes the page after a failed step. The screenshot needs no permission and masks protected values. */
export async function describePageState(run: RunContext, { includeText }: { includeText: boolean }): Promise<string> {
  const tab = run.openBrowser?.currentTab;
  // A refused write is the most likely cause of an unmet expectation.
  const refused = [...new Set(listRefusedWrites(run))].slice(-MAX_LISTED_WRITES).join(", ");
  const parts = [refused && `Refused, as a repeat or as outside the commit and allowWrites: ${refused}.`];
  if (tab?.dialog) parts.push(`A dialog says ${quoteForMessage(tab.dialog.message)}.`);
  else if (tab && !tab.isBlank && !tab.isNavigating) {
    const excerpt = includeText ? await tab.call("read", MAX_EXCERPT_BYTES).catch(ignoreToolError) : undefined;
    const call = { callId: "failure", by: "strategy" } as const;
    const capture = await screenshot.execute({}, run, call).catch(ignoreToolError);
    const excerptClause = excerpt ? `, and shows ${JSON.stringify(normalizeWhitespace(excerpt.shown.join(" ")))}` : "";
    parts.push(
      `The page is ${run.secrets.redactAndTruncate(tab.url, MAX_EXCERPT_BYTES)}${excerptClause}.`,
      capture?.image ? `Screenshot: ${capture.image.id}.` : "",
    );
  }
  return parts.filter(Boolean).join(" ");
}
