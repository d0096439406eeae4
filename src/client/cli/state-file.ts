import type { Command } from "commander";
import type { ProfileRequest, SignedIn, StorageState } from "../../contract/profile.ts";
import type { RunRequest } from "../../contract/request.ts";
import { UsageError } from "../local/user-input.ts";
import type { Ambit } from "../sdk/index.ts";
import { onExit } from "./exit.ts";
import { assertWritable, readObject, writePrivateJson } from "./user-files.ts";

export interface StateFlags {
  state?: string;
  signedInUrl?: string;
  signedInText?: string;
}

export const addStateFlags = (command: Command): Command =>
  command
    .option("--state <file>", "a login as Playwright's storageState, read first and then refreshed")
    .option("--signed-in-url <url>", "the URL of a page used to check the login")
    .option("--signed-in-text <text>", "text that the page shows only to a signed-in user");

export function parseSignedIn({ signedInUrl: url, signedInText: text }: StateFlags): SignedIn | undefined {
  if (url && text) return { url, text };
  if (url || text) throw new UsageError("--signed-in-url and --signed-in-text must be used together.");
  return undefined;
}

/** Names a resource that exists only while this command runs. */
export const createTemporaryName = (): string => `temporary-${crypto.randomUUID()}`;

/** Merges the refreshed login with the file's entries for other sites, which ambit did not import. */
function mergeStates(file: Partial<StorageState>, imported: StorageState, refreshed: StorageState): StorageState {
  const getHost = ({ domain }: { domain: string }): string => domain.trim().toLowerCase();
  const hosts = new Set([...imported.cookies, ...refreshed.cookies].map(getHost));
  const origins = new Set([...imported.origins, ...refreshed.origins].map(({ origin }) => origin));
  return {
    ...file,
    ...refreshed,
    cookies: [...(file.cookies ?? []).filter((cookie) => !hosts.has(getHost(cookie))), ...refreshed.cookies],
    origins: [...(file.origins ?? []).filter(({ origin }) => !origins.has(origin)), ...refreshed.origins],
  };
}

/** Imports a state file as a temporary profile. On exit, writes the login back to the file and deletes the profile. */
export async function createTemporaryProfile(ambit: Ambit, file: string, settings: ProfileRequest): Promise<string> {
  assertWritable(file);
  const name = createTemporaryName();
  // The file may hold only other sites' logins, which `mergeStates` preserves.
  await ambit.profiles.put(name, { ...settings, force: true });
  onExit(() => ambit.profiles.delete(name));
  const before = (settings.storageState ?? {}) as Partial<StorageState>;
  const imported = settings.storageState ? await ambit.profiles.export(name) : { cookies: [], origins: [] };
  onExit(async () => {
    if ((await ambit.profiles.get(name)).status === "empty") return;
    writePrivateJson(file, mergeStates(before, imported, await ambit.profiles.export(name)));
  });
  return name;
}

/** Builds the profile request for --state, scoped to the origins of `request`. */
export function buildStateProfile(flags: StateFlags, request: RunRequest): ProfileRequest | undefined {
  const { origins, resourceOrigins, allowWrites, profile } = request;
  const signedIn = parseSignedIn(flags);
  if (!flags.state && signedIn) throw new UsageError("--signed-in-url requires --state.");
  if (!flags.state) return undefined;
  if (profile) throw new UsageError("--state and --profile cannot be used together.");
  if (!Array.isArray(origins)) throw new UsageError("--state requires --site, which sets the login's origins.");
  return { origins, resourceOrigins, allowWrites, signedIn, storageState: readObject<StorageState>(flags.state) };
}
