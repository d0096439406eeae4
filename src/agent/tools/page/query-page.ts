import type { Frame } from "../../../browser/frame.ts";
import { callPage, type FrameContext, getMainFrameContext, unwrapResult } from "../../../browser/frame-context.ts";
import type { PageQuery, QueryRequest, QueryResult } from "../../../browser/page/actions/api.ts";
import type { PageInfo } from "../../../browser/page/text/api.ts";
import type { Tab } from "../../../browser/tab.ts";
import type { RunContext } from "../../core/run-context.ts";
import { getTextBudgetBytes } from "../page-text.ts";

/** One document's query result, before it is reported. */
export interface DocumentResult {
  frameContext: FrameContext;
  request: QueryRequest;
  result: QueryResult;
  info: PageInfo;
}

/** A line list, and the index to continue from in the main document and in each nested frame. */
export interface ListCursor {
  listId: number;
  path: number[];
}

function createRequest(run: RunContext, frame: Frame | undefined, query: PageQuery, cursor?: ListCursor): QueryRequest {
  const ackToken = run.refs.createAckToken(frame);
  const listId = cursor?.listId ?? ackToken.serial;
  return { ackToken, query, maxBytes: getTextBudgetBytes(run), listId, from: cursor?.path[0] };
}

/** Queries the main document after it has settled. The request is sent synchronously, so that it can be pipelined. */
export async function queryPage(
  run: RunContext,
  tab: Tab,
  query: PageQuery,
  cursor?: ListCursor,
): Promise<DocumentResult> {
  const request = createRequest(run, tab.frames.get(tab.id), query, cursor);
  const { info, value } = await (cursor ? tab.lookFromCursor("queryPage", request) : tab.look("queryPage", request));
  return { frameContext: await getMainFrameContext(tab), request, result: unwrapResult(value), info };
}

export async function queryFrame(
  run: RunContext,
  frameContext: FrameContext,
  query: PageQuery,
  cursor?: ListCursor,
): Promise<DocumentResult> {
  if (!frameContext.parent) return queryPage(run, frameContext.tab, query, cursor);
  const request = createRequest(run, frameContext.frame, query, cursor);
  const { url, title } = frameContext.tab;
  const info = { url, title, loading: false, notice: "", banner: false };
  return { frameContext, request, result: await callPage(frameContext, "queryPage", request), info };
}
