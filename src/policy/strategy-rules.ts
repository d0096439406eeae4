import { z } from "zod";
import {
  createInvalidRequestError,
  describeIssues,
  getErrorMessage,
  quoteForMessage,
  rejectField,
} from "../contract/errors.ts";
import { hasUrlCredentials, URL_CREDENTIALS_MESSAGE } from "../contract/http.ts";
import type { JsonObject, Permission } from "../contract/request.ts";
import type { Step, Strategy } from "../contract/strategy.ts";
import { assertEnforceable, describeSchemaViolations } from "./json-schema.ts";
import {
  createPlan,
  fillStep,
  getStepInput,
  getStepSchema,
  type KnownTools,
  listTemplateVariables,
} from "./strategy-plan.ts";
import {
  findVariableNames,
  getRootName,
  getValueAtPath,
  type JsonPath,
  listStrings,
  renderTemplate,
  validateTemplates,
} from "./templates.ts";

const MAX_STRATEGY_CHARS = 100_000;

interface StepWithPath {
  step: Step;
  path: JsonPath;
  /** The variable names of the enclosing loops. */
  loops: string[];
}

const flattenSteps = (steps: Step[], path: JsonPath = [], loops: string[] = []): StepWithPath[] =>
  steps.flatMap((step, index) => {
    const here = [...path, "steps", index];
    return [{ step, path: here, loops }, ...flattenSteps(step.steps ?? [], here, [...loops, step.as ?? "item"])];
  });

const getInputProperties = ({ inputSchema }: Strategy): JsonObject => Object(inputSchema?.properties);

function assertValidToolStep({ step, path }: StepWithPath, tools: KnownTools): void {
  const usable = [...tools].filter(([, { permission }]) => permission !== "model").map(([name]) => name);
  if (!usable.includes(step.tool ?? ""))
    rejectField([...path, "tool"], `there is no tool ${quoteForMessage(step.tool ?? "")}. Use ${usable.join(", ")}.`);
  if (step.commit && tools.get(step.tool ?? "")?.usesModel)
    rejectField([...path, "commit"], "a model cannot make the commit. Use click or press.");
  // A templated field has no value yet, so it is validated when a run starts.
  const isTemplateIssue = ({ code, path: fieldPath }: z.core.$ZodIssue): boolean => {
    const value = getValueAtPath(step.input, fieldPath);
    const isValueIssue = code === "invalid_union" || typeof value === "string";
    return isValueIssue && listStrings(value).some(({ text }) => findVariableNames(text).length > 0);
  };
  const { error } = getStepSchema(step, tools).safeParse(getStepInput(step));
  const issues = error?.issues.filter((issue) => !isTemplateIssue(issue));
  if (!issues?.length) return;
  const located = issues.map((issue) => ({ ...issue, path: [...path, "input", ...issue.path] }));
  throw createInvalidRequestError(describeIssues(new z.ZodError(located)));
}

function assertValidStrings({ step, path }: StepWithPath): void {
  const field = [...path, step.expect ? "expect" : "input"];
  // With string values removed, "{{" can occur only in a key.
  if (JSON.stringify(getStepInput(step), (_, each) => (typeof each === "string" ? 0 : each)).includes("{{"))
    rejectField(field, "a template cannot fill a field's name.");
  for (const { text, path: inner } of listStrings(getStepInput(step))) {
    const [fieldPath, name] = [[...field, ...inner], inner.at(-1)];
    if (name === "url" && hasUrlCredentials(text)) rejectField(fieldPath, `${URL_CREDENTIALS_MESSAGE}.`);
    const problem = validateTemplates(text, name);
    if (problem) rejectField(fieldPath, `${problem}.`);
    if (name === "ref" && /^(?:f\d+)?e\d+$/.test(text))
      rejectField(fieldPath, 'a ref is valid for one page load only. Use "role" with "name", or "selector".');
    try {
      if (name === "pattern" && step.expect) new RegExp(renderTemplate(text, name, () => "x"));
    } catch (error) {
      rejectField(fieldPath, `${getErrorMessage(error)}.`);
    }
  }
}

