import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, startTestEnvironment } from "../support/test-environment.ts";
import { connect } from "./viewer.ts";

const { ambit, model, origins, addPage, ask, openSession } = await startTestEnvironment({
  variables: { API_KEYS: "test-key,other:other-key" },
});
const ANIMATED_PAGE = `<style>@keyframes slide { to { margin-left: 900px } }</style>
  <div style="width:99px;height:99px;background:red;animation:slide 3s linear infinite"></div><p>It moves.</p>`;
const startPageUrl = addPage("<p>The sky is blue.</p>");
const createLink = async ({ id }, request) => (await ambit.api("POST", `/v1/runs/${id}/links`, request)).body;
const fetchStatus = async (url) => (await fetch(url)).status;

async function expectInvalidLink(url) {
  expect(await fetchStatus(url)).toBe(404);
  await expect(connect(url)).rejects.toThrow("404");
}

describe("a link", () => {
  test("is returned only by the request that created the run, and its token is neither stored nor logged", async () => {
    const headers = { "idempotency-key": "once" };
    const { body: run } = await ambit.api("POST", "/v1/sessions", { origins }, headers);
    const secret = run.watchUrl.slice(-43);
    expect(run.watchUrl).toMatch(new RegExp(`^${ambit.url}/watch/[\\w-]{75}$`));
    expect((await ambit.api("POST", "/v1/sessions", { origins }, headers)).body.watchUrl).toBeUndefined();
    expect((await ambit.api("GET", `/v1/runs/${run.id}`)).body.watchUrl).toBeUndefined();
    expect((await openSession({ watch: "none" })).watchUrl).toBeUndefined();

    const response = await fetch(run.watchUrl);
    expect(response.status).toBe(200);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
      "content-security-policy": expect.stringContaining("default-src 'none'"),
    });
    await expectInvalidLink(run.watchUrl.slice(0, -43) + "A".repeat(43));
    await expectInvalidLink(`${ambit.url}/watch/nonsense`);
    const stored = globSync("**/*.sqlite*", { cwd: ambit.stateFolder }).map((file) =>
      readFileSync(join(ambit.stateFolder, file), "latin1"),
    );
    expect(stored.join()).toContain(run.id);
    expect([...stored, ...ambit.logs].join()).not.toContain(secret);
    await ambit.api("DELETE", `/v1/runs/${run.id}`);
    await expectInvalidLink(run.watchUrl);
  });

  test("becomes invalid when it is revoked or expires, without affecting other links", async () => {
    const run = await openSession();
    const revoked = await createLink(run, { mode: "interact" });
    const viewer = await connect(revoked.url);
    const path = `/v1/runs/${run.id}/links/${revoked.id}`;
    expect((await ambit.api("DELETE", path, undefined, { authorization: "Bearer other-key" })).status).toBe(404);
    expect((await ambit.api("DELETE", path)).status).toBe(204);
    expect(await viewer.closed).toBe(4404);
    await expectInvalidLink(revoked.url);

    const shortLived = await createLink(run, { mode: "view", expiresInMs: 1500 });
    // On a slow machine it may expire before the handshake.
    const late = await connect(shortLived.url).catch(() => ({ closed: 4404 }));
    expect(await late.closed).toBe(4404);
    await expectInvalidLink(shortLived.url);
    expect(await fetchStatus(run.watchUrl)).toBe(200);
  });

  test("is rejected for an invalid request, another owner or an ended run", async () => {
    const run = await openSession();
    const post = (body, headers) => ambit.api("POST", `/v1/runs/${run.id}/links`, body, headers);
    expect((await post({ mode: "admin" })).body.error.message).toBe('mode: use "view" or "interact"');
    expect((await post({ mode: "view", expiresInMs: 1e12 })).body.error.message).toContain("expiresInMs");
    expect((await post({ mode: "view" }, { authorization: "Bearer other-key" })).status).toBe(404);
    await run.close();
    expect((await post({ mode: "view" })).status).toBe(409);
  });

  test.each([
    ["success", createAnswerCall(startPageUrl, "The sky is blue."), {}, "answered"],
    ["a model error", { status: 400 }, {}, "model_error"],
    ["its budget", call("read"), { limits: { modelCalls: 1 } }, "limit_exceeded"],
    ["cancellation", undefined, {}, "cancelled"],
    [
      "an unanswered hand-off",
      call("handoff", { kind: "login", message: "Sign in." }),
      { watch: "interact", limits: { pauseMs: 100 } },
      "expired",
    ],
  ])("sends the result and becomes invalid when the run ends by %s", async (_, reply, request, reason) => {
    const watching = Promise.withResolvers();
    model.script(() => watching.promise);
    const runRequest = {
      question: "What colour is the sky?",
      origins,
      startUrl: startPageUrl,
      labels: { team: "x" },
      ...request,
    };
    const { body: run } = await ambit.api("POST", "/v1/runs", runRequest);
    const viewer = await connect(run.watchUrl);
    if (!reply) await ambit.api("POST", `/v1/runs/${run.id}/cancel`);
    watching.resolve(reply ?? { status: 400 });
    expect(await viewer.closed).toBe(1000);
    expect(viewer.messages.at(-1)).toMatchObject({ type: "result", run: { reason } });
    expect(viewer.messages.at(-1).run.labels).toBeUndefined();
    await expectInvalidLink(run.watchUrl);
  });
});

