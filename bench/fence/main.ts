// Counts the escape attempts that reach a forbidden origin, for each set of fence layers, at 40 ms CDP latency.
import { startAmbit } from "../../src/client/testing/index.ts";
import { runFenceCases } from "../../test/fence/fixture.ts";
import { startCdpRelay } from "../../test/support/cdp-relay.ts";
import { startChromium } from "../../test/support/chromium.ts";

const removeProxyOption = ({ method, params }) =>
  void (method === "Target.createBrowserContext" && delete params.proxyServer);

async function measureFence(name, variables) {
  const ambit = await startAmbit({ variables });
  const { run, opened, reached, broken } = await runFenceCases((origin) => ambit.session({ origins: [origin] }));
  console.log(`${name} (${run.fence.join(", ")}): ${reached.length} of ${opened} reached, ${broken.length} broken`);
  console.log({ reached, broken });
  if (reached.length + broken.length > 0) process.exitCode = 1;
  await ambit.stop();
}

const chromium = await startChromium();
for (const tamper of [undefined, removeProxyOption]) {
  const relay = await startCdpRelay(chromium.wsUrl, { roundTripMs: 40, tamper });
  await measureFence("cdp", { BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: relay.wsUrl });
  relay.close();
}
await chromium.close();
await measureFence("binding", {});
