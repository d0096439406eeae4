import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseEnv } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { listen } from "../../src/client/local/listen.ts";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { startAmbit } from "../../src/client/testing/index.ts";
import { createUserProject, findExample } from "../support/doc-examples.ts";
import { WAIT_OPTIONS } from "../support/test-environment.ts";
import { QUESTION, QUOTE, startConfigurableService } from "./configurable.ts";
import { startMockBrowserService } from "./mock-browser-service.ts";

const { ambit, site, chromium, configure, ask } = await startConfigurableService();
const KEY = "key/never+shown";
const LIFE_MS = 600_000;
const OFF = { active: false };

// Each service's API, taken from its SDK or documentation. `reply` receives the session's secret URLs.
const SERVICES = {
  browserbase: {
    key: ({ headers }) => headers["x-bb-api-key"],
    create: "/v1/sessions",
    expectedBody: {
      timeout: 600,
      proxies: false,
      browserSettings: { recordSession: false, logSession: false, solveCaptchas: false },
    },
    reply: ({ ws, view }) => ({ id: "s1", connectUrl: ws, seleniumRemoteUrl: view }),
    release: 'POST /v1/sessions/s1 {"status":"REQUEST_RELEASE"}',
  },
  steel: {
    key: ({ headers }) => headers["steel-api-key"],
    create: "/v1/sessions",
    expectedBody: {
      timeout: LIFE_MS,
      useProxy: false,
      solveCaptcha: false,
      stealthConfig: { skipFingerprintInjection: true },
    },
    reply: ({ ws, view }) => ({ id: "s1", websocketUrl: ws, sessionViewerUrl: view, debugUrl: view }),
    connectQuery: { apiKey: KEY },
    release: "POST /v1/sessions/s1/release {}",
  },
  kernel: {
    key: ({ headers }) => headers.authorization?.replace("Bearer ", ""),
    create: "/browsers",
    expectedBody: { timeout_seconds: 60, stealth: false, headless: true },
    reply: ({ ws, view }) => ({ session_id: "s1", cdp_ws_url: ws, browser_live_view_url: view }),
    release: "DELETE /browsers/s1",
  },
  hyperbrowser: {
    key: ({ headers }) => headers["x-api-key"],
    create: "/api/session",
    expectedBody: {
      timeoutMinutes: 10,
      useStealth: false,
      useProxy: false,
      solveCaptchas: false,
      enableWebRecording: false,
      enableLogCapture: false,
    },
    reply: ({ ws, view }) => ({ id: "s1", wsEndpoint: ws, liveUrl: view }),
    release: "PUT /api/session/s1/stop",
  },
  "browser-use": {
    key: ({ headers }) => headers["x-browser-use-api-key"],
    create: "/api/v3/browsers",
    expectedBody: { timeout: 10, proxyCountryCode: null, solveCaptchas: false, enableRecording: false },
    reply: ({ http, view }) => ({ id: "s1", cdpUrl: http, liveUrl: view }),
    release: 'PATCH /api/v3/browsers/s1 {"action":"stop"}',
  },
  anchor: {
    key: ({ headers }) => headers["anchor-api-key"],
    create: "/v1/sessions",
    expectedBody: {
      session: { timeout: { max_duration: 10, idle_timeout: 1 }, recording: OFF, proxy: OFF },
      browser: { captcha_solver: OFF, extra_stealth: OFF },
    },
    reply: ({ ws, view }) => ({ data: { id: "s1", cdp_url: ws, live_view_url: view } }),
    release: "DELETE /v1/sessions/s1",
  },
  browserless: {
    key: ({ query }) => query.get("token"),
    create: "/session",
    expectedBody: { ttl: LIFE_MS, stealth: false },
    reply: ({ ws, origin }) => ({
      id: "s1",
      connect: ws,
      stop: `${origin}/e/node7/session/s1?token=${encodeURIComponent(KEY)}`,
    }),
    release: "DELETE /e/node7/session/s1",
  },
};

async function startService(name, { variables, ...options } = {}) {
  const started = await startMockBrowserService({
    ...SERVICES[name],
    accepted: KEY,
    browserUrl: chromium.wsUrl,
    ...options,
  });
  onTestFinished(async () => {
    await expect.poll(listLeases, WAIT_OPTIONS).toEqual([]);
    started.close();
  });
  const settings = {
    BROWSER_PROVIDER: name,
    BROWSER_API_KEY: KEY,
    BROWSER_API_URL: started.origin,
    MAX_BROWSER_MS: `${LIFE_MS}`,
  };
  expect(await configure({ ...settings, ...variables?.(started.origin) })).toBeUndefined();
  return started;
}

const listLeases = async () => (await ambit.api("GET", "/test/leases")).body;

async function expectNoSecrets(run, ...more) {
  const visible = JSON.stringify([run, await ambit.events(run.id), ambit.logs, more]);
  expect(visible).not.toMatch(/never(\+|%2B)shown|SECRET/);
}

