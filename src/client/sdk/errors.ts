import type { ErrorCode } from "../../contract/errors.ts";
import { getRetryAfterMs } from "../../contract/http.ts";
import { parseJson } from "../../util/strings.ts";

/** A service error code, `unreachable` for no response, or `unexpected_reply` for a response that is not ambit's. */
export type RequestErrorCode = ErrorCode | "unreachable" | "unexpected_reply";

type ErrorDetails = ErrorOptions & Pick<RequestError, "status" | "retryAfterMs">;

/** A request that failed or got no response. A run that ends without an answer does not throw. */
export class RequestError extends Error {
  override readonly name = "RequestError";
  readonly code: RequestErrorCode;
  /** The HTTP status, if there was a response. */
  readonly status?: number;
  readonly retryAfterMs?: number;

  constructor(code: RequestErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, details);
    this.code = code;
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
  }
}

export function createResponseError(response: Response, body: string, url: string): RequestError {
  const { code, message } = (parseJson(body) as { error?: Partial<RequestError> } | undefined)?.error ?? {};
  const { status } = response;
  const details = { status, retryAfterMs: getRetryAfterMs(response) };
  if (typeof code === "string" && typeof message === "string") return new RequestError(code, message, details);
  const problem = `${url} returned HTTP ${status} with a body that is not an ambit response. Check the URL.`;
  return new RequestError("unexpected_reply", problem, details);
}
