import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { Ambit, verifyCallback } from "../../src/client/sdk/index.ts";
import { sessionInputs } from "../../src/client/sdk/tool-inputs.ts";
import { startSite } from "../../src/client/testing/index.ts";
import { TOOLS_BY_PERMISSION } from "../../src/contract/tools/permissions.ts";
import { createUserProject, findExample, runExample } from "../support/doc-examples.ts";
import { WAIT_OPTIONS } from "../support/test-environment.ts";
import { QUESTION, QUOTE, startShopEnvironment } from "./support.ts";

const WEBHOOK_SECRET = `whsec_${btoa("a secret for signing callbacks")}`;
const environment = await startShopEnvironment({ variables: { WEBHOOK_SECRET } });
const { ambit, shop, model, exampleOptions, createAnswerSteps, submitSteps, takePosts } = environment;
const { client } = ambit;
const origins = [shop.origin];
const collect = (iterable) => Array.fromAsync(iterable);
/** Creates a client whose requests are intercepted by `network(send, count, url)`. */
const createInterceptedClient = (network, options) => {
  let count = 0;
  const interceptFetch = (url, init) => network(() => fetch(url, init), ++count, url);
  return new Ambit({ url: ambit.url, apiKey: ambit.key, fetch: interceptFetch, ...options });
};
const createErrorResponse = (status, code, headers) =>
  Response.json({ error: { code, message: code } }, { status, headers });

describe("the documented example", () => {
  test("asks a question", async () => {
    model.script(...createAnswerSteps());
    const { stdout } = await runExample("docs/sdk.md", "Ask a question", exampleOptions);
    expect(stdout).toContain(`${QUOTE} ${shop.origin}/refunds#:~:text=`);
  });

  test("gets typed data", async () => {
    model.script(...createAnswerSteps({ data: { days: 14 } }));
    expect((await runExample("docs/sdk.md", "Typed data", exampleOptions)).stdout).toBe("2 weeks\n");
    expect(JSON.stringify(model.requests[0])).toContain("days");
  });

  test("follows events and approves a write", async () => {
    model.script(...submitSteps);
    const { stdout } = await runExample("docs/sdk.md", "Events and approvals", exampleOptions);
    expect(stdout).toMatch(/click\nanswer\ncompleted\n$/);
    expect(takePosts()).toHaveLength(1);
  });

  test("drives a session", async () => {
    expect((await runExample("docs/sdk.md", "Sessions", exampleOptions)).stdout).toContain(QUOTE);
  });

  test("verifies a real callback, and rejects an altered, expired or wrongly signed one", async () => {
    const file = join(createUserProject(), "receive.ts");
    writeFileSync(file, findExample("docs/sdk.md", "Callbacks").code);
    const { receive } = await import(pathToFileURL(file));
    const receiver = await startSite({ "/": "" });
    onTestFinished(receiver.close);
    const session = await client.sessions.open({ origins, callbackUrl: receiver.origin });
    await session.close();
    const { body, headers } = await vi.waitUntil(() => receiver.requests[0], WAIT_OPTIONS);
    const request = new Request(receiver.origin, { method: "POST", body, headers });
    expect((await receive(request, WEBHOOK_SECRET)).status).toBe(204);
    expect(verifyCallback(WEBHOOK_SECRET, { body, headers })).toMatchObject({ data: { id: session.id } });

    const staleDate = new Date(Date.now() - 600_000);
    const stale = {
      ...headers,
      "webhook-timestamp": `${Math.floor(staleDate / 1000)}`,
      "webhook-signature": new Webhook(WEBHOOK_SECRET).sign(headers["webhook-id"], staleDate, body),
    };
    expect(() => verifyCallback(WEBHOOK_SECRET, { body, headers: stale })).toThrow(/too old/);
    expect(() => verifyCallback(WEBHOOK_SECRET, { body: `${body} `, headers })).toThrow(/signature/);
    expect(() => verifyCallback(`whsec_${btoa("someone else's secret")}`, { body, headers })).toThrow(/signature/);
  });
});

test("throws a DataError that carries the run when a schema refinement fails", async () => {
  model.script(...createAnswerSteps({ data: { days: 14 } }));
  const outputSchema = z.object({ days: z.int().refine((days) => days % 2 === 1, "must be odd") });
  const error = await client.ask({ question: QUESTION, origins, outputSchema }).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "DataError", message: "data: must be odd", run: { status: "completed" } });
});

