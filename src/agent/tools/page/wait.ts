import { callPage, getMainFrameContext, queryAllFrames } from "../../../browser/frame-context.ts";
import type { Tab } from "../../../browser/tab.ts";
import { quoteForMessage, ToolError } from "../../../contract/errors.ts";
import { pageInputs } from "../../../contract/tools/page.ts";
import { sleep } from "../../../util/async.ts";
import { currentPage } from "../../core/navigation.ts";
import type { RunContext } from "../../core/run-context.ts";
import { formatReports, type WriteReport } from "../../writes/request-approval.ts";
import { defineTool } from "../tool.ts";
import { reportChangesAfterPause } from "./report.ts";

const DEFAULT_TEXT_SECONDS = 10;
const DEFAULT_IDLE_SECONDS = 1;
const MAX_POLL_WAIT_MS = 500;
const POLL_INTERVAL_MS = 25;

type PollResult = { passage?: string; reports: WriteReport[] };

/** Polls until `text` appears or `seconds` elapse. Asks for approval of writes that the page may be waiting for. */
async function pollForText(run: RunContext, tab: Tab, text: string | undefined, seconds: number): Promise<PollResult> {
  const reports: WriteReport[] = [];
  let deadline = Date.now() + seconds * 1000;
  for (let maxWaitMs = 0; ; maxWaitMs = Math.max(0, Math.min(MAX_POLL_WAIT_MS, deadline - Date.now()))) {
    const passage =
      text === undefined ? void (await sleep(maxWaitMs, run.signal)) : await findPassage(tab, text, maxWaitMs);
    if (passage) return { passage, reports };
    const reviewStart = Date.now();
    const isLongStall = text === undefined || deadline - reviewStart < seconds * 500;
    const isFirstPoll = maxWaitMs === 0 && !isLongStall;
    const reviewed = isFirstPoll ? [] : await run.writes.reviewPendingWrites(isLongStall ? "long-stall" : "stall");
    reports.push(...reviewed);
    if (reviewed.length > 0) deadline = Math.max(deadline + Date.now() - reviewStart, Date.now() + MAX_POLL_WAIT_MS);
    if (Date.now() >= deadline) return { reports };
    await sleep(POLL_INTERVAL_MS, run.signal);
  }
}

/** The passage that contains `text`, in any frame. Only the main frame is watched for `maxWaitMs`. */
async function findPassage(tab: Tab, text: string, maxWaitMs: number): Promise<string | undefined> {
  const results = await queryAllFrames(await getMainFrameContext(tab), (frameContext) =>
    callPage(frameContext, "waitForText", text, frameContext.parent ? 0 : maxWaitMs),
  );
  return results.find(({ shown }) => shown)?.shown;
}

export const wait = defineTool({
  name: "wait",
  description: "Wait for text to appear, or for seconds.",
  input: pageInputs.wait,
  permission: "read",
  async execute({ text, seconds = text === undefined ? DEFAULT_IDLE_SECONDS : DEFAULT_TEXT_SECONDS }, run) {
    const tab = await currentPage(run);
    const { passage, reports } = await pollForText(run, tab, text, seconds);
    const headlines = reports.length > 0 ? [formatReports(reports)] : [];
    if (text === undefined) return reportChangesAfterPause(run, tab, headlines);
    if (!passage) {
      const message = [...headlines, `${quoteForMessage(text)} did not appear within ${seconds} s.`].join("\n");
      throw new ToolError("timeout", message);
    }
    const headline = `The page shows: ${passage}`;
    const output = await reportChangesAfterPause(run, tab, [...headlines, headline]);
    const found = output.text.includes(headline) ? [{ url: tab.url, title: tab.title, text: passage }] : [];
    return { ...output, shown: [...found, ...(output.shown ?? [])] };
  },
});
