import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test, vi } from "vitest";
import { findBrowser } from "../../src/client/local/browser.ts";
import { isSetting } from "../../src/client/local/dev-vars.ts";
import { launch } from "../../src/client/local/launch.ts";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { Ambit } from "../../src/client/sdk/index.ts";
import { fixtureSite, scriptedModel, startSite } from "../../src/client/testing/index.ts";
import { createUserEnvironment, createUserProject, runAsUser, runExample } from "../support/doc-examples.ts";
import { GIVE_UP_CALL, WAIT_OPTIONS } from "../support/test-environment.ts";
import { listDescendants, QUESTION, QUOTE, spawnAsUser, waitForExit } from "./support.ts";

const SITE = { "docs/index.html": `<h1>Refunds</h1><p id=p></p><script>p.textContent = "${QUOTE}"</script>` };
const createNpmCommand = (...args) => ["npm", "--prefix", getPackagePath(), ...args];
const hasBrowser = (processList) => processList.some(({ name }) => /chrom|edge/i.test(name));

async function closeAfterTest(starting) {
  const server = await starting;
  onTestFinished(server.close);
  return server;
}

test("runs two concurrent npm start commands under wrangler, and leaves no process when they are killed", async () => {
  const shop = await closeAfterTest(fixtureSite());
  const directory = createUserProject({ ".ambit/.dev.vars": "\ufeffMAX_RUN_COST_MICROS=1\rMODLE=typo" });
  const env = { MAX_RUN_COST_MICROS: "77" };
  const instances = [1, 2].map(() => spawnAsUser(createNpmCommand("start", "--", "--port", "0"), { directory, env }));
  const urls = await Promise.all(
    instances.map(async (instance) => (await instance.waitForOutput(/Ready on (\S+)\n/))[1]),
  );
  const settings = join(directory, ".ambit/.dev.vars");
  const [[, apiKey], another] = readFileSync(settings, "utf8").matchAll(/^API_KEYS=(.+)$/gm);
  expect(another).toBeUndefined();
  expect(instances.filter(({ output }) => output.includes(apiKey))).toHaveLength(1);
  expect(instances[0].output).toContain("line 2: MODLE is not");

  const defaultIndex = instances.findIndex(({ output }) => !output.includes("state-2"));
  const [first, second] = [urls[defaultIndex], urls[1 - defaultIndex]].map((url) => new Ambit({ url, apiKey }));
  const run = await first.ask({ question: QUESTION, origins: [shop.origin], startUrl: `${shop.origin}/refunds` });
  expect(run).toMatchObject({ answer: expect.stringContaining(QUOTE), limits: { costMicros: 77 } });
  expect((await second.runs.list()).runs).toEqual([]);
  expect(new URL(first.url).hostname).toBe("127.0.0.1");
  expect((await fetch(`${first.url}/cdn-cgi/local/explorer`)).status).toBe(404);
  await expect(fetch(first.url.replace("127.0.0.1", "127.0.0.2"))).rejects.toThrow();
  const lockedResult = await runAsUser(["ambit", "serve", "--persist-to", ".ambit/.wrangler/state"], { directory });
  expect(lockedResult).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("another service is using") });

  // The CLI discovers the first service through service.json.
  const opened = await runAsUser(["ambit", "session", "open", "--site", shop.origin, "--json"], { directory });
  const { watchUrl } = JSON.parse(opened.stdout);
  await runAsUser(["ambit", "session", "goto", shop.origin], { directory });
  expect((await fetch(watchUrl)).status).toBe(200);
  await instances[defaultIndex].waitForOutput(/GET \/watch\//);
  expect(instances[defaultIndex].output).not.toContain(new URL(watchUrl).pathname);

  const processList = instances.flatMap(({ child }) => listDescendants(child.pid));
  expect([hasBrowser(processList), processList.some(({ name }) => name === "workerd")]).toEqual([true, true]);
  instances[defaultIndex].child.kill("SIGKILL");
  instances[1 - defaultIndex].child.kill("SIGTERM");
  await waitForExit(processList);

  // With no service running, a command opens the storage directory without wrangler.
  const storedRuns = await runAsUser(["ambit", "runs", "list", "--status", "completed"], { directory });
  expect(storedRuns.stdout).toContain(run.id);
}, 240_000);

test("npm run ask resolves --site against the working directory, and prints only the run's JSON", async () => {
  const files = { ...SITE, ".ambit/.dev.vars": "ALLOWED_ORIGINS=https://docs.example.com" };
  const { stdout, exitCode, directory } = await runAsUser(
    createNpmCommand("run", "ask", "--", QUESTION, "--site", "docs", "--json"),
    {
      files,
    },
  );
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([
    0,
    { model: "reader", answer: expect.stringContaining(QUOTE) },
  ]);
  expect(existsSync(join(directory, ".ambit/.wrangler"))).toBe(false);
});

