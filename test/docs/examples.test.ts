import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { runExample } from "../support/doc-examples.ts";
import { createAnswerCall, GIVE_UP_CALL, startTestEnvironment } from "../support/test-environment.ts";

const { ambit, model, site, addPage, ask } = await startTestEnvironment();
const shop = addPage("<p>The shop opens at nine.</p><form method=post><button>Order</button></form>", "/");
const replace = { "https://shop.example.com": site.origin };

test("the README's first command answers from the sample site", async () => {
  const local = { "npm run ask --": "ambit ask", "examples/": `${process.cwd()}/examples/`, "npm start": "" };
  expect((await runExample("README.md", "npm run ask", { replace: local })).stdout).toContain("Sunday | 09:00 | 18:20");
});

test("the curl example starts a run and returns its answer", async () => {
  model.script(createAnswerCall(shop, "The shop opens at nine."));
  const { stdout } = await runExample("docs/runs.md", "Ask", { ambit, replace });
  expect(JSON.parse(stdout)).toMatchObject({ status: "completed", answer: "The shop opens at nine." });
});

test("the curl example opens, uses and closes a session", async () => {
  const { stdout } = await runExample("docs/runs.md", "Sessions", { ambit, replace });
  expect(stdout).toMatch(/"ok":true,"text":"The shop opens at nine.*"reason":"closed"/s);
});

test("the curl example approves a write", async () => {
  model.script(call("click", { selector: "button" }), GIVE_UP_CALL);
  const { id } = await ask({ permissions: ["act"] });
  await runExample("docs/approval.md", "Approving", { ambit, language: "sh", env: { RUN: id } });
  expect(site.requests.filter(({ method }) => method === "POST")).toHaveLength(1);
});

test("every documentation link points to an existing file and heading", () => {
  const listAnchors = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = globSync(["*.md", "docs/*.md"]).flatMap((file) => {
    const prose = readFileSync(file, "utf8").replace(/```[\s\S]*?```|`[^`\n]*`/g, "");
    return [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(file), path) : file;
      return existsSync(target) && (!anchor || listAnchors(target).includes(anchor)) ? [] : `${file}: ${link}`;
    });
  });
  expect(broken).toEqual([]);
});
