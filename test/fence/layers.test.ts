import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { startSite } from "../../src/client/testing/index.ts";
import { startCdpRelay } from "../support/cdp-relay.ts";
import { startChromium } from "../support/chromium.ts";
import { createRedirect, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

let tamper;
const chromium = await startChromium();
const relay = await startCdpRelay(chromium.wsUrl, { tamper: (command) => tamper?.(command) });
const cdn = await startSite({ "/app.js": 'document.write("From the CDN.")', "/": "<p>The CDN's own page.</p>" });
const { ambit, site, otherSite, addPage, openSession } = await startTestEnvironment({
  variables: { BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: relay.wsUrl },
});
afterAll(async () => {
  for (const server of [relay, cdn, chromium]) await server.close();
});
afterEach(() => {
  tamper = undefined;
  expect(otherSite.requests.splice(0).map(({ headers, path }) => headers.host + path)).toEqual([]);
});

const listPageUrls = async () =>
  (await (await fetch(`${chromium.url}/json/list`)).json()).filter(({ type }) => type === "page").map(({ url }) => url);
const createLeakingPage = () =>
  addPage(`<p>Inside.</p><img src="${otherSite.origin}/"><iframe src="${otherSite.origin}/"></iframe><script>
    const connect = 'for (const host of ["127.0.0.1", "localhost"]) new WebSocket("ws://" + host + ":${new URL(otherSite.origin).port}/" + self.constructor.name)';
    eval(connect);
    new Worker("${addPage((_, response) => response.writeHead(200, { "content-type": "text/javascript" }).end("onmessage = (event) => eval(event.data)"))}").postMessage(connect);
    setInterval(() => { fetch("${otherSite.origin}/", { mode: "no-cors" }).catch(() => {}); fetch("/?tick") }, 20)</script>`);
const countPolls = () => site.requests.filter(({ path }) => path === "/?tick").length;
const waitForPolls = (from = countPolls()) => vi.waitUntil(() => countPolls() > from + 10, WAIT_OPTIONS);

test.each([
  ["rejects the proxy", ({ params }) => params?.proxyServer && { error: { message: "Proxies are not supported" } }],
  ["ignores the proxy", ({ params }) => void delete params?.proxyServer],
])("falls back to the other layers, and reports them, if the browser %s", async (_, misbehave) => {
  tamper = misbehave;
  const activeSession = await openSession();
  expect((await activeSession.call("goto", { url: createLeakingPage() })).text).toContain("Inside.");
  await waitForPolls();
  expect(await activeSession.close()).toMatchObject({
    fence: ["interception", "network-rules", "webrtc"],
    refused: expect.arrayContaining([expect.objectContaining({ origin: otherSite.origin })]),
  });
});

test.each(["Target.createBrowserContext", "Fetch.enable", "Target.setAutoAttach"])(
  "fails the run if the browser rejects %s",
  async (rejectedMethod) => {
    tamper = ({ method }) => method === rejectedMethod && { error: { message: "Not supported" } };
    const activeSession = await openSession();
    const url = createLeakingPage();
    expect((await activeSession.call("goto", { url })).ok).toBe(false);
    expect(await ambit.wait(activeSession.id)).toMatchObject({
      status: "failed",
      reason: "browser_error",
      message: expect.stringContaining(rejectedMethod),
    });
    expect(site.requests.map(({ path }) => site.origin + path)).not.toContain(url);
  },
);

test("keeps the current page when its script navigates to a forbidden origin", async () => {
  const activeSession = await openSession();
  const url = addPage(`<p>Still here.</p><script>location.href = "${otherSite.origin}/"</script>`);
  expect(await activeSession.call("goto", { url })).toMatchObject({
    url,
    text: expect.stringContaining("Still here."),
  });
  expect((await activeSession.close()).refused).toEqual([{ origin: otherSite.origin, count: 1 }]);
});

describe("a resource origin", () => {
  const pageWithResources = addPage(
    `<script src="${cdn.origin}/app.js"></script><p>Shop</p><iframe src="${cdn.origin}/"></iframe>`,
  );

  test("is listed in refused when resourceOrigins omits it", async () => {
    const activeSession = await openSession();
    expect((await activeSession.call("goto", { url: pageWithResources })).text).not.toContain("From the CDN.");
    expect((await activeSession.close()).refused).toEqual([{ origin: cdn.origin, count: 2 }]);
    expect(cdn.requests).toEqual([]);
  });

  test("serves subresources, but is never opened as a page", async () => {
    const activeSession = await openSession({ resourceOrigins: [cdn.origin] });
    expect((await activeSession.call("goto", { url: pageWithResources })).text).toContain("From the CDN.");
    for (const url of [cdn.origin, addPage(createRedirect(cdn.origin))])
      expect((await activeSession.call("goto", { url })).error.code).toBe("origin_refused");
    expect(cdn.requests.map(({ path }) => path)).toEqual(["/app.js"]);
  });
});

test("rejects non-HTTP URLs, and a debugging port even if origins lists it", async () => {
  const activeSession = await openSession({ origins: [site.origin, chromium.url] });
  const others = [
    "file:///etc/hostname",
    "chrome://version",
    "data:text/html,hi",
    "javascript:1",
    `view-source:${site.origin}`,
  ];
  for (const url of [
    ...others,
    ambit.url,
    chromium.url,
    `${chromium.url}/json/version`,
    addPage(createRedirect("file:///etc/hostname")),
  ]) {
    expect(await activeSession.call("goto", { url }), url).toMatchObject({
      ok: false,
      error: { code: "origin_refused" },
    });
  }
});

test("closing a session disposes of its pages, and leaves the browser running", async () => {
  const activeSession = await openSession();
  await activeSession.call("goto", { url: "/" });
  expect(await listPageUrls()).toContain(`${site.origin}/`);
  await activeSession.close();
  await expect.poll(listPageUrls, WAIT_OPTIONS).toEqual(["about:blank"]);
});

test('leaks no request when workerd is killed while a page polls, and "all" excludes private addresses', async () => {
  const killed = await ambit.session({ origins: [site.origin] });
  await killed.call("goto", { url: createLeakingPage() });
  await waitForPolls();
  await ambit.restart({ ALLOWED_ORIGINS: `all,${site.origin}` });
  await expect.poll(listPageUrls, WAIT_OPTIONS).toEqual(["about:blank"]);
  await killed.close();

  const activeSession = await openSession({ origins: ["all", site.origin] });
  expect((await activeSession.call("goto", { url: otherSite.origin })).error.code).toBe("origin_refused");
  expect((await activeSession.call("goto", { url: createLeakingPage() })).text).toContain("Inside.");
  await waitForPolls();
  expect((await activeSession.close()).fence).toEqual(["interception", "network-rules", "webrtc"]);
});
