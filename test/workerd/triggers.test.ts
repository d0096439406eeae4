import {
  createExecutionContext,
  createScheduledController,
  runDurableObjectAlarm,
  runInDurableObject,
  waitOnExecutionContext,
} from "cloudflare:test";
import { env } from "cloudflare:workers";
import { createHmac } from "node:crypto";
import { afterEach, beforeAll, expect, test, vi } from "vitest";
import worker from "../../src/worker/main.ts";

const HOUR_MS = 3_600_000;
const getScheduleStub = () => env.SCHEDULE.getByName("default");
// With the only browser leased, these runs stay in the queue and connect to nothing.
beforeAll(async () => expect(await env.GATE.getByName("gate").acquireLease("holder", "default", 0)).toBeDefined());
afterEach(() => vi.useRealTimers());

async function callApi(method, path, body?) {
  const init = { method, headers: { authorization: "Bearer test-key" }, body: JSON.stringify(body) };
  return (await worker.fetch(new Request(`https://ambit.test${path}`, init), env, createExecutionContext())).json();
}
const listRunsWithLabel = async (label) => (await callApi("GET", `/v1/runs?label=${label}`)).runs;
const saveYearly = (name, cron = "0 0 1 1 *") =>
  callApi("PUT", `/v1/schedules/${name}`, { cron, request: { question: "News?", origins: ["https://shop.test"] } });

test("the cron trigger sets a schedule's alarm again after it was lost", async () => {
  const { nextAt } = await saveYearly("lost");
  await runInDurableObject(getScheduleStub(), (_, { storage }) => storage.deleteAlarm());
  await worker.scheduled(createScheduledController(), env);
  expect(await runInDurableObject(getScheduleStub(), (_, { storage }) => storage.getAlarm())).toBe(Date.parse(nextAt));
});

test("does not repeat a due time after the clock is set back, even if the schedule is saved again", async () => {
  const { nextAt: dueAt } = await saveYearly("yearly");
  vi.setSystemTime(Date.parse(dueAt) + HOUR_MS);
  await runDurableObjectAlarm(getScheduleStub());
  vi.setSystemTime(Date.parse(dueAt) - HOUR_MS);
  const { nextAt, last } = await saveYearly("yearly", "@yearly");
  expect([last.dueAt, nextAt > dueAt]).toEqual([dueAt, true]);
  vi.setSystemTime(Date.parse(dueAt) + HOUR_MS);
  await runDurableObjectAlarm(getScheduleStub());
  expect(await listRunsWithLabel("schedule:yearly")).toMatchObject([{ id: last.runId, status: "queued" }]);
});

test("acknowledges a chat event before its run is stored, and starts one run however late it is redelivered", async () => {
  const variables = { SLACK_SIGNING_SECRET: "secret", VAULT_KEY: "k".repeat(16), ALLOWED_ORIGINS: "https://shop.test" };
  const event = { type: "app_mention", user: "U1", channel: "C1", ts: "1.1", text: "<@UBOT> News?" };
  const body = JSON.stringify({ type: "event_callback", event_id: "Ev1", event });
  const ctx = createExecutionContext();
  const deliver = async (bindings = {}) => {
    const timestamp = `${Math.floor(Date.now() / 1000)}`;
    const headers = {
      "content-type": "application/json",
      "x-slack-request-timestamp": timestamp,
      "x-slack-signature": `v0=${createHmac("sha256", "secret").update(`v0:${timestamp}:${body}`).digest("hex")}`,
    };
    const request = new Request("https://ambit.test/hooks/slack", { method: "POST", headers, body });
    return (await worker.fetch(request, { ...env, ...variables, ...bindings }, ctx)).status;
  };
  const reachable = Promise.withResolvers();
  const slow = {
    getByName: (id) => ({ start: (run) => reachable.promise.then(() => env.RUN.getByName(id).start(run)) }),
  };
  expect(await Promise.all([deliver({ RUN: slow }), deliver({ RUN: slow })])).toEqual([200, 200]);
  expect(await listRunsWithLabel("chat:slack")).toEqual([]);
  reachable.resolve();
  vi.setSystemTime(Date.now() + 360_000);
  expect(await deliver()).toBe(200);
  await waitOnExecutionContext(ctx);
  expect(await listRunsWithLabel("chat:slack")).toHaveLength(1);
});
