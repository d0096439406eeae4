// Times each tool and route on a typical input and on one ten times as large. No time should grow more than linearly.
import { startAmbit, startSite } from "../../src/client/testing/index.ts";
import { listWorkerdProcesses } from "../soak/soak.ts";
import { getMedian, measureDuration } from "../support/measure.ts";

const repeat = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join("");
const SENTENCE =
  "The harbour office keeps a record of every vessel that enters or leaves, with its cargo and its crew. ";
const NEEDLE = "<p>The last ferry leaves from pier seven.</p>";
const getScale = ({ path }) => Number(new URL(path, "http://site").searchParams.get("scale"));

const site = await startSite({
  "/": "<p>Home</p>",
  // 1 MB of text, 5,000 elements and 30 printed pages at a scale of 1.
  "/text": (request) => repeat(getScale(request) * 1000, (n) => `<p>${n}. ${SENTENCE.repeat(10)}</p>`) + NEEDLE,
  "/elements": (
    request,
  ) => `<input id=name aria-label=Name><select id=size><option>S<option>L</select><button id=go onclick="this.textContent += '!'">Go</button>
    <table><tr><th>Name<th>Price<th>Link${repeat(getScale(request) * 1000, (n) => `<tr><td>Item ${n}<td>${n}<td><a href="/?n=${n}">Open ${n}</a>`)}</table>`,
  "/report": (request) =>
    repeat(getScale(request) * 30, (n) => `<p style="break-after:page">Page ${n}. ${SENTENCE.repeat(20)}</p>`) + NEEDLE,
});
const ambit = await startAmbit();
const origins = [site.origin];
const table = {};
const record = (name, scale, value) => Object.assign(table, { [name]: { ...table[name], [`${scale}x`]: value } });
const getWorkerdMb = () => Math.round(listWorkerdProcesses(ambit)[0].rssKb / 1024);

for (const scale of [1, 10]) {
  const session = await ambit.session({
    origins,
    permissions: ["act", "screenshot", "evaluate"],
    limits: { toolCalls: 10_000, pages: 10_000 },
  });
  const recordResult = (name, value) => record(name, scale, value);
  const measure = async (name, operation, rounds = 3) => {
    const samples = [];
    for (let round = 0; round < rounds; round += 1) samples.push(await measureDuration(operation));
    const { value } = samples.at(-1);
    recordResult(name, value?.error ? value.error.code : getMedian(samples.map(({ ms }) => ms)));
    return value;
  };
  const measureTool = (fixture, name, input, rounds) =>
    measure(`${fixture}: ${name}${input?.focus ? " with focus" : ""}`, () => session.call(name, input), rounds);
  const getUrl = (path) => `${site.origin}${path}?scale=${scale}`;
  await session.call("read");

  await measureTool("text", "goto", { url: getUrl("/text") });
  await measureTool("text", "read", { focus: "last ferry pier" });
  await measureTool("text", "find", { text: "pier seven" });
  await measureTool("text", "snapshot");
  await measure(
    "text: read to the end",
    async () => {
      for (let chunk = await session.call("read"); chunk.data.cursor;)
        chunk = await session.call("read", { cursor: chunk.data.cursor });
    },
    1,
  );

  await measureTool("elements", "goto", { url: getUrl("/elements") });
  const calls = {
    snapshot: {},
    table: {},
    find: { selector: "a" },
    click: { role: "button", name: "Go" },
    hover: { selector: "#go" },
    select: { selector: "#size", option: "L" },
    fill: { fields: [{ selector: "#name", text: "Kettle" }] },
    type: { selector: "#name", text: "s" },
    press: { keys: "Tab" },
    scroll: {},
    wait: { text: "Item 999" },
    screenshot: {},
    evaluate: { script: "document.links.length" },
    tabs: {},
  };
  for (const [name, input] of Object.entries(calls))
    await measureTool("elements", name, input, name === "click" ? 1 : 3);

  await session.call("goto", { url: getUrl("/report") });
  const printed = await measureTool("report", "pdf", {}, 1);
  const headers = { authorization: `Bearer ${ambit.key}` };
  const pdf = Buffer.from(
    await (await fetch(`${ambit.url}/v1/files/${printed.data.file.id}`, { headers })).arrayBuffer(),
  );
  site.pages["/report.pdf"] = (_, response) => response.writeHead(200, { "content-type": "application/pdf" }).end(pdf);
  await measureTool("PDF", "goto", { url: getUrl("/report.pdf"), focus: "last ferry pier" }, 1);
  await session.close();

  const pages = scale * 500;
  const wide = await startSite(
    Object.fromEntries(
      Array.from({ length: pages }, (_, n) => [
        n ? `/${n}` : "/",
        `<h1>Berth ${n}</h1><p>Berth ${n} is ${n % 90} metres long.</p>${repeat(20, (k) => `<a href="/${(n * 20 + k + 1) % pages}">Berth ${(n * 20 + k + 1) % pages}</a> `)}`,
      ]),
    ),
  );
  await measure("site: a question", () => ambit.run({ question: "How long is berth 17?", origins: [wide.origin] }));
  wide.close();

  const long = await ambit.session({ origins, limits: { toolCalls: 10_000 } });
  await measure(
    "session: all its calls",
    async () => {
      for (let step = 0; step < scale * 100; step += 1) await long.call("read");
    },
    1,
  );
  await measure("session: get", () => ambit.api("GET", `/v1/runs/${long.id}`));
  await measure("session: its events", () => ambit.events(long.id));
  await measure("session: erase", () => ambit.api("DELETE", `/v1/runs/${long.id}`), 1);
  recordResult("workerd, MB", getWorkerdMb());
}

// 1,000 stored runs, and then 10,000. `--no-runs` leaves this slow part out.
let stored = 0;
for (const scale of process.argv.includes("--no-runs") ? [] : [1, 10]) {
  const store = async () => {
    while (stored < scale * 1000)
      await (await ambit.session({ origins, watch: "none", labels: { n: `${stored++}` } })).close();
  };
  await Promise.all(Array.from({ length: 8 }, store));
  for (const [name, query] of Object.entries({
    "first page": "",
    "by a rare label": "label=n:3",
    "by a rare status": "status=uncertain",
  })) {
    const samples = [];
    for (let round = 0; round < 5; round += 1)
      samples.push((await measureDuration(() => ambit.api("GET", `/v1/runs?${query}`))).ms);
    record(`runs: ${name}`, scale, getMedian(samples));
  }
}
console.log("Milliseconds");
console.table(table);
await ambit.stop();
site.close();
