import { describe, expect, test, vi } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { findExample, runExample } from "../support/doc-examples.ts";
import { createAnswerCall, GIVE_UP_CALL, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

const { ambit, model, site, origins, addPage, ask, openSession } = await startTestEnvironment({
  worker: "test/with-model/extending.worker.ts",
  variables: { PLANNER_MODEL: "compatible/planner", PLANNER_MODEL_PRICE: "10/50" },
});
const getReceivedEvents = async () => (await ambit.api("GET", "/heard")).body;
const ACT = ["read", "act"];
const PLAN = { text: "1. Read the welcome." };
const welcome = createAnswerCall(site.origin, "Welcome.");

describe("a custom tool", () => {
  test("does not run without its permission, valid input and enough budget", async () => {
    const { quotes } = await getReceivedEvents();
    expect((await (await openSession()).call("quote", { kilos: 1 })).error.code).toBe("permission_denied");
    const paying = await openSession({ permissions: ACT, limits: { costMicros: 100_000 } });
    const codes = [];
    for (const kilos of ["one", 1, 0, 1]) codes.push((await paying.call("quote", { kilos })).error?.code);
    expect(codes).toEqual(["invalid_input", undefined, "tool_failed", "limit_exceeded"]);
    expect((await paying.close()).usage.costMicros).toBe(80_000);
    expect((await getReceivedEvents()).quotes).toBe(quotes + 1);
  });

  test("is offered to a model only with its permission", async () => {
    const isOffered = () => model.requests.at(-1).tools.some((tool) => tool.function.name === "quote");
    model.script(call("quote", { kilos: 1 }));
    expect([(await ask()).reason, isOffered()]).toEqual(["permission_denied", false]);
    model.script(PLAN, call("quote", { kilos: 1 }), welcome);
    const run = await ask({ permissions: ACT, limits: { costMicros: 1_000_000 } });
    expect([run.reason, isOffered()]).toEqual(["answered", true]);
    expect(run.usage.costMicros).toBeGreaterThan(40_000);
  });

  test("can use any key in run.memory without reading or changing ambit's own state", async () => {
    const keys = ["run", "version", "links", "secrets", "ended", "outbox/1", "writes", "kept", "refsReserved"];
    const { call: callTool } = await openSession({ startUrl: addPage("<button>Go</button>") });
    const swapAll = async (value) => (await callTool("swap", { keys, value })).data;
    await callTool("snapshot");
    expect(await swapAll("x")).toEqual(keys.map(() => null));
    await ambit.restart();
    expect(await swapAll()).toEqual(keys.map(() => "x"));
    expect(await swapAll()).toEqual(keys.map(() => null));
    expect((await callTool("snapshot")).text).toContain("Go");
  });

  test("from the docs passes the documented test", async () => {
    const files = { "worker.ts": findExample("docs/extending.md", "Add a tool").code };
    expect((await runExample("docs/extending.md", "Test it", { files })).exitCode).toBe(0);
  });
});

test("onEvent receives every event in order, and its exception is only logged", async () => {
  model.script(welcome);
  const { id, status } = await ask();
  const mine = (await getReceivedEvents()).heard.filter((each) => each.id === id);
  expect([status, mine[0].owner]).toEqual(["completed", "default"]);
  expect(mine.map(({ event }) => event)).toEqual(await ambit.events(id));
  await vi.waitFor(() => expect(ambit.logs.join()).toContain("The listener broke."), WAIT_OPTIONS);
});

describe("PLANNER_MODEL", () => {
  const getRequestedModels = () => model.requests.map((request) => request.model);

  test("plans a task first, at its own price, and the model receives the plan", async () => {
    model.script(PLAN, welcome);
    const run = await ask({ permissions: ACT });
    expect(getRequestedModels()).toEqual(["planner", "scripted"]);
    expect(model.requests[1].messages.at(-1).content).toContain(PLAN.text);
    const [plan, step] = (await ambit.events(run.id)).filter(({ type }) => type === "model_result");
    expect(plan.costMicros).toBe(10 * plan.usage.inputTokens + 50 * plan.usage.outputTokens);
    expect(run.usage).toMatchObject({ steps: 1, modelCalls: 2, costMicros: plan.costMicros + step.costMicros });
  });

  test("is not called for a question until the model is stuck", async () => {
    const isPlanned = (request) => JSON.stringify(request.messages).includes(PLAN.text);
    model.script((request) => (request.model === "planner" ? PLAN : isPlanned(request) ? welcome : call("read")));
    expect((await ask()).reason).toBe("answered");
    expect(getRequestedModels().join()).toMatch(/^(scripted,){2,}planner,scripted$/);
  });

  test("does not fail the run when it fails", async () => {
    model.script((request) => (request.model === "planner" ? { status: 400 } : welcome));
    expect((await ask({ permissions: ACT })).reason).toBe("answered");
  });
});

test("previousRun gives the model the earlier answer, whose quotes must be shown again to be cited", async () => {
  const url = addPage("<p>The ferry leaves at nine.</p>");
  model.script(createAnswerCall(url, "The ferry leaves at nine."));
  const first = await ask({ question: "When is the ferry?", startUrl: url });
  site.pages[new URL(url).pathname] = "<p>The ferry leaves at ten.</p>";
  model.script(createAnswerCall(url, "The ferry leaves at nine."), createAnswerCall(url, "The ferry leaves at ten."));
  const next = await ask({ question: "And today?", startUrl: url, previousRun: first.id });
  expect(model.requests[0].messages.at(-1).content).toMatch(/When is the ferry\?.*at nine\..*And today\?/s);
  expect(next.sources).toMatchObject([{ quote: "The ferry leaves at ten." }]);
  model.script(GIVE_UP_CALL);
  await expect(ask({ previousRun: "run_unknown" })).rejects.toThrow("previousRun");
});

test("the browser options apply in every tab and frame, and in request headers", async () => {
  const browser = {
    userAgent: "Probe/1",
    viewport: { width: 800, height: 500 },
    locale: "de-DE",
    timezone: "Asia/Tokyo",
  };
  const url = addPage(`<script>document.write([navigator.userAgent, navigator.language, (0.5).toLocaleString(),
    new Date(0).getHours(), top === self ? innerWidth + "x" + innerHeight : "framed"].join(" "))</script>`);
  const tab = await openSession({ origins, browser });
  for (const newTab of [false, true])
    expect((await tab.call("goto", { url, newTab })).text).toBe("Probe/1 de-DE 0,5 9 800x500");
  const framed = await tab.call("goto", { url: addPage(`<iframe sandbox=allow-scripts src="${url}"></iframe>`) });
  expect(framed.text).toContain("Probe/1 de-DE 0,5 9 framed");
  for (const { headers } of site.requests.filter(({ path }) => url.endsWith(path)))
    expect(headers).toMatchObject({ "user-agent": "Probe/1", "accept-language": expect.stringMatching(/^de-DE/) });
});
