import type { CallToolResult, ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import { createInvalidRequestError, describeIssues } from "../../contract/errors.ts";
import type { JsonObject } from "../../contract/request.ts";
import type { Caller } from "../auth/caller.ts";
import type { McpConnection } from "./connection.ts";

/** The caller and connection settings of one MCP request. */
export interface McpContext {
  caller: Caller;
  connection: McpConnection;
}

export interface McpTool {
  name: string;
  description: string;
  /** The schema listed to the client. It is shorter than the one that `call` enforces. */
  schema: { properties?: Record<string, unknown>; required?: string[] };
  annotations?: ToolAnnotations;
  call(input: JsonObject): Promise<CallToolResult>;
}

export const READ_ONLY: ToolAnnotations = { readOnlyHint: true };

export const RunId = z.string().trim().min(1).max(100);

export function parseInput<Input extends z.ZodType>(schema: Input, input: unknown): z.output<Input> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw createInvalidRequestError(describeIssues(parsed.error));
  return parsed.data;
}

export const createTextBlock = (text: string) => ({ type: "text", text }) as const;

export const createErrorResult = (code: string, message: string): CallToolResult => ({
  isError: true,
  content: [createTextBlock(`Error ${code}: ${message}`)],
});
