import { getByteLength } from "../../../policy/text.ts";
import { removeAnchor } from "../../../policy/url-fragments.ts";
import { ActionError } from "../actions/action-error.ts";
import type { PageQuery, QueryRequest, QueryResult, ResultLine } from "../actions/api.ts";
import { describeCover, getVisibleRects } from "../actions/hit-testing.ts";
import { createNotFoundError, findBySelector } from "../actions/match-locator.ts";
import { getLastScroller } from "../actions/scroll.ts";
import { releaseKeyGuard } from "../actions/typing.ts";
import { isInside, isTag, iterateAncestors } from "../dom/composed-tree.ts";
import { toDisplayText } from "../dom/elements.ts";
import { describeField, isTextEditable } from "../dom/fields.ts";
import { takeMarkedChunk, toQuotableText } from "../dom/marks.ts";
import { maskText } from "../dom/masking.ts";
import { getScrollPosition } from "../dom/scroll-position.ts";
import { sleep, waitForQueue, waitForTransitions } from "../dom/timing.ts";
import { waitUntilSettled } from "../settle.ts";
import { describeRemovedLines, diffSnapshots, hasNavigatedToAnchor } from "./changes.ts";
import { findLines } from "./find.ts";
import type { LineList, ListedLine, SnapshotLine } from "./line.ts";
import { beginQuery, getBaseline, getNextRef, getOrCreateRef, setPendingBaseline } from "./ref-registry.ts";
import { formatLineText, MAX_LINES, takeSnapshot } from "./snapshot-writer.ts";
import { listTableRows } from "./table.ts";

const MAX_STORED_LISTS = 3;
const MAX_INDENT = 8;
// How long to wait for a delayed effect after an action that has changed nothing.
const LATE_EFFECT_DELAY_MS = 400;
const CLOSING_DELAY_MS = 3000;
const STALE_CURSOR_MESSAGE = "The page has changed since this cursor was returned. Omit cursor to get the first page.";

const storedLists = new Map<number, LineList & { url: string }>();
let newestSerial = 0;

function getNotices(lines: SnapshotLine[]): string[] {
  const covered = lines.filter(({ cover }) => cover);
  const [first] = covered;
  const cover = first?.cover && describeCover(first.cover, first.element);
  return [
    ...(cover ? [`[Left out: ${covered.length} covered by ${cover}.]`] : []),
    ...(lines.length >= MAX_LINES ? ["[The snapshot is truncated: the page is too long. Use read or find.]"] : []),
  ];
}

type LineFilter = (line: SnapshotLine) => boolean;

function selectLines(lines: SnapshotLine[], shouldInclude: LineFilter, added?: Set<SnapshotLine>): ListedLine[] {
  const listed: ListedLine[] = [];
  let isContinuation = false;
  // A line is indented only under ancestors that are also listed.
  const open: number[] = [];
  for (const line of lines) {
    const isIncluded = !line.cover && shouldInclude(line);
    const isFrameHeader = !isIncluded && !line.cover && line.frame !== undefined;
    while ((open.at(-1) ?? -1) >= line.depth) open.pop();
    if (isIncluded || isFrameHeader) {
      const depth = open.push(line.depth) - 1;
      listed.push({ ...line, depth, isContinuation, isFrameHeader, isNew: added?.has(line) });
    }
    if (line.quotableText || line.frame) isContinuation = isIncluded && !line.frame;
  }
  return listed;
}

function createSnapshot({ interactive, selector, depth = Infinity, urls }: PageQuery & { kind: "snapshot" }): LineList {
  const roots = selector ? new Set(findBySelector(selector)) : undefined;
  if (roots?.size === 0)
    throw createNotFoundError({ selector }, `Nothing matches the selector ${JSON.stringify(selector)}.`);
  const [before, all] = [getBaseline(), takeSnapshot()];
  const { baseline } = diffSnapshots(before ?? [], all);
  const added = new Set(all.filter(({ isFresh }) => isFresh));
  setPendingBaseline(baseline.map((line) => ({ ...line, isFresh: false })));
  const lines = roots
    ? all.filter(({ element }) => iterateAncestors(element).some((ancestor) => roots.has(ancestor)))
    : all;
  const top = lines.reduce((least, line) => Math.min(least, line.depth), Infinity);
  const isRequested: LineFilter = (line) => !interactive || !!line.hasRef || /^(?:alert)?dialog/.test(line.label);
  const linesInDepth = lines.filter((line) => line.depth - top < depth);
  const listed = selectLines(linesInDepth, isRequested, before && added);
  for (const line of listed)
    if (urls && isTag(line.element, "a")) line.detail += ` [url=${toDisplayText(line.element.href, 300)}]`;
  const scroller = document.scrollingElement;
  const header = window === window.top && scroller ? [`[Scrolled ${getScrollPosition(scroller).text}.]`] : [];
  return { lines: listed, notices: [...header, ...getNotices(lines)] };
}

