import { expect, test, vi } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { isAllowedPostUrl } from "../../src/policy/scope.ts";
import { runExample } from "../support/doc-examples.ts";
import { createAnswerCall, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { startReceiver, WEBHOOK_SECRET } from "./receiver.ts";

const { ambit, model, site, otherSite, origins, ask, openSession } = await startTestEnvironment({
  variables: { WEBHOOK_SECRET },
});
const endpoint = await startReceiver();

/** Creates an ended run cheaply: a session that never launches a browser. */
const endRun = async (callbackUrl) => (await openSession({ callbackUrl })).close();
const listDeliveries = (id, count) =>
  vi.waitFor(async () => {
    const events = (await ambit.events(id)).filter(({ type }) => type === "delivery");
    expect(events).toHaveLength(count);
    return events;
  }, WAIT_OPTIONS);

test("delivers signed pause and end callbacks in order after a failed first attempt", async () => {
  const hook = endpoint(500);
  model.script(
    call("goto", { url: site.origin }),
    call("handoff", { kind: "question", message: "Which year?" }),
    createAnswerCall(`${site.origin}/`, "Welcome."),
  );
  const { id } = await ask({ callbackUrl: hook.url, watch: "interact" });
  await ambit.api("POST", `/v1/runs/${id}/resume`, { message: "This one." });
  const [first, second, third] = await hook.waitForCallbacks(3);
  expect(first).toMatchObject({ type: "run.paused", data: { id, pending: { message: "Which year?" } } });
  expect(second).toEqual(first);
  expect(third).toMatchObject({ type: "run.ended", data: { id, status: "completed", answer: "Welcome." } });
  const ids = hook.attempts.map(({ headers }) => headers["webhook-id"]);
  expect([ids[1] === ids[0], ids[2] === ids[0]]).toEqual([true, false]);
  expect(await listDeliveries(id, 3)).toMatchObject([
    { to: "callback", attempt: 1, ok: false, message: expect.stringContaining("500") },
    { attempt: 2, ok: true },
    { attempt: 1, ok: true },
  ]);
});

test("does not follow redirects, stops retrying on HTTP 410, and does not log the URL", async () => {
  const hook = endpoint([307, { location: otherSite.origin }], 410);
  const { id } = await endRun(`${hook.url}?token=hush`);
  const events = await listDeliveries(id, 2);
  expect(events[1]).toMatchObject({ ok: false, message: expect.stringMatching(/410.*not be retried/) });
  expect(otherSite.requests).toEqual([]);
  expect(JSON.stringify(events)).not.toContain("hush");
});

test("retries after a connection reset", async () => {
  const { id } = await endRun(endpoint("reset").url);
  expect(await listDeliveries(id, 2)).toMatchObject([{ ok: false }, { ok: true }]);
});

test("honours Retry-After and retries from the alarm after a crash", async () => {
  const hook = endpoint([429, { "retry-after": "3" }]);
  const { id } = await endRun(hook.url);
  await listDeliveries(id, 1);
  await ambit.restart();
  const [first, second] = await hook.waitForCallbacks(2);
  expect(second).toEqual(first);
  expect(hook.attempts[1].at - hook.attempts[0].at).toBeGreaterThanOrEqual(3000);
});

test("runs the documented example", async () => {
  model.script(call("goto", { url: site.origin }), createAnswerCall(`${site.origin}/`, "Welcome."));
  const replace = {
    "https://status.example.com": site.origin,
    standardwebhooks: import.meta.resolve("standardwebhooks"),
  };
  const { stdout } = await runExample("docs/callbacks.md", "Example", { ambit, replace, env: { WEBHOOK_SECRET } });
  expect(stdout).toBe("run.ended completed Welcome.\n");
});

test.each([
  ["https://app.example.com/ambit?token=1", true, true],
  [" HTTPS://App.Example.com ", true, true],
  ["http://127.0.0.1:9000/", false, true],
  ["https://localhost/", false, true],
  ["http://2130706433/", false, true],
  ["http://app.example.com/", false, false],
  ["https://10.0.0.1/", false, false],
  ["https://[fd00::1]/", false, false],
  ["https://intranet/", false, false],
  ["https://app.internal./", false, false],
  ["https://name:word@app.example.com/", false, false],
  ["app.example.com", false, false],
])("allows %s when deployed: %s, when local: %s", (url, deployed, local) => {
  expect([false, true].map((AMBIT_LOCAL) => isAllowedPostUrl(url, { AMBIT_LOCAL }))).toEqual([deployed, local]);
});

test("rejects an invalid callbackUrl, and any callbackUrl without WEBHOOK_SECRET", async () => {
  const getError = async (callbackUrl) =>
    (await ambit.api("POST", "/v1/sessions", { origins, callbackUrl })).body.error;
  expect((await getError("not an address")).message).toMatch(/^callbackUrl: give a public https/);
  await ambit.restart({ WEBHOOK_SECRET: "" });
  expect((await getError(endpoint().url)).message).toMatch(/^callbackUrl: .*WEBHOOK_SECRET/);
});
