import { ignoreToolError } from "../../../browser/cdp.ts";
import { findChildContext, isCurrentDocument, MAX_FRAMES } from "../../../browser/frame-context.ts";
import type { ResultLine } from "../../../browser/page/actions/api.ts";
import type { Tab } from "../../../browser/tab.ts";
import { quoteForMessage, ToolError } from "../../../contract/errors.ts";
import { getByteLength, truncateWithEllipsis } from "../../../policy/text.ts";
import type { VisibleText } from "../../core/journal.ts";
import type { RunContext } from "../../core/run-context.ts";
import { describeUnreadFrame, getPageNotices, getTextBudgetBytes } from "../page-text.ts";
import type { ToolOutput } from "../tool.ts";
import { type DocumentResult, type ListCursor, queryFrame, queryPage } from "./query-page.ts";

export interface QueryReport extends Required<Pick<ToolOutput, "text" | "shown">> {
  data: { cursor?: string; loading?: true };
  /** The structured data of the reported lines. */
  items: unknown[];
  columns?: string[];
  isEmpty: boolean;
}

export const NO_CHANGES = "[Nothing on the page changed.]";

const MAX_STORED_CURSORS = 3;

function parseCursor(cursor: string): ListCursor {
  if (!/^\d{1,9}(?:-\d{1,7}){1,6}$/.test(cursor))
    throw new ToolError(
      "invalid_input",
      `Invalid cursor ${quoteForMessage(cursor)}: expected a cursor returned by this tool. Omit cursor to get the first page.`,
    );
  const [listId = 0, ...path] = cursor.split("-").map(Number);
  return { listId, path };
}

/** Concatenates the lines of a document and its frames, in order, up to a byte limit. */
class ReportWriter {
  readonly lines: string[] = [];
  readonly shown: VisibleText[] = [];
  readonly items: unknown[] = [];
  next?: number[];
  readonly #run: RunContext;
  #remainingBytes: number;
  #frameCount = 0;
  #lineCount = 0;
  /** Frame lines that are written only if a line inside the frame is. */
  #frameHeaders: string[] = [];

  constructor(run: RunContext, remainingBytes: number) {
    this.#run = run;
    this.#remainingBytes = remainingBytes;
  }

