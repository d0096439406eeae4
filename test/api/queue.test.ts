import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { GIVE_UP_CALL, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

const { ambit, model, origins, openSession } = await startTestEnvironment({
  variables: { API_KEYS: "test-key,ana:ana-key,bo:bo-key", MAX_BROWSERS: "1", MAX_QUEUED: "4" },
});
const getAuthHeaders = (owner) => (owner ? { authorization: `Bearer ${owner}-key` } : {});
const startRun = (question, owner, fields) =>
  ambit.api("POST", "/v1/runs", { question, origins, ...fields }, getAuthHeaders(owner));
const waitForRun = async ({ body }, owner) =>
  (await ambit.api("GET", `/v1/runs/${body.id}?wait=100`, undefined, getAuthHeaders(owner))).body;

test("alternates between owners when granting browsers, and returns 429 when the queue is full", async () => {
  const activeSession = await openSession();
  await activeSession.call("read");
  model.script(GIVE_UP_CALL);
  const runs = [await startRun("first", "bo"), await startRun("second", "bo"), await startRun("third", "ana")];
  const rejected = await startRun("fourth", "ana");
  expect(rejected).toMatchObject({ status: 429, body: { error: { code: "queue_full" } } });
  expect(Number(rejected.headers.get("retry-after"))).toBeGreaterThan(0);
  expect(runs.map(({ body }) => body.status)).toEqual(["queued", "queued", "queued"]);
  await activeSession.close();
  await waitForRun(runs[1], "bo");
  expect(model.requests.map(({ messages }) => messages[1].content.split("\n")[0])).toEqual([
    "first",
    "third",
    "second",
  ]);
});

test("an owner cannot fill the queue against the other owners, and the total stays within MAX_QUEUED", async () => {
  const activeSession = await openSession();
  await activeSession.call("read");
  const responses = [];
  for (const owner of ["bo", "bo", "bo", "bo", "ana", "ana", undefined, undefined])
    responses.push({ owner, ...(await startRun("queued", owner)) });
  for (const { owner, body } of responses)
    if (body.id) await ambit.api("POST", `/v1/runs/${body.id}/cancel`, undefined, getAuthHeaders(owner));
  expect(responses.map(({ status }) => status)).toEqual([202, 202, 429, 429, 202, 429, 202, 429]);
});

test("excludes queued time from durationMs, and dequeues a cancelled run", async () => {
  const activeSession = await openSession();
  await activeSession.call("read");
  const { body } = await startRun("stays queued", undefined, { limits: { durationMs: 200 } });
  await sleep(600);
  expect((await ambit.api("GET", `/v1/runs/${body.id}`)).body.status).toBe("queued");
  expect((await ambit.api("POST", `/v1/runs/${body.id}/cancel`)).body).toMatchObject({
    status: "cancelled",
    fence: [],
  });
  await activeSession.close();
  expect((await (await openSession()).call("read")).ok).toBe(true);
});

test("enforces DAILY_COST_MICROS across concurrent runs, and MAX_BROWSER_MS", async () => {
  await ambit.restart({ MAX_BROWSERS: "2", DAILY_COST_MICROS: "22000" });
  const { promise, resolve } = Promise.withResolvers();
  model.script(() => promise);
  const first = await startRun("reserves the budget", "ana");
  await vi.waitUntil(() => model.requests.length === 1, WAIT_OPTIONS);
  expect(await waitForRun(await startRun("exceeds the budget", "ana"), "ana")).toMatchObject({
    reason: "limit_exceeded",
    message: expect.stringContaining("DAILY_COST_MICROS"),
  });
  resolve(GIVE_UP_CALL);
  await waitForRun(first, "ana");
  expect((await waitForRun(await startRun("uses the released budget", "ana"), "ana")).reason).toBe("not_found");

  await ambit.restart({ MAX_BROWSER_MS: "6000" });
  expect((await startRun("too long", undefined, { limits: { pauseMs: 6001 } })).status).toBe(400);
  model.script(call("handoff", { kind: "question", message: "Anyone there?" }));
  const paused = await startRun("exceeds MAX_BROWSER_MS");
  const ended = await vi.waitUntil(() => waitForRun(paused).then((run) => run.endedAt && run), WAIT_OPTIONS);
  expect(ended).toMatchObject({
    status: "failed",
    message: expect.stringMatching(/MAX_BROWSER_MS|durationMs/),
    limits: { pauseMs: 6000 },
  });
});
