import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import { call, fixtureSite } from "../../src/client/testing/index.ts";
import { createUserEnvironment, createUserProject, runAsUser } from "../support/doc-examples.ts";
import { createAnswerCall, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

// Two concurrent wrangler processes start slowly on a busy machine.
const STARTUP_WAIT_OPTIONS = { ...WAIT_OPTIONS, timeout: 110_000 };

export const QUESTION = "How long do refunds take?";
export const QUOTE = "Refunds take 14 days.";

/** A test environment with the testing kit's shop site, which replaces shop.example.com in documentation examples. */
export async function startShopEnvironment(options) {
  const [environment, shop] = await Promise.all([startTestEnvironment(options), fixtureSite()]);
  afterAll(shop.close);
  const [refunds, contact] = [`${shop.origin}/refunds`, `${shop.origin}/contact`];
  return {
    ...environment,
    shop,
    exampleOptions: { ambit: environment.ambit, replace: { "https://shop.example.com": shop.origin } },
    runCli: (args, overrides) => runAsUser(["ambit", ...args], { ambit: environment.ambit, ...overrides }),
    createAnswerSteps: (overrides) => [call("goto", { url: refunds }), createAnswerCall(refunds, QUOTE, overrides)],
    submitSteps: [
      call("goto", { url: contact }),
      call("click", { selector: "button" }),
      createAnswerCall(contact, "Your message was sent."),
    ],
    takePosts: () => shop.requests.splice(0).filter(({ method }) => method === "POST"),
  };
}

/** Spawns a long-running command, and collects its stdout and stderr in `output`. */
export function spawnAsUser(
  [command, ...args],
  { ambit, directory = createUserProject(), cwd = directory, env, detached } = {},
) {
  const child = spawn(command, args, { cwd, detached, env: { ...createUserEnvironment(directory, ambit), ...env } });
  const exited = once(child, "close").then(([code]) => code);
  const program = {
    child,
    exited,
    output: "",
    /** Waits for a match in the output that follows the previous match. */
    async waitForOutput(pattern) {
      await vi.waitFor(() => expect(program.output.slice(outputOffset)).toMatch(pattern), STARTUP_WAIT_OPTIONS);
      const match = pattern.exec(program.output.slice(outputOffset));
      outputOffset += match.index + match[0].length;
      return match;
    },
    type: (line) => child.stdin.write(`${line}\n`),
  };
  let outputOffset = 0;
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (program.output += chunk));
  onTestFinished(() => child.kill() && exited);
  return program;
}

/** util-linux's `script` gives the command a terminal. */
export const spawnInTerminal = (command, options) =>
  spawnAsUser(["script", "--quiet", "--return", "--command", `exec ${command}`, "/dev/null"], options);

const listProcesses = () =>
  execFileSync("ps", ["-eo", "pid=,ppid=,stat=,comm="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent, , name]) => ({ pid: Number(pid), parent: Number(parent), name }));

export function listDescendants(pid, all = listProcesses()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...listDescendants(child.pid, all)]);
}

export const waitForExit = (processList) =>
  vi.waitFor(
    () =>
      expect(
        listProcesses().filter((candidate) =>
          processList.some(({ pid, name }) => pid === candidate.pid && name === candidate.name),
        ),
      ).toEqual([]),
    WAIT_OPTIONS,
  );
