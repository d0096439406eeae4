import { expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { addPortal, getRowY, PASSWORD, renderRows } from "./portal.ts";
import {
  clickAt,
  expectAccessible,
  getButton,
  PHONE,
  startViewerBrowser,
  toCanvasPosition,
  waitForColor,
  waitForText,
} from "./viewer-browser.ts";

const [{ ambit, model, site, otherSite, addPage, ask, openSession }, open] = await Promise.all([
  startTestEnvironment(),
  startViewerBrowser(),
]);
addPortal(site);
const HOSTILE = '<img src=x onerror="document.title=1">';
const findLastRequest = (path) => site.requests.findLast((request) => request.path.startsWith(path));

test("lets a user sign in through an interact link, and then resumes the run", async () => {
  const home = `${site.origin}/home`;
  model.script(
    call("handoff", { kind: "login", message: `Please sign in. ${HOSTILE}` }),
    createAnswerCall(home, "Your balance is 42 credits.", { answer: `42 credits ${HOSTILE}` }),
  );
  const run = await ask({ question: "What is my balance?", startUrl: home, watch: "interact" });
  const page = await open(run.watchUrl, { permissions: ["clipboard-read", "clipboard-write"] });
  await waitForText(page, `Please sign in. ${HOSTILE}`);
  await waitForColor(page, "blue");
  expect(await page.getByLabel("Address").inputValue()).toBe(`${site.origin}/login`);

  await getButton(page, "Take control").click();
  await waitForText(page, "You have control");
  await expectAccessible(page);
  await clickAt(page, 300, getRowY(0));
  await page.keyboard.type("Zoë");
  await page.keyboard.press("Tab");
  await page.keyboard.type(`${PASSWORD.slice(0, 9)}x`);
  await page.keyboard.press("Backspace");
  await page.evaluate((rest) => navigator.clipboard.writeText(rest), PASSWORD.slice(9));
  await page.keyboard.press("Control+v");
  await page.keyboard.press("Enter");
  await waitForColor(page, "green");
  expect(Object.fromEntries(new URLSearchParams(findLastRequest("/login").body))).toEqual({
    user: "Zoë",
    password: PASSWORD,
  });

  await page.getByLabel("Note for the agent").fill("All done");
  await getButton(page, "Hand back").click();
  await waitForText(page, `42 credits ${HOSTILE}`);
  expect(await page.locator("img").count()).toBe(0);
  await expectAccessible(page);
  const recordedText = JSON.stringify([model.requests, await ambit.events(run.id), ambit.logs]);
  expect(recordedText).toContain("All done");
  expect(recordedText).toContain("Your password is [protected]");
  expect(recordedText).not.toContain("c0rrect");

  const [source] = await Promise.all([page.context().waitForEvent("page"), page.locator("figure a").click()]);
  await source.waitForLoadState();
  expect(await page.locator("figure a").getAttribute("href")).toContain(`${home}#:~:text=`);
  expect(JSON.stringify(site.requests.map(({ headers }) => headers))).not.toContain(ambit.url);
  expect((await page.reload()).status()).toBe(404);
  await waitForText(page, "This link no longer works");
});

test("shows a pending write with its frozen page, and lets only an interact link approve it", async () => {
  const order = `${site.origin}/order`;
  const answered = Promise.withResolvers();
  model.script(call("click", { selector: "#go" }), () => answered.promise);
  const run = await ask({ question: "Order a lamp", startUrl: order, permissions: ["read", "act"] });
  const viewer = await open(run.watchUrl, PHONE);
  await waitForColor(viewer, "blue");
  await waitForText(viewer, "This link is view-only");
  await expectAccessible(viewer);
  expect(await getButton(viewer, "Approve").count()).toBe(0);

  const { body: link } = await ambit.api("POST", `/v1/runs/${run.id}/links`, { mode: "interact" });
  const page = await open(link.url);
  await waitForText(page, `POST ${order}`);
  await page.locator("pre").getByText("lamp").waitFor();
  await page.getByLabel("Note for the agent").press("Enter");
  await expectAccessible(page);
  expect(findLastRequest("/order").method).toBe("GET");
  await getButton(page, "Approve").click();
  await waitForColor(viewer, "green");
  answered.resolve(createAnswerCall(order, "Order 7 is placed."));
  await waitForText(viewer, "Order 7 is placed.");
  await waitForText(viewer, "Write sent");
  expect(site.requests.filter(({ method, path }) => method === "POST" && path === "/order")).toHaveLength(1);
});

test("forwards taps, text, swipes and dialog responses from a phone", async () => {
  const run = await openSession({ watch: "interact" });
  const url = addPage(
    renderRows(`<body bgcolor=blue style="height:3000px" onscroll="fetch('/scrolled')"><input id=field>
    <button onclick="fetch('/said?' + field.value + '-' + prompt('Which size?'))">Go</button><img src="${otherSite.origin}/pixel">`),
  );
  await run.call("goto", { url });
  const page = await open(run.watchUrl, PHONE);
  await page.getByLabel("Refused origins").getByText(otherSite.origin).waitFor();
  await getButton(page, "Take control").tap();
  await waitForText(page, "You have control");
  await page.locator("canvas").tap(await toCanvasPosition(page, 300, getRowY(0)));
  await getButton(page, "Keyboard").tap();
  await page.keyboard.insertText("shirt");
  await page.locator("canvas").tap(await toCanvasPosition(page, 300, getRowY(1)));
  await waitForText(page, "Which size?");
  await expectAccessible(page);
  await page.getByLabel("Answer").fill("large");
  await getButton(page, "OK").tap();
  await expect.poll(() => findLastRequest("/said")?.path, WAIT_OPTIONS).toBe("/said?shirt-large");

  await page.getByText("Which size?").waitFor({ state: "detached" });
  const { x, y } = await page.locator("canvas").boundingBox();
  const touch = await page.context().newCDPSession(page);
  for (const [type, down] of [
    ["touchStart", 160],
    ["touchMove", 100],
    ["touchMove", 40],
    ["touchEnd", 40],
  ]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + 300, y: y + down }] });
  }
  await expect.poll(() => findLastRequest("/scrolled"), WAIT_OPTIONS).toBeDefined();
});