test.each([
  ["Ctrl-C", (pid) => process.kill(-pid, "SIGINT"), 130],
  ["kill -9", (pid) => process.kill(pid, "SIGKILL"), null],
])("ask leaves no process after %s, even with a browser wrapper script", async (_, stop, exitCode) => {
  const model = await closeAfterTest(scriptedModel(() => new Promise(() => undefined)));
  const directory = createUserProject(SITE);
  const CHROME_PATH = join(directory, "start-browser");
  writeFileSync(CHROME_PATH, `#!/bin/sh\n"${findBrowser()}" "$@"\nexit $?\n`, { mode: 0o755 });
  const askProcess = spawnAsUser(["ambit", "ask", QUESTION, "--site", "docs"], {
    directory,
    env: { ...model.variables, CHROME_PATH },
    detached: true,
  });
  await vi.waitUntil(() => model.requests.length, WAIT_OPTIONS);
  const processList = listDescendants(askProcess.child.pid);
  expect(hasBrowser(processList)).toBe(true);
  stop(askProcess.child.pid);
  expect(await askProcess.exited).toBe(exitCode);
  await waitForExit(processList);
});

test("reports an invalid setting, a missing site or a busy port before starting a run", async () => {
  const busy = new URL((await closeAfterTest(startSite())).origin).port;
  const ask = ["ask", QUESTION, "--site", "docs"];
  const otherProvider = { MODEL: "openai/gpt-5", MODEL_API_KEY: "only for openai" };
  for (const [args, env, message] of [
    [ask, { MAX_BROWSERS: "three" }, /^error: .*MAX_BROWSERS/],
    [ask, { CHROME_PATH: "/no/such" }, /^error: CHROME_PATH/],
    [[...ask, "--model", "anthropic/claude-haiku-4-5"], otherProvider, /anthropic.* needs a key/],
    [ask, { AMBIT_URL: "https://ambit.invalid", AMBIT_API_KEY: "key" }, /cannot reach a local directory/],
    [["ask", QUESTION], {}, /--site/],
    [["serve", "--port", busy], {}, /is in use/],
    [["session", "back"], {}, /needs a running service/],
  ]) {
    const { directory, ...result } = await runAsUser(["ambit", ...args], { files: SITE, env });
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
    if (args[0] === "serve") expect(statSync(join(directory, ".ambit/.dev.vars")).mode & 0o777).toBe(0o600);
  }
});

test("recognizes every documented setting, and warns about a misspelled one", async () => {
  const names = readFileSync("docs/settings.md", "utf8").match(/(?<=`)(?!AMBIT_)[A-Z]+(?:_[A-Z]+)+(?=`)/g);
  expect(names.filter((name) => !isSetting(name))).toEqual([]);
  const files = { ...SITE, ".ambit/.dev.vars": "MAX_RUN_COST_MICRO=100" };
  const { stderr } = await runAsUser(["ambit", "ask", QUESTION, "--site", "docs"], { files });
  expect(stderr).toMatch(/line 1: MAX_RUN_COST_MICRO is not an ambit setting/);
});

test("doctor checks the fence and the model, and suggests a fix", async () => {
  const model = await closeAfterTest(scriptedModel(GIVE_UP_CALL));
  const { stdout } = await runExample("docs/cli.md", "Doctor", { env: model.variables });
  expect(stdout.match(/^ok +\w+/gm)).toHaveLength(5);
  model.script({ status: 401 });
  const failed = await runAsUser(["ambit", "doctor", "--json"], { env: model.variables });
  expect(failed.exitCode).toBe(1);
  expect(JSON.parse(failed.stdout).at(-1)).toMatchObject({
    check: "model",
    result: "failed",
    fix: expect.stringContaining("MODEL_API_KEY"),
  });
});

test("ambit mcp starts a service for a directory, and stops it when the client disconnects", async () => {
  const directory = createUserProject(SITE);
  const transport = new StdioClientTransport({
    command: "ambit",
    args: ["mcp", "--site", "docs"],
    cwd: directory,
    env: createUserEnvironment(directory),
  });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  const result = await client.callTool({ name: "ask", arguments: { question: QUESTION } });
  expect(JSON.stringify(result.content)).toContain(QUOTE);
  const processList = listDescendants(transport.pid);
  expect(processList).not.toEqual([]);
  await client.close();
  await waitForExit(processList);
});

test("does not start schedules when a one-off command opens the storage", async () => {
  const directory = createUserProject({ ".ambit/.dev.vars": "API_KEYS= me : secret , another" });
  const site = await closeAfterTest(startSite());
  const variables = { API_KEYS: "me:secret", BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: site.origin };
  const service = await launch({ variables, persistTo: join(directory, ".ambit/.wrangler/state") });
  const request = { question: QUESTION, origins: ["https://shop.invalid"] };
  const ambit = new Ambit({ url: service.url, apiKey: "secret" });
  const { id } = await ambit.runs.start(request);
  await ambit.runs.cancel(id);
  await ambit.schedules.put("often", { cron: "* * * * * *", request });
  await service.stop("SIGKILL");
  const stopped = new Date().toISOString();
  await sleep(1000);
  const { stdout } = await runAsUser(["ambit", "runs", "--json"], { directory, env: { ...variables, API_KEYS: "" } });
  expect(JSON.parse(stdout).at(-1).id).toBe(id);
  expect(JSON.parse(stdout).filter(({ createdAt }) => createdAt > stopped)).toEqual([]);
});
