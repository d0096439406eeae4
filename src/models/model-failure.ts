import { APICallError } from "ai";
import { getErrorMessage } from "../contract/errors.ts";
import { parseRetryAfterMs } from "../contract/http.ts";
import { truncateWithEllipsis } from "../policy/text.ts";
import { getBackoffMs } from "../util/backoff.ts";
import type { Model } from "./model.ts";

/** The classification of a failed model call: whether it is charged and whether to retry it. */
export interface ModelFailure {
  message: string;
  /** The provider rejected the call without billing it. */
  isFree: boolean;
  /** Undefined when a retry cannot succeed. */
  retryDelayMs?: number;
  isRequestError?: boolean;
}

const INITIAL_BACKOFF_MS = 500;
const MAX_RETRY_DELAY_MS = 60_000;
// Matches the 429 bodies with which OpenAI, Anthropic, Google, xAI and Workers AI report an exhausted daily or monthly
// quota.
const QUOTA_EXHAUSTED =
  /insufficient_quota|spend_limit|"quotaId":\s*"\w*PerDay|spending limit|[cC]ode":\s*(?:3036|4006)\b/;
// Groq returns HTTP 400 when its model generates an unparseable tool call. A retry usually succeeds.
const FAILED_GENERATION = /"(?:tool_use_failed|output_parse_failed)"/;
// After a gateway timeout, the model may still have completed and billed the call.
const GATEWAY_TIMEOUTS = [504, 524];

const FIX_BY_STATUS: Record<number, string> = {
  401: " Check the API key.",
  404: " Check the model's name and MODEL_BASE_URL.",
};

export function classifyModelFailure(error: unknown, model: Model, attempt: number): ModelFailure {
  const backoffMs = getBackoffMs(attempt - 1, INITIAL_BACKOFF_MS);
  const redact = (text: string): string =>
    truncateWithEllipsis(model.apiKey ? text.replaceAll(model.apiKey, "[key]") : text, 300);
  if (!APICallError.isInstance(error) || error.statusCode === undefined || error.statusCode < 400) {
    const timedOut = error instanceof Error && error.name === "TimeoutError";
    const message = timedOut ? `no response within ${model.timeoutMs} ms` : redact(getErrorMessage(error));
    return { message, isFree: false, retryDelayMs: backoffMs };
  }
  const { statusCode: status, responseHeaders = {}, responseBody = "" } = error;
  const didGenerate = FAILED_GENERATION.test(responseBody);
  const retryHeader = responseHeaders["x-should-retry"];
  const isRetryable = retryHeader ? retryHeader === "true" : error.isRetryable || didGenerate;
  const bodyDelayMs = Number(/"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1]) * 1000 || undefined;
  const retryDelayMs = parseRetryAfterMs(responseHeaders, Date.now()) ?? bodyDelayMs ?? backoffMs;
  const shouldRetry = isRetryable && !QUOTA_EXHAUSTED.test(responseBody) && retryDelayMs <= MAX_RETRY_DELAY_MS;
  // For a response body in an unknown format, the AI SDK reports only the status line.
  const detail = error.data === undefined && responseBody ? responseBody : error.message;
  return {
    message: `HTTP ${status}: ${redact(detail)}${FIX_BY_STATUS[status] ?? ""}`,
    isRequestError: [400, 404, 413, 415, 422].includes(status),
    isFree: !didGenerate && !GATEWAY_TIMEOUTS.includes(status),
    retryDelayMs: shouldRetry ? retryDelayMs : undefined,
  };
}
