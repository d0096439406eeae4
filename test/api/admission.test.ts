import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { hasUrlCredentials } from "../../src/contract/http.ts";
import { runAsUser } from "../support/doc-examples.ts";
import { createAnswerCall, startTestEnvironment } from "../support/test-environment.ts";

const { ambit, model, site, origins, addPage, ask, openSession } = await startTestEnvironment();
const question = "What does the page say?";
const { host } = new URL(site.origin);

async function getErrorMessage(method, path, body) {
  const response = await ambit.api(method, path, body);
  expect(response.status, JSON.stringify(response.body)).toBe(400);
  return response.body.error.message;
}
const saveStrategy = (name, steps) => ambit.api("PUT", `/v1/strategies/${name}`, { origins, steps });
const createGotoStep = (url) => ({ tool: "goto", input: { url } });

describe("credentials in a URL", () => {
  const REJECTION = /^(?!.*hunter2).*must not contain a user name or password.*with a profile or with secrets/s;
  const urlWithPassword = `http://ada:hunter2secret@${host}/`;

  test.each([
    urlWithPassword,
    `ada:hunter2secret@${host}`,
    `http:/:hunter2secret@${host}`,
    `https://hunter2token@${host}`,
    `ftp://ada:hunter2 secret@${host}`,
    `http://ada:hunter2/se#cret@${host}`,
  ])("rejects %s in every URL field without repeating it", async (url) => {
    await saveStrategy("open", [createGotoStep("{{url}}")]);
    const { id } = await openSession();
    const secrets = { pin: { value: "1234-5678", origins: [url] } };
    const runFields = [
      { startUrl: url },
      { origins: [url] },
      { resourceOrigins: [url] },
      { callbackUrl: url },
      { allowWrites: [`POST ${url}`] },
      { secrets },
    ];
    const requests = [
      ...runFields.flatMap((fields) => [
        ["POST", "/v1/runs", { question, origins, ...fields }],
        ["POST", "/v1/sessions", { origins, ...fields }],
        ["PUT", "/v1/presets/leak", fields],
        ["PUT", "/v1/schedules/leak", { cron: "@yearly", request: { question, origins, ...fields } }],
      ]),
      ["PUT", "/v1/strategies/leak", { steps: [createGotoStep(`${url}/{{path}}`)] }],
      ["PUT", "/v1/strategies/leak", { steps: [{ expect: { url } }] }],
      ["POST", "/v1/runs", { strategy: "open", input: { url } }],
      ["PUT", "/v1/profiles/leak", { origins, loginUrl: url }],
      ["PUT", "/v1/profiles/leak", { origins, signedIn: { url, text: "Sign out" } }],
      ["POST", `/v1/sessions/${id}/tools/goto`, { url }],
    ];
    for (const [method, path, body] of requests) expect(await getErrorMessage(method, path, body)).toMatch(REJECTION);
    expect(JSON.stringify(await ambit.events(id))).not.toContain("hunter2");
  });

  test("rejects a scheme-less token and a templated password", async () => {
    const startUrl = `hunter2token@${host}`;
    expect(await getErrorMessage("PUT", "/v1/presets/leak", { startUrl })).toMatch(REJECTION);
    expect(
      (await saveStrategy("leak", [createGotoStep(`http://ada:{{password}}@${host}`)])).body.error.message,
    ).toMatch(REJECTION);
  });

  test("rejects them in free text only for an origin of the run", async () => {
    const text = `Open ${urlWithPassword}account.`;
    for (const fields of [{ question: text }, { instructions: text }, { labels: { page: text } }])
      expect(await getErrorMessage("POST", "/v1/runs", { question, origins, ...fields })).toMatch(REJECTION);
    expect(await getErrorMessage("PUT", "/v1/presets/leak", { input: { text } })).toMatch(REJECTION);
    const run = await ask({ question: "What does http://user:password@proxy.test mean?", model: "reader" });
    expect(run.reason).toBe("not_found");
  });

  test("detects userinfo wherever the URL parser does", () => {
    const prefix = fc.constantFrom("http://", "HTTPS:", "http:\\", " ht\ttp://", "https:///", "//");
    const userinfo = fc.string({ unit: fc.constantFrom(..."a1:@/\\?#[]% \t"), maxLength: 6 });
    const check = (start, middle) => {
      const text = `${start}${middle}@example.test/`;
      const url = URL.parse(text, "ws://base.test");
      return !(url?.username || url?.password) || hasUrlCredentials(text);
    };
    return fc.assert(fc.property(prefix, userinfo, check), { seed: 9, numRuns: 3000 });
  });

  test.each([
    "/@ada",
    "logo@2x.png",
    "https://a.test/@ada",
    "http://[::1]:80/?to=a@b.test",
    "a.test:8080/u:v@w",
    "mailto:ada@a.test",
  ])("accepts %s", (url) => {
    expect(hasUrlCredentials(url)).toBe(false);
  });
});

