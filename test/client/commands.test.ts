import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { startClub } from "../login/club-site.ts";
import { createUserProject, findExample, runExample } from "../support/doc-examples.ts";
import { WAIT_OPTIONS } from "../support/test-environment.ts";
import { QUESTION, QUOTE, spawnAsUser, startShopEnvironment } from "./support.ts";

const { ambit, shop, site, addPage, model, exampleOptions, runCli, createAnswerSteps, submitSteps, takePosts } =
  await startShopEnvironment();
const { client } = ambit;
const runCliJson = async (args, options) => JSON.parse((await runCli([...args, "--json"], options)).stdout);
beforeEach(() => void takePosts());

test("lists, shows, rechecks and deletes runs", async () => {
  model.script(...createAnswerSteps());
  const { id } = await client.ask({ question: QUESTION, origins: [shop.origin], labels: { team: "help" } });
  const { stdout } = await runExample("docs/cli.md", "Runs", exampleOptions);
  expect(stdout).toContain(`found  ${shop.origin}/refunds  ${QUOTE}`);
  expect(await runCliJson(["runs", "--label", "team=help"])).toMatchObject([{ id }]);
  expect((await runCli(["runs", "events", id])).stdout).toMatch(/tool_call +Goto http/);
  expect((await runCli(["runs", "follow", id])).exitCode).toBe(0);
  await runCli(["runs", "delete", id]);
  expect(await runCli(["runs", "get", id])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("no run") });
  expect((await runCli(["runs"], { env: { AMBIT_API_KEY: "wrong" } })).exitCode).toBe(2);
});

describe("session", () => {
  test("reuses one session across the commands of the documented example", async () => {
    const { stdout, directory } = await runExample("docs/cli.md", "Session", exampleOptions);
    expect(stdout).toMatch(/textbox "Message"[\s\S]*completed\/closed/);
    expect(readdirSync(join(directory, "shots"))).toHaveLength(1);
    const closed = await runCli(["session", "read"], { directory });
    expect(closed).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("No session is open") });
  });

  test("converts flags to typed input, and a tool failure to the exit code", async () => {
    const directory = createUserProject({ "my receipt.txt": "Paid." });
    const runSessionCommand = (...args) => runCli(["session", ...args], { directory });
    await runSessionCommand("open", "--site", site.origin, "--allow", "act,files");
    await runSessionCommand(
      "goto",
      addPage('<input id=name><input type=file id=file onchange="out.append(files[0].name)"><p id=out>'),
    );
    expect((await runSessionCommand("fill", "--fields", '[{selector: "#name", text: "007"}]')).exitCode).toBe(0);
    expect((await runSessionCommand("wait", "--seconds", "0.1")).exitCode).toBe(0);
    await runSessionCommand("upload", "my receipt.txt", "--selector", "#file");
    expect((await runSessionCommand("call", "read", "{}")).stdout).toContain("my receipt.txt");
    expect(await runSessionCommand("goto", shop.origin)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^origin_refused/),
    });
    expect(await runSessionCommand("goto")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("url") });
    await runSessionCommand("close");
  });
});

