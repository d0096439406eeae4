import { spawnSync } from "node:child_process";
import { accessSync, constants, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join, resolve } from "node:path";
import { UsageError } from "./user-input.ts";

const EXECUTABLE_NAMES = [
  "google-chrome-stable",
  "google-chrome",
  "chromium",
  "chromium-browser",
  "microsoft-edge-stable",
  "microsoft-edge",
];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"].map(
  (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
);
const MAC_BINARY = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing";

/** Miniflare's Chrome download layout per platform: the directory prefix, and the executable's relative path. */
const DOWNLOAD_LAYOUT: Record<string, [string, string] | undefined> = {
  "linux-x64": ["linux", "chrome-linux64/chrome"],
  "linux-arm64": ["linux_arm", "chrome-linux64/chrome"],
  "darwin-x64": ["mac", `chrome-mac-x64/${MAC_BINARY}`],
  "darwin-arm64": ["mac_arm", `chrome-mac-arm64/${MAC_BINARY}`],
};

const isRoot = process.getuid?.() === 0;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function findOnPath(name: string): string | undefined {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return directories.map((directory) => join(directory, name)).find(isExecutable);
}

const findInstalledBrowser = (): string | undefined =>
  EXECUTABLE_NAMES.map(findOnPath).find(Boolean) ?? MAC_APPS.find(isExecutable);

/** Returns the browser executable, or undefined if wrangler should download one. */
export function findBrowser(chromePath = process.env.CHROME_PATH?.trim()): string | undefined {
  if (chromePath) {
    const path = isExecutable(chromePath) ? resolve(chromePath) : findOnPath(chromePath);
    if (!path) throw new UsageError(`CHROME_PATH: no executable found at "${chromePath}". Correct it, or unset it.`);
    return path;
  }
  if (!findInstalledBrowser() && isRoot && findOnPath("apt-get")) {
    console.error("Installing Debian's chromium package");
    const install = "apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium >/dev/null";
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    spawnSync(install, { shell: true, stdio: ["ignore", 2, 2], env });
  }
  if (!findInstalledBrowser())
    console.error("No Chrome, Chromium or Edge was found, so wrangler will download Chrome at first use.");
  return findInstalledBrowser();
}

// These features start two extra renderer processes per window, for an address bar that is never displayed.
const UNUSED_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup";
const DEFAULT_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-component-update",
  `--disable-features=${UNUSED_FEATURES}`,
];
// Chrome uses only the last --disable-features flag, so Miniflare's own must be extended.
const APPEND_DISABLED_FEATURES = `for flag do
  shift
  case $flag in --disable-features=*) flag="$flag,${UNUSED_FEATURES}" ;; esac
  set -- "$@" "$flag"
done`;

// Kills the process group when the parent exits. Covers systems without setpriv, and browsers behind a wrapper script.
const KILL_ON_PARENT_EXIT = `(while kill -0 $PPID && kill -0 $$; do sleep 1; done; kill -KILL -$$) >/dev/null 2>&1 & exec "$@"`;

/** Returns a command that starts the browser, and kills it when the parent process exits. */
export function createBrowserCommand(browser: string, flags: string[] = []): string[] {
  const setprivPrefix = findOnPath("setpriv") ? ["setpriv", "--pdeathsig", "KILL"] : [];
  const wrapper = ["sh", "-c", KILL_ON_PARENT_EXIT, "sh", ...setprivPrefix];
  // Chromium refuses to run as root with its sandbox on.
  return [...wrapper, browser, ...DEFAULT_FLAGS, ...(isRoot ? ["--no-sandbox"] : []), ...flags];
}

/**
 * Miniflare has no option for the browser path, so this writes a wrapper script into its download cache.
 * Returns the environment variables that point Miniflare at that cache.
 */
export function installBrowserWrapper(command: string[], directory: string): Record<string, string> {
  const layout = DOWNLOAD_LAYOUT[`${process.platform}-${process.arch}`];
  const miniflare = readFileSync(createRequire(import.meta.url).resolve("miniflare"), "latin1");
  const version = /\bBROWSER_VERSION = "([\d.]+)"/.exec(miniflare)?.[1];
  if (!layout || !version) return {};
  const installDirectory = join(directory, ".wrangler", "chrome", `${layout[0]}-${version}`);
  const script = join(installDirectory, layout[1]);
  mkdirSync(dirname(script), { recursive: true });
  const quoted = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  writeFileSync(script, `#!/bin/sh\n${APPEND_DISABLED_FEATURES}\nexec ${quoted} "$@"\n`, { mode: 0o755 });
  // Without this marker file, Miniflare deletes the directory and downloads Chrome after a failed start.
  writeFileSync(join(installDirectory, ".miniflare-install-complete"), "");
  return { XDG_CACHE_HOME: directory };
}
