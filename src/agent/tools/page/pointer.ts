import { callPage, type FrameContext, getAncestorFrames } from "../../../browser/frame-context.ts";
import { type ClickOptions, clickMouse } from "../../../browser/input/mouse.ts";
import type { ClickOutcome, ClickPoint, Point } from "../../../browser/page/actions/api.ts";
import { ToolError } from "../../../contract/errors.ts";
import { type PageAction, tryCallPage } from "./action.ts";

const MAX_CLICK_ATTEMPTS = 3;
// How long the page script waits for a click that was sent concurrently.
const CLICK_ARRIVAL_TIMEOUT_MS = 1500;

export interface ClickRequest extends ClickOptions {
  frameContext: FrameContext;
  /** The point for the first attempt, if it is already known. */
  clickPoint?: ClickPoint;
  findClickPoint(): Promise<ClickPoint>;
  /** Pipelined with the click: the page defers it until the click arrives. It is rerun after a miss. */
  runPipelined?(): Promise<unknown>;
  /** Called just before the click is sent. */
  onSend?(): void;
}

/** Converts a point from a document's coordinates to the tab's. */
export async function toTabPoint(frameContext: FrameContext, point: Point, gesture: "click" | "hover"): Promise<Point> {
  let converted = point;
  for (const ancestor of getAncestorFrames(frameContext))
    converted = await callPage(ancestor.frameContext, "convertFramePoint", ancestor.handle, converted, gesture);
  return converted;
}

async function clickOnce({ tab }: PageAction, click: ClickRequest, point: Point): Promise<ClickOutcome> {
  const { frameContext, runPipelined } = click;
  const getHitTestResult = (context: FrameContext, waitMs: number) => tryCallPage(context, "getClickOutcome", waitMs);
  click.onSend?.();
  const pipelinedTest = getHitTestResult(frameContext, CLICK_ARRIVAL_TIMEOUT_MS);
  const batchedCall = frameContext.parent ? undefined : runPipelined?.();
  const [sent, batchedResult] = await Promise.allSettled([clickMouse(tab, point, click), batchedCall, pipelinedTest]);
  if (sent.status === "rejected") throw sent.reason;
  const wasOnTime = (await pipelinedTest) !== "unseen";
  const ancestorTests = getAncestorFrames(frameContext).map((ancestor) => getHitTestResult(ancestor.frameContext, 0));
  const [ownResult = "landed", ...ancestorResults] = await Promise.all([
    wasOnTime ? pipelinedTest : getHitTestResult(frameContext, 0),
    ...ancestorTests,
  ]);
  if (ownResult !== "landed") return ancestorResults.includes("missed") ? "missed" : ownResult;
  if (!batchedCall || !wasOnTime) await runPipelined?.();
  else if (batchedResult.status === "rejected") throw batchedResult.reason;
  return ownResult;
}

/** Clicks with trusted mouse events, and throws unless the target element received the click. */
export async function clickElement(action: PageAction, click: ClickRequest): Promise<void> {
  let clickPoint = click.clickPoint ?? (await click.findClickPoint());
  const previousSummary = action.summary;
  for (let attempt = 1; attempt <= MAX_CLICK_ATTEMPTS; attempt += 1) {
    if (attempt > 1) clickPoint = await click.findClickPoint();
    action.prepareActivation(clickPoint.activation);
    const point = await toTabPoint(click.frameContext, clickPoint.point, "click");
    const hitTestResult = await clickOnce(action, click, point);
    if (hitTestResult === "landed") return;
    action.summary = previousSummary;
    action.pipelinedSnapshot = undefined;
    if (hitTestResult === "unseen") {
      const message = `The ${clickPoint.label} may not have received the click. Call snapshot before retrying.`;
      throw new ToolError("tool_failed", message);
    }
  }
  throw new ToolError("covered", `The ${clickPoint.label} moves or becomes covered on hover, so it was not clicked.`);
}
