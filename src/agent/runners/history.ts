import type { ToolCall } from "../../contract/events.ts";
import type { StepAttempt } from "../../policy/loop-detection.ts";
import type { Journal, JournalEntry } from "../core/journal.ts";

export interface RecordedCall extends ToolCall {
  /** Whether the journal has a `tool_call` entry for it. */
  isStarted: boolean;
  result?: JournalEntry<"tool_result">;
}

/** One model reply, and the results of its tool calls. */
export interface ModelTurn {
  reply: JournalEntry<"model_result">;
  calls: RecordedCall[];
  /** The plan that the planner produced after this turn. */
  plan?: string;
  /** The messages with which users resumed this turn's pauses. */
  userMessages?: string[];
}

export interface ThreadHistory {
  /** The result of the tool call that precedes the first model call. */
  initialResult?: JournalEntry<"tool_result">;
  plan?: string;
  userMessages?: string[];
  turns: ModelTurn[];
}

export const INITIAL_CALL_ID = "opening";
export const getPlanThread = (thread: string | undefined): string => `${thread ?? ""}/plan`;

/** Reads one thread's history from the journal. Some providers reuse call ids, so calls are matched by order. */
export function readHistory(journal: Journal, thread: string | undefined): ThreadHistory {
  const history: ThreadHistory = { turns: [] };
  for (const entry of journal.entries("model_result", "tool_call", "tool_result", "status")) {
    const turn = history.turns.at(-1);
    if (entry.type === "status") {
      const container = turn ?? history;
      if (entry.notes.said) container.userMessages = [...(container.userMessages ?? []), entry.notes.said];
      continue;
    }
    if (entry.type === "model_result" && entry.thread === getPlanThread(thread)) (turn ?? history).plan = entry.text;
    if (entry.thread !== thread) continue;
    if (entry.type === "model_result") {
      history.turns.push({ reply: entry, calls: entry.calls.map((call) => ({ ...call, isStarted: false })) });
      continue;
    }
    const pendingCall = turn?.calls.find(({ result }) => !result);
    if (entry.type === "tool_result") {
      // `result` already contains this text, so the copy is released.
      entry.notes.shown = undefined;
      if (pendingCall) pendingCall.result = entry;
      else if (!turn) history.initialResult = entry;
    } else if (pendingCall) pendingCall.isStarted = true;
  }
  return history;
}

export function toAttempt({ reply, calls }: ModelTurn): StepAttempt {
  const outcomes = calls.map(({ tool, input, result }) => {
    const toolResult = result?.result;
    if (!toolResult?.ok) return [tool, input, toolResult];
    // Cursors and file ids differ between otherwise identical results.
    const text = toolResult.text.replace(/cursor "[^"]*"/, "").replaceAll(toolResult.image?.id ?? "\0", "");
    return [tool, input, [toolResult.url, text]];
  });
  return {
    signature: JSON.stringify(calls.length > 0 ? outcomes : reply.text === ""),
    failed: calls.every(({ result }) => !result?.result.ok),
  };
}
