import { ToolError } from "../contract/errors.ts";
import { ignoreCdpError } from "./cdp.ts";
import type { Frame, PageArgs } from "./frame.ts";
import type { ActionErrorDetails, ActionResult } from "./page/actions/api.ts";
import type { PageMethod, PageValue } from "./page/api.ts";
import type { FrameReference } from "./page/text/api.ts";
import type { Tab } from "./tab.ts";

/** A document with its own instance of the page script: a tab's main frame, or a cross-origin iframe. */
export interface FrameContext {
  tab: Tab;
  frame: Frame;
  /** The parent document, and the handle of the iframe element in it. */
  parent?: { frameContext: FrameContext; handle: number };
}

export const MAX_FRAMES = 12;
const MAX_FRAME_DEPTH = 4;

/** An error that the page script returned. */
export class PageScriptError extends ToolError {
  readonly otherFrames: ActionErrorDetails["otherFrames"];

  constructor({ code, message, otherFrames }: ActionErrorDetails) {
    super(code, message);
    this.otherFrames = otherFrames;
  }
}

export function unwrapResult<Value>(attempt: ActionResult<Value>): Value {
  if ("refused" in attempt) throw new PageScriptError(attempt.refused);
  return attempt.value;
}

export type PageResult<Method extends PageMethod> = Extract<PageValue<Method>, { value: unknown }>["value"];

/** Calls a method of the page script, and throws if it returns an error. */
export async function callPage<Method extends PageMethod>(
  { tab, frame }: FrameContext,
  method: Method,
  ...args: PageArgs<Method>
): Promise<PageResult<Method>> {
  return unwrapResult((await tab.guard(frame.call(method, ...args))) as ActionResult<PageResult<Method>>);
}

export async function getMainFrameContext(tab: Tab): Promise<FrameContext> {
  return { tab, frame: await tab.getMainFrame() };
}

export const isCurrentDocument = ({ tab, frame }: FrameContext): boolean => tab.frames.get(frame.id) === frame;

/** Returns the ancestors of a document, innermost first. */
export const getAncestorFrames = ({ parent }: FrameContext): NonNullable<FrameContext["parent"]>[] =>
  parent ? [parent, ...getAncestorFrames(parent.frameContext)] : [];

// Resolving a handle costs two round trips, and a frame id is valid for the lifetime of its element.
const frameIds = new WeakMap<Frame, Map<number, string>>();

export async function findChildContext(outer: FrameContext, child: FrameReference): Promise<FrameContext | undefined> {
  const { handle, loaded } = child;
  if (!loaded || getAncestorFrames(outer).length >= MAX_FRAME_DEPTH) return undefined;
  const { tab, frame: parent } = outer;
  const ids = frameIds.getOrInsert(parent, new Map());
  const frame =
    tab.frames.get(ids.get(handle) ?? "") ?? tab.frames.get((await tab.guard(parent.getChildFrameId(handle))) ?? "");
  if (frame) ids.set(handle, frame.id);
  return frame && { tab, frame, parent: { frameContext: outer, handle } };
}

/** Loaded and blank frames have separate limits, so that blocked ad frames cannot displace a readable one. */
export function limitFrames(frames: FrameReference[]): FrameReference[] {
  const counts = { loaded: 0, blank: 0 };
  return frames.filter(({ loaded }) => counts[loaded ? "loaded" : "blank"]++ < MAX_FRAMES);
}

export async function findChildContexts(frameContext: FrameContext, frames: FrameReference[]): Promise<FrameContext[]> {
  const frameContexts = await Promise.all(limitFrames(frames).map((frame) => findChildContext(frameContext, frame)));
  return frameContexts.filter((each) => each !== undefined);
}

type FrameQuery<Result> = (frameContext: FrameContext) => Promise<Result>;

/** Runs `query` in each of `frames` and in all of their descendants. */
export async function queryDescendantFrames<Result extends { frames: FrameReference[] }>(
  frameContext: FrameContext,
  frames: FrameReference[],
  query: FrameQuery<Result>,
): Promise<Result[]> {
  const inner = (await findChildContexts(frameContext, frames)).map((each) => queryAllFrames(each, query));
  return (await Promise.all(inner)).flat();
}

/** Runs `query` in a document and in all of its descendants. A document that is being replaced is skipped. */
export async function queryAllFrames<Result extends { frames: FrameReference[] }>(
  frameContext: FrameContext,
  query: FrameQuery<Result>,
): Promise<Result[]> {
  try {
    const result = await query(frameContext);
    return [result, ...(await queryDescendantFrames(frameContext, result.frames, query))];
  } catch (error) {
    return ignoreCdpError(error) ?? [];
  }
}
