import { describe, expect, onTestFinished, test, vi } from "vitest";
import { call, startAmbit } from "../../src/client/testing/index.ts";
import { createAnswerCall, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

const { ambit, model, site, origins, addPage, openSession } = await startTestEnvironment({
  variables: { API_KEYS: " test-key , ana:ana-key" },
});
const AS_ANA = { authorization: "Bearer ana-key" };
const hangForever = () => new Promise(() => {});
const createNestedSchema = (depth) => (depth === 0 ? {} : { items: createNestedSchema(depth - 1) });

test("accepts a run immediately, streams its events, and returns a verified answer", async () => {
  const url = addPage("<title>Hours</title><p>We open at nine.</p>");
  model.script(call("goto", { url }), createAnswerCall(url, "We open at nine."));
  const started = await ambit.api("POST", "/v1/runs", {
    question: "When?",
    origins: [`${site.origin.toUpperCase()}/`],
  });
  expect(started).toMatchObject({ status: 202, body: { origins, status: expect.stringMatching(/queued|running/) } });

  const streamEvents = async (headers) => {
    const { body } = await ambit.api("GET", `/v1/runs/${started.body.id}/events`, undefined, {
      accept: "text/event-stream",
      ...headers,
    });
    return [...body.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
  };
  const streamed = await streamEvents();
  expect(streamed.at(-1)).toMatchObject({ type: "status", status: "completed", reason: "answered" });
  expect(await ambit.events(started.body.id)).toEqual(streamed);
  expect(await streamEvents({ "last-event-id": "3" })).toEqual(streamed.slice(3));

  const run = await ambit.wait(started.body.id);
  expect(run).toMatchObject({
    answer: "We open at nine.",
    model: "compatible/scripted",
    fence: ["interception", "proxy", "webrtc"],
    sources: [{ url, title: "Hours", quote: "We open at nine.", link: `${url}#:~:text=We%20open%20at%20nine.` }],
    usage: { steps: 2, modelCalls: 2, toolCalls: 2, costMicros: run.usage.inputTokens + 5 * run.usage.outputTokens },
  });
  expect(run.usage.browserMs).toBeGreaterThan(0);
  const [line] = await vi.waitUntil(
    () => ambit.logs.some((each) => each.includes(run.id)) && ambit.logs.filter((each) => each.includes(run.id)),
    WAIT_OPTIONS,
  );
  expect(JSON.parse(line)).toMatchObject({ event: "run_ended", status: "completed", usage: run.usage });
  expect(line).not.toMatch(/nine|When/);
});

test("cancels a run during a model call, then deletes it", async () => {
  model.script(hangForever);
  const { id } = (await ambit.api("POST", "/v1/runs", { question: "Slow?", origins })).body;
  await vi.waitUntil(() => model.requests.length === 1, WAIT_OPTIONS);
  expect((await ambit.api("GET", `/v1/runs/${id}?wait=0.05`)).body.status).toBe("running");
  expect((await ambit.api("POST", `/v1/runs/${id}/cancel`)).body).toMatchObject({
    status: "cancelled",
    reason: "cancelled",
  });
  expect((await ambit.api("DELETE", `/v1/runs/${id}`)).status).toBe(204);
  expect((await ambit.api("GET", `/v1/runs/${id}`)).status).toBe(404);
  expect(JSON.stringify((await ambit.api("GET", "/v1/runs")).body)).not.toContain(id);
});

test("paginates runs newest first and filters by label, status and time", async () => {
  const since = new Date().toISOString();
  const ids = [];
  for (const team of ["red", "blue", "red", "red"]) ids.push((await openSession({ labels: { team, listed: "" } })).id);
  await ambit.api("DELETE", `/v1/sessions/${ids[3]}`);
  const list = async (query) => (await ambit.api("GET", `/v1/runs?${query}`)).body;
  const listRunIds = ({ runs }) => runs.map(({ id }) => id);
  const first = await list("label=team:red&limit=2");
  const second = await list(`label=team=red&limit=2&cursor=${first.cursor}`);
  expect([...listRunIds(first), ...listRunIds(second)]).toEqual([ids[3], ids[2], ids[0]]);
  expect(second.cursor).toBeNull();
  expect(listRunIds(await list("label=listed&label=team:red&status=completed"))).toEqual([ids[3]]);
  expect(listRunIds(await list(`since=${since}`))).toEqual(ids.toReversed());
});

test("shows runs only to their owner, and none without an API key", async () => {
  const { id } = await openSession();
  const routes = [
    `GET /v1/runs/${id}`,
    `GET /v1/runs/${id}/events`,
    `POST /v1/runs/${id}/cancel`,
    `DELETE /v1/runs/${id}`,
    `POST /v1/sessions/${id}/tools/read`,
  ];
  for (const [method, path] of routes.map((route) => route.split(" "))) {
    expect((await ambit.api(method, path, undefined, AS_ANA)).status).toBe(404);
    for (const authorization of ["", "Bearer ", "Bearer ana:ana-key"])
      expect((await ambit.api(method, path, undefined, { authorization })).status).toBe(401);
  }
  expect((await ambit.api("GET", "/v1/runs", undefined, AS_ANA)).body).toEqual({ runs: [], cursor: null });
});

test("starts one run for concurrent requests with one Idempotency-Key, and rejects a different body", async () => {
  model.script(createAnswerCall(`${site.origin}/`, "Welcome."));
  const post = (body, headers) =>
    ambit.api("POST", "/v1/runs?wait=60", body, { "idempotency-key": "once", ...headers });
  const twins = await Promise.all(Array.from({ length: 8 }, () => post({ question: "Welcome?", origins })));
  expect(new Set(twins.map(({ body }) => body.id)).size).toBe(1);
  expect(model.requests).toHaveLength(1);
  expect((await post({ origins, question: "Welcome?" })).body.id).toBe(twins[0].body.id);
  expect(await post({ question: "Other?", origins })).toMatchObject({
    status: 409,
    body: { error: { message: expect.stringContaining("Idempotency-Key") } },
  });
});

describe("rejects invalid input and names the field", () => {
  test.each([
    [{ question: undefined }, /^question/],
    [{ question: "  " }, /^question/],
    [{ question: "x".repeat(8001) }, /^question.*8000/],
    [{ question: 7 }, /^question.*string/],
    [{ origin: "a.test" }, /unknown field "origin"/],
    [{ origins: undefined }, /^origins: name the sites/],
    [{ origins: "a.test" }, /^origins: give a list/],
    [{ origins: ["a.test/docs"] }, /^origins.*startUrl/],
    [{ resourceOrigins: ["*.com"] }, /^resourceOrigins.*public suffix/],
    [{ startUrl: "https://other.test/" }, /^startUrl/],
    [{ startUrl: "file:///etc/passwd" }, /^startUrl/],
    [{ permissions: ["write"] }, /^permissions\[0\].*"act"/],
    [{ limits: { step: 1 } }, /^limits: unknown field "step"/],
    [{ limits: { steps: 0.5 } }, /^limits.steps/],
    [{ limits: { costMicros: 5_000_001 } }, /^limits.costMicros.*MAX_RUN_COST_MICROS/],
    [{ limits: { durationMs: 3_600_001 } }, /^limits.durationMs.*MAX_BROWSER_MS/],
    [{ model: "anthropic/claude" }, /^model: .*Use "reader" or another model/],
    [{ model: "compatible/unpriced" }, /^model: the price/],
    [{ model: "reader", outputSchema: { type: "object" } }, /^outputSchema: the reader/],
    [{ outputSchema: { requird: ["a"] } }, /^outputSchema: cannot be enforced.*requird/],
    [{ outputSchema: { type: "text" } }, /^outputSchema: cannot be enforced.*type/],
    [{ outputSchema: { pattern: "(" } }, /^outputSchema: cannot be enforced.*pattern/],
    [{ outputSchema: { $ref: "https://a.test/s.json" } }, /^outputSchema: cannot be enforced/],
    [{ outputSchema: { properties: { a: { $ref: "#/$defs/gone" } } } }, /^outputSchema: cannot be enforced/],
    [{ outputSchema: { $ref: "#" } }, /^outputSchema: cannot be enforced/],
    [{ outputSchema: createNestedSchema(40) }, /^outputSchema: nested too deep/],
    [{ allowWrites: ["/api"] }, /^allowWrites/],
    [{ browser: { timezone: "Mars/Olympus" } }, /^browser.timezone/],
    [{ secrets: { pin: { value: "1", origins: ["other.test"] } } }, /^secrets.pin.origins/],
    [{ secrets: { pin: { totp: "not base32!", origins } } }, /^secrets.pin.totp/],
    [{ permissions: ["evaluate"], secrets: { pin: { value: "1", origins } } }, /^secrets: "evaluate"/],
  ])("%j", async (fields, message) => {
    const { status, body } = await ambit.api("POST", "/v1/runs", { question: "Why?", origins, ...fields });
    expect({ status, ...body.error }).toEqual({
      status: 400,
      code: "invalid_request",
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ["malformed JSON", "/v1/runs", '{"question":', 400, /not valid JSON/],
    ["JSON that is no object", "/v1/runs", "[]", 400, /object/],
    ["a body over 1 MiB", "/v1/runs", JSON.stringify({ question: "x".repeat(1 << 20) }), 413, /1048576 bytes/],
    ["a wait that is no number", "/v1/runs?wait=soon", "{}", 400, /^wait/],
    ['"all" without the operator\'s leave', "/v1/runs", '{"question":"?","origins":"all"}', 403, /ALLOWED_ORIGINS/],
    [
      "ambit's own origin",
      "/v1/sessions",
      JSON.stringify({ origins: [ambit.url.replace("127.0.0.1", "localhost")] }),
      403,
      /belongs to ambit/,
    ],
    ["a question in a session", "/v1/sessions", '{"question":"?"}', 400, /unknown field "question"/],
  ])("%s", async (_, path, body, status, message) => {
    expect(await ambit.api("POST", path, body)).toMatchObject({
      status,
      body: { error: { message: expect.stringMatching(message) } },
    });
  });

  test("but accepts a byte-order mark and a wrong Content-Type", async () => {
    const { status, body } = await ambit.api("POST", "/v1/sessions", `\ufeff${JSON.stringify({ origins })}\r\n`, {
      "content-type": "text/plain",
    });
    expect(status).toBe(201);
    await ambit.api("DELETE", `/v1/sessions/${body.id}`);
  });
});

test("serves the OpenAPI document without an API key", async () => {
  const { paths } = await (await fetch(`${ambit.url}/openapi.json`)).json();
  expect(Object.keys(paths)).toEqual(
    expect.arrayContaining(["/v1/runs", "/v1/runs/{id}/events", "/v1/sessions/{id}/tools/{name}"]),
  );
  expect(await (await fetch(`${ambit.url}/healthz`)).json()).toEqual({ ok: true });
});

test("uses ALLOWED_ORIGINS as the default and the limit, and enables no model from a provider key alone", async () => {
  const narrow = await startAmbit({
    variables: { ALLOWED_ORIGINS: "Docs.Example.com, *.shop.test", MODEL_API_KEY: "unused" },
  });
  onTestFinished(narrow.stop);
  const open = (request) => narrow.api("POST", "/v1/sessions", request);
  expect((await open({})).body).toMatchObject({
    origins: ["https://docs.example.com", "https://*.shop.test"],
    model: "reader",
  });
  expect((await open({ origins: ["*.eu.shop.test"] })).status).toBe(201);
  for (const request of [{ origins: ["shop.test"] }, { origins: "all" }, { resourceOrigins: ["cdn.test"] }])
    expect((await open(request)).status).toBe(403);
});

test.each([
  [{ MAX_BROWSERS: "three" }, /MAX_BROWSERS: write a whole number/],
  [{ MODEL: "compatible/any", MODEL_BASE_URL: model.origin }, /MODEL: the price .* MODEL_PRICE/],
])("names the invalid setting in %j at startup", async (variables, message) => {
  await expect(startAmbit({ variables })).rejects.toThrow(message);
});

test("deletes an ended run after the retention period", async () => {
  const brief = await startAmbit({ variables: { RETENTION_DAYS: `${0.5 / 86_400}` } });
  onTestFinished(brief.stop);
  const { id } = await (await brief.session({ origins })).close();
  await vi.waitUntil(async () => (await brief.api("GET", `/v1/runs/${id}`)).status === 404, WAIT_OPTIONS);
  expect((await brief.api("GET", "/v1/runs")).body.runs).toEqual([]);
});
