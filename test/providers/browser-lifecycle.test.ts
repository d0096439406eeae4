import { afterAll, describe, expect, test, vi } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { startMockBrowserBinding } from "../support/mock-browser-binding.ts";
import { createAnswerCall, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

const binding = await startMockBrowserBinding();
const { ambit, model, site, origins, addPage, ask, openSession } = await startTestEnvironment(binding);
afterAll(binding.close);
const welcome = createAnswerCall(`${site.origin}/`, "Welcome.");
const question = "Is there a welcome?";
const hangForever = () => new Promise(() => {});
const waitUntilAllClosed = () => vi.waitUntil(() => binding.sessions.size === 0, WAIT_OPTIONS);

test("launches the browser with guardrails and an idle timeout, and reports the fence layer", async () => {
  model.script(welcome);
  const run = await ask({ question, resourceOrigins: ["https://*.cdn.test"] });
  expect(binding.launches.at(-1)).toEqual({
    query: "keep_alive=90000",
    guardrails: { allowedDomains: ["127.0.0.1", "*.cdn.test"] },
  });
  expect(run).toMatchObject({ status: "completed", fence: ["interception", "proxy", "webrtc", "guardrails"] });
});

test("retries the browser launch after HTTP 429", async () => {
  binding.launchErrors.push([429, "Rate limit exceeded"], [429, "Rate limit exceeded"]);
  expect((await ask({ question })).status).toBe("completed");
});

test.each([
  [429, "Browser time limit exceeded for today", /renews at 00:00 UTC/],
  [400, "Invalid guardrails", /Invalid guardrails/],
])("does not retry the launch after HTTP %i with %j", async (status, body, message) => {
  binding.launches.length = 0;
  binding.launchErrors.push([status, body]);
  expect(await ask()).toMatchObject({
    status: "failed",
    reason: "browser_error",
    message: expect.stringMatching(message),
  });
  expect(binding.launches).toHaveLength(1);
});

describe("releases the browser when a run ends, even if the first release fails", () => {
  const startRun = async (request) => {
    const { id } = (await ambit.api("POST", "/v1/runs", { question, origins, ...request })).body;
    await vi.waitUntil(() => model.requests.length > 0, WAIT_OPTIONS);
    return id;
  };

  test.each([
    ["answered", welcome, {}],
    ["model_error", { status: 400 }, {}],
    ["limit_exceeded", welcome, { limits: { costMicros: 1 } }],
    ["expired", call("handoff", { kind: "login", message: "Sign in." }), { limits: { pauseMs: 300 } }],
  ])("%s", async (reason, step, request) => {
    await waitUntilAllClosed();
    binding.releaseErrors.push(500);
    model.script(step);
    const { id } = await ask({ question, ...request });
    await vi.waitUntil(async () => (await ambit.wait(id)).reason === reason, WAIT_OPTIONS);
    await waitUntilAllClosed();
    expect(binding.releaseErrors).toEqual([]);
  });

  test("cancelled", async () => {
    binding.releaseErrors.push(500);
    model.script(hangForever);
    await ambit.api("POST", `/v1/runs/${await startRun()}/cancel`);
    await waitUntilAllClosed();
    expect(binding.releaseErrors).toEqual([]);
  });

  test("after a restart, which resumes the run without repeating a completed model call", async () => {
    const url = addPage("<p>The vault opens at noon.</p>");
    model.script(call("goto", { url }), hangForever, call("read"), createAnswerCall(url, "The vault opens at noon."));
    const id = await startRun();
    await vi.waitUntil(() => model.requests.length === 2, WAIT_OPTIONS);
    binding.releaseErrors.push(500);
    await ambit.restart();
    await vi.waitUntil(() => model.requests.length === 4, WAIT_OPTIONS);
    await waitUntilAllClosed();

    expect(model.requests[2].messages).toEqual(model.requests[1].messages);
    expect(model.requests[3].messages.at(-1).content).toMatch(/browser was lost.*The vault opens at noon/s);
    const { status, usage } = await ambit.wait(id);
    const lost = (await ambit.events(id)).filter(({ type }) => type === "model_call")[1];
    expect(status).toBe("completed");
    expect(usage.costMicros).toBe(usage.inputTokens + 5 * usage.outputTokens + lost.reservedMicros);
  });

  test("but the sweep does not close browsers that ambit did not launch", async () => {
    const foreignSession = { close: vi.fn() };
    binding.sessions.set("theirs", foreignSession);
    expect((await fetch(`${ambit.url}/cdn-cgi/local/scheduled`)).ok).toBe(true);
    expect(binding.sessions.delete("theirs")).toBe(true);
    expect(foreignSession.close).not.toHaveBeenCalled();
  });
});

describe("a session", () => {
  test("launches its browser on first use and shares no storage with another session", async () => {
    await waitUntilAllClosed();
    const url = addPage(
      `<script>document.write("Seen: " + (document.cookie || localStorage.seen || "no")); document.cookie = localStorage.seen = "yes"</script>`,
    );
    const first = await openSession();
    expect(binding.sessions.size).toBe(0);
    await first.call("goto", { url });
    await first.close();
    expect((await (await openSession()).call("goto", { url })).text).toBe("Seen: no");
  });

  test("executes calls in order and enforces its permissions and limits", async () => {
    const activeSession = await openSession({ limits: { pages: 3 } });
    const slow = addPage(() => new Promise((resolve) => setTimeout(resolve, 300, "<p>Slow.</p>")));
    const navigation = activeSession.call("goto", { url: slow });
    await vi.waitUntil(() => site.requests.some(({ path }) => slow.endsWith(path) && path !== "/"), WAIT_OPTIONS);
    expect((await activeSession.call("read")).text).toBe((await navigation).text);
    expect((await activeSession.call("click", { selector: "p" })).error.code).toBe("permission_denied");
    expect((await activeSession.call("answer", {})).error.code).toBe("invalid_input");
    for (const ok of [true, true, false]) expect((await activeSession.call("goto", { url: "/" })).ok).toBe(ok);
    expect(await activeSession.close()).toMatchObject({
      status: "completed",
      reason: "closed",
      usage: { pages: 3, modelCalls: 0 },
    });
    expect((await ambit.api("POST", `/v1/sessions/${activeSession.id}/tools/read`)).status).toBe(409);
  });

  test("replaces a crashed browser and reports the loss", async () => {
    await waitUntilAllClosed();
    const activeSession = await openSession();
    await activeSession.call("goto", { url: "/" });
    await [...binding.sessions.values()][0].close();
    await vi.waitUntil(async () => (await ambit.events(activeSession.id)).at(-1).state === "lost", WAIT_OPTIONS);
    expect((await activeSession.call("goto", { url: "/" })).text).toMatch(/tabs, cookies and refs are gone.*Welcome/s);
    expect(binding.sessions.size).toBe(1);
  });

  test.each(["idleMs", "durationMs"])("closes at its %s", async (limit) => {
    const { id } = await openSession({ limits: { [limit]: 300 } });
    expect(await ambit.wait(id)).toMatchObject({ reason: "closed", message: expect.stringContaining(limit) });
  });
});
