// `npm run bench -- names [--verbose]`: compares the names of controls with those in Chromium's accessibility tree.
import { globSync } from "node:fs";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { serveDirectory } from "../../src/client/local/serve-directory.ts";
import { startChromium } from "../../test/support/chromium.ts";
import { REAL_SITES, unpackSite } from "../support/real-sites.ts";
import { buildWidgetSite } from "../widgets/site.ts";

const TARGET = 0.98;
const PAGES_PER_SITE = 8;
const isVerbose = process.argv.includes("--verbose");

const entryPoints = [new URL("collect-controls.ts", import.meta.url).pathname];
const [{ text: program }] = (await build({ entryPoints, bundle: true, write: false })).outputFiles;

const normalizeName = (name) => name.replace(/[\s\u200b]+/g, " ").trim();
// A snapshot truncates a long name and appends an ellipsis.
const isSameName = ({ actual, expected }) =>
  actual === expected || (actual.endsWith("…") && expected.startsWith(actual.slice(0, -1)));

async function collectNames(page, cdp, url) {
  await page.goto(url);
  await page.waitForTimeout(300);
  await cdp.send("Runtime.evaluate", { expression: program });
  const actual = await page.evaluate("controls.map(([name]) => name)");
  const { result } = await cdp.send("Runtime.evaluate", {
    expression: "controls.map(([, element]) => element)",
    serializationOptions: { serialization: "deep", maxDepth: 1 },
  });
  const { nodes } = await cdp.send("Accessibility.getFullAXTree");
  const expected = new Map(nodes.filter(({ ignored }) => !ignored).map((node) => [node.backendDOMNodeId, node]));
  return result.deepSerializedValue.value.flatMap(({ value }, index) => {
    const node = expected.get(value.backendNodeId);
    // An element that is hidden from screen readers has no name to compare.
    return node
      ? [{ url, role: node.role.value, actual: actual[index], expected: normalizeName(node.name?.value ?? "") }]
      : [];
  });
}

const directories = { widgets: await buildWidgetSite() };
for (const [name, site] of Object.entries(REAL_SITES)) directories[name] = unpackSite(site);
const launched = await startChromium();
const page = await (await chromium.connectOverCDP(launched.url)).newPage();
const cdp = await page.context().newCDPSession(page);
const rows = {};
for (const [name, cwd] of Object.entries(directories)) {
  const site = await serveDirectory(cwd);
  const files = globSync("**/*.html", { cwd })
    .filter((file) => !/^(?:all|genindex-all|contents)\./.test(file))
    .sort();
  const step = Math.ceil(files.length / PAGES_PER_SITE);
  const pairs = [];
  for (const file of files.filter((_, index) => index % step === 0))
    pairs.push(...(await collectNames(page, cdp, `${site.origin}/${file}`)));
  site.close();
  const differing = pairs.filter((pair) => !isSameName(pair));
  if (isVerbose) for (const pair of differing.slice(0, 15)) console.log(JSON.stringify(pair));
  rows[name] = { controls: pairs.length, differing: differing.length, agreement: 1 - differing.length / pairs.length };
}
console.table(rows);
await launched.close();
process.exit(Object.values(rows).every(({ agreement }) => agreement >= TARGET) ? 0 : 1);
