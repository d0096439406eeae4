import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { call, startSite } from "../../src/client/testing/index.ts";
import { createAnswerCall, createRedirect, GIVE_UP_CALL, WAIT_OPTIONS } from "../support/test-environment.ts";
import { click, startRemoteEnvironment } from "./support.ts";

const { ambit, model, site, relay, addPage, act, resume, takeWrites, waitForPagesClosed } =
  await startRemoteEnvironment();
const partner = await startSite({}, "127.0.0.2");
afterAll(partner.close);
beforeEach(() => void takeWrites());

const ORDER = `${site.origin}/order`;
addPage("<p>Order received.</p>", "/order");
const show = "(text) => document.body.insertAdjacentHTML('beforeend', text)";
const addCookiePage = (html) =>
  addPage((_, response) => {
    response.setHeader("set-cookie", "visitor=7; SameSite=Strict");
    return html;
  });
const addButtonPage = (script) =>
  addCookiePage(
    `<h1>Shop</h1><button id=go>Go</button><script>const show = ${show}; go.onclick = () => { ${script} }</script>`,
  );
const POST_SCRIPT =
  'fetch("/order", { method: "POST", body: "item=kettle", headers: { "x-token": "t" } }).then((r) => r.text())';
const fetchPage = addButtonPage(`${POST_SCRIPT}.then(show)`);
const createFormPage = (attributes = "", action = "/order") =>
  addCookiePage(
    `<form method=post action="${action}" ${attributes}><input name=item value=kettle><button id=go>Go</button></form>`,
  );
const worker = addPage((_, response) =>
  response.writeHead(200, { "content-type": "text/javascript" }).end(`${POST_SCRIPT}.then(postMessage)`),
);
const answerConfirmed = (_, latest) => createAnswerCall(/https?:\S+/.exec(latest)[0], "Order received.");

describe("a write waits for approval, and is then sent as it was shown, once", () => {
  test.each([
    ["a form", createFormPage(), "item=kettle"],
    ["a multipart form", createFormPage("enctype=multipart/form-data"), 'name="item"\r\n\r\nkettle'],
    ["a form that opens a tab", createFormPage("target=_blank"), "item=kettle"],
    ["fetch", fetchPage, "item=kettle"],
    [
      "XHR",
      addButtonPage(
        'const x = new XMLHttpRequest(); x.open("POST", "/order"); x.onload = () => show(x.response); x.send("item=kettle")',
      ),
      "item=kettle",
    ],
    ["a worker", addButtonPage(`new Worker("${worker}").onmessage = ({ data }) => show(data)`), "item=kettle"],
    [
      "a frame",
      addButtonPage(
        `show('<iframe src="${addPage("<form method=post action=/order><input name=item value=kettle></form><script>document.forms[0].submit()</script>")}"></iframe>')`,
      ),
      "item=kettle",
    ],
  ])("from %s", async (_, url, body) => {
    // A write that starts late is put to a person at the next call.
    model.script(click("#go"), (request, latest) =>
      latest.includes("Order received.") ? answerConfirmed(request, latest) : call("wait", { text: "Order received." }),
    );
    const paused = await act(url);
    expect(paused).toMatchObject({
      status: "needs_approval",
      pending: { kind: "write", method: "POST", url: ORDER, body: "item=kettle" },
    });
    expect(takeWrites()).toEqual([]);
    const racing = await Promise.all(
      [1, 2, 3, 4].map(() => resume(paused, { approve: true, pendingId: paused.pending.id })),
    );
    expect(racing.map((reply) => reply.status ?? reply.error.code).sort()).toEqual([
      "completed",
      "conflict",
      "conflict",
      "conflict",
    ]);
    expect(takeWrites()).toMatchObject([
      {
        path: "/order",
        body: expect.stringContaining(body),
        headers: { cookie: "visitor=7", origin: site.origin, referer: expect.stringContaining(site.origin) },
      },
    ]);
  });

  test("with the page's own headers, to another origin too", async () => {
    partner.pages["/order"] = (_, response) =>
      response
        .writeHead(200, { "access-control-allow-origin": site.origin, "access-control-allow-headers": "x-token" })
        .end("Order received.");
    model.script(click("#go"), answerConfirmed);
    await resume(await act(fetchPage), { approve: true });
    expect(takeWrites()[0].headers).toMatchObject({ "x-token": "t" });

    model.script(click("#go"), answerConfirmed);
    const url = addButtonPage(`${POST_SCRIPT.replace("/order", `${partner.origin}/order`)}.then(show)`);
    expect((await resume(await act(url, { resourceOrigins: [partner.origin] }), { approve: true })).status).toBe(
      "completed",
    );
    expect(partner.requests.filter(({ method }) => method === "POST")).toMatchObject([
      { headers: { origin: site.origin } },
    ]);
  });

  test("even if the page forbids redirects", async () => {
    model.script(click("#go"), answerConfirmed);
    const url = addButtonPage(`${POST_SCRIPT.replace("method:", 'redirect: "error", method:')}.then(show)`);
    expect((await resume(await act(url), { approve: true })).status).toBe("completed");
    expect(takeWrites()).toHaveLength(1);
  });

  test("with the response's cookies set and deleted in the run's browser", async () => {
    const account = addPage(({ headers }) => `<p>Cookies: ${headers.cookie}.</p>`);
    const signIn = addPage((_, response) =>
      response
        .writeHead(303, {
          location: new URL(account).pathname,
          "set-cookie": ["user=ada; HttpOnly", "visitor=; Max-Age=0"],
        })
        .end(),
    );
    model.script(click("#go"), createAnswerCall(account, "Cookies: user=ada."), GIVE_UP_CALL);
    expect((await resume(await act(createFormPage("", signIn)), { approve: true })).status).toBe("completed");
  });
});

