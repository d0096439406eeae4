import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import type { JsonObject } from "../../../contract/request.ts";
import { hasEnded } from "../../../contract/run.ts";
import type { ToolResult } from "../../../contract/tool-result.ts";
import { getToolPermission } from "../../../contract/tools/permissions.ts";
import { getStatePath } from "../../local/paths.ts";
import { UsageError } from "../../local/user-input.ts";
import { sessionInputs } from "../../sdk/tool-inputs.ts";
import { encodePath } from "../../sdk/transport.ts";
import { EXIT_CODES } from "../exit.ts";
import { addJsonCommand, addRunFlags, buildRequest, type JsonFlag, type RunFlags } from "../flags.ts";
import { isInteractive } from "../prompts.ts";
import { printRun } from "../report.ts";
import { findService, SERVE_COMMAND, type Service } from "../service.ts";
import { resolveSites } from "../sites.ts";
import { print, printJson, printStderr } from "../terminal.ts";
import { addToolFlags } from "../tool-flags.ts";
import { readObject, saveFiles, uploadFile, writePrivateJson } from "../user-files.ts";

interface SessionFlags extends JsonFlag {
  session?: string;
  save?: string;
}

const getSessionFilePath = (): string => getStatePath("session.json");

function connect(): Service {
  const service = findService();
  if (service) return service;
  throw new UsageError(`A session needs a running service. Run "${SERVE_COMMAND}" first, or set AMBIT_URL.`);
}

/** The id of the most recently opened session, if it belongs to this service. */
function findCurrentSessionId({ url }: Service): string | undefined {
  const current = existsSync(getSessionFilePath()) ? JSON.parse(readFileSync(getSessionFilePath(), "utf8")) : undefined;
  return current?.url === url ? current.id : undefined;
}

function resolveSessionId(service: Service, { session }: SessionFlags): string {
  const id = session ?? (process.env.AMBIT_SESSION?.trim() || findCurrentSessionId(service));
  if (id) return id;
  throw new UsageError("No session is open. Open one with: ambit session open --site URL");
}

async function open(flags: RunFlags): Promise<void> {
  const service = connect();
  const previousId = findCurrentSessionId(service);
  const sites = await resolveSites(flags.site ?? [], false);
  const { id, watchUrl } = await service.ambit.sessions.open(buildRequest(flags, sites));
  mkdirSync(dirname(getSessionFilePath()), { recursive: true, mode: 0o700 });
  writePrivateJson(getSessionFilePath(), { url: service.url, id });
  if (flags.json) printJson({ ...(await service.ambit.runs.get(id)), watchUrl });
  else print(id);
  if (watchUrl && isInteractive()) printStderr(`Watch it at ${watchUrl}`);
  // The previous session may have been deleted.
  const previousSession = previousId ? await service.ambit.runs.get(previousId).catch(() => undefined) : undefined;
  if (previousSession && !hasEnded(previousSession.status))
    printStderr(`The previous session is still open. To close it: ambit session close --session ${previousId}`);
}

async function call(tool: string, input: JsonObject, flags: SessionFlags): Promise<void> {
  const service = connect();
  const { ambit } = service;
  const id = resolveSessionId(service, flags);
  const isLocalFile = tool === "upload" && typeof input.file === "string" && existsSync(input.file);
  const json = isLocalFile ? { ...input, file: await uploadFile(ambit, `${input.file}`) } : input;
  const previousFileCount = flags.save ? (await ambit.runs.get(id)).files.length : 0;
  const result = await ambit.request<ToolResult>("POST", encodePath`/v1/sessions/${id}/tools/${tool}`, { json });
  if (!result.ok) process.exitCode = result.error.code === "invalid_input" ? EXIT_CODES.usage : EXIT_CODES.failure;
  if (flags.json) printJson(result);
  else if (result.ok) print(result.text);
  else printStderr(`${result.error.code}: ${result.error.message}`);
  if (flags.save) await saveFiles(ambit, (await ambit.runs.get(id)).files.slice(previousFileCount), flags.save);
}

async function printStatus(flags: SessionFlags): Promise<void> {
  const service = connect();
  const run = await service.ambit.runs.get(resolveSessionId(service, flags));
  if (!flags.json) print(`${run.id} on ${run.origins.join(", ")}, allowed to ${run.permissions.join(", ")}`);
  printRun(run, flags);
}

async function close(flags: SessionFlags): Promise<void> {
  const service = connect();
  const id = resolveSessionId(service, flags);
  const run = await service.ambit.sessions.attach(id).close();
  if (id === findCurrentSessionId(service)) rmSync(getSessionFilePath(), { force: true });
  printRun(run, flags);
}

export function defineCommand(session: Command): void {
  const addSubcommand = (usage: string, summary: string): Command =>
    addJsonCommand(session, usage, summary).option(
      "--session <id>",
      "the session to use (default: the most recently opened)",
    );
  const addToolSubcommand = (usage: string, summary: string): Command =>
    addSubcommand(usage, summary).option("--save <directory>", "save the files that the call creates");
  addRunFlags(session.command("open").description("Open a session, and make it the current one")).action(open);
  addSubcommand("status", "Show the session").action(printStatus);
  addSubcommand("close", "Close the session").action(close);
  addToolSubcommand("call <tool> [input]", "Call any tool, with its input as JSON or in a file").action(
    (tool, input, flags) => call(tool, input ? readObject(input) : {}, flags),
  );
  for (const [tool, schema] of Object.entries(sessionInputs)) {
    const permission = getToolPermission(tool);
    const summary = permission === "read" ? "" : `Requires --allow ${permission}`;
    const command = addToolSubcommand(tool, summary).helpGroup("Tools:");
    const getInput = addToolFlags(command, schema);
    command.action(() => call(tool, getInput(), command.opts()));
  }
}
