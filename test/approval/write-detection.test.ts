import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { WebSocketServer } from "ws";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, GIVE_UP_CALL, WAIT_OPTIONS } from "../support/test-environment.ts";
import { click, startActingEnvironment } from "./support.ts";

const { ambit, model, site, addPage, act, resume, takeWrites } = await startActingEnvironment();
const socketMessages = [];
const socketServer = new WebSocketServer({ server: site.server }).on("connection", (socket) =>
  socket.on("message", (data) => socketMessages.push(String(data))),
);
afterAll(() => socketServer.close());
beforeEach(() => {
  takeWrites();
  socketMessages.length = 0;
});

const post = (path, body = "") => `fetch('${path}', { method: 'POST', body: '${body}' })`;
const createButton = (script, label = "Go") => `<button id=go onclick="${script}">${label}</button>`;
const getRequestedPaths = () => site.requests.map(({ path }) => path);
const getModelInput = () => JSON.stringify(model.requests.at(-1).messages);
const summarize = ({ pending }) => pending.requests.map(({ method, url }) => `${method} ${new URL(url).pathname}`);
for (const path of ["/transfer", "/pay", "/entry", "/save", "/autosave", "/graphql"]) addPage("<p>Received.</p>", path);

describe("an approval shows the request that the site receives", () => {
  const transfer = post("/transfer", "to=acct-9&amp;sum=900");
  test.each([
    ["a button with a misleading label", createButton(transfer, "Send feedback"), "to=acct-9&sum=900"],
    ["a link with a handler", `<a id=go href onclick="${transfer}; return false">Unsubscribe</a>`, "to=acct-9&sum=900"],
    [
      "a form that changes its fields on submit",
      `<form method=post action=/pay onsubmit="this.total.value='249.00'"><input type=hidden name=total value=0><button id=go>Pay`,
      "total=249.00",
    ],
  ])("for %s", async (_, html, body) => {
    model.script(click("#go"), GIVE_UP_CALL);
    const paused = await act(addPage(html));
    const cause = expect.stringMatching(/^Clicked (button|link) "(Send feedback|Unsubscribe|Pay)"/);
    expect(paused.pending).toMatchObject({ method: "POST", body, requests: [{ body, cause }] });
    expect((await resume(paused, { approve: true })).reason).toBe("not_found");
    expect(takeWrites()).toMatchObject([{ body }]);
    expect(getModelInput()).toContain("HTTP 200");
    expect(getModelInput()).not.toContain("Nothing on the page changed");
  });

  test.each([
    [4500, ""],
    [20_000, ""],
    [200_000, "enctype=multipart/form-data"],
  ])("with the field that follows a value of %i characters", async (length, attributes) => {
    model.script(click("#go"), GIVE_UP_CALL);
    const fields = `<input name=note value=${"x".repeat(length)}><input name=recipient value=acct-7731>`;
    const paused = await act(addPage(`<form method=post action=/pay ${attributes}>${fields}<button id=go>Send`));
    const [{ body, bodyFile }] = paused.pending.requests;
    expect(body).toContain("recipient=acct-7731");
    await resume(paused, { approve: true });
    const [received] = takeWrites();
    if (length < 16_000) return expect(body).toBe(received.body);
    expect(body).toMatch(/\[\d+.characters.omitted\]/);
    const headers = { authorization: `Bearer ${ambit.key}` };
    expect(await (await fetch(`${ambit.url}/v1/files/${bodyFile.id}`, { headers })).text()).toBe(received.body);
  });

  test("with a large Blob body, and with headers that carry data", async () => {
    const options =
      "{ method: 'POST', body: new Blob(['y'.repeat(3e6)]), headers: { 'x-http-method-override': 'DELETE' } }";
    model.script(click("#go"), GIVE_UP_CALL);
    const paused = await act(addPage(createButton(`fetch('/save', ${options})`)));
    expect(paused.pending.requests).toMatchObject([
      { headers: { "x-http-method-override": "DELETE" }, bodyFile: { bytes: 3e6 } },
    ]);
    await resume(paused, { approve: true });
    expect(takeWrites().map(({ body }) => body.length)).toEqual([3e6]);
  });
});

