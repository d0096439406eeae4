import type { Browser } from "../../../browser/browser.ts";
import { ignoreToolError } from "../../../browser/cdp.ts";
import { AmbitError } from "../../../contract/errors.ts";
import type { JsonObject } from "../../../contract/request.ts";
import type { Outcome, Reason, Source } from "../../../contract/run.ts";
import { MAX } from "../../../contract/sizes.ts";
import type { Strategy } from "../../../contract/strategy.ts";
import type { ToolResult } from "../../../contract/tool-result.ts";
import { getToolPermission } from "../../../contract/tools/permissions.ts";
import { describeSchemaViolations } from "../../../policy/json-schema.ts";
import { createPlan, fillStep, type PlannedStep } from "../../../policy/strategy-plan.ts";
import { getByteLength, truncateWithEllipsis } from "../../../policy/text.ts";
import { raceAbort } from "../../../util/async.ts";
import { dispatch } from "../../core/dispatch.ts";
import { getCurrentTab, visitUrl } from "../../core/navigation.ts";
import type { RunContext } from "../../core/run-context.ts";
import { RunEndedError } from "../../core/run-ended-error.ts";
import { expectTool } from "./expect.ts";
import { describePageState, listRefusedWrites } from "./failure.ts";
import { getProgress, type StrategyProgress, storeProgress } from "./progress.ts";

/** A snapshot of the strategy and its input, taken when the run was admitted. */
export interface StrategyJob {
  strategy: Strategy;
  input: JsonObject;
  dryRun: boolean;
}

type SuccessfulResult = Extract<ToolResult, { ok: true }>;

// These steps count as part of the commit, whose write may be sent after a delay or after a dialog is answered.
const COMMIT_CONTINUATION_TOOLS = [expectTool.name, "wait", "dialog"];
const MAX_DATA_BYTES = 500_000;

/** Returns the value that `save` stores: an expect's match, the tool's data, or its text if it has no data. */
function getSavedValue({ step }: PlannedStep, { text, data = {} }: SuccessfulResult): unknown {
  const { cursor: _, loading: __, ...fields } = data;
  if (step.expect) return fields.match;
  return Object.values(fields).some((value) => value !== undefined) ? fields : text;
}

/** Executes a strategy's steps once, in one browser. */
class StrategyExecutor {
  readonly #run: RunContext;
  readonly #browser: Browser;
  readonly #progress: StrategyProgress = { step: 0, hasCommitted: false, hasUsedOwnTool: false, data: {} };
  /** Template variables: the input, and the latest value of each saved result. */
  readonly #values: JsonObject;
  readonly #sources = new Map<string, Source>();
  #isCommitting = false;
  /** The last action whose write was refused. Cleared when a later expect succeeds. */
  #blockedStep?: PlannedStep;

  constructor(run: RunContext, browser: Browser, input: JsonObject) {
    this.#run = run;
    this.#browser = browser;
    this.#values = { ...input };
  }

