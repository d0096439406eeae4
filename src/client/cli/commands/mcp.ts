import type { Command } from "commander";
import { runMcpBridge } from "../../mcp/index.ts";
import { addScopeFlags, parseScope, type ScopeFlags } from "../flags.ts";
import { getPersistentService, getServiceForRequest } from "../service.ts";
import { resolveSites } from "../sites.ts";

async function serveMcp(flags: ScopeFlags): Promise<void> {
  const sites = await resolveSites(flags.site ?? [], true);
  const defaults = parseScope(flags, sites);
  const serviceOptions = { sites, model: flags.model, isLongRunning: true };
  const { url, apiKey } = await (sites.length > 0
    ? getServiceForRequest(defaults, serviceOptions)
    : getPersistentService(serviceOptions));
  await runMcpBridge({ url, apiKey, defaults });
}

export function defineCommand(command: Command): void {
  addScopeFlags(command)
    .addHelpText("after", "\nThe MCP client can narrow the scope that these flags set, but not widen it.")
    .action(serveMcp);
}
