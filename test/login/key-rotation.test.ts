import { beforeEach, expect, test, vi } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { startSlack } from "../chat/mock-slack.ts";
import { GIVE_UP_CALL, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

const slack = await startSlack();
const { ambit, model, origins, addPage } = await startTestEnvironment({
  variables: { ...slack.variables, API_KEYS: "test-key,other:other-key" },
});
slack.ambitUrl = ambit.url;

const OTHER_OWNER = { authorization: "Bearer other-key" };
const SECRET = "a-protected-value";
const secrets = { password: { value: SECRET, origins } };
const storageState = { cookies: [{ name: "session", value: "1", domain: "127.0.0.1" }] };
const putPreset = (name, fields = {}) => ambit.api("PUT", `/v1/presets/${name}`, { origins, secrets, ...fields });
const getPresetStatus = async (preset) => (await ambit.api("POST", "/v1/sessions", { preset })).status;

let currentKey = "a vault key for tests only";
/** Runs `operation` with VAULT_KEY=NEW,OLD, and then removes the old key. */
async function rotateKey(operation) {
  const oldKey = currentKey;
  currentKey = crypto.randomUUID();
  await ambit.restart({ VAULT_KEY: `${currentKey},${oldKey}` });
  await operation();
  await ambit.restart({ VAULT_KEY: currentKey });
}

beforeEach(() => void model.script(GIVE_UP_CALL));

test("one GET under both keys re-encrypts everything that is stored, for every owner", async () => {
  const presetNames = Array.from({ length: 25 }, (_, index) => `preset-${index}`);
  for (const name of presetNames) await putPreset(name);
  await ambit.api("PUT", "/v1/profiles/mine", { origins, storageState });
  await ambit.api("PUT", "/v1/profiles/theirs", { origins, storageState }, OTHER_OWNER);
  const session = await ambit.session({ origins, secrets });

  // A click stores a second reply address in D1, beside the one in the run's own record.
  await ambit.api("PUT", "/v1/presets/chat", { origins });
  const [clickedChat, otherChat] = [slack.createChat(), slack.createChat()];
  model.script(call("handoff", { kind: "login", message: "Please sign in." }), () => new Promise(() => {}));
  await slack.createQuestion(clickedChat, "First question")();
  const message = await clickedChat.waitForMessage("Please sign in.");
  await slack.click(clickedChat, message, Object.values(message.buttons).at(-2));
  await slack.createQuestion(otherChat, "Second question")();
  await vi.waitUntil(() => model.requests.length === 3, WAIT_OPTIONS);

  await rotateKey(async () => expect((await ambit.api("GET", "/v1/profiles/mine")).status).toBe(200));

  expect(await Promise.all(presetNames.map(getPresetStatus))).toEqual(presetNames.map(() => 201));
  expect((await ambit.api("GET", "/v1/profiles/theirs/export", undefined, OTHER_OWNER)).body).toMatchObject(
    storageState,
  );
  expect((await session.call("goto", { url: addPage(`<p>Echo: ${SECRET}</p>`) })).text).toBe("Echo: [protected]");
  await session.close();
  for (const { id } of (await ambit.api("GET", "/v1/runs?label=chat")).body.runs)
    await ambit.api("POST", `/v1/runs/${id}/cancel`);
  for (const chat of [clickedChat, otherChat]) await chat.waitForMessage("cancelled");
});

test("using a preset or a schedule re-encrypts it", async () => {
  await putPreset("used");
  const request = { question: "What is new?", origins, secrets };
  await ambit.api("PUT", "/v1/schedules/news", { cron: "*/2 * * * * *", request });
  const countScheduledRuns = async () => (await ambit.api("GET", "/v1/runs?label=schedule:news")).body.runs.length;
  const waitForScheduledRun = async () => {
    const runCount = await countScheduledRuns();
    await expect.poll(countScheduledRuns, WAIT_OPTIONS).toBeGreaterThan(runCount);
  };
  await rotateKey(async () => {
    expect(await getPresetStatus("used")).toBe(201);
    await waitForScheduledRun();
  });
  expect(await getPresetStatus("used")).toBe(201);
  await waitForScheduledRun();
  await ambit.api("DELETE", "/v1/schedules/news");
});

test("the cron trigger re-encrypts data that no request touches, and logs when it has finished", async () => {
  await putPreset("untouched");
  await rotateKey(async () => {
    ambit.logs.length = 0;
    await fetch(`${ambit.url}/cdn-cgi/local/scheduled`);
    await expect.poll(() => ambit.logs.join(), WAIT_OPTIONS).toContain("key_rotation_completed");
  });
  expect(await getPresetStatus("untouched")).toBe(201);
});
