import { afterAll, expect, test } from "vitest";
import { startCdpRelay } from "../support/cdp-relay.ts";
import { startChromium } from "../support/chromium.ts";
import { startTestEnvironment } from "../support/test-environment.ts";
import { findRef } from "./driver.ts";

const chromium = await startChromium();
const relay = await startCdpRelay(chromium.wsUrl, { roundTripMs: 40 });
const { ambit, addPage, openSession } = await startTestEnvironment({
  variables: { BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: relay.wsUrl },
});
afterAll(async () => {
  relay.close();
  await chromium.close();
});

test("a form of eight fields takes at most 12 round trips from snapshot to result", async () => {
  const names = ["First", "Last", "Email", "Street", "City", "Password"];
  const done = addPage(
    ({ body }) => `<h1>Got ${new URLSearchParams(body).values().filter(Boolean).toArray().length}</h1>`,
  );
  const inputs = names.map((name) => `<label>${name} <input name=${name}></label>`).join("");
  const ownSession = await openSession({ permissions: ["read", "act"] });
  await ownSession.call("goto", {
    url: addPage(`<form method=post action="${done}">${inputs}<select name=plan aria-label=Plan><option value="">None<option>Team</select>
      <label><input type=checkbox name=terms> Agree</label><button>Join</button></form>`),
  });
  relay.takeCounts();
  const { text } = await ownSession.call("snapshot");
  const fields = [
    ...names.map((name) => ({ ref: findRef(text, name), text: `my ${name} value` })),
    { ref: findRef(text, "Plan"), option: "Team" },
    { ref: findRef(text, "Agree"), checked: true },
  ];
  expect(await ownSession.call("fill", { fields })).toMatchObject({ ok: true });
  expect((await ownSession.call("click", { ref: findRef(text, "Join") })).text).toContain("Got 8");

  expect(relay.takeCounts().roundTrips).toBeLessThanOrEqual(12);
});

test("does not reuse a ref after a restart", async () => {
  const ownSession = await openSession({ permissions: ["read", "act"], startUrl: addPage("<button>Go</button>") });
  const before = findRef((await ownSession.call("snapshot")).text, "Go");
  await ambit.restart();
  expect(findRef((await ownSession.call("snapshot")).text, "Go")).not.toBe(before);
  expect((await ownSession.call("click", { ref: before })).error.code).toBe("stale_ref");
});
