import { execFile } from "node:child_process";
import { cpSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { createUserProject, findExample, runAsUser } from "../support/doc-examples.ts";
import { QUESTION, QUOTE, spawnAsUser } from "./support.ts";

const run = promisify(execFile);
const root = mkdtempSync(join(tmpdir(), "ambit-package-"));
const project = join(root, "a project");
const installed = join(project, "node_modules/ambit");
afterAll(() => rmSync(root, { recursive: true, force: true }));

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

// Packs an unbuilt copy of the repository, and installs it with only its declared dependencies.
beforeAll(async () => {
  const copy = join(root, "checkout");
  const { stdout: tracked } = await run("git", ["ls-files", "-co", "--exclude-standard", "-z"], {
    cwd: getPackagePath(),
  });
  for (const file of tracked.split("\0").filter(Boolean)) cpSync(getPackagePath(file), join(copy, file));
  link(getPackagePath("node_modules"), join(copy, "node_modules"));
  await run("npm", ["pack", "--loglevel=error", "--pack-destination", root], { cwd: copy });
  mkdirSync(installed, { recursive: true });
  await run("tar", ["-xzf", globSync(join(root, "*.tgz"))[0], "-C", installed, "--strip-components=1"]);
  const { dependencies } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  for (const name of [...Object.keys(dependencies), "@types/node", "@cloudflare/workers-types"])
    link(getPackagePath("node_modules", name), join(project, "node_modules", name));
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
}, 240_000);

const runInProject = (command) => runAsUser(["sh", "-c", 'cd "$0" && exec "$@"', project, ...command]);

test("the installed command runs ask and serve, and stores its state in XDG_DATA_HOME", async () => {
  const { bin } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  const ambit = join(installed, bin.ambit);
  const before = globSync(["**", "**/.*"], { cwd: installed });
  const directory = createUserProject({ "docs/index.html": `<p>${QUOTE}</p>` });
  const env = { AMBIT_HOME: undefined, XDG_DATA_HOME: join(directory, "data") };
  const askResult = await runAsUser([ambit, "ask", QUESTION, "--site", "docs"], { directory, env });
  expect(askResult).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(QUOTE) });

  await spawnAsUser([ambit, "serve", "--port", "0"], { directory, env }).waitForOutput(/Ready on/);
  expect((await runAsUser([ambit, "runs", "list", "--json"], { directory, env })).stdout).toBe("[]\n");
  expect(readFileSync(join(directory, "data/ambit/.dev.vars"), "utf8")).toContain("API_KEYS=");
  expect(globSync(["**", "**/.*"], { cwd: installed })).toEqual(before);
});

test("the documented test passes with the installed testing kit and the documented custom Worker", async () => {
  writeFileSync(join(project, "worker.ts"), findExample("docs/extending.md", "Add a tool").code);
  const replace = { "{ variables: model.variables }": '{ variables: model.variables, worker: "worker.ts" }' };
  const ownTool = `test("its own tool", async () => {
    const session = await ambit.session({ origins: [site.origin] });
    assert.match(JSON.stringify(await session.call("count_words", { word: "refunds" })), /1 times/);
  });`;
  writeFileSync(
    join(project, "kit.test.ts"),
    findExample("docs/testing.md", "A first test", { replace }).code + ownTool,
  );
  const result = await runInProject(["node", "--test-reporter=tap", "kit.test.ts"]);
  expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("# pass 2") });
});

test("the declaration files accept the documented examples and reject type errors", async () => {
  const sdk = ["Ask a question", "Typed data", "Events and approvals", "Sessions", "Callbacks"];
  const typeErrors = `import { Ambit } from "ambit/client";
    import { startAmbit } from "ambit/testing";
    import { z } from "zod";
    declare module "ambit/client" { interface ToolInputs { stock: { article: string } } }
    const session = new Ambit().sessions.attach("id");
    await session.call("stock", { article: "tea" });
    // @ts-expect-error
    await session.call("goto", { address: "" });
    // @ts-expect-error
    (await new Ambit().ask({ outputSchema: z.object({ days: z.int() }) })).data?.weeks;
    // @ts-expect-error
    (await startAmbit()).walk();`;
  const projects = {
    node: [
      ...sdk.map((heading) => findExample("docs/sdk.md", heading).code),
      findExample("docs/testing.md", "A first test").code,
      typeErrors,
    ],
    "@cloudflare/workers-types": [
      `${findExample("docs/extending.md", "Add a tool").code}\n// @ts-expect-error\ncreateAmbit({ tools: 1 });`,
    ],
  };
  for (const [types, sources] of Object.entries(projects)) {
    const files = sources.map((_, index) => `example-${index}.ts`);
    for (const [index, file] of files.entries()) writeFileSync(join(project, file), sources[index]);
    const options = [
      "--noEmit",
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "--lib",
      "esnext",
      "--types",
      types,
    ];
    const result = await runInProject([getPackagePath("node_modules/.bin/tsc"), ...options, ...files]);
    expect(result).toMatchObject({ exitCode: 0, stdout: "" });
  }
});

test("the command and the testing kit reject a Node.js version below 26 with one message", async () => {
  const mockVersion = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "24.16.0" })`;
  for (const args of [
    [join(installed, "scripts/ambit.mjs"), "--help"],
    ["--input-type=module", "--eval", 'import "ambit/testing"'],
    [getPackagePath("scripts/run.mjs"), "--version"],
  ]) {
    expect(await runInProject(["node", "--import", mockVersion, ...args])).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringMatching(/^ambit requires Node.js 26 or later[^\n]+\n$/),
    });
  }
});
