// Measures how often the first model request contains the evidence, its size in tokens, and the reader's accuracy.
// Usage: npm run bench -- answers [--set dev,more,unseen] [--site node,shop] [--verbose]

import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { call, scriptedModel, startAmbit } from "../../src/client/testing/index.ts";
import { getMedian } from "../support/measure.ts";
import { containsEvidence, loadQuestions, SETS } from "./questions.ts";
import { serveSite } from "./sites/index.ts";

const READER_CHARS = 1500;

const { values: flags } = parseArgs({
  options: { set: { type: "string", default: SETS.join() }, site: { type: "string" }, verbose: { type: "boolean" } },
});
const sets = flags.set.split(",").filter((set) => SETS.includes(set));
const questions = sets.flatMap(loadQuestions).filter(({ site }) => flags.site?.split(",").includes(site) ?? true);
if (questions.length === 0) {
  console.error(`No questions match. --set takes ${SETS.join(", ")}, and --site takes site names from those sets.`);
  process.exit(2);
}

const model = await scriptedModel();
const ambit = await startAmbit({ variables: model.variables });

/** Each run has a new browser, so nothing is cached. */
async function measureQuestion(question, { origin, startUrl }) {
  const request = { question: question.question, origins: [origin], startUrl };
  model.script(call("give_up", { reason: "not_found", message: "Only the first request is measured." }));
  await ambit.run(request);
  const { messages = [], tools = [] } = model.requests[0] ?? {};
  const sent = messages.map(({ content }) => content).join("\n");
  const started = performance.now();
  const run = await ambit.run({ ...request, model: "reader" });
  return {
    ...question,
    ms: performance.now() - started,
    pages: run.usage.pages,
    tokens: countTokens(sent) + countTokens(JSON.stringify(tools)),
    inRequest: containsEvidence(sent.replace(question.question, ""), question),
    quoted: run.status === "completed" && run.answer.length <= READER_CHARS && containsEvidence(run.answer, question),
    reason: run.reason,
  };
}

const getMedianField = (results, field) => getMedian(results.map((result) => result[field]));

function formatRate(results, predicate) {
  const count = results.filter(predicate).length;
  return results.length > 0 ? `${Math.round((100 * count) / results.length)}% (${count}/${results.length})` : "";
}

function computeMetrics(results) {
  const { true: unanswerable = [], false: answerable = [] } = Object.groupBy(
    results,
    ({ kind }) => kind === "unanswerable",
  );
  const named = answerable.filter(({ kind }) => kind !== "described");
  return {
    "in request": formatRate(answerable, ({ inRequest }) => inRequest),
    "named or table": formatRate(named, ({ inRequest }) => inRequest),
    tokens: getMedianField(results, "tokens"),
    "reader quotes": formatRate(answerable, ({ quoted }) => quoted),
    not_found: formatRate(unanswerable, ({ reason }) => reason === "not_found"),
    pages: getMedianField(results, "pages"),
    ms: Math.round(getMedianField(results, "ms")),
  };
}

const results = [];
try {
  for (const [name, siteQuestions] of Map.groupBy(questions, ({ site }) => site)) {
    const site = await serveSite(name);
    for (const question of siteQuestions) {
      const result = await measureQuestion(question, site);
      results.push(result);
      const { id, kind, inRequest, quoted, reason, tokens, pages, ms } = result;
      if (flags.verbose)
        console.log(JSON.stringify({ id, kind, inRequest, quoted, reason, tokens, pages, ms: Math.round(ms) }));
    }
    site.close();
  }
} finally {
  await ambit.stop();
  model.close();
}
for (const field of ["site", "set"]) {
  const groups = [...Map.groupBy(results, (result) => result[field])];
  console.table(Object.fromEntries(groups.map(([name, group]) => [name, computeMetrics(group)])));
}