  async executePlan(plan: PlannedStep[], dryRun: boolean): Promise<Outcome> {
    const endIndex = dryRun ? plan.findIndex(({ step }) => step.commit) : plan.length;
    if (endIndex < 0) return { reason: "step_failed", message: "dryRun needs a commit step to stop before." };
    for (const planned of plan.slice(0, endIndex)) await this.#executeStep(planned);
    const { data, hasCommitted } = this.#progress;
    if (this.#blockedStep && !hasCommitted && !dryRun) {
      this.#updateProgress({ step: this.#blockedStep.index });
      const message = "Its write was refused. Mark it as the commit, or add an expect after it.";
      throw await this.#createFailure(this.#blockedStep, message);
    }
    const results = { data, sources: [...this.#sources.values()].slice(-MAX.sources) };
    if (dryRun) return { reason: "dry_run", message: "Every step passed, and nothing was committed.", ...results };
    const { outputSchema } = this.#run.spec;
    const violations = outputSchema && describeSchemaViolations(outputSchema, data);
    if (violations) return { reason: "schema_violation", message: `data does not match outputSchema. ${violations}` };
    const message = hasCommitted ? "The commit was confirmed." : "Every step passed.";
    return { reason: "confirmed", message, ...results };
  }

  async #executeStep(planned: PlannedStep): Promise<void> {
    const run = this.#run;
    const { step, index } = planned;
    await raceAbort(run.waitForControl(), run.signal);
    this.#updateProgress({ step: index });
    // A replacement browser would not have the current page's state.
    if (this.#browser.cdp.closed.aborted) throw await this.#createFailure(planned, "The browser was lost.");
    const input = await this.#resolveInput(planned);
    if (input === undefined) return;
    const tool = step.tool ?? expectTool.name;
    if (step.commit) this.#updateProgress({ hasCommitted: true });
    if (step.tool && !getToolPermission(step.tool)) this.#updateProgress({ hasUsedOwnTool: true });
    this.#isCommitting = step.commit === true || (this.#isCommitting && COMMIT_CONTINUATION_TOOLS.includes(tool));

    const callId = `step_${planned.label.split(" ")[0]}_${crypto.randomUUID().slice(0, 8)}`;
    const call = { callId, tool, input, by: "strategy", commit: this.#isCommitting } as const;
    const refusedCount = listRefusedWrites(run).length;
    const { result, outcome } = await dispatch(run, call);
    if (outcome) throw await this.#createFailure(planned, outcome.message, outcome.reason);
    if (!result.ok && !step.optional) throw await this.#createFailure(planned, result.error.message);
    if (!result.ok) return;
    if (step.expect) this.#blockedStep = undefined;
    else if (getToolPermission(tool) !== "read" && listRefusedWrites(run).length > refusedCount)
      this.#blockedStep = planned;
    if (step.save) await this.#saveResult(planned, step.save, getSavedValue(planned, result));
    const quote = step.expect && (step.save || this.#progress.hasCommitted) && result.data?.match;
    const source = typeof quote === "string" && run.evidence.findSource(quote, run.evidence.getTextsAt(result.url));
    if (source) this.#sources.set(source.link, source);
  }

  /** The input was validated at admission, so only a value saved by an earlier step can be invalid here. */
  async #resolveInput(planned: PlannedStep): Promise<unknown> {
    try {
      return fillStep(planned, this.#values, this.#run.tools);
    } catch (error) {
      throw error instanceof AmbitError ? await this.#createFailure(planned, error.message) : error;
    }
  }

  async #saveResult(planned: PlannedStep, name: string, value: unknown): Promise<void> {
    const earlier = this.#progress.data;
    const isRepeated = Object.keys(planned.entries).length > 0;
    const list = Object.hasOwn(earlier, name) ? (earlier[name] as unknown[]) : [];
    const data = { ...earlier, [name]: isRepeated ? [...list, value] : value };
    if (getByteLength(JSON.stringify(data)) > MAX_DATA_BYTES) {
      const message = `The saved results exceed ${MAX_DATA_BYTES} bytes. Save fewer or smaller values.`;
      throw await this.#createFailure(planned, message);
    }
    this.#values[name] = value;
    this.#updateProgress({ data });
  }

  #updateProgress(change: Partial<StrategyProgress>): void {
    storeProgress(this.#run, Object.assign(this.#progress, change));
  }

  async #createFailure(planned: PlannedStep, message: string, reason: Reason = "step_failed"): Promise<RunEndedError> {
    const { step, label } = planned;
    const pageState = await describePageState(this.#run, { includeText: !step.expect }).catch(ignoreToolError);
    const summary = `Step ${label} (${step.tool ?? "expect"}) failed: ${truncateWithEllipsis(message, 2000)}`;
    return new RunEndedError(reason, [summary, pageState].join(" ").trim());
  }
}

/** After a restart a strategy runs again from step 0, but only if that repeats no side effect. */
function assertRestartable(run: RunContext): void {
  const { hasCommitted, hasUsedOwnTool, step } = getProgress(run) ?? {};
  const hasWritten = [...run.journal.entries("write")].some(({ state }) => state === "released");
  if (step !== undefined && (hasCommitted || hasUsedOwnTool || hasWritten))
    throw new RunEndedError("step_failed", `The service restarted during step ${step}, and no step was repeated.`);
}

/** Executes a strategy's steps in order. The run adds the stored progress to the outcome if this is interrupted. */
export async function runStrategy(base: RunContext, { strategy, input, dryRun }: StrategyJob): Promise<Outcome> {
  assertRestartable(base);
  // The expect tool is available to strategies only.
  const run: RunContext = Object.create(base, {
    tools: { value: new Map(base.tools).set(expectTool.name, expectTool) },
  });
  await run.writes.startChecking();
  // After a restart, a first step other than goto would otherwise run on the last page visited.
  if (getProgress(run) && run.spec.startUrl && strategy.steps[0]?.tool !== "goto")
    await visitUrl(run, await getCurrentTab(run), run.spec.startUrl, "getPageInfo");
  return new StrategyExecutor(run, await run.getBrowser(), input).executePlan(createPlan(strategy, input), dryRun);
}
