// npm run bench -- soak [binding|remote|memory|idle ...] [--seed N] [--runs N]
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { call, scriptedModel, startAmbit, startSite } from "../../src/client/testing/index.ts";
import { createBindingBrowsers, startRemoteBrowsers } from "./browsers.ts";
import { listWorkerdProcesses, runSoak } from "./soak.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" }, runs: { type: "string", default: "200" } },
});
const load = { runs: Number(values.runs), atOnce: 40, seed: Number(values.seed) };

async function runScenario(browsers, options) {
  const report = await runSoak({ ...load, browsers, ...options });
  await browsers.close();
  const { lost, overBudget, forbiddenRequests, browsersLeft, writesTwice, writesUnapproved } = report;
  if (lost.length + overBudget + forbiddenRequests + browsersLeft + writesTwice + writesUnapproved > 0)
    process.exitCode = 1;
  return report;
}

const SCENARIOS = {
  binding: () => runScenario(createBindingBrowsers(), { killEveryMs: 10_000 }),
  remote: async () => runScenario(await startRemoteBrowsers(3), { killEveryMs: 8000 }),

  /** A restart would hide memory growth, so no process is killed in this scenario. */
  async memory() {
    const workerdMb = {};
    const onProgress = (done, ambit) => {
      const own = listWorkerdProcesses(ambit);
      if (done % 20 === 0) workerdMb[done] = Math.round(own.reduce((sum, { rssKb }) => sum + rssKb, 0) / 1024);
    };
    return { ...(await runScenario(await startRemoteBrowsers(3), { onProgress })), workerdMb };
  },

  /**
   * The runtime cancels background work after 70 to 140 seconds without a request, unless an alarm keeps the object
   * active.
   */
  async idle() {
    const site = await startSite({ "/": "<p>Still here.</p>" });
    const delayReply = (reply) => () => sleep(80_000, reply);
    const model = await scriptedModel(
      delayReply(call("read")),
      delayReply(call("answer", { answer: "Yes.", sources: [{ url: site.origin, quote: "Still here." }] })),
    );
    const ambit = await startAmbit({ variables: model.variables, wrangler: true });
    const { id } = (await ambit.api("POST", "/v1/runs", { question: "Still here?", origins: [site.origin] })).body;
    await sleep(175_000);
    const { status, usage } = (await ambit.api("GET", `/v1/runs/${id}`)).body;
    await Promise.all([ambit.stop(), model.close(), site.close()]);
    if (status !== "completed" || usage.modelCalls !== 2) process.exitCode = 1;
    return { status, usage };
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(SCENARIOS))
  console.log(name, await SCENARIOS[name]());