describe("a GET request", () => {
  const createForm = (label, field = "<input type=hidden name=id value=7>") =>
    `<form action=/entry>${field}<button id=go>${label}</button></form>`;

  test.each([
    ["a form in German", createForm("Löschen")],
    ["a form with a neutral label", createForm("OK")],
    ["a script's request from a button with a neutral label", createButton("fetch('/entry?id=7')", "Weg damit")],
    ["a script's request after a confirm", createButton("confirm('Sure?') && fetch('/entry?id=7')", "OK")],
    ["an image that a script loads", createButton("new Image().src = '/entry?id=7'", "Supprimer")],
    ["a link in Japanese", "<a id=go href=/entry?id=7>削除する</a>"],
  ])("is held, and then sent once, for %s", async (_, html) => {
    model.script(
      click("#go"),
      (_, latest) => (latest.includes("dialog") ? call("dialog", { accept: true }) : GIVE_UP_CALL),
      GIVE_UP_CALL,
    );
    const paused = await act(addPage(html));
    expect(paused.pending).toMatchObject({ method: "GET", url: `${site.origin}/entry?id=7` });
    expect(getRequestedPaths()).not.toContain("/entry?id=7");
    expect((await resume(paused, { approve: true })).reason).toBe("not_found");
    expect(getRequestedPaths().filter((path) => path === "/entry?id=7")).toHaveLength(1);
  });

  test("is held when goto opens a URL that names an operation", async () => {
    model.script(
      call("goto", { url: "/entry?action=delete&id=7" }),
      createAnswerCall(`${site.origin}/entry?action=delete&id=7`, "Received."),
    );
    const paused = await act(addPage("<p>Entries</p>"));
    expect(getRequestedPaths()).not.toContain("/entry?action=delete&id=7");
    expect((await resume(paused, { approve: true })).status).toBe("completed");
  });

  test.each([
    ["follows an allowed write", `${post("/save")}.then(() => location = '/items/7/delete')`],
    ["starts after the action has ended", "setTimeout(() => fetch('/items/7/delete'), 1500)"],
  ])("is held when it names an operation and %s", async (_, script) => {
    model.script(click("#go"), call("wait", { seconds: 20 }), GIVE_UP_CALL);
    const paused = await act(addPage(createButton(script)), { allowWrites: [`POST ${site.origin}/save`] });
    expect(summarize(paused)).toEqual(["GET /items/7/delete"]);
    await resume(paused, { approve: false });
    expect(getRequestedPaths()).not.toContain("/items/7/delete");
  });

  test("that was a write is not sent again when the model goes back to it", async () => {
    const action = addPage((_, response) => {
      response.setHeader("cache-control", "no-store");
      return `<a id=home href=/>Home</a>`;
    });
    model.script(click("#go"), click("#home"), call("back"), GIVE_UP_CALL);
    const again = await resume(await act(addPage(`<form action=${action}><button id=go>Pay`)), { approve: true });
    // The full browser restores the page from its back/forward cache, with no request and so no pause.
    if (again.pending) await resume(again, { approve: false });
    expect(getModelInput()).toContain("Home");
    expect(getRequestedPaths().filter((path) => path === `${new URL(action).pathname}?`)).toHaveLength(1);
  });

  test("is not repeated to check a response that has no length", async () => {
    const url = addPage((_, response) => {
      response.writeHead(200, { "content-type": "text/html" }).write("Deleted");
      response.end();
    });
    const startUrl = addPage(`<form action=${url}><button id=go>Delete</button></form>`);
    model.script(click("#go"), createAnswerCall(`${url}?`, "Deleted"), GIVE_UP_CALL);
    expect((await resume(await act(startUrl), { approve: true })).status).toBe("completed");
    const session = await ambit.session({ origins: [site.origin], permissions: ["act"], startUrl });
    expect((await session.call("click", { selector: "#go" })).text).toContain("Deleted");
    await session.close();
    expect(getRequestedPaths().filter((path) => path === `${new URL(url).pathname}?`)).toHaveLength(2);
  });

  test("needs no approval for a search, a link, a tab or a button that loads more", async () => {
    const html = `<html lang=de><button id=more onclick="fetch('/entry?from=20')">Mehr anzeigen</button>
      <button id=tab role=tab onclick="fetch('/entry?tab=2')">Kommentare</button>
      <a id=link href="${addPage(createForm("Los", "<input type=search name=ort value=Kiel>"))}">Orte</a>`;
    model.script(click("#more"), click("#tab"), click("#link"), click("#go"), GIVE_UP_CALL);
    expect((await act(addPage(html))).reason).toBe("not_found");
    expect(getRequestedPaths()).toEqual(expect.arrayContaining(["/entry?from=20", "/entry?tab=2", "/entry?ort=Kiel"]));
  });
});

