import { Client, SdkHttpError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { ErrorBody, getErrorMessage, quoteForMessage } from "../../contract/errors.ts";
import type { SessionRequest } from "../../contract/request.ts";
import { parseJson } from "../../util/strings.ts";

/** Defaults for every run and session on the connection. The MCP client can narrow them, but not widen them. */
export type McpDefaults = Pick<
  SessionRequest,
  "origins" | "resourceOrigins" | "startUrl" | "permissions" | "preset" | "profile" | "model" | "watch"
>;

export interface McpBridgeOptions {
  /** The service's base URL, without /mcp. */
  url: string;
  apiKey: string;
  defaults?: McpDefaults;
}

const IDENTITY = { name: "ambit", version: "1" };
// The largest timer value: the service and the MCP client apply their own timeouts.
const NO_TIMEOUT_MS = 2 ** 31 - 1;

function toConnectionError(error: unknown, url: string): Error {
  const text = error instanceof SdkHttpError ? String(error.data.text) : "";
  const serviceMessage = ErrorBody.safeParse(parseJson(text)).data?.error.message;
  const reason = quoteForMessage(getErrorMessage(error));
  return new Error(serviceMessage ?? `No ambit service responded at ${url}: ${reason}`);
}

async function connect({ url, apiKey, defaults = {} }: McpBridgeOptions): Promise<Client> {
  const mcpUrl = new URL(`${url.trim().replace(/\/+$/, "")}/mcp`);
  for (const [name, value] of Object.entries(defaults)) if (value?.length) mcpUrl.searchParams.set(name, `${value}`);
  const client = new Client(IDENTITY);
  const requestInit = { headers: { authorization: `Bearer ${apiKey}` } };
  await client.connect(new StreamableHTTPClientTransport(mcpUrl, { requestInit })).catch((error) => {
    throw toConnectionError(error, url);
  });
  return client;
}

function createProxyServer(service: Client, sessions: Set<unknown>): McpServer {
  const mcp = new McpServer(IDENTITY, { instructions: service.getInstructions() });
  const { server } = mcp;
  server.registerCapabilities({ tools: {}, resources: {} });
  server.setRequestHandler("tools/list", () => service.listTools());
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: input } }, { mcpReq: { signal } }) => {
    const result = await service.callTool({ name, arguments: input }, { signal, timeout: NO_TIMEOUT_MS });
    const { id } = (result.structuredContent ?? {}) as { id?: string };
    if (id && name === "open_session") sessions.add(id);
    if (name === "close_session") sessions.delete(id);
    return result;
  });
  server.setRequestHandler("resources/list", () => service.listResources());
  server.setRequestHandler("resources/templates/list", () => service.listResourceTemplates());
  server.setRequestHandler("resources/read", ({ params: { uri } }) => service.readResource({ uri }));
  return mcp;
}

/**
 * Serves a service's /mcp on this process's stdin and stdout, so nothing else may write to stdout. Rejects at once if
 * the service rejects the key or the defaults. Resolves when the client has disconnected and its sessions are closed.
 */
export async function runMcpBridge(options: McpBridgeOptions): Promise<void> {
  const service = await connect(options);
  const sessions = new Set<unknown>();
  const transport = new StdioServerTransport();
  serveStdio(() => createProxyServer(service, sessions), { transport });
  const { onclose } = transport;
  await new Promise<void>((resolve) => {
    transport.onclose = () => resolve(onclose?.());
  });
  // A session that fails to close ends at its idle timeout.
  await Promise.allSettled([...sessions].map((id) => service.callTool({ name: "close_session", arguments: { id } })));
  await service.close();
}
