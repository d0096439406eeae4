// Opens storage that version 0.1.0 wrote and left at a crash. generate-fixture.ts shows what it contains.
import { hash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { launch } from "../../src/client/local/launch.ts";
import { bundleWorker } from "../../src/client/local/worker-build.ts";
import { Ambit } from "../../src/client/sdk/index.ts";
import { call, scriptedModel } from "../../src/client/testing/index.ts";
import { OFFLINE_FLAGS } from "../../src/client/testing/start-ambit.ts";
import { createAnswerCall, WAIT_OPTIONS } from "../support/test-environment.ts";
import { ORIGIN, PIN, SERVICE_VARIABLES, startClubSite } from "./club-site.ts";
import { restoreStorage, shiftTimestamps } from "./storage-dump.ts";

/** Long enough for the schedule "due" to be overdue, and shorter than the session's idle timeout. */
const DOWNTIME_MS = 30_000;

const FILL_STEPS = [
  call("goto", { url: `${ORIGIN}/book` }),
  call("fill", { fields: [{ selector: "#pin", secret: "pin" }] }),
];
const SUBMIT_STEPS = [call("click", { selector: "button" }), createAnswerCall(`${ORIGIN}/book`, "The lane is booked.")];

// The paused run has lost its browser, so it calls the model again as soon as the service starts.
const [site, model] = await Promise.all([startClubSite(), scriptedModel(...FILL_STEPS, ...SUBMIT_STEPS)]);
const yamlText = readFileSync(join(import.meta.dirname, "storage-0.1.0.yaml"), "utf8");
const offsetMs = Date.now() - DOWNTIME_MS - Date.parse(/^stoppedAt: (.+)/.exec(yamlText)[1]);
const fixture = parse(shiftTimestamps(yamlText, offsetMs), { customTags: ["binary"] });
const { ids, responses } = fixture;

const directory = mkdtempSync(join(tmpdir(), "ambit-upgrade-"));
const script = join(directory, "worker.js");
writeFileSync(script, await bundleWorker(join(import.meta.dirname, "counter.worker.ts")));
restoreStorage(directory, fixture.storage);
const service = await launch({
  script,
  persistTo: directory,
  variables: { ...SERVICE_VARIABLES, ...model.variables },
  browserFlags: OFFLINE_FLAGS,
});
const client = new Ambit({ url: service.url, apiKey: SERVICE_VARIABLES.API_KEYS });
afterAll(async () => {
  await service.stop();
  for (const server of [site, model]) server.close();
  rmSync(directory, { recursive: true, force: true });
});

const takePosts = () => site.requests.splice(0).filter(({ method }) => method === "POST");
const getEventsPath = (id) => `/v1/runs/${id}/events`;

test("returns the recorded responses for ended runs and saved items", async () => {
  const endedRuns = responses["/v1/runs"].runs.filter(({ endedAt }) => endedAt);
  expect(endedRuns).toHaveLength(3);
  const paths = [
    ...endedRuns.flatMap(({ id }) => [`/v1/runs/${id}`, getEventsPath(id)]),
    ...["profiles", "profiles/club/export", "presets", "strategies", "schedules/paused"].map((path) => `/v1/${path}`),
  ];
  for (const path of paths) expect(await client.request("GET", path), path).toMatchObject(responses[path]);
  const { runs } = await client.runs.list();
  for (const run of endedRuns) expect(runs.find(({ id }) => id === run.id)).toMatchObject(run);
});

test("keeps the events of the runs that had not ended", async () => {
  for (const id of [ids.paused, ids.session]) {
    const { events } = responses[getEventsPath(id)];
    expect((await client.runs.log(id)).slice(0, events.length)).toMatchObject(events);
  }
});

test("returns the stored bytes of an upload and of a run's files", async () => {
  expect(Object.keys(fixture.fileHashes)).toHaveLength(3);
  for (const [id, expected] of Object.entries(fixture.fileHashes)) {
    const blob = await client.files.download(id);
    expect({ type: blob.type, sha256: hash("sha256", await blob.bytes()) }).toEqual(expected);
  }
});

test("continues a run that was paused for approval, with its secret, and sends the write once", async () => {
  const paused = await client.runs.wait(ids.paused);
  expect(paused.status).toBe("needs_approval");
  expect(JSON.stringify(paused)).not.toContain(PIN);
  expect(takePosts()).toEqual([]);
  await client.runs.resume(ids.paused, { approve: true, pendingId: paused.pending.id });
  expect(await client.runs.wait(ids.paused)).toMatchObject({ status: "completed", answer: "The lane is booked." });
  expect(takePosts()).toMatchObject([{ path: "/book", body: expect.stringContaining(PIN) }]);
});

test("continues a session with its custom tool's memory and its watch link", async () => {
  const session = client.sessions.attach(ids.session);
  expect((await fetch(service.url + fixture.watchPath)).status).toBe(200);
  expect(await session.call("count")).toMatchObject({ ok: true, data: { value: 3 } });
  expect(await session.call("read")).toMatchObject({ text: expect.stringContaining("The pool opens at 7 am.") });
  await session.close();
});

test("matches an idempotency key to its stored run, and rechecks that run's sources", async () => {
  expect(await client.ask(fixture.answeredRequest, { idempotencyKey: "opening-time" })).toMatchObject({
    id: ids.answered,
  });
  expect((await client.runs.recheck(ids.answered)).sources).toMatchObject([{ found: true }]);
});

test("signs in with a stored profile's cookie and local storage", async () => {
  await using session = await client.sessions.open({ profile: "club" });
  await session.call("goto", { url: `${ORIGIN}/account` });
  expect((await session.call("read")).text).toMatch(/Signed in as Ada\.\s+Locker 41/);
});

test("runs a stored preset with its secret and a stored upload", async () => {
  model.script(...FILL_STEPS, call("upload", { selector: "#file", file: ids.upload }), ...SUBMIT_STEPS);
  const run = await client.ask({ preset: "booking", question: `Book a lane, and attach ${ids.upload}.` });
  expect(run.status, run.message).toBe("completed");
  const [{ body }, ...otherPosts] = takePosts();
  expect(body).toMatch(new RegExp(`${PIN}.*filename="medical form.txt".*Fit to swim`, "s"));
  expect(otherPosts).toEqual([]);
});

test("runs a stored strategy", async () => {
  expect(await client.ask({ strategy: "opening-time" })).toMatchObject({
    status: "completed",
    data: { opens: "7 am" },
  });
});

test("starts the run of a schedule that became due during the downtime", async () => {
  const { nextAt } = responses["/v1/schedules/due"];
  const findRun = async () => (await client.runs.list({ label: ["schedule:due", `dueAt:${nextAt}`] })).runs[0];
  const { id } = await vi.waitUntil(findRun, WAIT_OPTIONS);
  expect(await client.runs.wait(id)).toMatchObject({ status: "completed", data: { opens: "7 am" } });
});
