import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startAmbit } from "../../src/client/testing/index.ts";
import { FIELDS, OPTION } from "./form.ts";

// Each adapter implements openPage(url), submitForm() and optionally readFullPage(url), using the tool's own batching.
// Each method returns the text that an agent would receive.

const PEERS = ["@playwright/mcp@0.0.88", "agent-browser@0.41.2"];
const PEERS_DIRECTORY = join(tmpdir(), "ambit-peers");

function getPeerExecutable(name) {
  const program = join(PEERS_DIRECTORY, "node_modules/.bin", name);
  if (!existsSync(program)) {
    console.error(`Installing ${PEERS.join(" and ")} into ${PEERS_DIRECTORY}`);
    mkdirSync(PEERS_DIRECTORY, { recursive: true });
    execFileSync("npm", ["install", "--prefix", PEERS_DIRECTORY, "--ignore-scripts", ...PEERS], {
      stdio: ["ignore", 2, 2],
    });
  }
  return program;
}

const findRef = (snapshot, name) => new RegExp(`"${name}".*?ref=(\\w+)`).exec(snapshot)[1];

async function startAmbitAdapter(wsUrl, origins) {
  const service = await startAmbit({ variables: { BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: wsUrl } });
  const session = await service.session({
    origins,
    permissions: ["act"],
    limits: { toolCalls: 10_000, durationMs: 3_600_000, idleMs: 3_600_000 },
  });
  const callOrThrow = async (tool, input) => {
    const result = await session.call(tool, input);
    if (!result.ok) throw new Error(result.error.message);
    return result;
  };
  return {
    openPage: async (url) => (await callOrThrow("goto", { url })).text,
    async readFullPage(url) {
      const chunks = [await callOrThrow("goto", { url })];
      while (chunks.at(-1).data.cursor) chunks.push(await callOrThrow("read", { cursor: chunks.at(-1).data.cursor }));
      return chunks.map(({ text }) => text).join("\n");
    },
    async submitForm() {
      const { text } = await callOrThrow("snapshot");
      const fields = [
        ...Object.entries(FIELDS).map(([name, value]) => ({ ref: findRef(text, name), text: value })),
        { ref: findRef(text, "Plan"), option: OPTION },
        { ref: findRef(text, "I agree"), checked: true },
      ];
      return [
        text,
        (await callOrThrow("fill", { fields })).text,
        (await callOrThrow("click", { ref: findRef(text, "Sign up") })).text,
      ].join("\n");
    },
    close: service.stop,
  };
}

async function startPlaywrightMcpAdapter(wsUrl) {
  const cwd = mkdtempSync(join(PEERS_DIRECTORY, "run-"));
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: getPeerExecutable("playwright-mcp"), args: ["--cdp-endpoint", wsUrl], cwd }),
  );
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name: `browser_${name}`, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  return {
    async openPage(url) {
      // Playwright MCP writes the snapshot to a file and returns a link to it.
      const text = await call("navigate", { url });
      const file = /\[Snapshot\]\((.*)\)/.exec(text)?.[1];
      return file ? text + readFileSync(resolve(cwd, file), "utf8") : text;
    },
    async submitForm() {
      const text = await call("snapshot");
      const createField = (name, type, value) => ({ name, type, target: findRef(text, name), value });
      const fields = [
        ...Object.entries(FIELDS).map(([name, value]) => createField(name, "textbox", value)),
        createField("Plan", "combobox", OPTION),
        createField("I agree", "checkbox", "true"),
      ];
      return [
        text,
        await call("fill_form", { fields }),
        await call("click", { target: findRef(text, "Sign up") }),
        await call("snapshot"),
      ].join("\n");
    },
    close: () => client.close(),
  };
}

async function startAgentBrowserAdapter(wsUrl) {
  // Runs the native binary directly, as a global install does, without a Node.js wrapper process.
  const program = join(
    getPeerExecutable("agent-browser"),
    `../../agent-browser/bin/agent-browser-${process.platform}-${process.arch}`,
  );
  execFileSync("chmod", ["+x", program]);
  const session = `bench-${crypto.randomUUID().slice(0, 8)}`;
  const run = async (...args) =>
    (await promisify(execFile)(program, ["--session", session, ...args], { maxBuffer: 1 << 28 })).stdout;
  await run("connect", wsUrl);
  return {
    openPage: async (url) => (await run("open", url)) + (await run("snapshot")),
    readFullPage: (url) => run("open", url).then(() => run("read")),
    async submitForm() {
      const text = await run("snapshot", "-i");
      const getRefArgument = (name) => `@${findRef(text, name)}`;
      const fills = Object.entries(FIELDS).map(([name, value]) => `fill ${getRefArgument(name)} "${value}"`);
      return (
        text +
        (await run(
          "batch",
          ...fills,
          `select ${getRefArgument("Plan")} ${OPTION}`,
          `check ${getRefArgument("I agree")}`,
          `click ${getRefArgument("Sign up")}`,
          "snapshot",
        ))
      );
    },
    close: () => run("close"),
  };
}

export const ADAPTERS = {
  ambit: startAmbitAdapter,
  "Playwright MCP": startPlaywrightMcpAdapter,
  "agent-browser": startAgentBrowserAdapter,
};
getPeerExecutable("playwright-mcp");
