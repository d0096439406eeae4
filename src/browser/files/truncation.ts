import type { Buffer } from "node:buffer";
import type { Browser } from "../browser.ts";
import { ignoreToolError } from "../cdp.ts";
import { BLANK_PATH } from "../fence/interception.ts";
import { getResponseHeaders, type PausedRequest, TruncatedResponseError } from "../fence/paused-request.ts";
import type { ResponseProbe } from "../page/files/api.ts";

const EDGE_BYTES = 1024;
// The in-memory cache of a browser context rejects entries of a few megabytes.
const MAX_CACHED_BYTES = 1_000_000;

/** Formats whose start says how they must end: PDF, ZIP (also Office documents) and PNG. */
const BINARY_FORMATS: [signature: string, terminator: string][] = [
  ["%PDF-", "%%EOF"],
  ["PK\x03\x04", "PK\x05\x06"],
  ["\x89PNG", "IEND"],
];

/** Requests `url` from an empty page of its origin, where a truncated body is an error. */
async function probeResponse(browser: Browser, url: string, mayRefetch: boolean): Promise<ResponseProbe | undefined> {
  const tab = await browser.openTab({ isBackground: true });
  try {
    tab.send("Network.setBypassServiceWorker", { bypass: true }).catch(ignoreToolError);
    await tab.navigate(new URL(BLANK_PATH, url).href);
    return await tab.call("probeResponse", url, mayRefetch);
  } finally {
    tab.close();
  }
}

/**
 * Throws if `body` is only the start of the response. Chromium reports no error on an intercepted stream, so without a
 * Content-Length the evidence is the format's terminator, and then the HTTP cache, which stores only complete bodies.
 */
export async function assertResponseComplete(
  browser: Browser,
  paused: PausedRequest,
  body: Buffer,
  { isFromDownloadLink, isRepeatable }: { isFromDownloadLink: boolean; isRepeatable: boolean },
): Promise<void> {
  if (body.length === 0) return;
  const { url, method } = paused.request;
  const [head, tail] = [body.toString("latin1", 0, EDGE_BYTES), body.subarray(-EDGE_BYTES).toString("latin1")];
  const terminator = BINARY_FORMATS.find(([signature]) => head.startsWith(signature))?.[1];
  if (terminator ? tail.includes(terminator) : /<\/html>/i.test(tail)) return;

  const isText = !tail.includes("\0") && !terminator;
  const endsMidText = isText && !/[>\]}\n]\s*$/.test(tail);
  // Chromium does not cache what an <a download> link requests.
  const isCacheable =
    !isFromDownloadLink &&
    body.length <= MAX_CACHED_BYTES &&
    !/no-store/i.test(getResponseHeaders(paused)["cache-control"] ?? "");
  const mayRefetch = isRepeatable && (isCacheable || endsMidText);
  const canProbe =
    method === "GET" && !paused.isIsolated && paused.responseStatusCode === 200 && (isCacheable || mayRefetch);
  const probe = canProbe ? await probeResponse(browser, url, mayRefetch).catch(ignoreToolError) : undefined;
  if (probe === body.length) return;
  const lacksTerminator = terminator !== undefined || (endsMidText && /<html[\s>]/i.test(head));
  const isContradicted = mayRefetch ? Number(probe) > body.length : probe === "unavailable";
  if (probe === "truncated" || lacksTerminator || (endsMidText && isContradicted))
    throw new TruncatedResponseError(url);
}