describe("retries", () => {
  test("start only one run when a response is lost", async () => {
    const lossy = createInterceptedClient(async (send, count) => {
      const response = await send();
      if (count === 1) throw new TypeError("fetch failed");
      return count === 2 ? new Response("<h1>Bad gateway</h1>", { status: 502 }) : response;
    });
    const session = await lossy.sessions.open({ origins, labels: { lost: "reply" } });
    await session.close();
    expect((await collect(client.runs.all({ label: "lost" }))).map(({ id }) => id)).toEqual([session.id]);
  });

  test("never repeat a tool call or an approval, except after a 429", async () => {
    const network = vi.fn(async () => createErrorResponse(500, "internal"));
    await expect(createInterceptedClient(network).sessions.attach("run_1").call("back")).rejects.toMatchObject({
      status: 500,
    });
    await expect(createInterceptedClient(network).runs.resume("run_1", { approve: true })).rejects.toMatchObject({
      status: 500,
    });
    expect(network).toHaveBeenCalledTimes(2);
    const busy = createInterceptedClient(async (_, count) =>
      count === 1 ? createErrorResponse(429, "queue_full") : Response.json({ ok: true }),
    );
    expect(await busy.sessions.attach("run_1").call("back")).toEqual({ ok: true });
  });

  test("wait for Retry-After, and throw if it exceeds one minute", async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const network = vi.fn(async (_, count) =>
      createErrorResponse(429, "queue_full", { "retry-after": `${count * 40}` }),
    );
    const failure = createInterceptedClient(network)
      .runs.get("run_1")
      .catch((error) => error);
    await vi.advanceTimersByTimeAsync(39_000);
    expect(network).toHaveBeenCalledTimes(1);
    await vi.advanceTimersByTimeAsync(2000);
    expect(await failure).toMatchObject({ code: "queue_full", retryAfterMs: 80_000 });
  });

  test("stop on abort, on a client error, and after maxRetries", async () => {
    const stop = new AbortController();
    const network = vi.fn(async () => Promise.reject(new TypeError("fetch failed")));
    await expect(createInterceptedClient(network, { maxRetries: 1 }).runs.get("run_1")).rejects.toMatchObject({
      code: "unreachable",
    });
    expect(network).toHaveBeenCalledTimes(2);
    const aborted = createInterceptedClient(async () => stop.abort() ?? createErrorResponse(503, "internal")).runs.get(
      "run_1",
      stop,
    );
    await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
    await expect(client.ask({ question: QUESTION })).rejects.toMatchObject({ code: "invalid_request", status: 400 });
  });
});

test("yields each event once and in order across failed and truncated connections", async () => {
  const session = await client.sessions.open({ origins });
  await session.call("goto", { url: `${shop.origin}/refunds` });
  let streams = 0;
  const breaking = createInterceptedClient(async (send, _, url) => {
    if (!url.endsWith("/events")) return send();
    streams += 1;
    await (streams < 3 ? session.call("read") : session.close());
    let text = "";
    for await (const chunk of (await send()).body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.split("\n\n").length > 2) break;
    }
    // One complete event, and part of the next.
    const chunks = [new TextEncoder().encode(text.split("\n\n", 2).join("\n\n").slice(0, -20))];
    const end = (controller) => (streams === 1 ? controller.error(new TypeError("terminated")) : controller.close());
    const pull = (controller) => (chunks.length > 0 ? controller.enqueue(chunks.pop()) : end(controller));
    return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
  });
  const events = await collect(breaking.runs.events(session.id));
  expect(streams).toBe(3);
  expect(events).toEqual(await client.runs.log(session.id));
  expect(await collect(client.runs.events(session.id, { after: events.at(-1).id }))).toEqual([]);
});

test("calls the routes for files, links, run lists and saved resources", async () => {
  const file = await client.files.upload("reçu 1.txt", "Paid.");
  expect([file.name, await (await client.files.download(file.id)).text()]).toEqual(["reçu 1.txt", "Paid."]);

  const session = await client.sessions.open({ origins });
  const link = await client.links.create(session.id, { mode: "view" });
  await client.links.revoke(session.id, link.id);
  expect((await fetch(link.url)).status).toBe(404);
  expect((await client.runs.cancel(session.id)).status).toBe("cancelled");
  expect(await collect(client.runs.all({ limit: 2 }))).toEqual((await client.runs.list({ limit: 100 })).runs);
  await client.runs.delete(session.id);
  await expect(client.runs.get(session.id)).rejects.toMatchObject({ code: "not_found" });

  for (const [collection, body] of [
    [client.presets, { origins }],
    [client.profiles, { origins }],
    [client.strategies, { origins, steps: [{ tool: "back" }] }],
    [client.schedules, { cron: "0 9 1 1 *", request: { question: QUESTION, origins } }],
  ]) {
    expect(await collection.put("mine", body)).toMatchObject({ name: "mine", ...body });
    expect(await collection.list()).toEqual([await collection.get("mine")]);
    await collection.delete("mine");
    expect(await collection.list()).toEqual([]);
  }
});

test("reports an invalid url, apiKey or id", async () => {
  expect(() => new Ambit({ url: "localhost:8787", apiKey: "key" })).toThrow(/^url/);
  expect(() => new Ambit({ url: ambit.url, apiKey: " " })).toThrow(/^apiKey/);
  await new Ambit({ url: ` ${ambit.url}/ `, apiKey: `${ambit.key}\n` }).runs.list();
  const misconfigured = new Ambit({ url: shop.origin, apiKey: "key" });
  await expect(misconfigured.runs.list()).rejects.toMatchObject({ code: "unexpected_reply", status: 404 });
  await expect(client.runs.get("../presets")).rejects.toMatchObject({ code: "not_found" });
});

test("bundles for a browser without zod", async () => {
  const { metafile } = await build({ entryPoints: ["dist/client.js"], bundle: true, write: false, metafile: true });
  expect(Object.keys(metafile.inputs).filter((path) => path.includes("node_modules/zod"))).toEqual([]);
});

test("has an input type for every tool", () => {
  expect(Object.keys(sessionInputs).sort()).toEqual(Object.values(TOOLS_BY_PERMISSION).flat().sort());
});
