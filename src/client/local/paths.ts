import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

const require = createRequire(import.meta.url);
const root = dirname(require.resolve("ambit/package.json"));

export const getPackagePath = (...parts: string[]): string => join(root, ...parts);

/** The installed package has no sources, and so no wrangler.toml. */
export const isCheckout = existsSync(getPackagePath("wrangler.toml"));

export const getWranglerPath = (): string =>
  join(dirname(require.resolve("wrangler/package.json")), "wrangler-dist/cli.js");

/** The home directory is AMBIT_HOME, or else the checkout, or else the user's XDG data directory. */
function getHomePath(...parts: string[]): string {
  const dataDirectory = join(process.env.XDG_DATA_HOME || join(homedir(), ".local/share"), "ambit");
  return resolve(process.env.AMBIT_HOME || (isCheckout ? root : dataDirectory), ...parts);
}

export const getSettingsPath = (): string => getHomePath(".dev.vars");
export const getStatePath = (name: string): string => getHomePath(".wrangler", name);
