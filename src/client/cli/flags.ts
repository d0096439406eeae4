import { type Command, InvalidArgumentError } from "commander";
import type { Permission, RunRequest } from "../../contract/request.ts";
import { TOOLS_BY_PERMISSION } from "../../contract/tools/permissions.ts";
import { UsageError } from "../local/user-input.ts";
import type { SiteArgument } from "./sites.ts";
import { readObject } from "./user-files.ts";

export interface JsonFlag {
  json?: boolean;
}

export interface ScopeFlags {
  site?: string[];
  resource?: string[];
  allow?: Permission[];
  model?: string;
  profile?: string;
  preset?: string;
}

export interface RunFlags extends ScopeFlags, JsonFlag {
  allowWrite?: string[];
  limit?: Record<string, number>;
  label?: Record<string, string>;
  secret?: Record<string, string>;
  request?: string;
}

const PERMISSIONS = Object.keys(TOOLS_BY_PERMISSION);

export const appendValue = (value: string, previous: string[] = []): string[] => [...previous, value];

export const appendCommaList = (value: string, previous: string[] = []): string[] =>
  previous.concat(value.split(/[,\s]+/).filter(Boolean));

export function parseInteger(value: string): number {
  if (!/^\s*\d{1,15}\s*$/.test(value)) throw new InvalidArgumentError("Expected a non-negative integer.");
  return Number(value);
}

/** Creates the parser for a repeatable NAME=VALUE option. */
const createPairParser =
  <Value>(parse: (value: string) => Value) =>
  (pair: string, previous: Record<string, Value> = {}): Record<string, Value> => {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new InvalidArgumentError("Expected NAME=VALUE.");
    return { ...previous, [name.trim()]: parse(value) };
  };

export const parseTextPair = createPairParser(String);
const parseIntegerPair = createPairParser(parseInteger);

function parsePermissions(value: string, previous?: string[]): string[] {
  const names = appendCommaList(value.toLowerCase(), previous);
  if (names.every((name) => PERMISSIONS.includes(name))) return names;
  throw new InvalidArgumentError(`Expected one of: ${PERMISSIONS.join(", ")}.`);
}

export const addJsonFlag = (command: Command): Command =>
  command.option("--json", "print only JSON on standard output");

/** Adds a subcommand that has the --json flag. */
export const addJsonCommand = (parent: Command, usage: string, summary: string, isDefault = false): Command =>
  addJsonFlag(parent.command(usage, { isDefault }).description(summary));

export const addScopeFlags = (command: Command): Command =>
  command
    .option("--site <url-or-directory>", "a site to allow; the first is also the start page (repeatable)", appendValue)
    .option("--resource <origins>", "origins that pages may load scripts, styles and data from", appendCommaList)
    .option("--allow <permissions>", `permissions beyond reading: ${PERMISSIONS.slice(1).join(", ")}`, parsePermissions)
    .option("--model <provider/name>", 'the model, or "reader" for none')
    .option("--profile <name>", "the login profile to use")
    .option("--preset <name>", "the preset (saved request fields) to use");

export const addRunFlags = (command: Command): Command =>
  addJsonFlag(addScopeFlags(command))
    .option(
      "--allow-write <rule>",
      'a write that needs no approval: "POST https://…", or all (repeatable)',
      appendValue,
    )
    .option("--limit <name=number>", "such as costMicros=50000 or pages=20 (repeatable)", parseIntegerPair)
    .option("--label <key=value>", "a label to find the run by (repeatable)", parseTextPair)
    .option("--secret <name=VARIABLE>", "a protected value, from that environment variable (repeatable)", parseTextPair)
    .option("--request <file>", "any other fields of the request, as JSON");

export const omitUndefined = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

export function parseScope({ resource, allow, model, profile, preset }: ScopeFlags, sites: SiteArgument[]): RunRequest {
  return omitUndefined({
    origins: sites.length > 0 ? sites.map(({ origin }) => origin) : undefined,
    startUrl: sites.find(({ startUrl }) => startUrl)?.startUrl,
    resourceOrigins: resource,
    permissions: allow && ["read", ...allow],
    model,
    profile,
    preset,
  });
}

/** Secrets are read from the environment, since arguments are visible to other processes and in the shell history. */
function readSecrets(variables: Record<string, string>, origins: RunRequest["origins"]): RunRequest["secrets"] {
  const entries = Object.entries(variables).map(([name, variable]) => {
    const value = process.env[variable];
    if (!value)
      throw new UsageError(`--secret ${name}: expected the name of a non-empty environment variable after "=".`);
    if (!Array.isArray(origins))
      throw new UsageError(`--secret ${name}: requires --site, which sets the origins that may receive it.`);
    return [name, { [value.startsWith("otpauth://") ? "totp" : "value"]: value, origins }];
  });
  return Object.fromEntries(entries);
}

/** Flags take precedence over the --request file. */
export function buildRequest(flags: RunFlags, sites: SiteArgument[], origins?: RunRequest["origins"]): RunRequest {
  const request = { ...(flags.request && readObject<RunRequest>(flags.request)), ...parseScope(flags, sites) };
  const { allowWrite, limit, label, secret } = flags;
  if (allowWrite) request.allowWrites = allowWrite.includes("all") ? "all" : allowWrite;
  if (limit) request.limits = { ...request.limits, ...limit };
  if (label) request.labels = { ...request.labels, ...label };
  if (secret) request.secrets = { ...request.secrets, ...readSecrets(secret, request.origins ?? origins) };
  return request;
}