test("accepts a scheme-less startUrl that has a URL in its query", async () => {
  const { body } = await ambit.api("PUT", "/v1/presets/login", {
    origins: ["example.test"],
    startUrl: "example.test/login?next=https://x",
  });
  expect(body.error).toBeUndefined();
});

describe("a pattern that backtracks exponentially", () => {
  const TEXT = "Premium annual subscription for three named users in Northern Europe!";
  const schema = { type: "object", properties: { plan: { type: "string", pattern: "^(\\w+\\s?)*$" } } };

  test("ends the run with schema_violation when it is in outputSchema", async () => {
    const url = addPage(`<p>${TEXT}</p>`);
    model.script(call("goto", { url }), createAnswerCall(url, TEXT, { data: { plan: TEXT } }));
    expect(await ask({ outputSchema: schema })).toMatchObject({ status: "failed", reason: "schema_violation" });
  });

  test("rejects the input when it is in inputSchema", async () => {
    await ambit.api("PUT", "/v1/strategies/plan", { origins, inputSchema: schema, steps: [{ tool: "read" }] });
    const message = await getErrorMessage("POST", "/v1/runs", { strategy: "plan", input: { plan: TEXT } });
    expect(message).toContain("/plan: String does not match pattern.");
  });
});

test("rejects a dry run of a strategy without a commit step", async () => {
  const purchaseUrl = addPage("<p>Bought.</p>");
  await saveStrategy("buy", [
    createGotoStep(addPage(`<a href="${purchaseUrl}">Buy</a>`)),
    { tool: "click", input: { role: "link", name: "Buy" } },
  ]);
  await ambit.api("PUT", "/v1/presets/rehearsal", { strategy: "buy", dryRun: true });
  for (const request of [{ strategy: "buy", dryRun: true }, { preset: "rehearsal" }])
    expect(await getErrorMessage("POST", "/v1/runs?wait=60", request)).toMatch(
      /^dryRun: strategy "buy" has no commit step/,
    );
  expect(site.requests.filter(({ path }) => purchaseUrl.endsWith(path))).toEqual([]);
});

test("rejects a task that needs a model when the run has none", async () => {
  const task = { question: "Cancel my subscription.", origins, permissions: ["read", "act"] };
  await saveStrategy("assisted", [{ tool: "extract", input: { instruction: "The plan." } }]);
  const expectRejections = async (fields, fix) => {
    await ambit.api("PUT", "/v1/presets/task", { ...task, ...fields });
    for (const [method, path, body] of [
      ["POST", "/v1/runs", { ...task, ...fields }],
      ["POST", "/v1/runs", { preset: "task" }],
      ["POST", "/v1/runs", { strategy: "assisted", ...fields }],
      ["PUT", "/v1/schedules/task", { cron: "@yearly", request: { preset: "task" } }],
    ])
      expect(await getErrorMessage(method, path, body)).toMatch(new RegExp(`needs a model.*${fix}`));
  };
  await expectRejections({ model: "reader" }, 'Remove "model": "reader"');
  await ambit.restart({ MODEL: "" });
  await expectRejections({}, "Set MODEL");
  const { stderr } = await runAsUser(["ambit", "ask", "--site", site.origin, "--allow", "act", task.question], {
    ambit,
  });
  expect(stderr).toMatch(/needs a model.*Set MODEL/);
});