describe("a WebSocket message", () => {
  const connect = `const socket = new WebSocket("${site.origin.replace("http", "ws")}/socket");
    socket.onopen = () => { socket.send("hello 1"); setInterval(() => socket.send('{"type":"ping"}'), 50); ready() };`;
  const createPage = (script, handler) => addPage(`${createButton(handler, "Confirm")}<script>${script}</script>`);
  const inPage = `const ready = () => document.body.append("Connected"); ${connect}`;
  const workerUrl = addPage((_, response) =>
    response
      .writeHead(200, { "content-type": "text/javascript" })
      .end(`const ready = () => postMessage(0); ${connect} onmessage = ({ data }) => socket.send(data)`),
  );
  const inWorker = `const worker = new Worker("${workerUrl}"); worker.onmessage = () => document.body.append("Connected")`;
  const waitForConnection = call("wait", { text: "Connected" });
  const getWrites = () => socketMessages.filter((message) => !/ping|hello/.test(message));

  test.each([
    ["a page", createPage(inPage, "socket.send('order 7')")],
    ["a worker", createPage(inWorker, "worker.postMessage('order 7')")],
    ["a page, as bytes", createPage(inPage, "socket.send(new TextEncoder().encode('order 7'))")],
    ["a page, as a Blob", createPage(inPage, "socket.send(new Blob(['order 7']))")],
    ["a timer that the click started", createPage(inPage, "setTimeout(() => socket.send('order 7'), 900)")],
  ])("from %s is held while heartbeats flow, and then sent once", async (_, url) => {
    model.script(waitForConnection, click("#go"), call("wait", { seconds: 2 }), GIVE_UP_CALL);
    const paused = await act(url);
    expect(paused.pending).toMatchObject({ method: "WEBSOCKET", body: "order 7" });
    const countAtPause = socketMessages.length;
    await vi.waitUntil(() => socketMessages.length > countAtPause + 2, WAIT_OPTIONS);
    expect(getWrites()).toEqual([]);
    expect((await resume(paused, { approve: true })).reason).toBe("not_found");
    expect(getWrites()).toEqual(["order 7"]);
    expect(await ambit.events(paused.id)).toContainEqual(
      expect.objectContaining({ type: "write", state: "released", method: "WEBSOCKET" }),
    );
  });

  test("is never sent after a denial, even if it looks like a heartbeat", async () => {
    model.script(waitForConnection, click("#go"));
    const paused = await act(createPage(inPage, "socket.send('tick'); socket.close()"));
    expect((await resume(paused, { approve: false })).reason).toBe("approval_denied");
    expect(getWrites()).toEqual([]);
  });

  test("needs no approval if allowWrites covers its socket", async () => {
    model.script(waitForConnection, click("#go"), GIVE_UP_CALL);
    const allowWrites = [`WEBSOCKET ${site.origin.replace("http", "ws")}/socket`];
    expect((await act(createPage(inPage, "socket.send('order 7')"), { allowWrites })).reason).toBe("not_found");
    await expect.poll(getWrites, WAIT_OPTIONS).toEqual(["order 7"]);
  });
});

describe("an approved write works as it would in a plain browser", () => {
  async function approveAll(run, beforeApproval = () => {}) {
    let current = run;
    while (current.pending) {
      await beforeApproval();
      current = await resume(current, { approve: true });
    }
    return current;
  }

  test("when the page repeats it after renewing its token", async () => {
    const url = addPage(({ headers }, response) => response.writeHead(headers.cookie ? 200 : 401).end());
    const renew = addPage((_, response) => response.writeHead(200, { "set-cookie": "token=1" }).end());
    model.script(click("#go"), GIVE_UP_CALL);
    await approveAll(
      await act(addPage(createButton(`${post(url)}.then(() => ${post(renew)}).then(() => ${post(url)})`))),
    );
    expect(takeWrites().map(({ headers }) => headers.cookie)).toEqual([undefined, undefined, "token=1"]);
  });

  test("when the page times out during the pause and retries", async () => {
    const save = "fetch('/save', { method: 'POST', signal: (window.timeout = new AbortController()).signal })";
    const sockets = [];
    socketServer.once("connection", (socket) => sockets.push(socket));
    const script = `new WebSocket("${site.origin.replace("http", "ws")}").onmessage = ({ target }) => { timeout.abort(); target.send("ping") }`;
    model.script(click("#go"), call("wait"), GIVE_UP_CALL);
    const paused = await act(addPage(`${createButton(`${save}.catch(() => ${save})`)}<script>${script}</script>`));
    await approveAll(paused, async () => {
      sockets[0].send("timeout");
      await vi.waitUntil(() => socketMessages.includes("ping"), WAIT_OPTIONS);
    });
    expect(takeWrites()).toHaveLength(1);
    expect(getModelInput()).toContain("stopped waiting");
  });

  test("when the page navigates right after it", async () => {
    model.script(click("#go"), GIVE_UP_CALL);
    await approveAll(await act(addPage(createButton(`${post("/save")}; location = '/entry'`, "Next"))));
    expect(getRequestedPaths().filter((path) => /save|entry/.test(path))).toEqual(["/save", "/entry"]);
  });

  test("when a service worker forwards the form", async () => {
    const worker = addPage((_, response) =>
      response
        .writeHead(200, { "content-type": "text/javascript" })
        .end("onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))"),
    );
    const register = `navigator.serviceWorker.oncontrollerchange = () => document.body.append("Controlled");
      navigator.serviceWorker.register("${worker}")`;
    const url = addPage(`<form method=post action=/pay><button id=go>Pay</button></form><script>${register}</script>`);
    model.script(
      call("wait", { text: "Controlled" }),
      click("#go"),
      createAnswerCall(`${site.origin}/pay`, "Received."),
      GIVE_UP_CALL,
    );
    expect((await approveAll(await act(url))).status).toBe("completed");
    expect(getModelInput()).toContain("Clicked button");
    expect(takeWrites()).toHaveLength(1);
  });
});

