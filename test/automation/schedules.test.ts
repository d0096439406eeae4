import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { getNextDueTime } from "../../src/policy/cron.ts";
import { findFilesContaining } from "../login/club-site.ts";
import { runExample } from "../support/doc-examples.ts";
import { GIVE_UP_CALL, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { startReceiver, WEBHOOK_SECRET } from "./receiver.ts";

const { ambit, model, site, origins } = await startTestEnvironment({
  variables: { WEBHOOK_SECRET, MAX_BROWSERS: "1" },
});
const endpoint = await startReceiver();
model.script(GIVE_UP_CALL);

const EVERY_SECOND = "* * * * * *";
const request = { question: "What is new?", origins };
const put = (name, schedule) => ambit.api("PUT", `/v1/schedules/${name}`, schedule);
const listDueTimes = async (name) =>
  (await ambit.api("GET", `/v1/runs?limit=100&label=schedule:${name}`)).body.runs
    .map(({ labels }) => labels.dueAt)
    .sort();

describe("due times", () => {
  const listUpcomingTimes = (cron, timezone, from, count) => {
    let after = Date.parse(from);
    return Array.from({ length: count }, () => {
      after = getNextDueTime({ cron, timezone }, after);
      return new Date(after).toISOString().slice(5, 16);
    });
  };

  test("fire after the transition when daylight saving time skips the time", () => {
    expect(listUpcomingTimes("30 2 * * *", "Europe/Berlin", "2027-03-27T12:00Z", 2)).toEqual([
      "03-28T01:00",
      "03-29T00:30",
    ]);
  });

  test("fire once for a repeated fixed time, and at every interval for a step pattern", () => {
    expect(listUpcomingTimes("30 2,14 * * *", "Europe/Berlin", "2027-10-30T20:00Z", 2)).toEqual([
      "10-31T00:30",
      "10-31T13:30",
    ]);
    expect(listUpcomingTimes("0 * * * *", "Europe/Berlin", "2027-10-30T23:30Z", 2)).toEqual([
      "10-31T00:00",
      "10-31T01:00",
    ]);
  });

  test("default to UTC and ignore the expression's spacing and case", () => {
    expect(listUpcomingTimes("0  9\t* * mon-fri", undefined, "2027-01-01T12:00Z", 1)).toEqual(["01-04T09:00"]);
  });
});

test.each([
  [{ cron: "every day", request }, /^cron: .*is not a valid cron expression/],
  [{ cron: "0 0 31 2 *", request }, /^cron: .*never due/],
  [{ cron: "@daily", timezone: "Mars/Olympus", request }, /^timezone/],
  [{ cron: "@daily" }, /either "request" or "probe"/],
  [{ cron: "@daily", request: { origins } }, /question/],
  [{ cron: "@daily", request: { ...request, preset: "missing" } }, /no preset named/],
  [{ cron: "@daily", probe: "missing" }, /no profile named/],
  [{ cron: "@daily", request, callbackUrl: "nowhere" }, /^callbackUrl/],
])("rejects an invalid schedule on save (%#)", async (schedule, message) => {
  expect((await put("bad", schedule)).body.error.message).toMatch(message);
});

test("starts the run and sends its callback without returning the secret or storing it in plaintext", async () => {
  const [hook, value] = [endpoint(), "correct-horse-battery"];
  const schedule = { request: { ...request, secrets: { password: { value, origins } } }, callbackUrl: hook.url };
  await put("news", { ...schedule, cron: "*/2 * * * * *" });
  await vi.waitFor(
    async () => expect((await ambit.api("GET", "/v1/schedules/news")).body.last).toBeDefined(),
    WAIT_OPTIONS,
  );
  const { body } = await put("news", { ...schedule, cron: "*/2 * * * * *", paused: true });
  expect(body).toMatchObject({ last: { runId: expect.any(String) }, request: { secrets: { password: { origins } } } });
  expect(body.nextAt).toBeUndefined();
  expect(await hook.waitForCallbacks()).toMatchObject([{ type: "run.ended", data: { labels: { schedule: "news" } } }]);
  expect(JSON.stringify((await ambit.api("GET", "/v1/schedules")).body)).not.toContain(value);
  expect(findFilesContaining(ambit.stateFolder, [value])).toEqual([]);
});

test("records and reports a run that fails to start", async () => {
  const hook = endpoint();
  await ambit.api("PUT", "/v1/presets/gone", { origins });
  await put("orphan", { cron: EVERY_SECOND, request: { question: "Why?", preset: "gone" }, callbackUrl: hook.url });
  await ambit.api("DELETE", "/v1/presets/gone");
  await vi.waitFor(
    () => expect(hook.attempts.map(({ body }) => body).join()).toContain("schedule.failed"),
    WAIT_OPTIONS,
  );
  const { error } = (await ambit.api("GET", "/v1/schedules/orphan")).body.last;
  await ambit.api("DELETE", "/v1/schedules/orphan");
  expect(error.message).toMatch(/no preset named "gone"/);
  expect(await hook.waitForCallbacks(hook.attempts.length)).toContainEqual(
    expect.objectContaining({ data: expect.objectContaining({ schedule: "orphan", error }) }),
  );
});

test("sends a probe's callback only on failure", async () => {
  const hook = endpoint();
  site.pages["/account"] = "<p>Signed in.</p>";
  const storageState = { cookies: [{ name: "session", value: "1", domain: "127.0.0.1", path: "/" }], origins: [] };
  const signedIn = { url: `${site.origin}/account`, text: "Signed in." };
  expect((await ambit.api("PUT", "/v1/profiles/portal", { origins, signedIn, storageState })).status).toBe(200);
  const passed = await ambit.api("POST", "/v1/profiles/portal/probe", { callbackUrl: hook.url });
  expect(passed.body.signedIn).toBe(true);
  site.pages["/account"] = "<p>Who are you?</p>";
  await put("check", { cron: "*/2 * * * * *", probe: "portal", callbackUrl: hook.url });
  await vi.waitFor(async () => expect(await listDueTimes("check")).not.toEqual([]), WAIT_OPTIONS);
  await ambit.api("DELETE", "/v1/schedules/check");
  expect(await hook.waitForCallbacks()).toMatchObject([
    { type: "probe.failed", data: { profile: "portal", reason: "needs_reauth", labels: { schedule: "check" } } },
  ]);
});

test("runs the documented example", async () => {
  const replace = { "https://status.example.com": site.origin, "https://app.example.com/ambit": endpoint().url };
  const { stdout } = await runExample("docs/schedules.md", "Example", { ambit, replace });
  expect(JSON.parse(stdout).nextAt).toMatch(/T0[67]:00:00/);
  await ambit.api("DELETE", "/v1/schedules/status");
});

test("starts one run per due time across a crash, and one catch-up run for missed times", async () => {
  await put("often", { cron: EVERY_SECOND, request: { ...request, limits: { durationMs: 1 } } });
  await vi.waitFor(async () => expect((await listDueTimes("often")).length).toBeGreaterThan(1), WAIT_OPTIONS);
  process.kill(-ambit.pid, "SIGKILL");
  const downAt = new Date().toISOString();
  await sleep(4000);
  const upAt = new Date().toISOString();
  await ambit.restart();
  await vi.waitFor(async () => expect((await listDueTimes("often")).at(-1) > upAt).toBe(true), WAIT_OPTIONS);
  await ambit.api("DELETE", "/v1/schedules/often");
  const times = await listDueTimes("often");
  expect(new Set(times).size).toBe(times.length);
  const runs = (await ambit.api("GET", "/v1/runs?limit=100&label=schedule:often")).body.runs;
  expect(runs.filter(({ createdAt, labels }) => createdAt > downAt && labels.dueAt < upAt)).toHaveLength(1);
});