describe("a viewer", () => {
  test("that joins on a static page receives a frame, the URL and the previous steps", async () => {
    const run = await openSession();
    await run.call("goto", { url: startPageUrl });
    await run.call("goto", { url: "https://elsewhere.example/" });
    for (const _ of ["first", "second"]) {
      const viewer = await connect(run.watchUrl);
      await viewer.until(() => viewer.frames.length > 0);
      expect(viewer.frames[0].subarray(0, 3).toString("hex")).toBe("ffd8ff");
      expect(viewer.state).toMatchObject({
        page: { url: startPageUrl, width: 1280, height: 720 },
        run: { refused: [{ origin: "https://elsewhere.example" }] },
      });
      expect(viewer.all("steps")[0].steps.map(({ state }) => state)).toEqual(["running", "done", "running", "failed"]);
    }
  });

  test("that acknowledges slowly skips frames, while one that never acknowledges receives all of them", async () => {
    const run = await openSession();
    const [plain, slow] = [await connect(run.watchUrl), await connect(run.watchUrl)];
    slow.send({ type: "ack" }, { type: "hello" });
    await slow.until(() => slow.notices.length > 0);
    await run.call("goto", { url: addPage(ANIMATED_PAGE) });
    await plain.until(() => plain.frames.length > 20);
    expect(slow.frames).toHaveLength(4);
    slow.send({ type: "ack" });
    await slow.until(() => slow.frames.length === 5 && plain.frames.findIndex((f) => f.equals(slow.frames[4])) >= 0);
    expect(plain.frames.findLastIndex((frame) => frame.equals(slow.frames[4]))).toBeGreaterThanOrEqual(20);
  });

  test("is notified of a malformed message, and disconnected when it exceeds the size or rate limit", async () => {
    const run = await openSession({ watch: "interact" });
    const [malformedSender, floodSender] = [await connect(run.watchUrl), await connect(run.watchUrl)];
    malformedSender.socket.send("{");
    malformedSender.send({ type: "mouse", action: "click", x: "left", y: 1 });
    await malformedSender.until(() => malformedSender.notices.length === 2);
    expect(malformedSender.notices[1]).toContain("x: ");
    malformedSender.send({ type: "text", text: "x".repeat(70_000) });
    expect(await malformedSender.closed).toBe(1009);
    const flood = setInterval(() => floodSender.send(...Array(300).fill({ type: "ack" })), 50);
    expect(await floodSender.closed.finally(() => clearInterval(flood))).toBe(1008);
  });
});

test("retains valid links across a crash, and keeps rejecting invalid ones", async () => {
  const run = await openSession();
  const revoked = await createLink(run, { mode: "view" });
  await ambit.api("DELETE", `/v1/runs/${run.id}/links/${revoked.id}`);
  model.script({ status: 400 });
  const ended = await ask();
  await ambit.restart();
  await expectInvalidLink(revoked.url);
  await expectInvalidLink(ended.watchUrl);
  const viewer = await connect(run.watchUrl);
  await viewer.until(() => viewer.state?.run.status === "running");
  await run.close();
  expect(await viewer.closed).toBe(1000);
  await expectInvalidLink(run.watchUrl);
});
