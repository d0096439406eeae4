import type { ModelMessage, ToolResultPart } from "ai";
import type { ToolResult } from "../../contract/tool-result.ts";
import type { Model } from "../../models/model.ts";
import { classifyProgress } from "../../policy/loop-detection.ts";
import { getByteLength, truncateWithEllipsis } from "../../policy/text.ts";
import { getMaxTokens, type ModelRequest } from "../core/call-model.ts";
import { IMAGES_REJECTED_KEY, type RunContext } from "../core/run-context.ts";
import { type ModelTurn, type ThreadHistory, toAttempt } from "./history.ts";
import { wrapPageText } from "./prompt.ts";

const RETAINED_RESULT_COUNT = 3;
const MIN_RETAINED_BYTES = 32_768;
const STUB_BYTES = 240;
// An image uses about as much context as this many bytes of text.
const IMAGE_BYTES = 6000;

function formatResult(result: ToolResult, isCompacted: boolean): string {
  if (!result.ok)
    return `Error ${result.error.code}: ${wrapPageText(truncateWithEllipsis(result.error.message, isCompacted ? STUB_BYTES : 8000))}`;
  const heading = result.url ? `${truncateWithEllipsis(result.title, 120)} ${result.url}\n`.trimStart() : "";
  if (!isCompacted || result.text.length <= STUB_BYTES) return wrapPageText(heading + result.text);
  const stub = wrapPageText(heading + truncateWithEllipsis(result.text, STUB_BYTES));
  return `${stub}\n[Truncated. Its quotes can still be cited; call the tool again to see it.]`;
}

/**
 * Returns how many of the oldest results to truncate. They are truncated in batches, so that between batches each
 * request has the previous one as its prefix, which providers can serve from their cache.
 */
function countCompactedResults(results: ToolResult[], textBytes: number): number {
  const budget = Math.max(MIN_RETAINED_BYTES, RETAINED_RESULT_COUNT * textBytes);
  const sizes = results.map(
    (result) => getByteLength(formatResult(result, false)) + (result.ok && result.image ? IMAGE_BYTES : 0),
  );
  let [count, retainedBytes] = [0, 0];
  for (const [index, size] of sizes.entries()) {
    retainedBytes += size;
    if (retainedBytes > budget)
      while (count < index && retainedBytes > budget * 0.7) retainedBytes -= sizes[count++] ?? 0;
  }
  return count;
}

/** Providers reject a history that contains non-object tool input, blank text, or a reply that has only reasoning. */
function toReplyMessages({ reply }: ModelTurn): ModelMessage[] {
  const messages = (reply.notes.reply?.messages ?? []).flatMap((message) => {
    if (message.role !== "assistant" || typeof message.content === "string") return message;
    const parts = message.content.filter((part) => part.type !== "text" || part.text.trim());
    if (parts.every(({ type }) => type === "reasoning")) return [];
    const content = parts.map((part) => {
      const hasInvalidInput =
        part.type === "tool-call" && (!part.input || typeof part.input !== "object" || Array.isArray(part.input));
      return hasInvalidInput ? { ...part, input: {} } : part;
    });
    return { ...message, content };
  });
  return messages.length > 0 ? messages : [{ role: "assistant", content: "(no reply)" }];
}

async function loadImageMessages(run: RunContext, results: ToolResult[]): Promise<ModelMessage[]> {
  const loaded = await Promise.all(
    results.map((result) => result.ok && result.image && run.files.load(result.image.id)),
  );
  // Some protocols do not support images in tool results, so they are sent in a user message.
  const content = loaded.flatMap((image) =>
    image ? [{ type: "file" as const, mediaType: image.file.mediaType, data: image.bytes }] : [],
  );
  return content.length > 0 ? [{ role: "user", content }] : [];
}

/** Inside a tool result, user messages would be marked as page content, which the model is told not to follow. */
const formatUserMessages = ({ userMessages = [] }: ModelTurn | ThreadHistory): string[] =>
  userMessages.map((message) => `The user says: ${message}`);

function createGuidanceMessages(turn: ModelTurn, isStuck: boolean): ModelMessage[] {
  const guidance = [
    ...formatUserMessages(turn),
    turn.calls.length === 0 && "Reply with a tool call. To finish, call answer or give_up.",
    isStuck && "You are not making progress. Try something different, or give_up.",
    turn.plan && `A new plan:\n${turn.plan}`,
  ].filter(Boolean);
  return guidance.length > 0 ? [{ role: "user", content: guidance.join("\n") }] : [];
}

type Conversation = Pick<ModelRequest, "messages" | "maxInputTokens">;

/** Builds the messages for the next model call. They depend only on the history, so a restart does not change them. */
export async function buildConversation(
  run: RunContext,
  model: Model,
  task: string,
  history: ThreadHistory,
): Promise<Conversation> {
  const { initialResult, turns } = history;
  const getResults = (turn: ModelTurn): ToolResult[] =>
    turn.calls.flatMap(({ result }) => (result ? [result.result] : []));
  const results = [...(initialResult ? [initialResult.result] : []), ...turns.flatMap(getResults)];
  const compacted = new Set(results.slice(0, countCompactedResults(results, run.spec.limits.textBytes)));
  const toText = (result: ToolResult): string => formatResult(result, compacted.has(result));
  const first = [
    task,
    initialResult && `Result of ${initialResult.tool}:\n${toText(initialResult.result)}`,
    ...formatUserMessages(history),
    history.plan && `A plan:\n${history.plan}`,
  ];
  const messages: ModelMessage[] = [{ role: "user", content: first.filter(Boolean).join("\n\n") }];
  const attempts = turns.map(toAttempt);
  const supportsImages = run.state.get(IMAGES_REJECTED_KEY) === undefined;
  let previousMessageCount = 0;
  for (const [index, turn] of turns.entries()) {
    previousMessageCount = messages.length;
    const content = turn.calls.flatMap(({ callId, tool, result }): ToolResultPart[] => {
      const output = result && { type: "text" as const, value: toText(result.result) };
      return output ? [{ type: "tool-result", toolCallId: callId, toolName: tool, output }] : [];
    });
    const imageResults = supportsImages ? getResults(turn).filter((result) => !compacted.has(result)) : [];
    messages.push(
      ...toReplyMessages(turn),
      ...(content.length > 0 ? [{ role: "tool" as const, content }] : []),
      ...(await loadImageMessages(run, imageResults)),
      ...createGuidanceMessages(turn, classifyProgress(attempts.slice(0, index + 1)) === "stuck"),
    );
  }
  const reportedTokens = turns.at(-1)?.reply.notes.reply?.inputTokens;
  // The bound is the last reported count, plus one token for each byte added since.
  // Truncating a result never makes it longer, but its stub counts as new text.
  const addedTokenBound =
    getMaxTokens(model, [messages.slice(previousMessageCount), run.secrets.names]) +
    Math.min(compacted.size, RETAINED_RESULT_COUNT) * STUB_BYTES;
  return { messages, maxInputTokens: reportedTokens === undefined ? undefined : reportedTokens + addedTokenBound };
}
