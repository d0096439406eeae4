import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { createResponseError } from "../sdk/errors.ts";
import { createBrowserCommand, findBrowser, installBrowserWrapper } from "./browser.ts";
import type { Variables } from "./dev-vars.ts";
import { isPortFree } from "./listen.ts";
import { getPackagePath, getWranglerPath } from "./paths.ts";
import { UsageError } from "./user-input.ts";

export interface LaunchOptions {
  /** The service's settings. It does not inherit the process environment. */
  variables: Variables;
  /** Runs under `wrangler dev`, which reloads on a change, instead of the built Worker under Miniflare. */
  wrangler?: boolean;
  /** A bundled Worker to run in place of ambit's own. */
  script?: string;
  port?: number;
  /** The storage directory. Default: a temporary one, deleted when the service stops. */
  persistTo?: string;
  /** Prevents stored schedules from starting runs. */
  withoutSchedules?: boolean;
  browserFlags?: string[];
  onLog?(line: string): void;
}

export interface LocalService {
  url: string;
  /** The id of its process group. */
  pid: number;
  exited: Promise<unknown>;
  /** SIGKILL simulates a crash. */
  stop(signal?: "SIGTERM" | "SIGKILL"): Promise<void>;
}

// The shell blocks on a pipe that closes when this process exits for any reason, and then kills the process group.
const WATCHDOG = `(trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 1; rm -rf "$TMPDIR"; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-`;
const INHERITED_VARIABLES = ["PATH", "HOME", "NODE_EXTRA_CA_CERTS", "HTTPS_PROXY", "CI"];
const START_TIMEOUT_MS = 180_000;
const STOP_TIMEOUT_MS = 2000;

function createServiceCommand(options: LaunchOptions, tempDirectory: string): { args: string[]; env: Variables } {
  const { port = 0, persistTo = join(tempDirectory, "state"), script = getPackagePath("dist/service.js") } = options;
  const variables = { ...options.variables, AMBIT_LOCAL: "true" };
  if (!options.wrangler) {
    const launch = JSON.stringify({ script, port, persistTo, variables, withoutSchedules: options.withoutSchedules });
    return { args: [getPackagePath("dist/miniflare-process.js")], env: { AMBIT_LAUNCH: launch } };
  }
  // Wrangler ignores the process environment if it finds .dev.vars, so it is given an empty env file instead.
  const emptyEnvFile = join(tempDirectory, "empty.env");
  writeFileSync(emptyEnvFile, "");
  const networkFlags = ["--ip", "127.0.0.1", "--port", `${port}`, "--inspector-port", "0"];
  const fileFlags = ["--persist-to", persistTo, "--env-file", emptyEnvFile];
  return {
    args: [getWranglerPath(), "dev", "--local", "--log-level", "log", ...networkFlags, ...fileFlags],
    env: {
      ...variables,
      CLOUDFLARE_INCLUDE_PROCESS_ENV: "true",
      CLOUDFLARE_CF_FETCH_ENABLED: "false",
      WRANGLER_SEND_METRICS: "false",
      WRANGLER_HIDE_BANNER: "true",
      WRANGLER_WRITE_LOGS: "false",
      WRANGLER_REGISTRY_PATH: join(tempDirectory, "registry"),
      X_LOCAL_EXPLORER: "false",
      // Local observability would store every request URL, and watch URLs contain a token.
      X_LOCAL_OBSERVABILITY: "false",
    },
  };
}

/** Starts ambit on loopback, and resolves when /healthz succeeds. Its processes never outlive this one. */
export async function launch(options: LaunchOptions): Promise<LocalService> {
  const { port, variables } = options;
  if (port && !(await isPortFree(port))) throw new UsageError(`Port ${port} is in use. Choose another port.`);
  const needsBrowser = (variables.BROWSER_PROVIDER?.trim().toLowerCase() || "cloudflare") === "cloudflare";
  const browser = needsBrowser ? findBrowser(variables.CHROME_PATH) : undefined;
  const tempDirectory = mkdtempSync(join(tmpdir(), "ambit-"));
  const { args, env } = createServiceCommand(options, tempDirectory);
  const child = spawn("sh", ["-c", WATCHDOG, "ambit", process.execPath, ...args], {
    cwd: getPackagePath(),
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    env: {
      ...Object.fromEntries(INHERITED_VARIABLES.map((name) => [name, process.env[name]])),
      ...(browser && installBrowserWrapper(createBrowserCommand(browser, options.browserFlags), tempDirectory)),
      ...env,
      TMPDIR: tempDirectory,
    },
  });
  const exited = once(child, "exit");
  const pid = child.pid ?? Number.NaN;
  const killGroup = (signal: NodeJS.Signals): void => {
    try {
      process.kill(-pid, signal);
    } catch {
      // The process group has already exited.
    }
  };
  const stop: LocalService["stop"] = async (signal = "SIGTERM") => {
    killGroup(signal);
    await Promise.race([exited, sleep(STOP_TIMEOUT_MS, undefined, { ref: false })]);
    killGroup("SIGKILL");
    // workerd exits shortly after its parent, and keeps the port bound until then.
    const deadline = Date.now() + STOP_TIMEOUT_MS;
    while (url && Date.now() < deadline && !(await isPortFree(Number(new URL(url).port)))) await sleep(20);
    rmSync(tempDirectory, { recursive: true, force: true, maxRetries: 10 });
  };

  const startLog: string[] = [];
  const ready = Promise.withResolvers<string>();
  let url: string | undefined;
  for (const input of [child.stdout, child.stderr].filter((stream) => stream !== null)) {
    createInterface({ input }).on("line", (raw) => {
      // Wrangler logs each request path, and a watch link's path is a credential.
      const line = stripVTControlCharacters(raw).replace(/\/watch\/\S+/gi, "/watch/…");
      if (url) return options.onLog?.(line);
      startLog.push(line);
      url = /Ready on (http:\S+)/.exec(line)?.[1];
      if (url) ready.resolve(url);
    });
  }
  // After some startup errors wrangler keeps running and waits for a source change, so a timeout is needed.
  void Promise.race([exited, sleep(START_TIMEOUT_MS, undefined, { ref: false })]).then(() =>
    ready.reject(new Error(`ambit did not start:\n${startLog.slice(-20).join("\n").trim()}`)),
  );
  try {
    const service = { url: await ready.promise, pid, exited, stop };
    const health = await fetch(`${service.url}/healthz`);
    if (!health.ok) throw createResponseError(health, await health.text(), service.url);
    return service;
  } catch (error) {
    await stop();
    throw error;
  }
}
