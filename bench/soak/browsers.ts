import { startCdpRelay } from "../../test/support/cdp-relay.ts";
import { startChromium } from "../../test/support/chromium.ts";
import { listProcesses } from "./soak.ts";

const listChildBrowsers = (ambit) =>
  listProcesses().filter(({ parent, name }) => parent === ambit.pid && /chrom|edge/i.test(name));

/** Browsers from the local binding, which exit with the service. */
export const createBindingBrowsers = () => ({
  variables: {},
  count: (ambit) => listChildBrowsers(ambit).length,
  kill(ambit, pick) {
    const victim = pick(listChildBrowsers(ambit));
    return victim !== undefined && process.kill(victim.pid, "SIGKILL");
  },
  close() {},
});

/** Browsers with simulated latency that outlive the service, as hosted ones do. A killed browser is replaced. */
export async function startRemoteBrowsers(count) {
  const all = await Promise.all(
    Array.from({ length: count }, async () => {
      const slot = { chromium: await startChromium() };
      return Object.assign(slot, { relay: await startCdpRelay(() => slot.chromium.wsUrl, { roundTripMs: 40 }) });
    }),
  );
  return {
    variables: { BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: all.map(({ relay }) => relay.wsUrl).join() },
    async count() {
      const lists = await Promise.all(
        all.map(async ({ chromium }) => (await fetch(`${chromium.url}/json/list`)).json()),
      );
      return lists.filter((list) => list.filter(({ type }) => type === "page").length > 1).length;
    },
    async kill(_, pick) {
      const slot = pick(all);
      await slot.chromium.close();
      slot.chromium = await startChromium();
      return true;
    },
    async close() {
      for (const { relay, chromium } of all) await Promise.all([relay.close(), chromium.close()]);
    },
  };
}
