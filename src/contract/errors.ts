import { z } from "zod";
import { truncateToChars } from "../util/strings.ts";

export const STATUS_BY_ERROR_CODE = {
  invalid_request: 400,
  unauthorized: 401,
  origin_refused: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  queue_full: 429,
  internal: 500,
  invalid_setting: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_BY_ERROR_CODE;

export const Failure = z.object({
  code: z.enum(Object.keys(STATUS_BY_ERROR_CODE) as ErrorCode[]),
  message: z.string(),
});
export type Failure = z.infer<typeof Failure>;

export const ErrorBody = z.object({ error: Failure }).meta({ id: "Error" });

/** A rejected API request. The message names the field and the fix. */
export class AmbitError extends Error {
  override readonly name = "AmbitError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export const createInvalidRequestError = (message: string): AmbitError => new AmbitError("invalid_request", message);

/** Throws `invalid_request` for `field`, which is a name or a path. */
export function rejectField(field: string | PropertyKey[], problem: string): never {
  throw createInvalidRequestError(`${typeof field === "string" ? field : z.core.toDotPath(field)}: ${problem}`);
}

export const ToolErrorCode = z.enum([
  "origin_refused",
  "permission_denied",
  "invalid_input",
  "stale_ref",
  "not_found",
  "ambiguous",
  "covered",
  "protected_field",
  "quote_not_found",
  "schema_violation",
  "site_unreachable",
  "site_blocked",
  "timeout",
  "limit_exceeded",
  "browser_error",
  "interrupted",
  "tool_failed",
]);
export type ToolErrorCode = z.infer<typeof ToolErrorCode>;

/** A failed tool call. A model or caller reads the message, so it says what to do next. */
export class ToolError extends Error {
  override readonly name: string = "ToolError";
  readonly code: ToolErrorCode;

  constructor(code: ToolErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

const MAX_REPORTED_ISSUES = 5;

/** Formats validation errors as one line that names each invalid field. */
export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, MAX_REPORTED_ISSUES)
    .map((issue) => {
      const path = z.core.toDotPath(issue.path);
      const problem =
        issue.code === "unrecognized_keys"
          ? `unknown field ${issue.keys.slice(0, MAX_REPORTED_ISSUES).map(quoteForMessage).join(", ")}; remove it or check its spelling`
          : issue.message;
      return path ? `${path}: ${problem}` : problem;
    })
    .join(". ");
}

/** Quotes `text` for an error message, truncated to 200 characters. */
export const quoteForMessage = (text: string): string => JSON.stringify(truncateToChars(text, 200));

export const getErrorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));
