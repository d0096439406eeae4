import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, GIVE_UP_CALL, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { addPortal, getRowY, PASSWORD } from "./portal.ts";
import {
  clickAt,
  expectAccessible,
  getButton,
  PHONE,
  startViewerBrowser,
  waitForColor,
  waitForText,
} from "./viewer-browser.ts";

const [{ ambit, model, site, otherSite, addPage, ask, openSession }, open] = await Promise.all([
  startTestEnvironment(),
  startViewerBrowser(),
]);
addPortal(site);
const get = async (path) => (await ambit.api("GET", path)).body;
const getDialog = (page) => page.getByRole("dialog");

async function openConsole(hash = "", options = {}) {
  const page = await open(`${ambit.url}/${hash}`, options);
  await page.getByLabel("API key").fill(` ${ambit.key} `);
  await page.keyboard.press("Enter");
  await page.getByRole("navigation").waitFor();
  return page;
}

async function submitDialog(page, opener, values, submitLabel = "Save") {
  await getButton(page, opener).click();
  for (const [label, value] of Object.entries(values))
    await getDialog(page).getByLabel(label, { exact: true }).fill(value);
  await getButton(getDialog(page), submitLabel).click();
}

test("requires an API key, stores it for the tab, and forbids framing", async () => {
  const policy = (await fetch(ambit.url)).headers.get("content-security-policy");
  expect(policy).toContain("frame-ancestors 'none'");
  expect(policy).not.toContain("unsafe");
  const page = await open(ambit.url);
  await page.getByLabel("API key").fill("wrong");
  await page.keyboard.press("Enter");
  await waitForText(page, "Invalid API key");
  await expectAccessible(page);
  await page.getByLabel("API key").fill(ambit.key);
  await page.keyboard.press("Enter");
  await waitForText(page, "No runs yet");
  await page.reload();
  await getButton(page, "Forget key").click();
  await page.getByLabel("API key").waitFor();
  expect(await page.evaluate("localStorage.length + sessionStorage.length")).toBe(0);
});

test("starts, watches, approves and follows up a task by keyboard", async () => {
  const order = `${site.origin}/order`;
  model.script(call("click", { selector: "#go" }), createAnswerCall(order, "Order 7 is placed."), GIVE_UP_CALL);
  const page = await openConsole();
  await page.getByLabel("Question or task").pressSequentially("Order a <b>lamp</b>");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("origins").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type(order);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await page.keyboard.press("Enter");
  await waitForText(page, "Approve this request?");
  await waitForColor(page, "blue");
  await expectAccessible(page);
  await getButton(page, "Approve").press("Enter");
  await page.getByLabel("Follow-up").waitFor();
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe("Order a <b>lamp</b>");
  expect(await page.locator("figure a").getAttribute("href")).toContain(`${order}#:~:text=Order`);

  await submitDialog(page, "Save as strategy", { Name: "lamp" });
  await page.getByRole("list", { name: "Strategies" }).getByText("lamp", { exact: true }).waitFor();
  await submitDialog(page, "Delete", {}, "Delete");
  await waitForText(page, "No strategies yet");
  await page.goBack();
  await page.getByLabel("Follow-up").fill("And a chair?");
  await page.keyboard.press("Enter");
  await waitForText(page, "The site does not say.");
  expect(JSON.stringify(model.requests.at(-1))).toContain("Order 7 is placed.");
});

