import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync } from "node:fs";
import { isSetting, parseDevVars, type Variables } from "./dev-vars.ts";
import { acquireLock } from "./lock.ts";
import { getSettingsPath, getStatePath } from "./paths.ts";
import { readText } from "./user-input.ts";
import { readWranglerConfig } from "./worker-build.ts";

const LOCK_TIMEOUT_MS = 5000;

const generateSecret = (): string => randomBytes(32).toString("base64url");

/** Generates the keys that a new service needs. */
export const generateKeys = (): Record<"API_KEYS" | "VAULT_KEY" | "WEBHOOK_SECRET", string> => ({
  API_KEYS: generateSecret(),
  VAULT_KEY: generateSecret(),
  WEBHOOK_SECRET: `whsec_${randomBytes(32).toString("base64")}`,
});

const readDevVars = (): ReturnType<typeof parseDevVars> =>
  parseDevVars(existsSync(getSettingsPath()) ? readText(getSettingsPath()) : "", getSettingsPath());

/** Merges wrangler.toml, .dev.vars and the environment, in increasing precedence. A blank value counts as unset. */
export function readVariables(): Variables {
  const environmentEntries = Object.entries(process.env).filter(([name]) => isSetting(name));
  const fileEntries = [readWranglerConfig().vars ?? {}, readDevVars().variables].flatMap(Object.entries);
  const entries = [...fileEntries, ...environmentEntries].map(([name, value]) => [name, `${value ?? ""}`.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

export const getSettingWarnings = (): string[] => readDevVars().warnings;

/** Generates each key that is unset, appends it to .dev.vars, and returns the generated keys. */
export function generateMissingKeys(): Variables {
  const lockPath = getStatePath("settings.lock");
  const release = acquireLock(lockPath, LOCK_TIMEOUT_MS);
  const problem = `Timed out after ${LOCK_TIMEOUT_MS} ms: another ambit process holds ${lockPath}.`;
  if (!release) throw new Error(`${problem} Stop it, or retry.`);
  const variables = readVariables();
  const missing = Object.entries(generateKeys()).filter(([name]) => !variables[name]);
  const lines = missing.map(([name, value]) => `${name}=${value}\n`).join("");
  if (lines) appendFileSync(getSettingsPath(), existsSync(getSettingsPath()) ? `\n${lines}` : lines, { mode: 0o600 });
  release();
  return Object.fromEntries(missing);
}

/** The first secret in API_KEYS, without its owner. */
export const getFirstApiKey = ({ API_KEYS = "" }: Variables): string =>
  (/[^,\s][^,\n]*/.exec(API_KEYS)?.[0] ?? "").replace(/^[^:]*:/, "").trim();
