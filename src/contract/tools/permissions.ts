import type { Permission } from "../request.ts";

/** The names of all built-in tools, by the permission that each requires. */
export const TOOLS_BY_PERMISSION = {
  read: ["goto", "back", "read", "search", "snapshot", "find", "table", "scroll", "wait", "tabs", "extract", "observe"],
  act: ["click", "fill", "type", "press", "select", "hover", "dialog", "act"],
  screenshot: ["screenshot", "pdf"],
  evaluate: ["evaluate"],
  files: ["upload"],
} as const satisfies Record<Permission, readonly string[]>;

export function getToolPermission(tool: string): Permission | undefined {
  const permissions = Object.keys(TOOLS_BY_PERMISSION) as Permission[];
  return permissions.find((permission) => (TOOLS_BY_PERMISSION[permission] as readonly string[]).includes(tool));
}
