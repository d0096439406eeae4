import type { z } from "zod";
import { describeIssues, rejectField } from "../contract/errors.ts";
import type { JsonObject, Permission } from "../contract/request.ts";
import { Expectation, type Step, type Strategy } from "../contract/strategy.ts";
import {
  findVariableNames,
  getRootName,
  getSoleVariableName,
  getValueAtPath,
  listStrings,
  mapStrings,
  renderTemplate,
} from "./templates.ts";

/** The part of the tool registry that strategy validation needs. */
export type KnownTools = ReadonlyMap<string, KnownTool>;
type KnownTool = { input: z.ZodType; permission: Permission | "model"; usesModel?: boolean };

/** A tool or expect step, after its enclosing forEach loops are unrolled. */
export interface PlannedStep {
  step: Step;
  /** The index of the top-level step that contains it. */
  index: number;
  /** Identifies the step in messages: "3", or "3.0 for receipts[1]". */
  label: string;
  /** The current element of each enclosing loop, by template variable name. */
  entries: JsonObject;
}

const MAX_PLANNED_STEPS = 1000;

export const getStepInput = (step: Step): object => step.expect ?? step.input ?? {};
export const getStepSchema = (step: Step, tools: KnownTools): z.ZodType =>
  tools.get(step.tool ?? "")?.input ?? Expectation;
export const listTemplateVariables = (step: Step): string[] =>
  listStrings(getStepInput(step)).flatMap(({ text }) => findVariableNames(text));

/** Unrolls the loops. A list that `inputSchema` declares as optional may be absent from `input`. */
export function createPlan({ steps, inputSchema }: Strategy, input: JsonObject): PlannedStep[] {
  const plan: PlannedStep[] = [];
  let iterationCount = 0;
  const addStep = (step: Step, indexPath: number[], entries: JsonObject, loopLabels: string[]): void => {
    if (Math.max(plan.length + (step.forEach ? 0 : 1), iterationCount) > MAX_PLANNED_STEPS)
      rejectField("input", `its lists expand to more than ${MAX_PLANNED_STEPS} steps. Split them over several runs.`);
    if (!step.forEach) {
      plan.push({ step, index: indexPath[0] ?? 0, label: [indexPath.join("."), ...loopLabels].join(" for "), entries });
      return;
    }
    const root = getRootName(step.forEach);
    const mayBeAbsent = Object.hasOwn(entries, root) || getValueAtPath(inputSchema, ["properties", root]) !== undefined;
    const list = getValueAtPath({ ...input, ...entries }, step.forEach.split(".")) ?? (mayBeAbsent ? [] : undefined);
    if (!Array.isArray(list))
      rejectField(`input.${step.forEach}`, `expected a list for the forEach in step ${indexPath.join(".")}.`);
    for (const [entryIndex, entry] of list.entries()) {
      iterationCount += 1;
      const inner = { ...entries, [step.as ?? "item"]: entry };
      for (const [index, each] of step.steps?.entries() ?? [])
        addStep(each, [...indexPath, index], inner, [...loopLabels, `${step.forEach}[${entryIndex}]`]);
    }
  };
  for (const [index, step] of steps.entries()) addStep(step, [index], {}, []);
  return plan;
}

/** Replaces each union issue with the issues of the union's members. */
export function flattenUnionIssues(issues: z.core.$ZodIssue[]): z.core.$ZodIssue[] {
  return issues.flatMap((issue) => {
    if (issue.code !== "invalid_union" || issue.errors.length === 0) return issue;
    return flattenUnionIssues(issue.errors.flat()).map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] }));
  });
}

/**
 * Renders the step's templates and validates the result against its tool's schema. Returns undefined for an optional
 * step with a missing variable. Variables render as strings, except that a field consisting of one template keeps its
 * number or boolean if it accepts no string.
 */
export function fillStep({ step, label, entries }: PlannedStep, variables: JsonObject, tools: KnownTools): unknown {
  const values = { ...variables, ...entries };
  const lookUp = (name: string): unknown => getValueAtPath(values, name.split("."));
  for (const name of listTemplateVariables(step)) {
    const value = lookUp(name);
    if (value == null && step.optional) return undefined;
    const field = Object.hasOwn(entries, getRootName(name)) ? `input: {{${name}}}` : `input.${name}`;
    if (value == null || typeof value === "object")
      rejectField(field, `expected a string, number or boolean for step ${label}.`);
  }
  const schema = getStepSchema(step, tools);
  const fill = (nonStringPaths: string[]): unknown =>
    mapStrings(getStepInput(step), (text, path) => {
      const name = nonStringPaths.includes(path.join()) ? getSoleVariableName(text) : undefined;
      return name ? lookUp(name) : renderTemplate(text, path.at(-1), (each) => String(lookUp(each)));
    });
  const stringIssues = flattenUnionIssues(schema.safeParse(fill([])).error?.issues ?? []);
  const filled = fill(stringIssues.filter(({ code }) => code === "invalid_type").map(({ path }) => path.join()));
  const { error } = schema.safeParse(filled);
  if (error) rejectField("input", `invalid for step ${label} (${step.tool ?? "expect"}). ${describeIssues(error)}`);
  return filled;
}
