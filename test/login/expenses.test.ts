import { readFileSync } from "node:fs";
import { afterAll, expect, test, vi } from "vitest";
import { ACCOUNT, startPortal } from "../../examples/expenses/portal.ts";
import { startReceiver, WEBHOOK_SECRET } from "../automation/receiver.ts";
import { startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { findFilesContaining } from "./club-site.ts";
import { signInViaCapture } from "./sign-in.ts";

const { ambit, model } = await startTestEnvironment({ variables: { WEBHOOK_SECRET } });
const createEndpoint = await startReceiver();
const portal = await startPortal();
afterAll(() => portal.close());

const readExample = (name) =>
  readFileSync(new URL(`../../examples/expenses/${name}`, import.meta.url), "utf8").replaceAll(
    "http://127.0.0.1:8790",
    portal.origin,
  );
const postProfileAction = async (action) => (await ambit.api("POST", `/v1/profiles/expenses/${action}`)).body;
const createClaimRequest = (description, extraInput) => ({
  strategy: "claim",
  profile: "expenses",
  input: { description, amount: 12.5, ...extraInput },
});

async function signIn() {
  await signInViaCapture(ambit, await postProfileAction("capture"), [
    { texts: [ACCOUNT.user, ACCOUNT.password], nextPath: "/login/code" },
    { texts: [ACCOUNT.totp.generate()], nextPath: "/expenses" },
  ]);
  expect(await postProfileAction("capture/finish")).toMatchObject({ status: "signed_in" });
}

/** Saves a schedule that is due once a day, first in 1.5 s. */
async function scheduleSoon(name, schedule) {
  await vi.waitUntil(async () => {
    const dueAt = new Date(Date.now() + 1500);
    const cron = `${dueAt.getUTCSeconds()} ${dueAt.getUTCMinutes()} ${dueAt.getUTCHours()} * * *`;
    const { body } = await ambit.api("PUT", `/v1/schedules/${name}`, { cron, ...schedule });
    return body.last || Date.parse(body.nextAt) <= dueAt;
  }, WAIT_OPTIONS);
}

test("files claims on a schedule until the login expires, and files exactly one when the confirmation is lost", async () => {
  await ambit.api("PUT", "/v1/profiles/expenses", readExample("profile.json"));
  await ambit.api("PUT", "/v1/strategies/claim", readExample("strategy.json"));
  await signIn();

  const receipts = [];
  for (const name of ["taxi.txt", "train.txt"])
    receipts.push((await ambit.api("POST", `/v1/files?name=${name}`, `Paid: ${name}`)).body.id);
  const monthly = createEndpoint();
  await scheduleSoon("monthly", {
    request: createClaimRequest("January travel", { receipts }),
    callbackUrl: monthly.url,
  });
  expect(await monthly.waitForCallbacks()).toMatchObject([
    { data: { reason: "confirmed", data: { claim: "C-1001" } } },
  ]);
  expect(portal.claims).toMatchObject([{ description: "January travel", amount: "12.5", category: "Travel" }]);
  expect(await Promise.all(portal.claims[0].receipts.map((file) => file.text()))).toEqual([
    "Paid: taxi.txt",
    "Paid: train.txt",
  ]);

  // The site has rotated every cookie that the previous run started with.
  expect((await ambit.run(createClaimRequest("Lunch", { category: "Meals" }))).data).toEqual({ claim: "C-1002" });
  expect((await ambit.api("GET", "/v1/profiles/expenses/export")).body.cookies).toMatchObject([
    { value: portal.cookies.at(-1) },
  ]);

  portal.endSessions();
  const warnings = createEndpoint();
  await scheduleSoon("daily", { probe: "expenses", callbackUrl: warnings.url });
  expect(await warnings.waitForCallbacks()).toMatchObject([{ type: "probe.failed", data: { reason: "needs_reauth" } }]);
  expect(await ambit.run(createClaimRequest("Hotel"))).toMatchObject({
    status: "blocked",
    reason: "needs_reauth",
    usage: { toolCalls: 0 },
  });

  await signIn();
  portal.loseNextConfirmation();
  expect(await ambit.run(createClaimRequest("Hotel"))).toMatchObject({
    status: "uncertain",
    reason: "unconfirmed_write",
    failedStep: 5,
  });
  expect((await postProfileAction("probe")).signedIn).toBe(true);
  expect(portal.claims.map(({ description }) => description)).toEqual(["January travel", "Lunch", "Hotel"]);

  expect(model.requests).toEqual([]);
  expect(findFilesContaining(ambit.stateFolder, [...portal.cookies, ACCOUNT.password])).toEqual([]);
}, 180_000);
