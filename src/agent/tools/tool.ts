import type { z } from "zod";
import type { Permission } from "../../contract/request.ts";
import type { Tool, ToolOutput, ToolRegistry } from "../core/run-context.ts";
import type { Call } from "../core/run-services.ts";

export type { Call, Tool, ToolOutput };

/** One execution of a tool, which a wrapper can precede and follow with its own work. */
export type ToolOperation = () => Promise<ToolOutput>;

/** Infers the type of `execute`'s input from the `input` schema. */
export function defineTool<Input extends z.ZodType>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

/** Whether the tool can cause a write, and so must not be repeated after a restart. */
export const isWriteTool = ({ permission }: Tool): boolean => ["act", "files", "evaluate"].includes(permission);

/** Returns the tools that an API caller with `permissions` can use. */
export function getPermittedTools(registry: ToolRegistry, permissions: readonly Permission[]): Tool[] {
  return [...registry.values()].filter(({ permission }) => permission !== "model" && permissions.includes(permission));
}