describe("strategy", () => {
  test("dry-runs, saves and runs the strategy of the documented example", async () => {
    const files = { "contact.json": findExample("docs/cli.md", "Strategy", exampleOptions).code };
    const { stdout } = await runExample("docs/cli.md", "Strategy", { ...exampleOptions, files, language: "sh" });
    expect(stdout).toMatch(/completed\/dry_run[\s\S]*completed\/confirmed/);
    expect(takePosts()).toMatchObject([{ body: "message=A+catalog%2C+please." }]);
    expect((await client.strategies.list()).map(({ name }) => name)).toEqual(["contact"]);
  });

  test("accepts the output of draft as the input of put", async () => {
    model.script(...submitSteps);
    const { id } = await client.ask({
      question: "Send it.",
      origins: [shop.origin],
      permissions: ["act"],
      allowWrites: "all",
    });
    const draft = await runCli(["strategy", "draft", id]);
    expect((await runCli(["strategy", "put", "drafted", "-"], { input: draft.stdout })).exitCode).toBe(0);
    expect(await runCliJson(["strategy", "get", "drafted"])).toMatchObject({ name: "drafted", origins: [shop.origin] });
  });

  test("runs without a service, uploads a file and updates the --state file", async () => {
    const club = await startClub();
    club.pages["/claim"] = '<input type=file id=file onchange="out.append(files[0].name)"><p id=out>';
    const steps = [
      { tool: "goto", input: { url: club.origin } },
      { expect: { text: "Signed in as a member" } },
      { tool: "goto", input: { url: `${club.origin}/claim` } },
      { tool: "upload", input: { selector: "#file", file: "{{receipt}}" } },
      { expect: { selector: "#out", pattern: "\\S+" }, save: "name" },
    ];
    const state = club.state();
    const otherSite = { name: "id", value: "theirs", domain: ".other.example", path: "/" };
    const files = {
      "claim.json": JSON.stringify({ origins: [club.origin], steps }),
      "login.json": JSON.stringify({ ...state, cookies: [otherSite, ...state.cookies] }),
      "bill.txt": "Paid.",
    };
    const args = [
      "strategy",
      "run",
      "claim.json",
      "--state",
      "login.json",
      "--input",
      '{receipt: {$file: "bill.txt"}}',
      "--json",
    ];
    const { stdout, directory } = await runCli(args, { ambit: undefined, files });
    expect(JSON.parse(stdout)).toMatchObject({ status: "completed", data: { name: "bill.txt" } });
    const { cookies } = JSON.parse(readFileSync(join(directory, "login.json"), "utf8"));
    expect(cookies).toMatchObject([otherSite, { name: "sid", value: club.sid }]);
    expect(club.sid).not.toBe(state.cookies[0].value);
    expect(statSync(join(directory, "login.json")).mode & 0o777).toBe(0o600);
  });
});

describe("login", () => {
  test("captures a login, exports it, probes it from its file and imports it", async () => {
    const club = await startClub();
    const check = ["--signed-in-url", `${club.origin}/`, "--signed-in-text", "Signed in"];
    const directory = createUserProject();
    const loginProcess = spawnAsUser(["ambit", "login", "club", "--site", `${club.origin}/enter`, ...check], {
      ambit,
      directory,
    });
    await loginProcess.waitForOutput(/\/watch\/[\s\S]*Press Enter/);
    await vi.waitUntil(() => club.sid, WAIT_OPTIONS);
    // The CLI prompts again if the sign-in has not completed.
    do loginProcess.type("");
    while ((await loginProcess.waitForOutput(/Press Enter|signed_in/))[0] === "Press Enter");
    expect([await loginProcess.exited, loginProcess.output]).toEqual([
      0,
      expect.stringContaining("signed_in: 1 cookie"),
    ]);

    await runCli(["login", "export", "club", "login.json"], { directory });
    const options = { ambit, directory, replace: { "https://club.example.com": club.origin } };
    expect((await runExample("docs/cli.md", "Login", options)).stdout).toBe("Signed in.\n");
    // The site has rotated its cookie, and only the file has the new value.
    const expiredProbe = await runCli(["login", "probe", "club"]);
    expect(expiredProbe).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("needs_reauth") });
    await runCli(["login", "import", "club", "login.json"], { directory });
    expect(await runCliJson(["login", "probe", "club"])).toMatchObject({ signedIn: true });
    expect((await runCliJson(["login", "list"])).map(({ name }) => name)).toEqual(["club"]);
  });

  test("saves nothing and cancels the capture if stdin closes", async () => {
    const { exitCode, directory } = await runCli(["login", "--site", site.origin, "--state", "new.json"]);
    expect([exitCode, readdirSync(directory)]).toEqual([1, ["node_modules"]]);
    expect((await client.runs.list({ limit: 1 })).runs).toMatchObject([{ kind: "capture", status: "cancelled" }]);
  });
});