  addNotice(text: string): void {
    // With a small limit, most of the bytes are reserved for page content.
    if (getByteLength(text) < this.#remainingBytes / 2) this.#write(text);
  }

  #write(text: string): void {
    for (const line of [...this.#frameHeaders.splice(0), text]) {
      this.lines.push(line);
      this.#remainingBytes -= getByteLength(line) + 1;
    }
  }

  async add(documentResult: DocumentResult, path: number[], resume: number[], indent: string): Promise<void> {
    const { frameContext, request, result, info } = documentResult;
    this.#run.refs.recordSnapshot(frameContext, request.ackToken, result);
    for (const notice of result.notices) this.addNotice(indent + notice);
    const urls = frameContext.parent && result.url.startsWith("http") ? [info.url, result.url] : [info.url];
    let contiguousTexts: VisibleText[] = [];
    for (const [index, line] of result.lines.entries()) {
      const text = indent + line.text;
      const resumesInside = index === 0 ? resume.slice(1) : [];
      const needed = getByteLength([...this.#frameHeaders, text].join("\n"));
      if (line.isFrameHeader || resumesInside.length > 0) this.#frameHeaders.push(text);
      else if (needed <= this.#remainingBytes) {
        this.#write(text);
        if (line.quotableText && line.isContinuation && contiguousTexts.length > 0)
          for (const evidence of contiguousTexts) evidence.text += line.quotableText;
        else if (line.quotableText) {
          contiguousTexts = urls.map((url) => ({ url, title: info.title, text: line.quotableText ?? "" }));
          this.shown.push(...contiguousTexts);
        }
      } else if (this.#lineCount === 0) {
        this.#frameHeaders = [];
        this.#write(truncateWithEllipsis(text, this.#remainingBytes - 4));
      } else {
        this.next = [...path, line.index];
        return;
      }
      if (!line.isFrameHeader && resumesInside.length === 0) this.#lineCount += 1;
      if (line.data) this.items.push(line.data);
      if (line.frame) await this.#addFrame(documentResult, line, [...path, line.index], resumesInside, indent);
      if (this.next) return;
    }
    if (result.next !== undefined) this.next = [...path, result.next];
  }

  async #addFrame(
    outer: DocumentResult,
    line: ResultLine,
    path: number[],
    resume: number[],
    indent: string,
  ): Promise<void> {
    if (!line.frame) return;
    const inner = `${indent}${/^ */.exec(line.text)?.[0]}  `;
    const { query, listId } = outer.request;
    const frameQuery = { ...query, ...(query.kind === "snapshot" && { selector: undefined }), expectsChange: false };
    // Blocked frames, usually advertisements, do not count towards the limit.
    const isSkipped = line.frame.loaded && this.#frameCount++ >= MAX_FRAMES;
    const frameContext = isSkipped ? undefined : await findChildContext(outer.frameContext, line.frame);
    const cursor = { listId, path: resume };
    const documentResult =
      frameContext && (await queryFrame(this.#run, frameContext, frameQuery, cursor).catch(ignoreToolError));
    // A frame whose load failed contains the browser's error page.
    if (documentResult && !documentResult.result.url.startsWith("chrome-error:"))
      await this.add({ ...documentResult, info: outer.info }, path, resume, inner);
    else if (!line.isFrameHeader) {
      this.addNotice(inner + (isSkipped ? "[Not read: too many frames.]" : describeUnreadFrame(this.#run, line.frame)));
    }
    if (line.isFrameHeader) this.#frameHeaders.pop();
  }
}

/** Formats a query result after `headlines`, within `limits.textBytes`, with a cursor if it is truncated. */
export async function reportResult(
  run: RunContext,
  documentResult: DocumentResult,
  headlines: string[] = [],
  resume: number[] = [],
): Promise<QueryReport> {
  const { frameContext, info, request } = documentResult;
  const remainingBytes = getTextBudgetBytes(run);
  const openingLines = [...headlines, ...getPageNotices(frameContext.tab, info)];
  const opening = truncateWithEllipsis(openingLines.join("\n"), remainingBytes * 0.75);
  const reporter = new ReportWriter(run, remainingBytes - getByteLength(opening));
  await reporter.add(documentResult, [], resume, "");
  const next = reporter.next && [request.listId, ...reporter.next].join("-");
  const { truncatedSnapshots } = run.refs;
  if (next) truncatedSnapshots.set(request.listId, { frameContext, query: request.query });
  for (const old of [...truncatedSnapshots.keys()].slice(0, -MAX_STORED_CURSORS)) truncatedSnapshots.delete(old);
  const tool = request.query.kind === "changes" ? "snapshot" : request.query.kind;
  const cut = next && `[Cut here. Call ${tool} with cursor "${next}" for more.]`;
  return {
    text: [opening, ...reporter.lines, cut].filter(Boolean).join("\n"),
    shown: reporter.shown,
    data: { cursor: next, loading: info.loading || undefined },
    items: reporter.items,
    columns: documentResult.result.columns,
    isEmpty: reporter.lines.length === 0,
  };
}

/** Continues a truncated report from its cursor. Without `cursorText`, reports the result of `startQuery`. */
export async function reportQuery(
  run: RunContext,
  tab: Tab,
  cursorText: string | undefined,
  startQuery: () => Promise<DocumentResult>,
): Promise<QueryReport> {
  if (!cursorText) return reportResult(run, await startQuery());
  const cursor = parseCursor(cursorText);
  const { frameContext, query } = run.refs.truncatedSnapshots.get(cursor.listId) ?? {};
  if (frameContext?.tab !== tab || !query || !isCurrentDocument(frameContext)) {
    const message = `Cursor ${quoteForMessage(cursorText)} has expired. Omit cursor to get the first page.`;
    throw new ToolError("stale_ref", message);
  }
  return reportResult(run, await queryFrame(run, frameContext, query, cursor), [], cursor.path);
}

/** Reports what has changed since the last reported query. For a new page, that is the whole page. */
export async function reportChanges(run: RunContext, result: DocumentResult, headlines: string[]): Promise<ToolOutput> {
  const { text, shown, data, isEmpty } = await reportResult(run, result, headlines);
  return { text: isEmpty ? `${text}\n${NO_CHANGES}`.trim() : text, shown, data };
}

/** Reports the changes after a pause, during which a user may have operated the page. */
export async function reportChangesAfterPause(run: RunContext, tab: Tab, headlines: string[]): Promise<ToolOutput> {
  return reportChanges(run, await queryPage(run, tab, { kind: "changes" }), headlines);
}