test("masks a sensitive field in the frames from its first character, but not a plain field", async () => {
  const run = await openSession({ watch: "interact" });
  const page = await open(run.watchUrl);
  const style =
    "position:fixed; left:1100px; top:0; width:900px; height:900px; font:900px/1 monospace; color:red; background:none";
  for (const [autocomplete, color] of [
    ["off", "red"],
    ["one-time-code", "blue"],
  ]) {
    const url = addPage(
      `<body bgcolor=lime><input autocomplete=${autocomplete} style="${style}" oninput="document.bgColor = 'blue'">`,
    );
    await run.call("goto", { url });
    await waitForColor(page, "green");
    await getButton(page, "Take control").click();
    await waitForText(page, "You have control");
    await clickAt(page, 1200, 300);
    await page.keyboard.insertText("█");
    await waitForColor(page, color);
    await getButton(page, "Hand back").click();
  }
});

test("works in an iframe, and reconnects after a service crash", async () => {
  const run = await openSession();
  await run.call("goto", { url: addPage("<body bgcolor=red>Before") });
  otherSite.pages["/app"] = `<iframe src="${run.watchUrl}" width=1000 height=800></iframe>`;
  const frame = (await open(`${otherSite.origin}/app`)).frameLocator("iframe");
  await waitForColor(frame, "red");
  await ambit.restart();
  await run.call("goto", { url: addPage("<body bgcolor=blue>After") });
  await waitForColor(frame, "blue");
  await waitForText(frame, "The browser was lost");
});