describe("nothing is sent", () => {
  // It retries when its request fails, and writes again as it goes away.
  const retryingPage = addButtonPage(`const again = () => ${POST_SCRIPT}.catch(again); again();
    addEventListener("pagehide", () => navigator.sendBeacon("/order")); onbeforeunload = () => void ${POST_SCRIPT}`);

  test.each([
    ["after a denial", (run) => resume(run, { approve: false }), "approval_denied"],
    ["after a cancel", async ({ id }) => (await ambit.api("POST", `/v1/runs/${id}/cancel`)).body, "cancelled"],
  ])("%s", async (_, end, reason) => {
    model.script(click("#go"));
    expect((await end(await act(retryingPage))).reason).toBe(reason);
    await waitForPagesClosed();
    expect(takeWrites()).toEqual([]);
  });

  test.each([0, 400])("after a pause of %i ms expires", async (pauseMs) => {
    model.script(click("#go"));
    const { id } = await act(retryingPage, { limits: { pauseMs } });
    await vi.waitUntil(async () => (await ambit.wait(id)).reason === "expired", WAIT_OPTIONS);
    await waitForPagesClosed();
    expect(takeWrites()).toEqual([]);
  });

  test.each([
    ["the browser is lost", () => relay.disconnect()],
    ["the service is killed", () => ambit.restart()],
  ])("when %s, and a repeat needs a new approval", async (_, crash) => {
    model.script(click("#go"), click("#go"), GIVE_UP_CALL);
    const paused = await act(retryingPage);
    await crash();
    const again = await vi.waitUntil(async () => {
      const run = await ambit.wait(paused.id);
      return run.pending?.id !== paused.pending.id && run;
    }, WAIT_OPTIONS);
    expect(again.status).toBe("needs_approval");
    expect((await resume(paused, { approve: true, pendingId: paused.pending.id })).error.code).toBe("conflict");
    await resume(again, { approve: false });
    await waitForPagesClosed();
    expect(takeWrites()).toEqual([]);
  });

  test("by a beacon, or by a script in a run that may not act", async () => {
    model.script(
      call("evaluate", { script: `navigator.sendBeacon("/order"); ${POST_SCRIPT}.catch(() => "failed")` }),
      GIVE_UP_CALL,
    );
    const run = await act(fetchPage, { permissions: ["evaluate"] });
    expect(await ambit.events(run.id)).toContainEqual(
      expect.objectContaining({ type: "write", state: "refused", url: ORDER }),
    );
    expect(takeWrites()).toEqual([]);
  });
});

