// Measures the billable CPU time and row writes of one question that is answered in one model call. Linux only.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { serveDirectory } from "../../src/client/local/serve-directory.ts";
import { call, scriptedModel, startAmbit } from "../../src/client/testing/index.ts";
import { startChromium } from "../../test/support/chromium.ts";
import { listWorkerdProcesses } from "../soak/soak.ts";
import { getMedian } from "../support/measure.ts";
import { REAL_SITES, unpackSite } from "../support/real-sites.ts";

const ROUNDS = 9;
const question = "What is the default of server.keepAliveTimeout?";

const [site, chromium] = await Promise.all([serveDirectory(unpackSite(REAL_SITES.node)), startChromium()]);
const model = await scriptedModel();
// The local binding passes the browser's messages through workerd a second time, so the browser is connected directly.
const ambit = await startAmbit({
  worker: new URL("counting.worker.ts", import.meta.url).pathname,
  variables: { ...model.variables, BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: chromium.wsUrl },
});
const [{ pid }] = listWorkerdProcesses(ambit);
const getCpuMs = () => Math.round(Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6);
const fetchRowCounts = async (id) => (await ambit.api("GET", `/rows/${id}`)).body;

console.log(`workerd's CPU time to start, with Miniflare's own Workers: ${getCpuMs()} ms`);
const samples = [];
for (let round = 0; round < ROUNDS; round += 1) {
  const sources = [{ url: `${site.origin}/http.html`, quote: "server.keepAliveTimeout" }];
  model.script(call("answer", { answer: "Five seconds.", sources }));
  const [rowsBefore, cpuBefore] = [await fetchRowCounts("none"), getCpuMs()];
  const run = await ambit.run({ question, origins: [site.origin] });
  if (run.status !== "completed") throw new Error(run.message);
  // A run releases its browser after it has returned the answer.
  await sleep(500);
  const [cpu, rows] = [getCpuMs() - cpuBefore, await fetchRowCounts(run.id)];
  samples.push({
    "CPU, ms": cpu,
    "browser, ms": run.usage.browserMs,
    "run's rows": rows.run,
    "Gate's rows": rows.gate - rowsBefore.gate,
    "D1's rows": rows.d1 - rowsBefore.d1,
  });
}
console.log(`One question, median of ${ROUNDS}`);
console.table(
  Object.fromEntries(Object.keys(samples[0]).map((key) => [key, getMedian(samples.map((sample) => sample[key]))])),
);
await Promise.all([ambit.stop(), chromium.close(), model.close(), site.close()]);
