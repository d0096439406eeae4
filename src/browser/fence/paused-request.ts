import { Buffer } from "node:buffer";
import type { Protocol } from "devtools-protocol";
import { ToolError } from "../../contract/errors.ts";
import { withTimeout } from "../../util/async.ts";
import { type Cdp, CdpError, ignoreToolError } from "../cdp.ts";

export interface PausedRequest extends Protocol.Fetch.RequestPausedEvent {
  /** Set for a response that another request received, and that has been read already. */
  body?: Buffer;
  /** Set for the response to a write that was sent outside the run's browser context. */
  isIsolated?: boolean;
}

const CHUNK_BYTES = 1024 * 1024;
const PIPELINED_READS = 12;
export const IDLE_TIMEOUT_MS = 20_000;
// A queued read waits for all those before it, so the idle timeout is applied in `readStream` instead.
const QUEUED_READ_TIMEOUT_MS = PIPELINED_READS * IDLE_TIMEOUT_MS;

export const isResponse = (paused: PausedRequest): boolean =>
  paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;

export const getResponseHeaders = (paused: PausedRequest): Record<string, string | undefined> =>
  Object.fromEntries((paused.responseHeaders ?? []).map(({ name, value }) => [name.toLowerCase(), value]));

/** An aborted navigation, unlike a failed one, leaves the current page in place. */
export function abortRequest(cdp: Cdp, { requestId, resourceType }: PausedRequest): void {
  const errorReason = resourceType === "Document" ? "Aborted" : "BlockedByClient";
  cdp.post("Fetch.failRequest", { requestId, errorReason });
}

type StreamChunk = Protocol.IO.ReadResponse;

/** A read returns only the data received so far, so reads are pipelined. Reads past the end return no data. */
function readAhead(cdp: Cdp, handle: string, sessionId?: string): Promise<StreamChunk>[] {
  const reads = Array.from({ length: PIPELINED_READS }, () =>
    cdp.send("IO.read", { handle, size: CHUNK_BYTES }, sessionId, QUEUED_READ_TIMEOUT_MS),
  );
  for (const read of reads) read.catch(ignoreToolError);
  return reads;
}

interface StreamOptions {
  /** Names the stream in error messages. */
  name: string;
  maxBytes: number;
  sessionId?: string;
  /** Reads that were sent before the stream was open. */
  earlyReads?: Promise<StreamChunk>[];
  onProgress?(): void;
}

const createSizeError = (name: string, maxBytes: number): ToolError =>
  new ToolError("limit_exceeded", `${name} is larger than ${maxBytes} bytes, so it was not read.`);

export class TruncatedResponseError extends ToolError {
  constructor(url: string) {
    super("site_unreachable", `The response from ${url} was truncated: the connection closed before its end.`);
  }
}

/** Reads a stream to its end. Rejects if it exceeds `maxBytes`, or delivers nothing for `IDLE_TIMEOUT_MS`. */
export async function readStream(cdp: Cdp, handle: string, options: StreamOptions): Promise<Buffer> {
  const { name, maxBytes, sessionId, earlyReads = [], onProgress } = options;
  try {
    const chunks: Buffer[] = [];
    for (let bytes = 0, reads = earlyReads; ; reads = readAhead(cdp, handle, sessionId)) {
      for (const read of reads) {
        const { data, base64Encoded, eof } = await withTimeout(IDLE_TIMEOUT_MS, () => read);
        const chunk = Buffer.from(data, base64Encoded ? "base64" : "utf8");
        chunks.push(chunk);
        bytes += chunk.length;
        if (bytes > maxBytes) throw createSizeError(name, maxBytes);
        onProgress?.();
        if (eof) return Buffer.concat(chunks);
      }
    }
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    throw new ToolError("timeout", `${name} sent no data for ${IDLE_TIMEOUT_MS / 1000} seconds.`);
  } finally {
    cdp.post("IO.close", { handle }, sessionId);
  }
}

/** A read that arrived before its stream was open consumed no data. */
function ignoreEarlyRead(error: unknown): StreamChunk {
  if (error instanceof CdpError && error.message.includes("Invalid stream handle")) return { data: "", eof: false };
  throw error;
}

/** For each connection: the latest stream handle, and the number of streams that are being opened. */
const handles = new WeakMap<Cdp, { last: number; pendingCount: number }>();

/** For each connection: rejects if the body of a document, which has no declared length, is truncated. */
export const truncationChecks = new WeakMap<Cdp, (paused: PausedRequest, body: Buffer) => Promise<void>>();

/** Reads the body of a paused response in chunks. Rejects if it is truncated or exceeds `maxBytes`. */
export async function readBody(
  cdp: Cdp,
  paused: PausedRequest,
  maxBytes: number,
  onProgress?: () => void,
): Promise<Buffer> {
  const name = paused.request.url;
  if (Number(getResponseHeaders(paused)["content-length"]) > maxBytes) throw createSizeError(name, maxBytes);
  if (paused.body) return paused.body;
  const handleState = handles.getOrInsert(cdp, { last: 0, pendingCount: 0 });
  const streamReply = cdp.send("Fetch.takeResponseBodyAsStream", { requestId: paused.requestId });
  // Handles are sequential, so predicting the next one saves a round trip. If no other stream is being opened, a wrong
  // prediction refers to no stream.
  const predictedHandle = handleState.pendingCount++ === 0 ? `${handleState.last + 1}` : undefined;
  const predictedReads = predictedHandle ? readAhead(cdp, predictedHandle) : [];
  const { stream } = await streamReply.finally(() => handleState.pendingCount--);
  handleState.last = Math.max(handleState.last, Number(stream) || 0);
  const earlyReads = stream === predictedHandle ? predictedReads.map((read) => read.catch(ignoreEarlyRead)) : [];
  const body = await readStream(cdp, stream, { name, maxBytes, earlyReads, onProgress });
  const declaredLength = getDeclaredLength(paused);
  if (body.length < (declaredLength ?? 0)) throw new TruncatedResponseError(name);
  if (declaredLength === undefined && paused.resourceType === "Document")
    await truncationChecks.get(cdp)?.(paused, body);
  return body;
}

/** The length that the decoded body must have, if the headers determine it. */
export function getDeclaredLength(paused: PausedRequest): number | undefined {
  const headers = getResponseHeaders(paused);
  if ([204, 205, 304].includes(paused.responseStatusCode ?? 0)) return 0;
  if (headers["transfer-encoding"] || (headers["content-encoding"] ?? "identity") !== "identity") return undefined;
  return /^\d+$/.test(headers["content-length"] ?? "") ? Number(headers["content-length"]) : undefined;
}
