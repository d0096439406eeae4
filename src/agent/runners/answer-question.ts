import type { Outcome } from "../../contract/run.ts";
import type { RunContext } from "../core/run-context.ts";
import { runModelLoop } from "./model-loop.ts";
import { buildTaskPrompt, canAct } from "./prompt.ts";
import { runReader } from "./reader.ts";

/** Answers a question or performs a task with the run's model, or with the reader if there is none. */
export function answerQuestion(run: RunContext): Promise<Outcome> {
  const { question = "", previous, startUrl } = run.spec;
  // A follow-up such as "and on Windows?" gets its subject from the previous question.
  const query = previous?.question ? `${question} ${previous.question}`.slice(0, question.length + 500) : question;
  if (!run.model) return runReader(run, query);
  const firstCall = canAct(run.spec) ? { tool: "snapshot", input: {} } : { tool: "search", input: { query } };
  const initialCall = startUrl && run.tools.has(firstCall.tool) ? firstCall : undefined;
  return runModelLoop(run, run.model, { task: buildTaskPrompt(run.spec), initialCall });
}
