import { z } from "zod";
import { createInvalidRequestError, describeIssues } from "../../contract/errors.ts";
import { Permission, type RunRequest, SessionRequest } from "../../contract/request.ts";
import { assertOriginsCovered, normalizeOrigins } from "../../policy/origins.ts";
import { splitList } from "../../policy/settings.ts";

const CommaList = z.string().transform(splitList);
const createOriginsSchema = (field: string) =>
  CommaList.refine((entries) => entries.length > 0, "expected at least one origin; add one or omit the parameter")
    .transform((entries) => normalizeOrigins(entries, field))
    .optional();

const McpConnection = SessionRequest.pick({
  startUrl: true,
  preset: true,
  profile: true,
  model: true,
  watch: true,
}).extend({
  origins: createOriginsSchema("origins"),
  resourceOrigins: createOriginsSchema("resourceOrigins"),
  permissions: z
    .string()
    .toLowerCase()
    .pipe(CommaList)
    .pipe(z.array(Permission))
    .prefault("")
    .transform((named) => [...new Set<Permission>(["read", ...named])]),
});

/** The query parameters of the MCP URL, set by the user. The client is a model, so it can only narrow them. */
export type McpConnection = z.infer<typeof McpConnection>;

export function parseConnection(query: Record<string, string[] | undefined>): McpConnection {
  const joined = Object.entries(query).map(([name, values]) => [name, values?.join(",")]);
  const parsed = McpConnection.safeParse(Object.fromEntries(joined));
  if (!parsed.success)
    throw createInvalidRequestError(`Invalid query parameter in the MCP URL: ${describeIssues(parsed.error)}`);
  return parsed.data;
}

/** Merges the connection's settings into a tool call's request, and rejects a request that exceeds them. */
export function applyConnection(connection: McpConnection, requested: RunRequest): RunRequest {
  const { origins, resourceOrigins = [], permissions, startUrl } = connection;
  if (origins) {
    assertOriginsCovered("origins", requested.origins, "connection", origins);
    assertOriginsCovered("resourceOrigins", requested.resourceOrigins, "connection", [...origins, ...resourceOrigins]);
  }
  const denied = requested.permissions?.find((permission) => !permissions.includes(permission));
  if (denied) throw createInvalidRequestError(`permissions: ${describeMissingPermission(denied)}`);
  // Narrower origins may exclude the connection's `startUrl`.
  const defaults = { ...connection, startUrl: requested.origins ? undefined : startUrl };
  const entries = Object.entries({ ...defaults, ...requested }).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries);
}

export const describeMissingPermission = (permission: string): string =>
  `this connection does not have the "${permission}" permission. The user can add it with ?permissions=${permission} in the MCP URL, or ambit mcp --allow ${permission}.`;
