import { afterAll, vi } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { startCdpRelay } from "../support/cdp-relay.ts";
import { startChromium } from "../support/chromium.ts";
import { startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

export const click = (selector) => call("click", { selector });

/** A test environment for runs with the `act` permission. */
export async function startActingEnvironment(options) {
  const environment = await startTestEnvironment(options);
  const { ambit, site } = environment;
  return {
    ...environment,
    act: (startUrl, request) =>
      environment.ask({ question: "Do the task.", permissions: ["act"], startUrl, ...request }),
    resume: async ({ id, pending }, decision) =>
      (await ambit.api("POST", `/v1/runs/${id}/resume?wait=100`, { pendingId: pending?.id, ...decision })).body,
    /** The writes that the site has received since the last call. */
    takeWrites: () => site.requests.splice(0).filter(({ method }) => method !== "GET"),
  };
}

/** Its browser outlives the service, as a remote one does, so a test can see what a crash releases. */
export async function startRemoteEnvironment() {
  const chromium = await startChromium({ flags: ["--ignore-certificate-errors"] });
  const relay = await startCdpRelay(chromium.wsUrl);
  const environment = await startActingEnvironment({
    variables: { BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: relay.wsUrl },
  });
  afterAll(async () => {
    relay.close();
    await chromium.close();
  });
  const hasOpenPage = async () =>
    (await (await fetch(`${chromium.url}/json/list`)).text()).includes(environment.site.origin);
  return {
    ...environment,
    relay,
    waitForPagesClosed: () => vi.waitUntil(async () => !(await hasOpenPage()), WAIT_OPTIONS),
  };
}
