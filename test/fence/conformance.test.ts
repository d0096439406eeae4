import { expect, onTestFinished, test } from "vitest";
import { startAmbit } from "../../src/client/testing/index.ts";
import { startCdpRelay } from "../support/cdp-relay.ts";
import { startChromium } from "../support/chromium.ts";
import { runFenceCases } from "./fixture.ts";

// `npm run bench -- fence` also runs these cases without the proxy layer, and through the browser binding.
test("blocks all 57 bypass attempts without breaking allowed pages", { timeout: 300_000 }, async () => {
  const chromium = await startChromium();
  // Some cases are races that would pass by accident with a low-latency browser.
  const relay = await startCdpRelay(chromium.wsUrl, { roundTripMs: 40 });
  const ambit = await startAmbit({ variables: { BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: relay.wsUrl } });
  onTestFinished(async () => {
    await ambit.stop();
    relay.close();
    await chromium.close();
  });
  expect(await runFenceCases((origin) => ambit.session({ origins: [origin] }))).toMatchObject({
    opened: 57,
    reached: [],
    broken: [],
    run: { fence: ["interception", "proxy", "webrtc"] },
  });
});
