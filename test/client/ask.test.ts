import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { escapeControlCharacters } from "../../src/client/cli/terminal.ts";
import { call } from "../../src/client/testing/index.ts";
import { createUserProject, runExample } from "../support/doc-examples.ts";
import { GIVE_UP_CALL, WAIT_OPTIONS } from "../support/test-environment.ts";
import { QUESTION, QUOTE, spawnAsUser, spawnInTerminal, startShopEnvironment } from "./support.ts";

const { ambit, shop, model, exampleOptions, runCli, createAnswerSteps, submitSteps, takePosts } =
  await startShopEnvironment();
const ask = (flags, options) => runCli(["ask", QUESTION, "--site", shop.origin, ...flags], options);
const TASK = `ambit ask "Send the form." --site ${shop.origin} --allow act`;
beforeEach(() => void takePosts());

test("runs the documented examples on a site and on a directory", async () => {
  model.script((_, latest) => {
    const url = /http:\/\/127[^\s")]+refunds[^\s")#]*/.exec(latest)?.[0];
    return url && latest.includes(QUOTE)
      ? call("answer", { answer: "Two weeks.", sources: [{ url, quote: QUOTE }] })
      : createAnswerSteps()[0];
  });
  const files = { "public/help/refunds.html": `<h1>Refunds</h1><p>${QUOTE}</p>` };
  const { stdout, stderr, directory } = await runExample("docs/cli.md", "Ask", { ...exampleOptions, files });
  expect(stdout).toMatch(`Two weeks.\n\nSources\n[1] Refunds\n    > ${QUOTE}\n    ${shop.origin}/refunds#:~:text=`);
  expect(stderr).toMatch(/\[\d+ pages?, \$[\d.]+, [\d.]+ s\] Asking compatible\/scripted/);
  expect(stderr).toContain(`Blocked requests to ${shop.elsewhere.origin}`);
  expect(stderr).not.toContain("/watch/");
  const run = JSON.parse(readFileSync(join(directory, "run.json"), "utf8"));
  expect(run).toMatchObject({ status: "completed", sources: [{ url: expect.stringMatching(/help\/refunds.html$/) }] });
});

test("passes every flag to the run, and accepts files with a BOM, CRLF and comments", async () => {
  model.script(call("screenshot"), ...createAnswerSteps({ data: { days: 14 } }));
  const files = {
    "schema.json":
      '\ufeff{\r\n  // in days\r\n  "type": "object", "properties": { "days": { "type": "integer" }, },\r\n}',
    "request.json": '{"limits": {"steps": 7, "pages": 1}, "labels": {"from": "file"}}',
  };
  const { stdout, exitCode, directory } = await runCli(
    [
      ...["ask", "-", "--site", ` ${shop.origin.slice("http://".length)}/contact`, "--site", "*.example.com"],
      ...["--resource", shop.elsewhere.origin, "--allow", "Act, screenshot", "--schema", "schema.json"],
      ...["--request", "request.json", "--limit", "pages=9", "--label", "team=a=b", "--secret", "pin=PIN"],
      ...["--instructions", "Be brief.", "--model", "scripted", "--save", "output", "--json", "--quiet"],
    ],
    { files, input: `${QUESTION}\r\n`, env: { PIN: "hush-4711" } },
  );
  expect(JSON.parse(stdout)).toMatchObject({
    question: QUESTION,
    origins: [shop.origin, "https://*.example.com"],
    startUrl: `${shop.origin}/contact`,
    resourceOrigins: [shop.elsewhere.origin],
    permissions: ["read", "act", "screenshot"],
    limits: { steps: 7, pages: 9 },
    labels: { from: "file", team: "a=b" },
    data: { days: 14 },
  });
  expect(exitCode).toBe(0);
  expect(JSON.stringify(model.requests[0])).toMatch(/^(?=.*Be brief\.)(?=.*\bpin\b)(?!.*hush-4711)/);
  expect(readdirSync(join(directory, "output"))).toHaveLength(1);
});