test("lists, filters, shows, cancels and deletes runs on a phone", async () => {
  const startUrl = addPage("<p>Tea costs two pounds.</p>");
  model.script(createAnswerCall(startUrl, "Tea costs two pounds."));
  const past = await ask({ question: "What does tea cost?", startUrl, labels: { team: "kitchen" } });
  const live = await openSession({ permissions: ["read", "screenshot"] });
  const { image } = await live.call("screenshot");
  const page = await openConsole("", PHONE);
  const listRunTitles = () => page.getByRole("list", { name: "Runs" }).locator("strong").allTextContents();
  await waitForText(page, "Browser session");
  await expectAccessible(page);
  await page.getByLabel("Status").selectOption("running");
  await expect.poll(listRunTitles, WAIT_OPTIONS).toEqual(["Browser session"]);
  await page.getByText("Browser session").click();
  await getButton(page, "Share").click();
  const shared = await page.getByLabel("Anyone with this link").inputValue();
  expect((await fetch(shared)).status).toBe(200);
  await getButton(page, "Cancel run").click();
  await waitForText(page, "The run was cancelled.");
  expect((await get(`/v1/runs/${live.id}`)).status).toBe("cancelled");
  const [download] = await Promise.all([page.waitForEvent("download"), getButton(page, image.name).click()]);
  expect(statSync(await download.path()).size).toBe(image.bytes);

  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByLabel("Label").fill("team:kitchen");
  await page.keyboard.press("Enter");
  await expect.poll(listRunTitles, WAIT_OPTIONS).toEqual(["What does tea cost?"]);
  await page.getByText("What does tea cost?").click();
  await page.getByRole("list", { name: "Steps" }).getByText("Answer").waitFor();
  await waitForText(page, /\$0\.00\d+ of \$0\.30/);
  await expectAccessible(page);
  await submitDialog(page, "Delete", {}, "Delete");
  await page.getByLabel("Question or task").waitFor();
  expect((await ambit.api("GET", `/v1/runs/${past.id}`)).status).toBe(404);
});

test("creates a profile, allows a refused login origin, and captures and checks a login", async () => {
  otherSite.pages["/sso"] = `<meta http-equiv=refresh content="0; url=${site.origin}/login">`;
  const page = await openConsole("#/profiles");
  await submitDialog(page, "New profile", {
    Name: "portal",
    Origins: site.origin,
    "Sign-in page": addPage(`<meta http-equiv=refresh content="0; url=${otherSite.origin}/sso">`),
    "Page to check": `${site.origin}/home`,
    "Signed-in text": "Your balance",
  });
  await getButton(page, "Sign in").click();
  await page.getByLabel("Refused origins").getByText(otherSite.origin).waitFor();
  await submitDialog(page, "Allow", {}, "Allow and start again");
  await waitForColor(page, "blue");
  await waitForText(page, "You have control");
  await expectAccessible(page);
  await getButton(page, "Finish sign-in").click();
  await waitForText(page, "Not signed in yet");
  await waitForText(page, "You have control");
  await clickAt(page, 300, getRowY(1));
  await page.keyboard.type(`${PASSWORD}\n`);
  await waitForColor(page, "green");
  await getButton(page, "Finish sign-in").click();
  await waitForText(page, "The login is saved");

  await page.getByRole("link", { name: "Profiles" }).click();
  await waitForText(page, "Signed in");
  const { checkedAt } = await get("/v1/profiles/portal");
  await getButton(page, "Check").click();
  await expect.poll(async () => (await get("/v1/profiles/portal")).checkedAt, WAIT_OPTIONS).not.toBe(checkedAt);
  await submitDialog(page, "Delete", {}, "Delete");
  await waitForText(page, "No profiles yet");
});

test("saves and runs a strategy, and saves, pauses and edits its schedule", async () => {
  const url = addPage("<h1>Price list</h1>");
  const strategy = {
    origins: [site.origin],
    steps: [
      { tool: "goto", input: { url } },
      { expect: { selector: "h1" }, save: "heading" },
    ],
  };
  const page = await openConsole("#/strategies");
  await submitDialog(page, "New strategy", { Name: "prices", Strategy: '{ "steps": [] }' });
  await page.getByRole("alert").getByText("steps").waitFor();
  await expectAccessible(page);
  await page.getByLabel("Strategy", { exact: true }).fill(JSON.stringify(strategy));
  await getButton(page, "Save").click();
  await submitDialog(page, "Run", {}, "Start");
  await waitForText(page, '"heading": "Price list"');

  await page.getByRole("link", { name: "Schedules" }).click();
  await submitDialog(page, "New schedule", { Name: "yearly", Cron: "0 9 29 2 *", Request: '{ "strategy": "prices" }' });
  await getButton(page, "Pause").click();
  await getButton(page, "Resume").waitFor();
  await expectAccessible(page);
  await submitDialog(page, "Edit", { "Time zone": "Europe/Berlin" });
  await waitForText(page, "Europe/Berlin");
  expect(await get("/v1/schedules/yearly")).toMatchObject({ paused: true, request: { strategy: "prices" } });
});
