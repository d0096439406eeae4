import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createBrowserCommand, findBrowser } from "../../src/client/local/browser.ts";
import { OFFLINE_FLAGS } from "../../src/client/testing/start-ambit.ts";

const FLAGS = ["--headless=new", "--no-first-run", "--disable-background-networking", "--disable-popup-blocking"];

/** Starts a separate Chromium with its remote debugging port open. */
export async function startChromium({ flags = [], port = 0 } = {}) {
  const profile = mkdtempSync(join(tmpdir(), "ambit-chromium-"));
  const instanceFlags = [
    `--remote-debugging-port=${port}`,
    `--user-data-dir=${profile}`,
    "--disable-dev-shm-usage",
    "about:blank",
  ];
  const [command, ...args] = createBrowserCommand(findBrowser(), [
    ...FLAGS,
    ...OFFLINE_FLAGS,
    ...flags,
    ...instanceFlags,
  ]);
  const child = spawn(command, args, { stdio: ["ignore", "ignore", "pipe"], detached: true });
  const exited = once(child, "exit");
  const wsUrl = await new Promise((resolve, reject) => {
    createInterface({ input: child.stderr }).on(
      "line",
      (line) => /ws:\/\/\S+/.test(line) && resolve(/ws:\/\/\S+/.exec(line)[0]),
    );
    exited.then(() => reject(new Error("Chromium did not start.")));
  });
  const { host, port: debuggingPort } = new URL(wsUrl);
  return {
    wsUrl,
    url: `http://${host}`,
    port: Number(debuggingPort),
    pid: child.pid,
    async close() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await exited;
      rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
