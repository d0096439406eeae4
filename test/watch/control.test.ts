import { expect, onTestFinished, test } from "vitest";
import { call, startSite } from "../../src/client/testing/index.ts";
import { GIVE_UP_CALL, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { addPortal, getRowY, renderRows } from "./portal.ts";
import { connect } from "./viewer.ts";

const { ambit, model, site, otherSite, addPage, ask, openSession } = await startTestEnvironment();
addPortal(site);
const listRequests = (path) => site.requests.filter((request) => request.path.startsWith(path));
const createLink = async ({ id }) => (await ambit.api("POST", `/v1/runs/${id}/links`, { mode: "interact" })).body;

const sharedSession = await ambit.session({ origins: [site.origin], watch: "interact" });
const controller = await connect(sharedSession.watchUrl);

/** Opens a page in the shared session, and takes control. */
async function openAndTakeControl(html) {
  const url = addPage(renderRows(html));
  controller.send({ type: "release" });
  await sharedSession.call("goto", { url });
  await controller.until(() => controller.state.page?.url === url && controller.state.driver === "agent");
  await controller.take();
  return url;
}

test("rejects every command from a view link", async () => {
  const orderUrl = `${site.origin}/order`;
  model.script(call("click", { selector: "#go" }), GIVE_UP_CALL);
  const run = await ask({ startUrl: orderUrl, permissions: ["read", "act"] });
  const viewer = await connect(run.watchUrl);
  const messages = [
    { type: "take" },
    { type: "resume", pendingId: run.pending.id, approve: true },
    { type: "mouse", action: "click", x: 300, y: getRowY(1) },
    { type: "key", key: "Enter" },
    { type: "navigate", url: `${site.origin}/viewed` },
    { type: "take", mode: "interact" },
  ];
  viewer.send(...messages);
  await viewer.until(() => viewer.notices.length === messages.length);
  expect(await ambit.wait(run.id)).toMatchObject({ status: "needs_approval", pending: run.pending });

  const denier = await connect((await createLink(run)).url);
  denier.send({ type: "take" }, { type: "resume", pendingId: "another", approve: true });
  await denier.until(() => denier.notices.length === 1);
  expect(denier.state.driver).toBe("waiting");
  expect([viewer, denier].map(({ state }) => state.run.pending.body)).toEqual([
    undefined,
    expect.stringContaining("lamp"),
  ]);
  denier.send({ type: "resume", pendingId: run.pending.id, approve: false });
  await viewer.closed;
  expect(viewer.messages.at(-1).run.reason).toBe("approval_denied");
  expect([...listRequests("/viewed"), ...listRequests("/order").filter(({ method }) => method === "POST")]).toEqual([]);
});

test("grants control after the current tool call, blocks the next call, and releases control when the link is revoked", async () => {
  const run = await openSession();
  const { id, url } = await createLink(run);
  const [viewer, other] = [await connect(url), await connect(run.watchUrl)];
  const slow = Promise.withResolvers();
  const first = run.call("goto", { url: addPage(() => slow.promise, "/slow") });
  await expect.poll(() => listRequests("/slow"), WAIT_OPTIONS).toHaveLength(1);
  viewer.send({ type: "take" }, { type: "key", key: "a" });
  await viewer.until(() => viewer.state.driver === "waiting" && viewer.notices.includes("Take control first."));
  slow.resolve(renderRows(`<button onclick="fetch('/pressed')">Press</button>`));
  await first;
  await viewer.until(() => viewer.state.driver === "you" && other.state.driver === "other");

  const second = run.call("goto", { url: addPage("<p>Next.</p>", "/next") });
  viewer.click(300, getRowY(0));
  await expect.poll(() => listRequests("/pressed"), WAIT_OPTIONS).toHaveLength(1);
  viewer.socket.close();
  await viewer.closed;
  expect(listRequests("/next")).toEqual([]);
  await ambit.api("DELETE", `/v1/runs/${run.id}/links/${id}`);
  expect(await second).toMatchObject({ ok: true, text: expect.stringMatching(/A person used the browser.*\nNext\./) });
});

test("opens the start page when a user takes control of a session with no tool calls", async () => {
  const startUrl = addPage("<p>Start.</p>");
  const viewer = await connect((await openSession({ startUrl, watch: "interact" })).watchUrl);
  await viewer.take();
  await viewer.until(() => viewer.state.page?.url === startUrl && viewer.frames.length > 0);
});

test("applies the fence to a user's navigation, and supports going back", async () => {
  const start = await openAndTakeControl(`<a href="${otherSite.origin}/">Out</a>`);
  controller.send({ type: "navigate", url: "file:///nowhere" }, { type: "navigate", url: "https://typed.example/" });
  controller.click(300, getRowY(0));
  await controller.until(() => controller.notices.length >= 2 && controller.state.run.refused.length === 2);
  expect(controller.state.run.refused.map(({ origin }) => origin)).toEqual(["https://typed.example", otherSite.origin]);
  expect(otherSite.requests).toEqual([]);

  await openAndTakeControl("<p>First.</p>");
  const first = controller.state.page.url;
  controller.send({ type: "navigate", url: start });
  await controller.until(() => controller.state.page.url === start);
  controller.send({ type: "back" });
  await controller.until(() => controller.state.page.url === first);
});

test("switches to a popup, handles its dialogs, and returns to the opener when it closes", async () => {
  // Chromium drops input until a page has been painted.
  const popup = addPage(
    renderRows(`<button onclick="alert('Hello'); if (confirm('Sure?')) window.close()">Close</button>
    <script>new PerformanceObserver(() => fetch("/painted")).observe({ type: "paint", buffered: true })</script>`),
  );
  const opener = await openAndTakeControl(`<button onclick="window.open('${popup}')">Open</button>`);
  controller.click(300, getRowY(0));
  await controller.until(() => controller.state.page.url === popup && listRequests("/painted").length > 0);
  controller.click(300, getRowY(0));
  await controller.until(() => controller.state.page.dialog);
  expect(controller.state.page.dialog).toMatchObject({ type: "confirm", message: "Sure?" });
  expect(controller.notices).toContain('The page says: "Hello"');
  controller.send({ type: "dialog", accept: true });
  await controller.until(() => controller.state.page.url === opener);
});

test("protects a password typed into a cross-site frame", async () => {
  const partner = await startSite(
    { "/": renderRows(`<input type=password onfocus="fetch('/focused')" oninput="parent.postMessage(value, '*')">`) },
    "127.0.0.2",
  );
  onTestFinished(() => partner.close());
  const run = await openSession({ origins: [site.origin, partner.origin], watch: "interact" });
  const url = addPage(
    renderRows(`<iframe src="${partner.origin}/"></iframe><p id=out></p>
    <script>onmessage = ({ data }) => { out.textContent = "Got " + data; location.hash = "got" }</script>`),
  );
  await run.call("goto", { url });
  const viewer = await connect(run.watchUrl);
  await viewer.take();
  viewer.press("Tab");
  await viewer.until(() => partner.requests.some(({ path }) => path === "/focused"));
  viewer.send({ type: "text", text: "framed-password" });
  await viewer.until(() => viewer.state.page.url.endsWith("#got"));
  viewer.send({ type: "release" });
  expect((await run.call("read")).text).toContain("Got [protected]");
});

test("protects the final value of a sensitive field, but not its prefixes", async () => {
  await openAndTakeControl(`<input type=password id=a><input type=password id=b><input autocomplete=cc-number id=c><input id=d>
    <button onclick="out.textContent = [a, b, c, d].map((field) => field.value).join(' / '); location.hash = a.value">Show</button>
    <p>A cat on a catwalk. <span id=out></span>`);
  controller.click(300, getRowY(0));
  controller.press(..."catwalks9", "Backspace", "Tab", ..."catwalks", "Tab");
  controller.send({ type: "text", text: "4242424242424242" });
  controller.press("Tab", ..."plain");
  controller.click(300, getRowY(4));
  await controller.until(() => controller.state.page.url.endsWith("#[protected]"));
  controller.send({ type: "release" });
  const { text } = await sharedSession.call("read");
  expect(text).toContain("A cat on a catwalk. [protected] / [protected] / [protected] / plain");
  expect(JSON.stringify(controller.messages)).not.toContain("catwalks");
});

test("protects a code typed into one input per digit as a single value", async () => {
  const box = '<input maxlength=1 autocomplete=one-time-code oninput="out.append(value); nextSibling.focus()">';
  await openAndTakeControl(
    `<div>${box.repeat(4)}<button onfocus="location.hash = 'full'">Go</button></div><p>Step 7 of 9: <span id=out></span>`,
  );
  controller.click(300, getRowY(0));
  controller.press(..."7395");
  await controller.until(() => controller.state.page.url.endsWith("#full"));
  controller.send({ type: "release" });
  expect((await sharedSession.call("read")).text).toContain("Step 7 of 9: [protected]");
});

test("selects an option of a <select> whose popup is normally rendered outside the page", async () => {
  await openAndTakeControl(
    `<select onchange="fetch('/picked?' + value)"><option>One<option style="height:200px">Two</select>`,
  );
  const before = controller.frames.length;
  controller.click(300, getRowY(0));
  await controller.until(() => controller.frames.length > before);
  controller.click(300, 280);
  await expect.poll(() => listRequests("/picked")[0]?.path, WAIT_OPTIONS).toBe("/picked?Two");
});
