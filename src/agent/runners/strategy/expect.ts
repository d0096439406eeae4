import { callPage, getMainFrameContext, queryDescendantFrames, unwrapResult } from "../../../browser/frame-context.ts";
import type { ExpectationCheck } from "../../../browser/page/api.ts";
import type { Tab } from "../../../browser/tab.ts";
import { quoteForMessage, ToolError } from "../../../contract/errors.ts";
import { MAX } from "../../../contract/sizes.ts";
import { Expectation } from "../../../contract/strategy.ts";
import { truncateWithEllipsis } from "../../../policy/text.ts";
import { sleep } from "../../../util/async.ts";
import { currentPage } from "../../core/navigation.ts";
import { defineTool } from "../../tools/tool.ts";

const DEFAULT_TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 150;

type ExpectationResult = Omit<ExpectationCheck, "frames"> & { isLoading: boolean };

/** Evaluates `expectation` once in the main frame and, if it does not match there, in child frames. */
async function evaluateExpectation(tab: Tab, expectation: Expectation): Promise<ExpectationResult> {
  const { selector, role, text, pattern, url } = expectation;
  const { info, value } = await tab.look("checkExpectation", expectation);
  const isLoading = info.loading;
  if (url && !info.url.includes(url)) return { actualText: info.url, isLoading };
  if ((selector ?? role ?? text ?? pattern) === undefined) return { match: info.url, isLoading };
  const main = unwrapResult(value);
  if (main.match !== undefined) return { ...main, isLoading };
  const inFrames = await queryDescendantFrames(await getMainFrameContext(tab), main.frames, (frameContext) =>
    callPage(frameContext, "checkExpectation", expectation),
  );
  const all = [main, ...inFrames];
  const best = all.find(({ match }) => match !== undefined) ?? all.find(({ actualText }) => actualText !== undefined);
  return { ...best, isLoading };
}

function describeExpectation({ selector, role, name, text, pattern, url, absent }: Expectation): string {
  const element = selector
    ? quoteForMessage(selector)
    : role && [role, name && quoteForMessage(name)].filter(Boolean).join(" ");
  const content = [text !== undefined && quoteForMessage(text), pattern && `/${truncateWithEllipsis(pattern, 200)}/`]
    .filter(Boolean)
    .join(" and ");
  const urlClause = url && `a URL containing ${quoteForMessage(url)}`;
  const parts = [content, element && `${content ? "in " : ""}${element}`, urlClause];
  return `${absent ? "not to find " : ""}${parts.filter(Boolean).join(" ")}`;
}

/** Runs a strategy's expect step. As a tool, it is budgeted, journalled and redacted like every other step. */
export const expectTool = defineTool({
  name: "expect",
  description: "Wait until the page shows something.",
  input: Expectation,
  permission: "read",
  async execute(expectation, run) {
    const deadline = Date.now() + (expectation.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    for (;;) {
      const tab = await currentPage(run);
      const { match, quotableText, actualText, isLoading } = await evaluateExpectation(tab, expectation);
      const hasTimedOut = Date.now() >= deadline;
      // Absence is not conclusive while the page is loading.
      if (expectation.absent ? match === undefined && (!isLoading || hasTimedOut) : match !== undefined) {
        const isSource = quotableText && quotableText.length <= MAX.quoteChars;
        const shown = isSource ? [{ url: tab.url, title: tab.title, text: quotableText }] : [];
        return { text: `As expected: ${describeExpectation(expectation)}.`, data: { match: match ?? true }, shown };
      }
      if (hasTimedOut) {
        const found = match ?? actualText;
        const excerpt = found === undefined ? undefined : JSON.stringify(truncateWithEllipsis(found, 500));
        const actual = excerpt ? `found ${excerpt}` : "there is no such element";
        throw new ToolError("not_found", `Expected ${describeExpectation(expectation)}, but ${actual}.`);
      }
      await sleep(POLL_INTERVAL_MS, run.signal);
    }
  },
});