/** If `inputSchema` declares properties, rejects template variables that are not declared. */
function assertKnownVariables(strategy: Strategy, flatSteps: StepWithPath[]): void {
  const fields = Object.keys(getInputProperties(strategy));
  const saved: string[] = [];
  for (const { step, path, loops } of flatSteps) {
    const known = [...fields, ...loops, ...(step.forEach ? [] : saved)];
    const fix = `Add it, or use one of: ${known.join(", ")}.`;
    for (const name of step.forEach ? [step.forEach] : listTemplateVariables(step)) {
      if (step.forEach && saved.includes(getRootName(name)))
        rejectField([...path, "forEach"], "expected a list from the input, not a saved result.");
      if (fields.length > 0 && !known.includes(getRootName(name)))
        rejectField(path, `${quoteForMessage(name)} is not in inputSchema. ${fix}`);
    }
    if (step.save && [...saved, ...loops].includes(step.save))
      rejectField([...path, "save"], `${quoteForMessage(step.save)} is in use already. Choose another name.`);
    if (step.save) saved.push(step.save);
  }
}

function assertValidCommit({ steps }: Strategy, flatSteps: StepWithPath[]): void {
  const [commit, second] = flatSteps.filter(({ step }) => step.commit);
  if (!commit) return;
  const field = [...(second ?? commit).path, "commit"];
  if (second || commit.loops.length > 0)
    rejectField(field, "a strategy commits once, outside any forEach. Use a run for each.");
  if (commit.step.optional) rejectField(field, 'a commit cannot be skipped. Remove "optional".');
  if (!steps.slice(steps.indexOf(commit.step)).some(({ expect, optional }) => expect && !optional))
    rejectField(field, "add an expect step after the commit, not optional, that confirms its effect.");
}

/** Rejects a strategy that is invalid for every input. */
export function assertRunnable(strategy: Strategy, tools: KnownTools): void {
  if (JSON.stringify(strategy).length > MAX_STRATEGY_CHARS)
    rejectField(["steps"], `keep a strategy under ${MAX_STRATEGY_CHARS} characters.`);
  if (strategy.inputSchema) assertEnforceable(strategy.inputSchema, "inputSchema");
  const flatSteps = flattenSteps(strategy.steps);
  for (const each of flatSteps) {
    assertValidStrings(each);
    if (each.step.tool) assertValidToolStep(each, tools);
  }
  assertKnownVariables(strategy, flatSteps);
  assertValidCommit(strategy, flatSteps);
}

/** The first step that cannot run without a model. */
export const findModelStep = ({ steps }: Strategy, tools: KnownTools): StepWithPath | undefined =>
  flattenSteps(steps).find(({ step }) => !step.optional && tools.get(step.tool ?? "")?.usesModel);

export const getRequiredPermissions = ({ steps }: Strategy, tools: KnownTools): Permission[] =>
  flattenSteps(steps).flatMap(({ step }) => {
    const permission = tools.get(step.tool ?? "")?.permission ?? "model";
    return permission === "model" ? [] : permission;
  });

/** Validates the input against every step before a browser is launched. Returns the input with defaults applied. */
export function admitInput(strategy: Strategy, provided: JsonObject, secrets: string[], tools: KnownTools): JsonObject {
  const properties = Object.entries(getInputProperties(strategy));
  const defaults = properties.map(([name, schema]) => [name, getValueAtPath(schema, ["default"])]);
  const input = { ...Object.fromEntries(defaults.filter(([, value]) => value !== undefined)), ...provided };
  const violations = strategy.inputSchema && describeSchemaViolations(strategy.inputSchema, input);
  if (violations) rejectField(["input"], `does not match the strategy's inputSchema. ${violations}`);
  const saved = new Set<string>();
  for (const planned of createPlan(strategy, input)) {
    const { step, label } = planned;
    if (!listTemplateVariables(step).some((name) => saved.has(getRootName(name)))) fillStep(planned, input, tools);
    if (step.save) saved.add(step.save);
    const secretFields = listStrings(step.input).filter(({ path }) => path.at(-1) === "secret");
    const missing = secretFields.find(({ text }) => !secrets.includes(text));
    if (missing && step.tool === "fill" && !step.optional)
      rejectField(["secrets", missing.text], `required by step ${label}.`);
  }
  return input;
}