function listChanges({ inView, expectsChange }: PageQuery & { kind: "changes" }): LineList {
  const before = getBaseline();
  if (!before) return createSnapshot({ kind: "snapshot" });
  const lines = takeSnapshot();
  const { baseline, changed, added, removed } = diffSnapshots(before, lines);
  setPendingBaseline(baseline);
  const jumped = expectsChange && hasNavigatedToAnchor() ? document.documentElement : undefined;
  const scrolled = inView ? getLastScroller() : jumped;
  const isInView = ({ element }: SnapshotLine): boolean =>
    !!scrolled && getVisibleRects(element).length > 0 && isInside(element, scrolled);
  const listed = selectLines(lines, (line) => changed.has(line) || isInView(line), added);
  const notices = [...(inView ? [] : describeRemovedLines(removed)), ...(changed.size > 0 ? getNotices(lines) : [])];
  return { lines: listed, notices };
}

function runQuery(query: PageQuery): LineList {
  if (query.kind === "snapshot") return createSnapshot(query);
  if (query.kind === "changes") return listChanges(query);
  return query.kind === "find" ? findLines(query) : listTableRows(query.locator);
}

/** Splits a text line that is longer than `maxBytes` into several lines. */
function splitLongLine(line: ListedLine, maxBytes: number): ListedLine[] {
  const { marked, quotableText = "", markerPrefix = "" } = line;
  if (!marked || marked.length * 4 < maxBytes || getByteLength(marked) < maxBytes) return [line];
  const lines: ListedLine[] = [];
  for (let start = 0; start < marked.length;) {
    const { chunk, end } = takeMarkedChunk(marked, start, maxBytes);
    const [separator, prefix] = start === 0 ? [/^\s*/.exec(quotableText)?.[0], markerPrefix] : ["", ""];
    const label = `text: ${prefix}${formatLineText(chunk)}`;
    const isContinuation = start > 0 || line.isContinuation;
    lines.push({ ...line, label, detail: "", quotableText: separator + toQuotableText(chunk), isContinuation });
    start = end;
  }
  return lines;
}

function paginateLines({ lines, notices, columns }: LineList, from: number | undefined, maxBytes: number): QueryResult {
  const result: QueryResult = { url: maskText(location.href), notices: [], lines: [], nextRef: 0, fields: {}, columns };
  if (from === undefined) result.notices = notices;
  let remainingBytes = maxBytes;
  for (let index = from ?? 0, line = lines[index]; line; line = lines[++index]) {
    const { element, label, detail = "", quotableText, isContinuation, frame, isFrameHeader, data } = line;
    if (remainingBytes < 0) return { ...result, next: index, nextRef: getNextRef() };
    const ref = line.hasRef ? getOrCreateRef(element) : undefined;
    const marks = (ref ? ` [ref=${ref}]` : "") + (line.isNew ? " [new]" : "");
    const start = Array.isArray(data) ? "" : `${"  ".repeat(Math.min(line.depth, MAX_INDENT))}- `;
    const text = start + label + marks + detail;
    const listed: ResultLine = { index, text, quotableText, isContinuation, frame, isFrameHeader };
    if (data) listed.data = ref ? { ref, ...data } : data;
    if (ref && isTextEditable(element)) result.fields[ref] = describeField(element);
    result.lines.push(listed);
    if (!isFrameHeader) remainingBytes -= getByteLength(listed.text) + 1;
  }
  return { ...result, nextRef: getNextRef() };
}

const hasNoChanges = ({ lines, notices }: LineList): boolean =>
  notices.length === 0 && lines.every(({ isFrameHeader, detail }) => isFrameHeader || detail?.includes("[expanded]"));

export async function queryPage({ ackToken, query, maxBytes, listId: id, from }: QueryRequest): Promise<QueryResult> {
  newestSerial = Math.max(newestSerial, ackToken.serial);
  const begin = (): void => {
    // A JavaScript dialog can block a query until the Worker has timed out and sent another.
    if (ackToken.serial < newestSerial)
      throw new ActionError("tool_failed", "A newer page query has replaced this one.");
    beginQuery(ackToken);
  };
  if (await waitForQueue()) await waitUntilSettled(0);
  // The action has ended, so key input is no longer intercepted. A user may type next.
  releaseKeyGuard();
  // A closing window has nothing to report, and the Worker is about to be notified that it has closed.
  if (window.closed) await sleep(CLOSING_DELAY_MS);
  await waitForTransitions();
  begin();
  // A single-page application changes its URL, and its content, without replacing the document.
  const stored = storedLists.get(id)?.url === removeAnchor(location.href) ? storedLists.get(id) : undefined;
  let list: LineList | undefined = from === undefined ? runQuery(query) : stored;
  if (!list) throw new ActionError("stale_ref", STALE_CURSOR_MESSAGE);
  if (query.kind === "changes" && query.expectsChange && hasNoChanges(list)) {
    await sleep(LATE_EFFECT_DELAY_MS);
    await waitForTransitions();
    begin();
    list = runQuery(query);
  }
  if (from === undefined) {
    const maxLineBytes = Math.max(24, Math.min(2000, Math.floor(maxBytes / 2)));
    list.lines = list.lines.flatMap((line) => splitLongLine(line, maxLineBytes));
    storedLists.set(id, { ...list, url: removeAnchor(location.href) });
    for (const old of [...storedLists.keys()].slice(0, -MAX_STORED_LISTS)) storedLists.delete(old);
  }
  return paginateLines(list, from, maxBytes);
}
