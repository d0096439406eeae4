import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { Cron } from "croner";
import { launch } from "../../local/launch.ts";
import { isPortFree } from "../../local/listen.ts";
import { getSettingsPath, isCheckout } from "../../local/paths.ts";
import { getDefaultStoragePath, lockStorage, type StorageDirectory } from "../../local/storage.ts";
import { UsageError } from "../../local/user-input.ts";
import { generateMissingKeys, getFirstApiKey, getSettingWarnings, readVariables } from "../../local/variables.ts";
import { readWranglerConfig } from "../../local/worker-build.ts";
import { onExit } from "../exit.ts";
import { parseInteger } from "../flags.ts";
import { print, printStderr } from "../terminal.ts";

interface ServeFlags {
  port?: number;
  persistTo?: string;
}

const DEFAULT_PORT = 8787;
// Allows time for a service that was just stopped to release its lock.
const LOCK_TIMEOUT_MS = 1500;

function parsePort(value: string): number {
  if (parseInteger(value) > 65_535) throw new InvalidArgumentError("Expected a port from 0 to 65535.");
  return Number(value);
}

/** Without `persistTo`, the nth concurrent instance uses the nth default directory. */
function chooseStorage(persistTo: string | undefined): StorageDirectory & { instance: number } {
  for (let instance = 1; ; instance += 1) {
    const directory = persistTo ? resolve(persistTo) : getDefaultStoragePath(instance);
    const storage = lockStorage(directory, LOCK_TIMEOUT_MS);
    if (storage) return { ...storage, instance };
    const problem = `service is using ${directory}`;
    if (persistTo) throw new UsageError(`--persist-to: another ${problem}. Stop it, or choose another directory.`);
    printStderr(`Another ${problem}, so this one uses separate storage.`);
  }
}

async function choosePort(instance: number): Promise<number> {
  const port = DEFAULT_PORT + instance - 1;
  return (await isPortFree(port)) ? port : 0;
}

/** Cloudflare fires cron triggers, and the local runtime does not. */
function fireCronTriggers(url: string): void {
  for (const cron of readWranglerConfig().triggers?.crons ?? []) {
    const trigger = `${url}/cdn-cgi/local/scheduled?${new URLSearchParams({ cron })}`;
    // A trigger that fails during a reload is ignored: the next one does the same work.
    new Cron(cron, { timezone: "UTC", catch: true }, async () => void (await (await fetch(trigger)).text()));
  }
}

async function serve({ port, persistTo }: ServeFlags): Promise<void> {
  for (const warning of getSettingWarnings()) printStderr(warning);
  const { API_KEYS: newKey } = generateMissingKeys();
  if (newKey) print(`Your new API key, saved in ${getSettingsPath()}: ${newKey}`);
  const variables = readVariables();
  const storage = chooseStorage(persistTo);
  const { url, stop, exited } = await launch({
    variables,
    wrangler: isCheckout,
    port: port ?? (await choosePort(storage.instance)),
    persistTo: storage.path,
    onLog: (line) => line.includes("/cdn-cgi/local/scheduled") || printStderr(line),
  });
  onExit(stop);
  storage.publishEndpoint({ url, apiKey: getFirstApiKey(variables) });
  fireCronTriggers(url);
  print(`Storage: ${storage.path}\nSettings and keys: ${getSettingsPath()}, and the environment`);
  print(`Ready on ${url}`);
  await exited;
  throw new Error("The service exited unexpectedly.");
}

export function defineCommand(command: Command): void {
  const portHelp = `the port on 127.0.0.1; 0 selects a free one (default: ${DEFAULT_PORT} if it is free)`;
  command
    .option("--port <number>", portHelp, parsePort)
    .option("--persist-to <directory>", "the storage directory for runs, logins and files")
    .action(serve);
}