describe("a verdict", () => {
  test("that denies with a message lets the run go on, and tells the model", async () => {
    model.script(click("#go"), GIVE_UP_CALL);
    expect((await resume(await act(createFormPage()), { approve: false, message: "Wrong item." })).reason).toBe(
      "not_found",
    );
    expect(model.requests[1].messages.at(-2).content).toMatch(/denied.*Wrong item/);
    expect(takeWrites()).toEqual([]);
  });

  test.each([
    [true, 2],
    [false, 0],
  ])("of %s with always holds for that method and path", async (approve, sent) => {
    model.script(click("#go"), click("#go"), GIVE_UP_CALL);
    expect((await resume(await act(fetchPage), { approve, always: true })).reason).toBe("not_found");
    expect(takeWrites()).toHaveLength(sent);
  });

  test("covers one request: a 307 that repeats it asks again", async () => {
    model.script(click("#go"));
    const again = await resume(await act(createFormPage("", addPage(createRedirect(ORDER, 307)))), { approve: true });
    expect(again).toMatchObject({ status: "needs_approval", pending: { url: ORDER, body: "item=kettle" } });
    expect((await resume(again, {})).error.message).toMatch(/^approve/);
    await resume(again, { approve: false });
    expect(takeWrites()).toHaveLength(1);
  });

  test("without pendingId is accepted only at the first approval, so a retry releases nothing", async () => {
    const buttons = ["draft", "close-account"].map(
      (path) => `<button id=${path} onclick="fetch('/${path}', { method: 'POST' })">OK</button>`,
    );
    model.script(click("#draft"), click("#close-account"), GIVE_UP_CALL);
    const { id } = await act(addPage(buttons.join("")));
    const second = await resume({ id }, { approve: true });
    expect(second.pending.url).toBe(`${site.origin}/close-account`);
    expect((await resume({ id }, { approve: true })).error).toMatchObject({
      code: "conflict",
      message: expect.stringContaining("pendingId"),
    });
    await resume(second, { approve: false });
    expect(takeWrites().map(({ path }) => path)).toEqual(["/draft"]);
  });
});

describe("no approval is needed", () => {
  test("for what allowWrites covers", async () => {
    model.script(click("#go"), answerConfirmed);
    expect((await act(fetchPage, { allowWrites: [`POST ${ORDER}`] })).status).toBe("completed");
    expect(takeWrites()).toHaveLength(1);
  });

  test("for what a page sends before the model has acted", async () => {
    model.script(answerConfirmed);
    expect((await act(addPage(`<body><script>${POST_SCRIPT}.then(${show})</script>`))).status).toBe("completed");
  });

  test("for a caller's own click", async () => {
    const session = await ambit.session({ origins: [site.origin], permissions: ["act"], startUrl: createFormPage() });
    expect(await session.call("click", { selector: "#go" })).toMatchObject({ ok: true, url: ORDER });
    await session.close();
  });
});

describe("a write whose outcome is lost makes the run uncertain, and is never repeated", () => {
  const silent = addPage(() => new Promise(() => {}));

  test.each([
    ["the reply never comes", () => {}],
    ["the browser is lost", () => relay.disconnect()],
    ["the service is killed", () => ambit.restart()],
    ["the run is cancelled", (id) => ambit.api("POST", `/v1/runs/${id}/cancel`)],
  ])("when %s", async (_, interrupt) => {
    model.script(click("#go"));
    const { id } = await act(createFormPage("", silent));
    await ambit.api("POST", `/v1/runs/${id}/resume`, { approve: true });
    await vi.waitUntil(() => site.requests.some(({ method }) => method === "POST"), WAIT_OPTIONS);
    await interrupt(id);
    expect(await ambit.wait(id)).toMatchObject({
      status: "uncertain",
      reason: "unconfirmed_write",
      message: expect.stringContaining(silent),
    });
    await waitForPagesClosed();
    expect(takeWrites()).toHaveLength(1);
    expect(model.requests).toHaveLength(1);
  });
});
