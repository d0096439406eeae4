import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { toMinimalSchema, wrapPageText } from "../../agent/runners/prompt.ts";
import type { Tool } from "../../agent/tools/tool.ts";
import type { ToolResult } from "../../contract/tool-result.ts";
import type { Caller } from "../auth/caller.ts";
import { callTool } from "../operations/runs.ts";
import { createImageBlock } from "./files.ts";
import { createErrorResult, createTextBlock, type McpTool, parseInput, READ_ONLY, RunId } from "./tool.ts";

const SessionInput = z.looseObject({
  session: z.string({ error: "expected the id that open_session returned" }).pipe(RunId),
});

// Returns text only. With structured content, a client would lose the <page> marker or receive the text twice.
async function formatToolResult(caller: Caller, result: ToolResult): Promise<CallToolResult> {
  if (!result.ok) return createErrorResult(result.error.code, wrapPageText(result.error.message));
  const text = createTextBlock(wrapPageText(`${result.title} ${result.url}\n${result.text}`.trimStart()));
  return { content: result.image ? [text, await createImageBlock(caller, result.image)] : [text] };
}

/** Exposes a browser tool over MCP. MCP is stateless, so each call takes a session id. */
export function createSessionTool(caller: Caller, tool: Tool): McpTool {
  return {
    name: tool.name,
    description: tool.description,
    annotations: tool.permission === "read" || tool.permission === "screenshot" ? READ_ONLY : undefined,
    get schema() {
      const { properties, required = [], ...rest } = toMinimalSchema(tool);
      const session = { type: "string" };
      return { ...rest, properties: { session, ...properties }, required: ["session", ...required] };
    },
    async call(rawInput) {
      const { session, ...input } = parseInput(SessionInput, rawInput);
      return formatToolResult(caller, await callTool(caller, session, tool.name, input));
    },
  };
}
