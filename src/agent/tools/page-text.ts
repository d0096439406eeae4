import type { Frame } from "../../browser/frame.ts";
import { type FrameContext, findChildContext, getMainFrameContext, limitFrames } from "../../browser/frame-context.ts";
import type { SettledResult } from "../../browser/page/api.ts";
import type { Excerpt, FrameReference, PageInfo, TextPosition } from "../../browser/page/text/api.ts";
import type { Tab } from "../../browser/tab.ts";
import { quoteForMessage, ToolError } from "../../contract/errors.ts";
import { checkPageUrl } from "../../policy/scope.ts";
import { getByteLength } from "../../policy/text.ts";
import type { VisibleText } from "../core/journal.ts";
import type { RunContext } from "../core/run-context.ts";
import type { ToolOutput } from "./tool.ts";

/** A position in a page's text: the frame handles that lead to a document, and a position in that document. */
export interface TextCursor {
  /** Identifies the reading of the main document. */
  extractorId?: number;
  path: number[];
  position?: TextPosition;
}

// Reserved for the notices that surround the page's text.
const NOTICES_BYTES = 160;
const STALE_CURSOR_MESSAGE = "The page has changed since this cursor was returned. Omit cursor to read from the start.";

function formatCursor({ extractorId = 0, path, position }: TextCursor): string {
  const parts = position ? [position.extractorId, position.block, position.offset] : [0, 0, 0];
  if (path.length > 0) parts.push(extractorId, ...path);
  return parts.map((part) => part.toString(36)).join(".");
}

export function parseCursor(cursor: string): TextCursor {
  if (!/^[0-9a-z]{1,6}(?:\.[0-9a-z]{1,6}){2,9}$/.test(cursor)) {
    const advice = "expected a cursor returned by read. Omit cursor to read from the start.";
    throw new ToolError("invalid_input", `Invalid cursor ${quoteForMessage(cursor)}: ${advice}`);
  }
  const parts = cursor.split(".").map((part) => Number.parseInt(part, 36));
  const [extractor = 0, block = 0, offset = 0, extractorId, ...path] = parts;
  return { extractorId, path, position: { extractorId: extractor, block, offset } };
}

export const getTextBudgetBytes = (run: RunContext): number => run.spec.limits.textBytes - NOTICES_BYTES;

export function describeUnreadFrame(run: RunContext, { src }: FrameReference): string {
  const decision = checkPageUrl(run.spec.scope, src);
  if (decision.kind !== "deny" || !decision.origin) return "[A frame has not loaded.]";
  return `[A frame from ${decision.origin} is blocked: its origin is not allowed.]`;
}

/** Returns the warnings that affect how reliable the text is. */
export function getPageNotices(tab: Tab, info: PageInfo): string[] {
  const status = tab.response?.status ?? 200;
  return [
    ...(status >= 400 ? [`[The site answered HTTP ${status}.]`] : []),
    ...(info.loading ? ["[The page is still loading. Read it again before concluding anything.]"] : []),
  ];
}

const isPathBefore = (path: number[], other: number[]): boolean => {
  const index = path.findIndex((handle, index) => handle !== other[index]);
  return index < 0 ? path.length < other.length : index < other.length && (path[index] ?? 0) < (other[index] ?? 0);
};

/** Assembles a page's text from its main document and then its frames, within `limits.textBytes`. */
export async function assemblePageText(
  run: RunContext,
  tab: Tab,
  { info, value: main }: SettledResult<Excerpt>,
  { focus, from = { path: [] } }: { focus?: string; from?: TextCursor },
): Promise<ToolOutput> {
  const parts = getPageNotices(tab, info);
  if (main.skipped) parts.push("[From the anchor on. Call read for the start.]");
  const shown: VisibleText[] = [];
  let remainingBytes = getTextBudgetBytes(run);
  let next: TextCursor | undefined;
  const add = (excerpt: Excerpt, path: number[], urls: string[]): void => {
    if (excerpt.isStale) throw new ToolError("stale_ref", STALE_CURSOR_MESSAGE);
    if (excerpt.markdown) parts.push(excerpt.markdown);
    remainingBytes -= getByteLength(excerpt.markdown) + 2;
    shown.push(...urls.flatMap((url) => excerpt.shown.map((text) => ({ url, title: info.title, text }))));
    if (excerpt.next) next = { path, position: excerpt.next };
  };
  const readFrame = async (frame: Frame, path: number[]): Promise<FrameReference[]> => {
    if (isPathBefore(path, from.path)) return (await tab.guard(frame.call("locate", []))).frames;
    if (remainingBytes < NOTICES_BYTES / 2) {
      next = { path };
      return [];
    }
    const position = path.join() === from.path.join() ? from.position : undefined;
    const reading = focus ? frame.call("focus", focus, remainingBytes) : frame.call("read", remainingBytes, position);
    const [excerpt, { url }] = await tab.guard(Promise.all([reading, frame.call("getPageInfo")]));
    // A frame whose load failed contains the browser's error page.
    if (url.startsWith("chrome-error:")) return [];
    if (excerpt.markdown) excerpt.markdown = `[Frame ${run.secrets.redactAndTruncate(url, 60)}]\n${excerpt.markdown}`;
    add(excerpt, path, url.startsWith("http") ? [info.url, url] : [info.url]);
    return excerpt.frames;
  };

  const readFrames = async (outer: FrameContext, frames: FrameReference[], outerPath: number[]): Promise<void> => {
    for (const frameReference of limitFrames(frames)) {
      if (next) return;
      const frameContext = await findChildContext(outer, frameReference);
      const path = [...outerPath, frameReference.handle];
      if (frameContext) await readFrames(frameContext, await readFrame(frameContext.frame, path), path);
      const notice = frameContext ? undefined : describeUnreadFrame(run, frameReference);
      if (notice && !parts.includes(notice)) parts.push(notice);
    }
  };

  if (from.path.length === 0 || main.isStale) add(main, [], [info.url]);
  if (!next && main.frames.length > 0) await readFrames(await getMainFrameContext(tab), main.frames, []);
  const emptyNotice = focus
    ? "[Nothing on this page matches. Read it without focus, or search.]"
    : "[The page shows no text.]";
  if (shown.every(({ text }) => !text.trim())) parts.push(emptyNotice);
  const cursor = next && !focus ? formatCursor({ ...next, extractorId: main.extractorId }) : undefined;
  if (cursor) parts.push(`[The text is cut here. Call read with cursor "${cursor}" for more, or with focus.]`);
  return { text: parts.join("\n\n"), shown, data: { cursor, loading: info.loading || undefined } };
}
