// `npm run bench -- widgets [WORDS] [--verbose]`: operates real widgets, and checks each against its own state.
import { partialDeepStrictEqual } from "node:assert";
import { parseArgs } from "node:util";
import { serveDirectory } from "../../src/client/local/serve-directory.ts";
import { startAmbit } from "../../src/client/testing/index.ts";
import { buildWidgetSite } from "./site.ts";
import { TRIALS } from "./trials.ts";

const { values, positionals } = parseArgs({ options: { verbose: { type: "boolean" } }, allowPositionals: true });
const site = await serveDirectory(await buildWidgetSite());
const ambit = await startAmbit();
const session = await ambit.session({ origins: [site.origin], permissions: ["read", "act", "evaluate"] });

async function runTrial({ page, calls, state, expectedText }) {
  let text = "";
  await session.call("goto", { url: `${site.origin}/${page}.html` });
  for (const [tool, input] of [["snapshot", {}], ...calls]) {
    const result = await session.call(tool, input);
    if (!result.ok) throw new Error(`${tool}: ${result.error.code}: ${result.error.message}`);
    if (values.verbose) console.log(`> ${tool}\n${result.text}`);
    text = result.text;
  }
  if (expectedText && !text.includes(expectedText))
    throw new Error(`The result does not contain ${expectedText}:\n${text}`);
  const { data } = await session.call("evaluate", { script: 'document.getElementById("state").textContent' });
  if (state) partialDeepStrictEqual(JSON.parse(data.value || "{}"), state);
}

const selectedTrials = Object.entries(TRIALS).filter(([name]) => new RegExp(positionals.join(" "), "i").test(name));
let passed = 0;
for (const [name, trial] of selectedTrials) {
  const failure = await runTrial(trial).catch((error) => error);
  if (!failure) passed += 1;
  console.log(failure ? `FAILED ${name}: ${failure.message}` : `ok     ${name}`);
}
console.log(`${passed} of ${selectedTrials.length} trials passed.`);
await ambit.stop();
site.close();
process.exit(passed === selectedTrials.length ? 0 : 1);