test.each(Object.keys(SERVICES))(
  "%s: creates, controls and releases a browser without recording, stealth or proxy",
  async (name) => {
    const service = await startService(name);
    const session = await ambit.session({ origins: [site.origin] });
    expect(await session.call("goto", { url: site.origin })).toMatchObject({ text: QUOTE });
    expect(service.created).toMatchObject([SERVICES[name].expectedBody]);
    expect(service.connected).toMatchObject([SERVICES[name].connectQuery ?? {}]);
    const stored = await listLeases();
    expect(stored).toMatchObject([{ handle: expect.stringMatching(/s1$/) }]);
    const run = await session.close();
    await expect.poll(() => service.released, WAIT_OPTIONS).toEqual([SERVICES[name].release]);
    await expectNoSecrets(run, stored);
  },
);

describe("service errors", () => {
  test("retries session creation after HTTP 429 and 503, and retries a failed release", async () => {
    const busy = { status: 429, headers: { "retry-after": "0" } };
    const service = await startService("browserbase", {
      onCreate: [busy, { ...busy, status: 503 }],
      onRelease: [{ status: 500 }],
    });
    const run = await ask();
    expect([run.status, service.created.length]).toEqual(["completed", 3]);
    await expect.poll(() => service.released.length, WAIT_OPTIONS).toBe(2);
    await expectNoSecrets(run);
  });

  test("frees the slot of a session that has already ended", async () => {
    const service = await startService("kernel", { onRelease: [{ status: 404 }] });
    await ask();
    await expect.poll(listLeases, WAIT_OPTIONS).toEqual([]);
    expect(service.released).toHaveLength(1);
  });

  test.each([
    [{ status: 401 }, "Browserless returned HTTP 401", "Check BROWSER_API_KEY."],
    [{ status: 400 }, "Refused [key] at [url]", "lower MAX_BROWSER_MS"],
    [{ status: 429, headers: { "retry-after": "3600" } }, "HTTP 429", "Refused"],
    [{ status: 307, headers: { location: "/session" } }, "HTTP 307", "Refused"],
    [{ status: 200 }, "has no session id", "BROWSER_API_URL"],
  ])("%j fails the run without a retry and exposes no secret", async (error, ...fragments) => {
    const service = await startService("browserless", { onCreate: [error] });
    const run = await ask();
    expect([run.reason, service.created.length]).toEqual(["browser_error", 1]);
    for (const fragment of fragments) expect(run.message).toContain(fragment);
    await expectNoSecrets(run);
  });

  test("releases a session whose CDP URL is invalid", async () => {
    const service = await startService("hyperbrowser", { reply: () => ({ id: "s1", wsEndpoint: "SECRET" }) });
    const run = await ask();
    expect(run.message).toContain("has no valid CDP URL");
    await expect.poll(() => service.released, WAIT_OPTIONS).toHaveLength(1);
    await expectNoSecrets(run);
  });

  test("does not send a new provider's API key to release the previous provider's browser", async () => {
    await startService("steel");
    const session = await ambit.session({ origins: [site.origin] });
    await session.call("goto", { url: site.origin });
    const next = await startService("anchor");
    await session.close();
    await expect.poll(listLeases, WAIT_OPTIONS).toEqual([]);
    expect(next.requests).toEqual([]);
  });
});

describe("settings", () => {
  test("reports a missing API key and an unknown provider", async () => {
    expect(await configure({ BROWSER_PROVIDER: "steel" })).toMatch(/^BROWSER_API_KEY: .*STEEL_API_KEY/);
    expect(await configure({ BROWSER_PROVIDER: "firefox" })).toMatch(/^BROWSER_PROVIDER: .*browserless/);
  });

  test("accepts the documented settings, the service's key variable and a URL with the API prefix", async () => {
    const { BROWSER_PROVIDER, BROWSER_API_KEY } = parseEnv(findExample("docs/browsers.md", "Hosted browsers").code);
    const { origin } = await startService(BROWSER_PROVIDER, {
      accepted: BROWSER_API_KEY,
      variables: (origin) => ({
        BROWSER_API_KEY: "",
        BROWSERBASE_API_KEY: ` ${BROWSER_API_KEY}\n`,
        BROWSER_API_URL: `${origin}/v1/`,
      }),
    });
    expect((await ask()).status).toBe("completed");
    await expect(ask({ origins: [origin] })).rejects.toThrow("belongs to ambit or its browser");
  });
});

test("the documented custom provider serves a run", async () => {
  const seen = [];
  const pool = await listen(
    createServer(async (request, response) => {
      seen.push(`${request.method} ${request.url} ${request.headers.authorization} ${await text(request)}`.trim());
      response.end(JSON.stringify({ id: "b1", url: chromium.wsUrl }));
    }),
  );
  onTestFinished(pool.close);
  const { code } = findExample("docs/browsers.md", "Your own provider", {
    replace: { "ambit/worker": getPackagePath("src/worker/index.ts"), "https://pool.example.com": pool.origin },
  });
  const customAmbit = await startAmbit({
    worker: join(createUserProject({ "worker.ts": code }), "worker.ts"),
    variables: { BROWSER_PROVIDER: "pool", BROWSER_API_KEY: "k" },
  });
  onTestFinished(customAmbit.stop);
  expect((await customAmbit.run({ question: QUESTION, origins: [site.origin] })).status).toBe("completed");
  await expect
    .poll(() => seen, WAIT_OPTIONS)
    .toEqual(['POST /browsers Bearer k {"lifeMs":3600000}', "DELETE /browsers/b1 Bearer k"]);
});
