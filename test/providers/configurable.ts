import { afterAll } from "vitest";
import { startAmbit, startSite } from "../../src/client/testing/index.ts";
import { startChromium } from "../support/chromium.ts";

export const QUOTE = "The library opens at nine on weekdays.";
export const QUESTION = "When does the library open?";

/** Starts a service whose settings can be changed at run time, a site and a browser. */
export async function startConfigurableService() {
  const [site, chromium] = await Promise.all([startSite({ "/": `<p>${QUOTE}</p>` }), startChromium()]);
  const ambit = await startAmbit({
    worker: new URL("configurable.worker.ts", import.meta.url).pathname,
    variables: { BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: chromium.wsUrl },
  });
  afterAll(async () => {
    await Promise.all([ambit.stop(), chromium.close()]);
    site.close();
  });
  return {
    ambit,
    site,
    chromium,
    /** Applies `variables`. Resolves to the settings error that /healthz reports, if any. */
    configure: async (variables) => (await ambit.api("POST", "/test/settings", variables)).body.error?.message,
    ask: (request) => ambit.run({ question: QUESTION, origins: [site.origin], ...request }),
  };
}