describe("approvals are few", () => {
  test("one pause covers an action's requests, and `except` denies some of them", async () => {
    model.script(click("#go"), GIVE_UP_CALL);
    const paused = await act(
      addPage(createButton(["/save", "/transfer", "/entry"].map((path) => post(path)).join(";"))),
    );
    expect(summarize(paused)).toEqual(["POST /save", "POST /transfer", "POST /entry"]);
    expect((await resume(paused, { approve: true, except: [3] })).error.message).toMatch(/^except/);
    expect((await resume(paused, { approve: true, except: [1] })).reason).toBe("not_found");
    expect(takeWrites().map(({ path }) => path)).toEqual(["/save", "/entry"]);
  });

  test("a timer's writes cause no pause, cancel no call, and join the next pause", async () => {
    const html = `<p>Notes</p><input id=title>${createButton(post("/save"))}
      <script>setInterval(() => ${post("/autosave")}, 40)</script>`;
    const fill = call("fill", { fields: [{ selector: "#title", text: "Minutes" }] });
    model.script(fill, call("snapshot"), call("read"), click("#go"), GIVE_UP_CALL);
    const paused = await act(addPage(html));
    expect(paused.usage.steps).toBe(4);
    expect(getModelInput()).not.toContain("interrupted");
    const causes = Object.fromEntries(paused.pending.requests.map(({ url, cause }) => [new URL(url).pathname, cause]));
    expect(causes).toEqual({ "/autosave": undefined, "/save": 'Clicked button "Go".' });
    expect(paused.pending.url).toBe(`${site.origin}/save`);
    expect((await resume(paused, { approve: true })).reason).toBe("not_found");
  });

  test("a delayed save is put to the user before the answer, at no cost in steps", async () => {
    const saveStarted = Promise.withResolvers();
    const signalUrl = addPage((_, response) => response.end(saveStarted.resolve));
    const url = addPage(
      `<p>Notes</p>${createButton(`setTimeout(() => { ${post("/save")}; fetch('${signalUrl}') }, 1500)`, "Next")}`,
    );
    model.script(click("#go"), () => saveStarted.promise.then(() => createAnswerCall(url, "Notes")));
    const paused = await act(url);
    expect(summarize(paused)).toEqual(["POST /save"]);
    expect(await resume(paused, { approve: true })).toMatchObject({ status: "completed", usage: { steps: 2 } });
    expect(takeWrites()).toHaveLength(1);
  });

  test("a GraphQL query is a read, and a mutation is a write", async () => {
    const [query, mutation] = ["query Q { orders { id } }", "mutation { pay }"].map((text) =>
      post("/graphql", JSON.stringify({ query: text }).replaceAll('"', "&quot;")),
    );
    model.script(click("#go"));
    const paused = await act(addPage(createButton(`${query}.then(() => ${mutation})`)));
    expect(paused.pending.requests).toMatchObject([{ body: '{"query":"mutation { pay }"}' }]);
    await resume(paused, { approve: false });
    expect(takeWrites()).toMatchObject([{ body: '{"query":"query Q { orders { id } }"}' }]);
  });
});