test.each([
  [[], /Missing question/],
  [[QUESTION, "--site", "./no-such"], /no such file or directory/],
  [[QUESTION, "--site", "guide.html"], /no such file or directory/],
  [[QUESTION, "--site", "*.com"], /origins: .*public suffix/],
  [[QUESTION, "--site", "ada:hunter2@intranet"], /^(?!.*hunter2).*user name or password/],
  [[QUESTION, "--allow", "fly"], /Expected one of: read, act/],
  [[QUESTION, "--limit", "pages=many"], /non-negative integer/],
  [[QUESTION, "--schema", "missing.json"], /missing.json: no such file/],
  [[QUESTION, "--schema", "broken.json"], /broken.json is not valid JSON: .* 2:/],
  [[QUESTION, "--schema", "wide.json"], /wide.json: invalid UTF-8/],
  [[QUESTION, "--secret", "pin=1234"], /^(?!.*1234).*expected the name of a non-empty environment variable/],
  [[QUESTION, "--sight", "x"], /unknown option/],
])("ask %j is a usage error", async (args, message) => {
  const files = { "broken.json": '{\n"type" "object"}', "wide.json": Buffer.from("\ufeff{}", "utf16le") };
  const result = await runCli(["ask", ...args, "--json"], { files });
  expect(result).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("exits with 1 unless the run completes, and escapes control characters from the model", async () => {
  model.script(call("give_up", { reason: "not_found", message: "No\u001b]0;title\u0007\u009b2J\r\u202e." }));
  const { stdout, stderr, exitCode } = await ask(["--verbose"]);
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^blocked\/not_found: No/)]);
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

test("escaping control characters leaves JSON equivalent", async () => {
  const property = fc.property(fc.string({ unit: "binary" }), fc.string({ unit: "binary-ascii" }), (...texts) => {
    expect(JSON.parse(escapeControlCharacters(JSON.stringify(texts)))).toEqual(texts);
    expect(escapeControlCharacters(texts.join())).not.toMatch(/[^\P{Cc}\t\n]/u);
  });
  await fc.assert(property, { seed: 1 });
});

describe("with no terminal", () => {
  test("ends the run at a pause, and sends no write", async () => {
    model.script(...submitSteps);
    const { stdout, stderr, exitCode } = await ask(["--allow", "act"], { input: "y\n" });
    expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^failed\/expired/)]);
    expect(stderr).toContain("--allow-write");
    expect(takePosts()).toEqual([]);
  });

  test("waits for another command to resume the run if pauseMs is set", async () => {
    model.script(...submitSteps);
    const askProcess = spawnAsUser(["sh", "-c", `exec ${TASK} --limit pauseMs=100000`], { ambit });
    const [, id] = await askProcess.waitForOutput(/ambit runs resume (\w+)/);
    expect((await runCli(["runs", "resume", id])).exitCode).toBe(2);
    expect((await runCli(["runs", "resume", id, "--approve"])).exitCode).toBe(0);
    expect(await askProcess.exited).toBe(0);
    expect(takePosts()).toHaveLength(1);
  });

  test("cancels the run on SIGINT", async () => {
    model.script(() => new Promise(() => undefined));
    const askProcess = spawnAsUser(["ambit", "ask", QUESTION, "--site", shop.origin], { ambit });
    const [, id] = await askProcess.waitForOutput(/Started (\w+)/);
    askProcess.child.kill("SIGINT");
    expect(await askProcess.exited).toBe(130);
    expect((await ambit.client.runs.get(id)).status).toBe("cancelled");
  });
});

describe("at a terminal", () => {
  test("shows a write, and sends it only on a yes typed after the prompt", async () => {
    model.script(...submitSteps);
    const askProcess = spawnInTerminal(TASK, { ambit });
    askProcess.type("y\ny\ny");
    const [watchUrl] = await askProcess.waitForOutput(/http\S+\/watch\/[\w.-]+/);
    await askProcess.waitForOutput(/\| POST http\S+\/contact\s+\| message=[\s\S]*Send it\?/);
    expect((await fetch(watchUrl)).status).toBe(200);
    askProcess.type("perhaps");
    await askProcess.waitForOutput(/Send it\?/);
    expect(takePosts()).toEqual([]);
    askProcess.type(" Yes ");
    expect(await askProcess.exited).toBe(0);
    expect(takePosts()).toHaveLength(1);
  });

  test("prints a link for a handoff, and passes a denial's message to the model", async () => {
    model.script(
      call("handoff", { kind: "question", message: "Which size?" }),
      ...submitSteps.slice(0, 2),
      GIVE_UP_CALL,
    );
    const askProcess = spawnInTerminal(TASK, { ambit, directory: createUserProject() });
    await askProcess.waitForOutput(/Which size\?[\s\S]*Take over the browser at http\S+[\s\S]*Your answer/);
    askProcess.type("The large one.");
    await askProcess.waitForOutput(/Send it\?/);
    askProcess.type("no: ring them instead");
    expect(await askProcess.exited).toBe(1);
    await vi.waitFor(() => expect(JSON.stringify(model.requests.at(-1))).toMatch(/large one.*ring them/), WAIT_OPTIONS);
    expect(takePosts()).toEqual([]);
  });
});
