import type { JsonObject } from "../../../contract/request.ts";
import type { VisibleText } from "../../core/journal.ts";
import type { RunContext } from "../../core/run-context.ts";
import { isWriteTool } from "../../tools/tool.ts";

/** A successful tool call and its effects, reconstructed from the journal. */
export interface CompletedCall {
  tool: string;
  input: JsonObject;
  data: JsonObject;
  /** The page's URL before the call. `url` is its URL afterwards. */
  previousUrl?: string;
  url: string;
  shown: VisibleText[];
  /** Whether the tool can send a write. */
  mayWrite: boolean;
  /** The writes released between the start of this call and the next call that can write. */
  writes: { method: string; url: string }[];
  wasApproved: boolean;
}

/** Lists a run's calls in order, omitting failed and denied ones. `act` appears as the calls that its model made. */
export function listCompletedCalls({ journal, tools, spec }: RunContext): CompletedCall[] {
  const calls = new Map<string, CompletedCall>();
  const succeeded = new Set<CompletedCall>();
  const denied = new Set<CompletedCall>();
  let url = spec.startUrl;
  let lastWritingCall: CompletedCall | undefined;
  for (const entry of journal.entries("tool_call", "tool_result", "write", "status")) {
    if (entry.type === "tool_call") {
      const tool = tools.get(entry.tool);
      if (!tool || tool.usesModel || tool.permission === "model") continue;
      const mayWrite = isWriteTool(tool);
      const call = { tool: tool.name, input: Object(entry.input), previousUrl: url, url: "", mayWrite };
      calls.set(entry.callId, { ...call, data: {}, shown: [], writes: [], wasApproved: false });
      if (mayWrite) lastWritingCall = calls.get(entry.callId);
    } else if (entry.type === "tool_result") {
      const [call, { result, notes }] = [calls.get(entry.callId), entry];
      if (!call || !result.ok) continue;
      if (result.url.startsWith("http")) url = result.url;
      succeeded.add(call);
      Object.assign(call, { data: result.data ?? {}, url: url ?? "", shown: notes.shown ?? [] });
    } else if (entry.type === "status") {
      if (lastWritingCall && entry.status === "needs_approval") lastWritingCall.wasApproved = true;
    } else if (entry.state === "released") lastWritingCall?.writes.push({ method: entry.method, url: entry.url });
    else if (entry.state === "denied" && lastWritingCall) denied.add(lastWritingCall);
  }
  return [...calls.values()].filter((call) => call.writes.length > 0 || (succeeded.has(call) && !denied.has(call)));
}
