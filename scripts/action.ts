// The GitHub Action: converts its inputs to a CLI command, and the run to outputs and a job summary.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { html } from "hono/html";
import { describeStatus } from "../src/client/cli/report.ts";
import { escapeControlCharacters } from "../src/client/cli/terminal.ts";
import { getPackagePath } from "../src/client/local/paths.ts";
import type { Run } from "../src/contract/run.ts";

const { AMBIT_INPUTS = "{}", GITHUB_WORKSPACE, GITHUB_OUTPUT = "", GITHUB_STEP_SUMMARY = "" } = process.env;
const LIST_INPUTS = ["site", "allow-write", "secret"];

const inputEntries = Object.entries<string>(JSON.parse(AMBIT_INPUTS)).map(([name, value]) => [name, value.trim()]);
const inputs: Record<string, string> = Object.fromEntries(inputEntries.filter(([, value]) => value));
const { command = "ask", question, strategy, url, "api-key": apiKey, "dry-run": dryRun = "false", ...flags } = inputs;

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

function createCliArguments(commandName: string): string[] {
  const { profile, ...probeFlags } = flags;
  const options = Object.entries(commandName === "probe" ? probeFlags : flags).flatMap(([name, value]) =>
    (LIST_INPUTS.includes(name) ? value.split(/\s*\n\s*/) : [value]).map((item) => `--${name}=${item}`),
  );
  // A misspelled "true" must not be treated as false, which would commit.
  if (!/^(true|false)$/i.test(dryRun)) fail(`Invalid dry-run "${dryRun}": expected true or false.`);
  if (dryRun.toLowerCase() === "true") options.push("--dry-run");
  const [subcommand, positional] =
    new Map<string, [string[], string | undefined]>([
      ["ask", [["ask"], question]],
      ["probe", [["login", "probe"], profile]],
      ["strategy", [["strategy", "run"], strategy]],
    ]).get(commandName) ?? fail(`Invalid command "${commandName}": expected ask, probe or strategy.`);
  return [...subcommand, "--json", ...options, "--", ...(positional ? [positional] : [])];
}

function setOutputs(run: Run): void {
  const { status, reason, answer } = run;
  const outputs = { status, reason, answer, data: JSON.stringify(run.data), run: JSON.stringify(run) };
  const delimiter = crypto.randomUUID();
  for (const [name, value = ""] of Object.entries(outputs))
    appendFileSync(GITHUB_OUTPUT, `${name}<<${delimiter}\n${value}\n${delimiter}\n`);
}

/** Page text goes inside <pre>, where it is not interpreted as Markdown. */
async function writeSummary(run: Run): Promise<void> {
  const passages = [run.answer ?? run.message, ...run.sources.map(({ quote, link }) => `${quote}\n${link}`)];
  const blocks = await Promise.all(passages.map((passage) => html`<pre>${passage}</pre>`));
  appendFileSync(GITHUB_STEP_SUMMARY, `### ambit: ${describeStatus(run)}\n\n${blocks.join("\n\n")}\n`);
}

const args = createCliArguments(command.toLowerCase());
// The runner executes log lines such as "::add-mask::", and this log includes page text.
const resumeToken = crypto.randomUUID();
console.log(`::stop-commands::${resumeToken}`);
const cli = spawn(process.execPath, [getPackagePath("dist/cli.js"), ...args], {
  cwd: GITHUB_WORKSPACE,
  // stderr goes to stdout to keep the log in order. The IPC channel ends the CLI if this script is killed.
  stdio: ["ignore", "pipe", 1, "ipc"],
  env: { ...process.env, ...(url && { AMBIT_URL: url }), ...(apiKey && { AMBIT_API_KEY: apiKey }) },
});
const [output, [exitCode]] = await Promise.all([cli.stdout && text(cli.stdout), once(cli, "exit")]);
if (output) {
  const result = JSON.parse(output);
  const run: Run = result.run ?? result;
  setOutputs(run);
  await writeSummary(run);
  console.log(escapeControlCharacters(run.answer ?? run.message ?? ""));
}
process.stdout.write(`::${resumeToken}::\n`, () => process.exit(exitCode ?? 1));
