import { z } from "zod";
import { FenceLayer, Pending, Reason, Status, StoredFile, Usage } from "./run.ts";
import { ToolResult } from "./tool-result.ts";

export const CallInitiator = z.enum(["model", "reader", "strategy", "caller"]);
export type CallInitiator = z.infer<typeof CallInitiator>;

export const ToolCall = z.object({ callId: z.string(), tool: z.string(), input: z.unknown() });
export type ToolCall = z.infer<typeof ToolCall>;

const thread = z.string().optional().describe("The id of the enclosing tool call, if any.");

export const EventBody = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("status"),
    status: Status,
    reason: Reason.optional(),
    message: z.string().optional(),
    pending: Pending.optional(),
  }),
  z.object({ type: z.literal("browser"), state: z.enum(["opened", "lost"]), fence: z.array(FenceLayer).optional() }),
  z.object({ type: z.literal("model_call"), model: z.string(), reservedMicros: z.int(), thread }),
  z.object({
    type: z.literal("model_result"),
    model: z.string(),
    text: z.string(),
    calls: z.array(ToolCall),
    costMicros: z.int(),
    thread,
  }),
  z.object({ type: z.literal("model_failure"), model: z.string(), message: z.string(), costMicros: z.int(), thread }),
  z.object({ type: z.literal("tool_call"), ...ToolCall.shape, by: CallInitiator, thread }),
  z.object({ type: z.literal("tool_result"), callId: z.string(), tool: z.string(), result: ToolResult, thread }),
  z.object({ type: z.literal("refused"), origin: z.string() }),
  z.object({ type: z.literal("file"), file: StoredFile }),
  z.object({
    type: z.literal("write"),
    writeId: z.string(),
    state: z.enum(["released", "answered", "lost", "refused", "denied", "voided"]),
    method: z.string(),
    url: z.string(),
    httpStatus: z.int().optional(),
  }),
  z.object({
    type: z.literal("delivery"),
    to: z.string().describe('"callback", or the name of a chat service.'),
    attempt: z.int(),
    ok: z.boolean(),
    message: z.string(),
  }),
  z.object({ type: z.literal("progress"), message: z.string() }),
]);
export type EventBody = z.infer<typeof EventBody>;

export const RunEvent = z
  .intersection(z.object({ id: z.int(), at: z.string(), usage: Usage }), EventBody)
  .meta({ id: "RunEvent" });
export type RunEvent = z.infer<typeof RunEvent>;

export type EventOf<Type extends EventBody["type"]> = Extract<RunEvent, { type: Type }>;
