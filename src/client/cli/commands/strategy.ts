import { statSync } from "node:fs";
import type { Command } from "commander";
import type { JsonObject, RunRequest } from "../../../contract/request.ts";
import type { Strategy } from "../../../contract/strategy.ts";
import { formatCount } from "../../../util/strings.ts";
import type { Ambit } from "../../sdk/index.ts";
import { onExit } from "../exit.ts";
import {
  addJsonCommand,
  addRunFlags,
  buildRequest,
  type JsonFlag,
  omitUndefined,
  parseTextPair,
  type RunFlags,
} from "../flags.ts";
import { addFollowFlags, executeRun, type FollowFlags } from "../follow-run.ts";
import { getPersistentClient, getServiceForRequest } from "../service.ts";
import { resolveSites } from "../sites.ts";
import {
  addStateFlags,
  buildStateProfile,
  createTemporaryName,
  createTemporaryProfile,
  type StateFlags,
} from "../state-file.ts";
import { printJson, printStderr, printTable } from "../terminal.ts";
import { readObject, uploadFile } from "../user-files.ts";

interface StrategyFlags extends RunFlags, FollowFlags, StateFlags {
  input?: string;
  set?: Record<string, string>;
  dryRun?: boolean;
}

/** Drops `name`, so that the output of "strategy get" is valid input. */
function readStrategy(file: string): Strategy {
  const { name, ...strategy } = readObject<Strategy & { name?: string }>(file);
  return strategy;
}

/** Uploads each {"$file": PATH} in `value`, and replaces it with the file's id. */
async function uploadInputFiles(ambit: Ambit, value: unknown): Promise<unknown> {
  if (!value || typeof value !== "object") return value;
  if ("$file" in value) return uploadFile(ambit, String(value.$file));
  const values = await Promise.all(Object.values(value).map((item) => uploadInputFiles(ambit, item)));
  if (Array.isArray(value)) return values;
  return Object.fromEntries(Object.keys(value).map((key, index) => [key, values[index]]));
}

async function runStrategy(nameOrFile: string, flags: StrategyFlags): Promise<void> {
  const isFile = /^[{-]|\/|\.json[c5]?$/i.test(nameOrFile) || statSync(nameOrFile, { throwIfNoEntry: false })?.isFile();
  const strategy = isFile ? readStrategy(nameOrFile) : undefined;
  const sites = await resolveSites(flags.site ?? [], true);
  const request: RunRequest = {
    ...buildRequest(flags, sites, strategy?.origins),
    ...omitUndefined({ strategy: isFile ? undefined : nameOrFile, dryRun: flags.dryRun }),
  };
  const input = { ...request.input, ...(flags.input && readObject(flags.input)), ...flags.set };
  const service = await getServiceForRequest(request, { sites, verbose: flags.verbose });
  const { ambit } = service;
  const { origins, resourceOrigins } = strategy ?? (await ambit.strategies.get(nameOrFile));
  const login = buildStateProfile(flags, { origins, resourceOrigins, ...request });
  if (login && flags.state) request.profile = await createTemporaryProfile(ambit, flags.state, login);
  if (strategy) {
    const name = createTemporaryName();
    request.strategy = (await ambit.strategies.put(name, strategy)).name;
    onExit(() => ambit.strategies.delete(name));
  }
  await executeRun(service, { ...request, input: (await uploadInputFiles(ambit, input)) as JsonObject }, flags, sites);
}

async function saveStrategy(name: string, file: string): Promise<void> {
  const strategy = readStrategy(file);
  const { steps } = await (await getPersistentClient()).strategies.put(name, strategy);
  printStderr(`Saved ${name}, with ${formatCount(steps.length, "step")}.`);
}

async function listStrategies({ json }: JsonFlag): Promise<void> {
  const strategies = await (await getPersistentClient()).strategies.list();
  if (json) return printJson(strategies);
  if (strategies.length === 0) return printStderr("No strategies.");
  printTable(strategies.map((each) => [each.name, formatCount(each.steps.length, "step"), each.description ?? ""]));
}

export function defineCommand(strategy: Command): void {
  const runCommand = strategy
    .command("run <name-or-file>")
    .description("Run a saved strategy, or the one in a file")
    .option("--input <file>", 'its input, as JSON; {"$file": "PATH"} in it uploads that file')
    .option("--set <name=text>", "set one string field of its input (repeatable)", parseTextPair)
    .option("--dry-run", "stop before the commit step");
  addFollowFlags(addStateFlags(addRunFlags(runCommand))).action(runStrategy);
  strategy.command("put <name> <file>").description("Save a strategy, replacing any of that name").action(saveStrategy);
  addJsonCommand(strategy, "get <name>", "Print a saved strategy").action(async (name) =>
    printJson(await (await getPersistentClient()).strategies.get(name)),
  );
  addJsonCommand(strategy, "draft <run>", "Print a strategy generated from a run's tool calls").action(async (id) =>
    printJson(await (await getPersistentClient()).runs.draftStrategy(id)),
  );
  addJsonCommand(strategy, "list", "List the saved strategies").action(listStrategies);
  strategy
    .command("delete <name>")
    .description("Delete a saved strategy")
    .action(async (name) => (await getPersistentClient()).strategies.delete(name));
}
