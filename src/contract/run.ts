import { z } from "zod";
import { Labels, Limits, Name, Permission } from "./request.ts";

export const REASONS_BY_STATUS = {
  completed: ["answered", "closed", "confirmed", "dry_run"],
  blocked: ["not_found", "permission_denied", "approval_denied", "site_blocked", "missing_input", "needs_reauth"],
  failed: [
    "limit_exceeded",
    "loop_detected",
    "too_many_failures",
    "schema_violation",
    "unverified",
    "site_unreachable",
    "model_error",
    "browser_error",
    "step_failed",
    "expired",
  ],
  uncertain: ["unconfirmed_write"],
  cancelled: ["cancelled"],
} as const;

type EndStatus = keyof typeof REASONS_BY_STATUS;
const END_STATUSES = Object.keys(REASONS_BY_STATUS) as EndStatus[];

export const Status = z.enum(["queued", "running", "needs_approval", "needs_handoff", ...END_STATUSES]);
export type Status = z.infer<typeof Status>;

export const Reason = z.enum(Object.values(REASONS_BY_STATUS).flat());
export type Reason = z.infer<typeof Reason>;

export function getStatusForReason(reason: Reason): EndStatus {
  return END_STATUSES.find((status) => (REASONS_BY_STATUS[status] as readonly Reason[]).includes(reason)) ?? "failed";
}

export const hasEnded = (status: Status): boolean => status in REASONS_BY_STATUS;
export const isPaused = (status: Status): boolean => status === "needs_approval" || status === "needs_handoff";

export const Source = z.object({
  url: z.string(),
  title: z.string(),
  quote: z.string(),
  link: z.string().describe("Opens the page at the quote."),
  page: z.int().optional().describe("The page number of the quote in a PDF."),
});
export type Source = z.infer<typeof Source>;

export const HandoffKind = z.enum(["login", "otp", "payment", "identity", "captcha", "question"]);
export type HandoffKind = z.infer<typeof HandoffKind>;

export const StoredFile = z
  .object({ id: z.string(), name: z.string(), mediaType: z.string(), bytes: z.int() })
  .meta({ id: "File" });
export type StoredFile = z.infer<typeof StoredFile>;

export const PendingRequest = z.object({
  method: z.string().describe("An HTTP method, or WEBSOCKET for a WebSocket message."),
  url: z.string(),
  headers: z.record(z.string(), z.string()).optional().describe("Headers that the page added, except credentials."),
  body: z.string().optional().describe("Every field of the body. Long values are shortened, with a marker."),
  bodyFile: StoredFile.optional().describe("The complete body, if `body` omits anything."),
  cause: z.string().optional().describe("The action and control that caused it. Absent for a background request."),
});
export type PendingRequest = z.infer<typeof PendingRequest>;

export const Pending = z.object({
  id: z.string(),
  kind: z.enum(["write", ...HandoffKind.options]),
  message: z.string(),
  method: z.string().optional(),
  url: z.string().optional(),
  body: z.string().optional(),
  requests: z
    .array(PendingRequest)
    .optional()
    .describe("Everything that an approval sends, in order. `method`, `url` and `body` repeat the main one."),
  expiresAt: z.string(),
});
export type Pending = z.infer<typeof Pending>;

export const Usage = z.object({
  steps: z.int(),
  modelCalls: z.int(),
  toolCalls: z.int(),
  pages: z.int(),
  inputTokens: z.int().describe("Includes cached tokens."),
  cachedInputTokens: z.int(),
  outputTokens: z.int(),
  costMicros: z.int().describe("Includes the reservation for a model call in progress."),
  browserMs: z.int(),
});
export type Usage = z.infer<typeof Usage>;

export const FenceLayer = z.enum(["interception", "proxy", "network-rules", "webrtc", "guardrails"]);
export type FenceLayer = z.infer<typeof FenceLayer>;

/** How a run ended. */
export const Outcome = z.object({
  reason: Reason,
  message: z.string().describe("A human-readable description of the outcome and of what to change."),
  answer: z.string().optional(),
  data: z.unknown().optional(),
  unverifiedData: z.array(z.string()).optional().describe('Values in "data" that the cited pages do not show.'),
  sources: z.array(Source).optional(),
  failedStep: z.int().optional(),
});
export type Outcome = z.infer<typeof Outcome>;

export const Run = z
  .object({
    id: z.string(),
    kind: z.enum(["question", "session", "strategy", "probe", "capture", "recheck"]),
    status: Status,
    ...Outcome.partial().shape,
    question: z.string().optional(),
    strategy: Name.optional(),
    profile: Name.optional(),
    origins: z.array(z.string()),
    resourceOrigins: z.array(z.string()),
    startUrl: z.string().optional(),
    permissions: z.array(Permission),
    limits: Limits,
    model: z.string(),
    fence: z.array(FenceLayer).describe("The active fence layers. Empty until a browser has opened."),
    sources: z.array(Source),
    refused: z.array(z.object({ origin: z.string(), count: z.int() })),
    files: z.array(StoredFile),
    pending: Pending.optional(),
    usage: Usage,
    labels: Labels,
    createdAt: z.string(),
    endedAt: z.string().optional(),
    watchUrl: z.string().optional().describe("Present only in the response that created the run."),
  })
  .meta({ id: "Run" });
export type Run = z.infer<typeof Run>;

export const RunFilter = z.strictObject({
  status: Status.optional(),
  label: z
    .union([z.string(), z.array(z.string()).max(20)])
    .optional()
    .describe("KEY, or KEY:VALUE (also KEY=VALUE). Repeat it to require several."),
  profile: Name.optional(),
  since: z
    .union([z.iso.datetime({ offset: true }), z.iso.date()], {
      error: "use a date or time such as 2027-01-31T09:00:00Z",
    })
    .optional(),
  limit: z.coerce.number().int().min(1).max(100).optional(),
  cursor: z.string().max(200).optional(),
});
export type RunFilter = z.infer<typeof RunFilter>;

export const RunPage = z.object({ runs: z.array(Run), cursor: z.string().nullable() }).meta({ id: "RunPage" });
export type RunPage = z.infer<typeof RunPage>;
