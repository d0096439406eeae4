import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { getPackagePath } from "../local/paths.ts";
import { UsageError } from "../local/user-input.ts";
import { RequestError } from "../sdk/errors.ts";
import { EXIT_CODES, exit, exitOnSignals, isExiting } from "./exit.ts";
import { printStderr } from "./terminal.ts";

type CommandLoader = () => Promise<{ defineCommand(command: Command): void }>;

const COMMANDS: Record<string, [summary: string, load: CommandLoader]> = {
  ask: ["Ask a question or give a task, and print the answer with its quotes", () => import("./commands/ask.ts")],
  serve: ["Run the service locally", () => import("./commands/serve.ts")],
  doctor: ["Check Node, the browser, the settings, the model and the fence", () => import("./commands/doctor.ts")],
  runs: ["List, show, follow, resume, cancel and delete runs", () => import("./commands/runs.ts")],
  session: ["Control a browser session, one tool call at a time", () => import("./commands/session.ts")],
  login: ["Capture, check, import and export saved logins", () => import("./commands/login.ts")],
  strategy: ["Run and save strategies: fixed steps that need no model", () => import("./commands/strategy.ts")],
  mcp: ["Serve MCP on standard input and output", () => import("./commands/mcp.ts")],
};

const FOOTER = `
With AMBIT_URL and AMBIT_API_KEY set, commands use that service. Otherwise they use a local one.
Exit codes: 0 success, 1 failure, 2 invalid argument, file or setting.`;

const USAGE_ERROR_CODES = ["invalid_request", "invalid_setting", "origin_refused", "unauthorized", "too_large"];

function reportError(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT_CODES.success : EXIT_CODES.usage;
  // Requests in flight fail when the service stops during exit. Those errors are not reported.
  if (!isExiting()) printStderr(`error: ${error instanceof Error ? error.message : error}`);
  const isUsage =
    error instanceof UsageError || (error instanceof RequestError && USAGE_ERROR_CODES.includes(error.code));
  return isUsage ? EXIT_CODES.usage : EXIT_CODES.failure;
}

// The HTTP parser of fetch is WebAssembly. Without this flag, exit waits about 60 ms for V8 to optimize it.
setFlagsFromString("--wasm-tiering-budget=2000000000");
exitOnSignals();
// "npm run" changes to the package root, but path arguments are relative to the user's working directory.
const { npm_package_json: npmPackagePath, INIT_CWD: userDirectory } = process.env;
if (userDirectory && npmPackagePath === getPackagePath("package.json")) process.chdir(userDirectory);

const program = new Command("ambit")
  .description("A browser agent that stays inside the sites you allow and proves its answers with quotes.")
  .version(JSON.parse(readFileSync(getPackagePath("package.json"), "utf8")).version)
  .addHelpText("after", FOOTER)
  .showHelpAfterError("Add --help to see the options.")
  .exitOverride();
for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
  const command = program.command(name).description(summary);
  // Only the requested command is loaded, as in "ambit ask" or "ambit help ask".
  if (process.argv.slice(2, 4).includes(name)) (await load()).defineCommand(command);
}

await exit(await program.parseAsync().then(() => Number(process.exitCode ?? EXIT_CODES.success), reportError));
