import { generateText, jsonSchema, type LanguageModelUsage, type ModelMessage, type ToolSet } from "ai";
import type { ToolCall } from "../../contract/events.ts";
import type { Model } from "../../models/model.ts";
import { classifyModelFailure } from "../../models/model-failure.ts";
import type { TokenCounts } from "../../policy/budget.ts";
import { getByteLength } from "../../policy/text.ts";
import { sleep, withTimeout } from "../../util/async.ts";
import type { RunContext } from "./run-context.ts";
import { RunEndedError } from "./run-ended-error.ts";

type ModelCallContext = Pick<RunContext, "signal" | "journal" | "budget">;

export interface ToolDefinition {
  name: string;
  description: string;
  schema: object;
}

export interface ModelRequest {
  instructions: string;
  messages: ModelMessage[];
  tools: ToolDefinition[];
  /** An upper bound on input tokens, from an earlier token count. Used when it is below the size in bytes. */
  maxInputTokens?: number;
  /** The id of the tool call that makes this request. Undefined for the run's main loop. */
  thread?: string;
}

export interface ModelReply {
  text: string;
  calls: ToolCall[];
}

/** The provider rejected the request's content, so a retry without some of that content may succeed. */
export class ModelRequestRejectedError extends RunEndedError {}

const MAX_ATTEMPTS = 4;
// Covers the tokens that providers add to a request, such as a system preamble about tools.
const FRAMING_TOKENS = 600;

/** Returns an upper bound on tokens: one per byte of text, and the provider's maximum per image. */
export function getMaxTokens(model: Model, content: unknown): number {
  let imageCount = 0;
  const text = JSON.stringify(content, (_, value) => {
    if (value?.type !== "file" && value?.type !== "image") return value;
    imageCount += 1;
    return null;
  });
  return getByteLength(text) + imageCount * model.imageTokens;
}

function toTokenCounts(usage: LanguageModelUsage): TokenCounts | undefined {
  const { inputTokens, inputTokenDetails, outputTokens, raw } = usage;
  if (!inputTokens || outputTokens === undefined) return undefined;
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  // Some endpoints bill reasoning tokens but report them only in `total_tokens`.
  const output = Math.max(outputTokens, (Number(raw?.total_tokens) || 0) - inputTokens);
  return { input: inputTokens, cacheRead, cacheWrite, output };
}

async function generate(run: ModelCallContext, model: Model, request: ModelRequest, maxOutputTokens: number) {
  // Schemas are not enforced here: dispatch validates every tool call and returns errors to the model.
  const tools: ToolSet = Object.fromEntries(
    request.tools.map(({ name, description, schema }) => [name, { description, inputSchema: jsonSchema(schema) }]),
  );
  const { cacheMarker } = model.provider;
  const messages = request.messages.map((message, index) =>
    cacheMarker && index === request.messages.length - 1 ? { ...message, providerOptions: cacheMarker } : message,
  );
  return withTimeout(model.timeoutMs, async (timeoutSignal) =>
    generateText({
      model: await model.createLanguageModel(),
      instructions: request.instructions,
      messages,
      tools,
      maxOutputTokens,
      maxRetries: 0,
      // The AI SDK logs warnings by default, and some of them contain model output.
      onWarning: () => {},
      abortSignal: AbortSignal.any([run.signal, timeoutSignal]),
    }),
  );
}

/** Makes every model call. Each attempt reserves its maximum cost and is journaled before it is sent. */
export async function callModel(run: ModelCallContext, model: Model, request: ModelRequest): Promise<ModelReply> {
  const { instructions, messages, tools, thread } = request;
  const maxInputTokens = Math.min(
    request.maxInputTokens ?? Infinity,
    FRAMING_TOKENS + getMaxTokens(model, [instructions, messages, tools]),
  );
  for (let attempt = 1; ; attempt += 1) {
    const reservation = await run.budget.reserveModelCall(model.price, maxInputTokens);
    run.signal.throwIfAborted();
    run.journal.append({ type: "model_call", model: model.id, reservedMicros: reservation.micros, thread });
    const result = await generate(run, model, request, reservation.outputTokens).catch((error) => {
      run.signal.throwIfAborted();
      return classifyModelFailure(error, model, attempt);
    });
    if ("isFree" in result) {
      const costMicros = result.isFree ? 0 : reservation.micros;
      const settlement = run.budget.settleReservation(reservation, costMicros);
      run.journal.append({ type: "model_failure", model: model.id, message: result.message, costMicros, thread });
      await settlement;
      const FailureError = result.isRequestError ? ModelRequestRejectedError : RunEndedError;
      if (result.retryDelayMs === undefined || attempt === MAX_ATTEMPTS)
        throw new FailureError("model_error", `${model.id} failed: ${result.message}`);
      await sleep(result.retryDelayMs, run.signal);
      continue;
    }
    const tokens = toTokenCounts(result.finalStep.usage);
    const costMicros = tokens ? model.price(tokens) : reservation.micros;
    const calls = result.toolCalls.map(({ toolCallId: callId, toolName: tool, input }) => ({ callId, tool, input }));
    const settlement = run.budget.settleReservation(reservation, costMicros, tokens);
    const reply = {
      messages: result.responseMessages.filter(({ role }) => role === "assistant"),
      inputTokens: tokens?.input ?? maxInputTokens,
    };
    const event = { type: "model_result", model: model.id, text: result.text, calls, costMicros, thread } as const;
    run.journal.append(event, { reply });
    await settlement;
    return { text: result.text, calls };
  }
}
