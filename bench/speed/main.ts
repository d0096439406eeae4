// Compares ambit with similar tools, interleaved and each on its own browser. Usage: npm run bench -- speed [--rounds
// N] [--delay MS] [--only NAME]
import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { serveDirectory } from "../../src/client/local/serve-directory.ts";
import { startCdpRelay } from "../../test/support/cdp-relay.ts";
import { startChromium } from "../../test/support/chromium.ts";
import { getMedian, measureDuration } from "../support/measure.ts";
import { REAL_SITES, unpackSite } from "../support/real-sites.ts";
import { ADAPTERS } from "./adapters.ts";
import { CONFIRMATION, startFormSite } from "./form.ts";

const PAGES = {
  node: ["fs.html", "url.html"],
  python: ["library/functions.html", "library/stdtypes.html", "index.html"],
  postgres: ["sql-select.html", "functions-string.html"],
  git: ["git-rebase.html"],
};

const { values: options } = parseArgs({
  options: {
    rounds: { type: "string", default: "5" },
    delay: { type: "string", multiple: true, default: ["0", "40"] },
    only: { type: "string", multiple: true },
  },
});
const form = await startFormSite();
const sites = await Promise.all(Object.keys(PAGES).map((name) => serveDirectory(unpackSite(REAL_SITES[name]))));
const urls = Object.values(PAGES).flatMap((paths, n) => paths.map((path) => `${sites[n].origin}/${path}`));
const origins = [...sites, form].map(({ origin }) => origin);

async function startSubject(name, roundTripMs) {
  const chromium = await startChromium();
  const relay = await startCdpRelay(chromium.wsUrl, { roundTripMs });
  const tool = await ADAPTERS[name](relay.wsUrl, origins);
  await tool.openPage(form.origin);
  const samples = new Map();
  return {
    name,
    tool,
    async measure(key, operation) {
      relay.takeCounts();
      const { ms, value } = await measureDuration(operation);
      samples.set(key, [...(samples.get(key) ?? []), { ms, ...relay.takeCounts(), text: value }]);
    },
    /** Sums the median of each key's samples. */
    getRow(keys) {
      const sumMedians = (getMetric) => keys.reduce((sum, key) => sum + getMedian(samples.get(key).map(getMetric)), 0);
      const tokens = keys.reduce((sum, key) => sum + countTokens(samples.get(key).at(-1).text), 0);
      return {
        ms: sumMedians(({ ms }) => ms),
        roundTrips: sumMedians(({ roundTrips }) => roundTrips),
        kB: Math.round(sumMedians(({ bytes }) => bytes) / 1000),
        tokens,
      };
    },
    countConfirmed: () => samples.get("form").filter(({ text }) => text.includes(CONFIRMATION)).length,
    close: () => tool.close().finally(relay.close).finally(chromium.close),
  };
}

const printTable = (subjects, getRow) =>
  console.table(Object.fromEntries(subjects.map((subject) => [subject.name, getRow(subject)])));

for (const delay of options.delay) {
  const subjects = [];
  for (const name of options.only ?? Object.keys(ADAPTERS)) subjects.push(await startSubject(name, Number(delay)));
  for (let round = 0; round < Number(options.rounds); round += 1) {
    for (const url of urls) for (const { tool, measure } of subjects) await measure(url, () => tool.openPage(url));
    for (const { tool, measure } of subjects)
      await tool.openPage(form.origin).then(() => measure("form", tool.submitForm));
  }
  console.log(`\nOpen and read eight pages, at ${delay} ms`);
  printTable(subjects, ({ getRow }) => ({
    ...getRow(urls),
    "each, ms": urls.map((url) => getRow([url]).ms).join(" "),
  }));
  console.log(`Snapshot, fill and submit eight fields, and read the result, at ${delay} ms`);
  printTable(subjects, ({ getRow, countConfirmed }) => ({
    ...getRow(["form"]),
    "result seen": `${countConfirmed()} of ${options.rounds}`,
  }));
  if (delay === options.delay.at(-1)) {
    const readers = subjects.filter(({ tool }) => tool.readFullPage);
    for (const url of urls)
      for (const { tool, measure } of readers) await measure(`full ${url}`, () => tool.readFullPage(url));
    console.log(`Read the eight pages in full, once, at ${delay} ms`);
    printTable(readers, ({ getRow }) => ({
      ...getRow(urls.map((url) => `full ${url}`)),
      "each, tokens": urls.map((url) => getRow([`full ${url}`]).tokens).join(" "),
    }));
  }
  for (const subject of subjects) await subject.close();
}
for (const site of [...sites, form]) site.close();
