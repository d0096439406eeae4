import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Profile, ProfileRequest, StorageState } from "../../../contract/profile.ts";
import { formatCount } from "../../../util/strings.ts";
import { UsageError } from "../../local/user-input.ts";
import { type Ambit, RequestError } from "../../sdk/index.ts";
import { onExit, setExitCode } from "../exit.ts";
import {
  addJsonCommand,
  addJsonFlag,
  appendCommaList,
  appendValue,
  buildRequest,
  type JsonFlag,
  omitUndefined,
  type RunFlags,
} from "../flags.ts";
import { prompt } from "../prompts.ts";
import { getPersistentClient, getTemporaryService } from "../service.ts";
import { resolveSites } from "../sites.ts";
import { addStateFlags, createTemporaryProfile, parseSignedIn, type StateFlags } from "../state-file.ts";
import { print, printJson, printStderr, printTable } from "../terminal.ts";
import { assertWritable, readObject, writePrivateJson } from "../user-files.ts";

interface LoginFlags extends StateFlags, Pick<RunFlags, "site" | "resource" | "allowWrite" | "json"> {
  loginOrigin?: string[];
  force?: boolean;
}

async function parseProfileSettings(flags: LoginFlags): Promise<Partial<ProfileRequest>> {
  const signedIn = parseSignedIn(flags);
  const sites = await resolveSites(flags.site ?? [], false);
  const { origins, resourceOrigins, allowWrites, startUrl: loginUrl } = buildRequest(flags, sites);
  const scope = { origins: origins as string[], resourceOrigins, allowWrites };
  return omitUndefined({ ...scope, loginUrl, loginOrigins: flags.loginOrigin, signedIn, force: flags.force });
}

function applyDefaultOrigins({ origins, ...settings }: Partial<ProfileRequest>): ProfileRequest {
  const signedInOrigin = URL.parse(settings.signedIn?.url ?? "")?.origin;
  if (!origins && !signedInOrigin) throw new UsageError("Missing --site: expected the URL of the sign-in page.");
  return { ...settings, origins: origins ?? [signedInOrigin ?? ""] };
}

/** Applies `changes` to the profile, and keeps its other settings. */
async function updateProfile(ambit: Ambit, name: string, changes: Partial<ProfileRequest>): Promise<Profile> {
  const saved = await ambit.profiles.get(name).catch((error) => {
    if (!(error instanceof RequestError && error.code === "not_found" && Object.keys(changes).length > 0)) throw error;
  });
  if (saved && Object.keys(changes).length === 0) return saved;
  const { origins, resourceOrigins, allowWrites, loginUrl, loginOrigins, signedIn } = saved ?? {};
  const currentSettings = { origins, resourceOrigins, allowWrites, loginUrl, loginOrigins, signedIn };
  return ambit.profiles.put(name, applyDefaultOrigins({ ...currentSettings, ...changes }));
}

/** Returns a client and a profile name: the named profile, or a temporary one for the --state file. */
async function resolveProfile(name: string | undefined, flags: LoginFlags, mayBeNew = false): Promise<[Ambit, string]> {
  const { state } = flags;
  const settings = await parseProfileSettings(flags);
  if (name && !state) {
    const ambit = await getPersistentClient();
    await updateProfile(ambit, name, settings);
    return [ambit, name];
  }
  if (name || !state) throw new UsageError("Expected either a profile name or --state FILE.");
  const storageState = mayBeNew && !existsSync(state) ? undefined : readObject<StorageState>(state);
  const request = applyDefaultOrigins({ ...settings, storageState });
  const { ambit } = await getTemporaryService();
  return [ambit, await createTemporaryProfile(ambit, state, request)];
}

