import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { startClub } from "../login/club-site.ts";
import { createUserProject, findExample, runAsUser } from "../support/doc-examples.ts";
import { QUESTION, QUOTE, startShopEnvironment } from "./support.ts";

const { ambit, model, shop, exampleOptions, createAnswerSteps, takePosts } = await startShopEnvironment();
const source = readFileSync(getPackagePath("action.yml"), "utf8");
const action = parse(source);
const getWorkflow = (index, replace) => findExample("docs/github-action.md", "runs-on", { index, replace }).code;
const service = { url: ambit.url, "api-key": ambit.key };

/** Runs the action's step as a runner would. */
async function runAction(providedInputs, files) {
  const directory = createUserProject({ ...files, outputs: "", summary: "" });
  const inputs = Object.entries(action.inputs).map(([name, input]) => [
    name,
    providedInputs[name] ?? input.default ?? "",
  ]);
  const env = {
    AMBIT_INPUTS: JSON.stringify(Object.fromEntries(inputs)),
    GITHUB_WORKSPACE: directory,
    GITHUB_OUTPUT: join(directory, "outputs"),
    GITHUB_STEP_SUMMARY: join(directory, "summary"),
  };
  const result = await runAsUser(["bash", "-c", `cd "$0"; ${action.runs.steps.at(-1).run}`, getPackagePath()], {
    directory,
    env,
  });
  const written = readFileSync(env.GITHUB_OUTPUT, "utf8").matchAll(/^(\w+)<<(.+)\n([\s\S]*?)\n\2$/gm);
  const outputs = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
  return { ...result, outputs, summary: readFileSync(env.GITHUB_STEP_SUMMARY, "utf8") };
}

test("answers the documented question with a service inside the job", async () => {
  const { with: inputs } = parse(getWorkflow(0)).jobs.ask.steps[1];
  const { exitCode, outputs } = await runAction(inputs, { "public/index.html": `<p>${QUOTE}</p>` });
  expect([exitCode, outputs]).toMatchObject([0, { status: "completed", answer: QUOTE }]);
  expect(Object.keys(outputs)).toEqual(Object.keys(action.outputs));
});

test("treats inputs and answers as text in the shell, the log, the outputs and the summary", async () => {
  const answer = "Yes.\nEOF\nstatus=forged\n::error::forged\n</pre><img src=x>";
  const question = `--quiet $(exit 1) "${QUESTION}"`;
  model.script(...createAnswerSteps({ answer }));
  const { stdout, outputs, summary } = await runAction({
    ...service,
    question,
    site: `${shop.origin}\r\n*.example.com\n`,
  });
  expect(outputs).toMatchObject({ status: "completed", answer });
  expect(JSON.parse(outputs.run)).toMatchObject({ question, origins: [shop.origin, "https://*.example.com"] });
  expect(stdout).toMatch(/^::stop-commands::(.+)\n[\s\S]*forged[\s\S]*\n::\1::\n$/);
  expect(summary).toContain("&lt;img");
});

test("rejects an ambiguous dry-run value, and fails the step for an expired login", async () => {
  const strategy = { ...service, command: "strategy", strategy: "contact.json", input: '{"message": "Hello"}' };
  const files = { "contact.json": findExample("docs/cli.md", "Strategy", exampleOptions).code };
  expect((await runAction({ ...strategy, "dry-run": "True" }, files)).outputs.reason).toBe("dry_run");
  expect((await runAction({ ...strategy, "dry-run": "yes" }, files)).exitCode).toBe(2);
  expect(takePosts()).toEqual([]);

  const club = await startClub();
  await ambit.client.profiles.put("club", { ...club.settings, storageState: club.state() });
  club.sid = undefined;
  const { exitCode, outputs } = await runAction({ ...service, command: "probe", profile: "club" });
  expect([exitCode, outputs.reason]).toEqual([1, "needs_reauth"]);
});

test.skipIf(spawnSync("actionlint", ["-version"]).error)(
  "actionlint accepts the action and the documented workflows",
  async () => {
    const workflows = [0, 1].map((index) => [
      `.github/workflows/${index}.yml`,
      getWorkflow(index, { "OWNER/ambit@main": "./" }),
    ]);
    const files = { ...Object.fromEntries(workflows), "action.yml": source, ".git/HEAD": "" };
    expect(await runAsUser(["actionlint"], { files })).toMatchObject({ exitCode: 0, stdout: "" });
  },
);
