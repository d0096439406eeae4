// Deploys to the user's Cloudflare account. Idempotent: existing resources and keys are never replaced.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { appendValue } from "../src/client/cli/flags.ts";
import { isSetting, type Variables } from "../src/client/local/dev-vars.ts";
import { getPackagePath, getWranglerPath } from "../src/client/local/paths.ts";
import { generateKeys, getSettingWarnings, readVariables } from "../src/client/local/variables.ts";
import { readWranglerConfig } from "../src/client/local/worker-build.ts";

const KEY_DESCRIPTIONS: Variables = {
  API_KEYS: "your API key",
  VAULT_KEY: "encrypts saved logins; you need it only to rotate it",
  WEBHOOK_SECRET: "signs callbacks",
};

const command: Command = new Command("npm run deploy --")
  .option("--set <NAME[=VALUE]>", "store a setting; VALUE defaults to the local one (repeatable)", appendValue)
  .option("--dry-run", "build and validate without an account")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const { set = [], dryRun } = command.opts<{ set?: string[]; dryRun?: boolean }>();

const tempDirectory = mkdtempSync(join(tmpdir(), "ambit-deploy-"));
const [configFile, secretsFile, outputFile] = ["wrangler.json", "secrets.json", "output.jsonl"].map((name) =>
  join(tempDirectory, name),
) as [string, string, string];
process.on("exit", () => rmSync(tempDirectory, { recursive: true, force: true }));
// Ctrl-C stops wrangler first, so that this script can still print any new keys.
process.on("SIGINT", () => process.exit(130)).channel?.unref();

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

function runWrangler(args: string[], stdio: "inherit" | "pipe" = "inherit"): { ok: boolean; out: string; log: string } {
  const { status, stdout, stderr } = spawnSync(process.execPath, [getWranglerPath(), ...args, "--config", configFile], {
    stdio,
    encoding: "utf8",
    env: { ...process.env, WRANGLER_OUTPUT_FILE_PATH: outputFile, WRANGLER_HIDE_BANNER: "true" },
  });
  return { ok: status === 0, out: stdout, log: stderr };
}

function readLocalSetting(name: string): string | undefined {
  try {
    for (const warning of getSettingWarnings()) console.error(warning);
    return readVariables()[name];
  } catch (error) {
    return command.error(`error: ${(error as Error).message}`);
  }
}

function parseSettings(): Variables {
  const entries = set.map((entry) => {
    const [name = "", value = readLocalSetting(name)] = entry.split(/=(.*)/s, 2).map((part) => part.trim());
    if (!isSetting(name)) command.error(`error: --set ${name}: not an ambit setting. Check its spelling.`);
    if (!value)
      command.error(`error: --set ${name}: no value. Use ${name}=VALUE, or set it in the environment or .dev.vars.`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

/** Returns an empty list only if the Worker does not exist. Any other failure aborts the deployment. */
function listDeployedSecrets(): string[] {
  const { ok, out, log } = runWrangler(["secret", "list", "--format", "json"], "pipe");
  if (ok) return JSON.parse(out.slice(out.search(/^\[/m))).map(({ name }: { name: string }) => name);
  if (/Worker ".*" not found/.test(log)) return [];
  return fail(`${log}\nNothing was deployed. If you are not signed in, run "npx wrangler login" first.`);
}

function findDeployedUrl(): string | undefined {
  const records = existsSync(outputFile) ? readFileSync(outputFile, "utf8").trim().split("\n") : [];
  const targets: string[] = records.flatMap((line) => JSON.parse(line).targets ?? []);
  return targets.find((target) => target.startsWith("https://"));
}

// The [ai] binding is added to a copy of the configuration: in wrangler.toml it would require a login to run locally.
const { build, main, d1_databases, ...config } = readWranglerConfig();
const databases = d1_databases.map((database) => ({ ...database, migrations_dir: getPackagePath("migrations") }));
writeFileSync(
  configFile,
  JSON.stringify({ ai: { binding: "AI" }, ...config, main: getPackagePath(main), d1_databases: databases }),
);

const settings = parseSettings();
if (dryRun) {
  process.env.WRANGLER_SEND_METRICS = "false";
  process.exit(runWrangler(["deploy", "--dry-run"]).ok ? 0 : 1);
}

const existing = [...listDeployedSecrets(), ...Object.keys(config.vars ?? {})];
const replaced = Object.keys(settings).find((name) => name in KEY_DESCRIPTIONS && existing.includes(name));
if (replaced)
  command.error(`error: ${replaced} is already set. To replace it, run: npx wrangler secret put ${replaced}`);
const keys = Object.entries(generateKeys()).filter(([name]) => !existing.includes(name) && !settings[name]);
const secrets = { ...Object.fromEntries(keys), ...settings };
writeFileSync(secretsFile, JSON.stringify(secrets), { mode: 0o600 });

const secretArguments = Object.keys(secrets).length > 0 ? ["--secrets-file", secretsFile] : [];
const isDeployed = runWrangler(["deploy", "--keep-vars", ...secretArguments]).ok;
// Printed even on failure: the keys may have been stored, and Cloudflare never shows a secret again.
if (keys.length > 0) {
  const retryNotice = isDeployed ? "" : " If the next attempt prints others, use those.";
  console.log(`\nSave these new keys. They are not stored on this machine.${retryNotice}`);
  for (const [name, value] of keys) console.log(`${name}=${value}  # ${KEY_DESCRIPTIONS[name]}`);
}
if (!isDeployed) fail("The deploy failed. Correct what wrangler reported, and run it again.");

for (const { binding } of databases) {
  if (!runWrangler(["d1", "migrations", "apply", binding, "--remote"], "pipe").ok)
    console.error("The migrations could not be applied from here, so the Worker will apply them at first use.");
}
console.log(`\nambit is deployed at ${findDeployedUrl() ?? "the routes in wrangler.toml"}`);
