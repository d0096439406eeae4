// Times one question through each entry point, and a warm `npm run ask`. Usage: npm run bench -- entry-points [ROUNDS]

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { fixtureSite, startAmbit } from "../../src/client/testing/index.ts";
import { getMedian, measureDuration } from "../support/measure.ts";

const OVERHEAD_TARGET_MS = 50;
const ASK_TARGET_MS = 6000;
const rounds = Number(process.argv[2] ?? 7);

const [shop, ambit] = await Promise.all([fixtureSite(), startAmbit()]);
const question = "How long do refunds take?";
const startUrl = `${shop.origin}/refunds`;
const request = { question, origins: [shop.origin], startUrl };
// An empty AMBIT_HOME excludes this machine's settings, so the reader answers.
const home = mkdtempSync(join(tmpdir(), "ambit-bench-"));
const isolatedEnv = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  CHROME_PATH: process.env.CHROME_PATH,
  AMBIT_HOME: home,
};
const env = { ...isolatedEnv, AMBIT_URL: ambit.url, AMBIT_API_KEY: ambit.key };
const cli = getPackagePath("scripts/ambit.mjs");
const runCommand = async (command, args, options) => (await promisify(execFile)(command, args, options)).stdout;

async function connectMcp(transport) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  return client;
}

const requestInit = { headers: { authorization: `Bearer ${ambit.key}` } };
const mcpUrl = new URL(`${ambit.url}/mcp?${new URLSearchParams({ origins: shop.origin, startUrl })}`);
const httpClient = await connectMcp(new StreamableHTTPClientTransport(mcpUrl, { requestInit }));
const stdioClient = await connectMcp(
  new StdioClientTransport({ command: process.execPath, args: [cli, "mcp", "--site", startUrl], env }),
);
const createMcpAsk = (client) => async () =>
  (await client.callTool({ name: "ask", arguments: { question } })).structuredContent;
const askArgs = [question, "--site", startUrl, "--json"];

const ENTRY_POINTS = {
  HTTP: { ask: () => ambit.run(request) },
  SDK: { ask: () => ambit.client.ask(request) },
  "MCP over HTTP": { ask: createMcpAsk(httpClient) },
  "MCP over stdio": { ask: createMcpAsk(stdioClient) },
  CLI: {
    ask: async () => JSON.parse(await runCommand(process.execPath, [cli, "ask", ...askArgs], { env })),
    // Measures process startup: Node.js, the command's modules, and fetch, which loads on first use.
    start: () => runCommand(process.execPath, [cli, "runs", "list", "--limit", "1"], { env }),
  },
};

const samples = Object.fromEntries(Object.keys(ENTRY_POINTS).map((entryPoint) => [entryPoint, []]));
// Entry points are interleaved, so that load spikes affect them equally. Round 0 is a warm-up.
for (let round = 0; round <= rounds; round += 1) {
  for (const [entryPoint, { ask, start }] of Object.entries(ENTRY_POINTS)) {
    const { ms, value: result } = await measureDuration(ask);
    const run = await ambit.client.runs.get(result.id);
    if (run.status !== "completed") throw new Error(`${entryPoint}: ${run.message}`);
    const startMs = start ? (await measureDuration(start)).ms : 0;
    const runMs = Date.parse(run.endedAt) - Date.parse(run.createdAt);
    if (round > 0)
      samples[entryPoint].push({ total: ms, run: runMs, "process start": startMs, added: ms - runMs - startMs });
  }
}
await Promise.all([httpClient.close(), stdioClient.close()]);
await ambit.stop();

const getMedians = (all) =>
  Object.fromEntries(Object.keys(all[0]).map((key) => [key, getMedian(all.map((sample) => sample[key]))]));
const table = Object.fromEntries(Object.entries(samples).map(([entryPoint, all]) => [entryPoint, getMedians(all)]));
console.log(`Medians of ${rounds}, in ms. An entry point should add at most ${OVERHEAD_TARGET_MS}.`);
console.table(table);

const askDurationsMs = [];
for (let round = 0; round < rounds; round += 1)
  askDurationsMs.push(
    (
      await measureDuration(() =>
        runCommand("npm", ["run", "ask", "--", ...askArgs], { cwd: getPackagePath(), env: isolatedEnv }),
      )
    ).ms,
  );
console.log(`A warm npm run ask, from start to exit: ${getMedian(askDurationsMs)} ms. The target is ${ASK_TARGET_MS}.`);

shop.close();
rmSync(home, { recursive: true, force: true });
const isOnTarget =
  Object.values(table).every(({ added }) => added <= OVERHEAD_TARGET_MS) && getMedian(askDurationsMs) <= ASK_TARGET_MS;
process.exitCode = isOnTarget ? 0 : 1;