function printProfile(profile: Profile, { json }: JsonFlag): void {
  const { status, kept, notKept, refused } = profile;
  setExitCode(status === "signed_in" || status === "unchecked");
  const itemCount = kept.localStorage + kept.sessionStorage;
  if (json) printJson(profile);
  else print(`${status}: ${formatCount(kept.cookies, "cookie")}, ${formatCount(itemCount, "stored item")}`);
  for (const line of notKept) printStderr(`Not saved: ${line}`);
  for (const { origin } of refused)
    printStderr(`Blocked requests to ${origin}. If signing in needs it, add --login-origin.`);
}

async function signIn(profileName: string | undefined, flags: LoginFlags): Promise<void> {
  const [ambit, name] = await resolveProfile(profileName, flags, true);
  const { url } = await ambit.profiles.capture(name);
  onExit(async () => (await ambit.profiles.get(name)).captureRun && ambit.profiles.cancelCapture(name));
  printStderr(`Open this link and sign in. Anyone with the link controls the browser.\n${url}`);
  for (;;) {
    if ((await prompt("Press Enter when you have signed in > ")) === undefined)
      throw new Error("Standard input ended before you pressed Enter, so nothing was saved.");
    try {
      return printProfile(await ambit.profiles.finishCapture(name), flags);
    } catch (error) {
      // The capture stays open if the sign-in is incomplete.
      if (!(await ambit.profiles.get(name)).captureRun) throw error;
      printStderr((error as Error).message);
    }
  }
}

async function probeProfile(profileName: string | undefined, flags: LoginFlags): Promise<void> {
  if (flags.state && !parseSignedIn(flags))
    throw new UsageError("--state requires --signed-in-url and --signed-in-text to check the login.");
  const [ambit, name] = await resolveProfile(profileName, flags);
  const result = await ambit.profiles.probe(name);
  setExitCode(result.signedIn);
  if (flags.json) printJson(result);
  else print(result.signedIn ? "Signed in." : `Not signed in (${result.run.reason}). ${result.run.message}`);
}

async function importFile(name: string, file: string, flags: LoginFlags): Promise<void> {
  const changes = { ...(await parseProfileSettings(flags)), storageState: readObject<StorageState>(file) };
  printProfile(await updateProfile(await getPersistentClient(), name, changes), flags);
}

async function exportFile(name: string, file: string): Promise<void> {
  assertWritable(file);
  const state = await (await getPersistentClient()).profiles.export(name);
  if (file === "-") printJson(state);
  else writePrivateJson(file, state);
}

async function listProfiles({ json }: JsonFlag): Promise<void> {
  const profiles = await (await getPersistentClient()).profiles.list();
  if (json) return printJson(profiles);
  if (profiles.length === 0) return printStderr("No saved logins.");
  printTable(profiles.map(({ name, status, origins }) => [name, status, origins.join(" ")]));
}

export function defineCommand(login: Command): void {
  const addSubcommand = (usage: string, summary: string, isDefault = false): Command =>
    addJsonFlag(addStateFlags(login.command(usage, { isDefault }).description(summary)))
      .option("--site <url>", "a site that the login is for; the first is the sign-in page (repeatable)", appendValue)
      .option("--resource <origins>", "origins that its pages may load from", appendCommaList)
      .option("--login-origin <origins>", "single sign-on origins, allowed only during sign-in", appendCommaList)
      .option("--force", "apply the change even if it discards the saved login")
      .option(
        "--allow-write <rule>",
        'a write that its pages send automatically: "POST https://…" (repeatable)',
        appendValue,
      );
  addSubcommand("capture [name]", "Sign in through a link, and save the login (the default)", true).action(signIn);
  addSubcommand("probe [name]", "Check that a login still works; exit 1 if not").action(probeProfile);
  addSubcommand("import <name> <file>", "Save the login in a storageState file").action(importFile);
  login.command("export <name> <file>").description('Write a login to a file, or to "-"').action(exportFile);
  addJsonCommand(login, "list", "List the saved logins").action(listProfiles);
  login
    .command("delete <name>")
    .description("Delete a saved login")
    .action(async (name) => (await getPersistentClient()).profiles.delete(name));
}
