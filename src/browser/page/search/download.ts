import type { PageResponse } from "../../../policy/responses.ts";

export interface FetchResult extends PageResponse {
  url: string;
  bytes: number;
  /** Undefined if the response is too large, or is neither markup nor text. */
  body?: Document | string;
}

const MAX_BYTES = 4 * 1024 * 1024;
const TIMEOUT_MS = 8000;
const HEADERS = ["content-type", "retry-after", "retry-after-ms", "cf-mitigated", "x-amzn-waf-action"];

/**
 * Uses XHR, which unlike fetch honors the charset that a page declares. The parsed document runs no scripts and loads
 * no resources.
 */
export function download(url: string, { asText = false } = {}): Promise<FetchResult> {
  const request = new XMLHttpRequest();
  const result: FetchResult = { url, status: 0, headers: {}, bytes: 0 };
  return new Promise((resolve) => {
    request.onreadystatechange = () => {
      if (request.readyState !== XMLHttpRequest.HEADERS_RECEIVED) return;
      result.url = request.responseURL;
      result.status = request.status;
      for (const name of HEADERS) result.headers[name] = request.getResponseHeader(name) ?? undefined;
      const type = result.headers["content-type"] ?? "text/html";
      if (Number(request.getResponseHeader("content-length")) > MAX_BYTES) request.abort();
      else if (asText) request.responseType = "text";
      else if (/^(?:text\/html|(?:text|application)\/(?:xhtml\+)?xml)/i.test(type)) request.responseType = "document";
      else if (!/^(?:text\/|application\/(?:x-)?javascript)/i.test(type)) request.abort();
    };
    request.onprogress = ({ loaded }) => {
      // A fast stream exceeds the limit between two events, which must not consume the search's byte budget.
      result.bytes = Math.min(loaded, MAX_BYTES);
      if (loaded > MAX_BYTES) request.abort();
    };
    request.onload = () => resolve({ ...result, body: request.response ?? undefined });
    request.onabort = () => resolve(result);
    request.onerror = request.ontimeout = () => resolve({ ...result, status: 0 });
    request.open("GET", url);
    request.setRequestHeader("accept", "text/html,application/xhtml+xml,*/*;q=0.8");
    request.timeout = TIMEOUT_MS;
    request.send();
  });
}
