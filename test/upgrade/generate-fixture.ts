// Records the storage and API responses of a released version, for released-storage.test.ts.
// Usage: node test/upgrade/generate-fixture.ts BUILT_CHECKOUT > test/upgrade/storage-0.1.0.yaml
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { copyFileSync, mkdirSync, mkdtempDisposableSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Document, visit } from "yaml";
import { ORIGIN, PIN, SERVICE_VARIABLES, startClubSite } from "./club-site.ts";
import { dumpStorage } from "./storage-dump.ts";

const checkout = resolve(process.argv[2]);
const { call, scriptedModel, startAmbit } = await import(join(checkout, "dist/testing.js"));

using project = mkdtempDisposableSync(join(tmpdir(), "ambit-fixture-"));
const worker = join(project.path, "worker.ts");
copyFileSync(join(import.meta.dirname, "counter.worker.ts"), worker);
mkdirSync(join(project.path, "node_modules"));
symlinkSync(checkout, join(project.path, "node_modules/ambit"));
symlinkSync(join(checkout, "node_modules/zod"), join(project.path, "node_modules/zod"));

const [site, model] = await Promise.all([startClubSite(), scriptedModel()]);
const ambit = await startAmbit({ worker, variables: { ...SERVICE_VARIABLES, ...model.variables } });
const { client } = ambit;
const origins = [ORIGIN];
const secrets = { pin: { value: PIN, origins } };

async function callTools(session, ...calls) {
  const results = [];
  for (const [tool, input] of calls) results.push(await session.call(tool, input));
  for (const result of results) assert(result.ok, JSON.stringify(result));
}

function createDailyCron(delayMs) {
  const time = new Date(Date.now() + delayMs);
  return `${time.getUTCSeconds()} ${time.getUTCMinutes()} ${time.getUTCHours()} * * *`;
}

const upload = await client.files.upload("medical form.txt", "Fit to swim.");

const quote = "The pool opens at 7 am.";
model.script(
  call("goto", { url: `${ORIGIN}/` }),
  call("click", { role: "link", name: "Hours" }),
  call("screenshot"),
  call("answer", { answer: "At 7 am.", sources: [{ url: `${ORIGIN}/`, quote }] }),
);
const answeredRequest = {
  question: "When does the pool open?",
  origins,
  permissions: ["read", "act", "screenshot", "files"],
};
const answered = await client.ask(answeredRequest, { idempotencyKey: "opening-time" });
assert.equal(answered.status, "completed", answered.message);

await client.profiles.put("club", {
  origins,
  signedIn: { url: `${ORIGIN}/account`, text: "Signed in" },
  loginUrl: `${ORIGIN}/login`,
});
await client.profiles.capture("club");
while (!site.requests.some(({ path }) => path === "/login")) await sleep(100);
await sleep(1000);
assert.equal((await client.profiles.finishCapture("club")).status, "signed_in");

await client.presets.put("booking", {
  origins,
  permissions: ["read", "act", "files"],
  allowWrites: [`POST ${ORIGIN}/book`],
  secrets,
});
await client.strategies.put("opening-time", {
  origins,
  steps: [
    { tool: "goto", input: { url: `${ORIGIN}/` } },
    { expect: { selector: "p", pattern: "\\d+ am" }, save: "opens" },
  ],
});

const scheduledRequest = { strategy: "opening-time", secrets };
await client.schedules.put("paused", { cron: createDailyCron(2000), request: scheduledRequest });
while (!(await client.schedules.get("paused")).last) await sleep(100);
const scheduled = await ambit.wait((await client.schedules.get("paused")).last.runId);
assert.equal(scheduled.status, "completed", scheduled.message);
await client.schedules.put("paused", { cron: "0 8 * * MON", paused: true, request: scheduledRequest });

const session = await ambit.session({ origins });
await callTools(session, ["goto", { url: `${ORIGIN}/` }], ["count"], ["count"]);

model.script(
  call("goto", { url: `${ORIGIN}/book` }),
  call("fill", { fields: [{ selector: "#pin", secret: "pin" }] }),
  call("click", { selector: "button" }),
);
const paused = await ambit.run({ question: "Book a lane.", origins, permissions: ["read", "act"], secrets });
assert.equal(paused.status, "needs_approval", paused.message);

await client.schedules.put("due", { cron: createDailyCron(20_000), request: scheduledRequest });

const ids = { upload: upload.id, answered: answered.id, session: session.id, paused: paused.id };
const { runs } = await client.runs.list();
const paths = [
  ...runs.flatMap(({ id }) => [`/v1/runs/${id}`, `/v1/runs/${id}/events`]),
  ...["runs", "profiles", "profiles/club/export", "presets", "strategies", "schedules/paused", "schedules/due"].map(
    (path) => `/v1/${path}`,
  ),
];
const responses = {};
for (const path of paths) responses[path] = await client.request("GET", path);
const fileHashes = {};
for (const { id } of [upload, ...answered.files]) {
  const blob = await client.files.download(id);
  fileHashes[id] = { type: blob.type, sha256: hash("sha256", await blob.bytes()) };
}

process.kill(-ambit.pid, "SIGKILL");
await sleep(500);
const fixture = {
  stoppedAt: new Date().toISOString(),
  ids,
  answeredRequest,
  watchPath: new URL(session.watchUrl).pathname,
  fileHashes,
  responses,
  storage: dumpStorage(ambit.stateFolder),
};
const document = new Document(fixture, { customTags: ["binary"], aliasDuplicateObjects: false });
// A map of numbers, such as each event's usage, takes one line.
visit(document, {
  Map(_, map) {
    map.flow = map.items.every(({ value }) => typeof value?.value === "number");
  },
});
process.stdout.write(document.toString({ lineWidth: 0 }));
await ambit.stop();
site.close();
model.close();
