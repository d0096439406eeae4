import { z } from "zod";
import { AllowWrites, JsonObject, Origins, UrlInput } from "./request.ts";
import { Source } from "./run.ts";
import { MAX } from "./sizes.ts";

export const MAX_STEPS = 200;

const ShortText = z.string().min(1).max(MAX.quoteChars);
const Variable = z.string().regex(/^[A-Za-z][\w-]{0,63}$/, "use up to 64 letters, digits, _ or -, a letter first");

export const Expectation = z
  .strictObject({
    selector: ShortText,
    role: ShortText,
    name: ShortText,
    text: z
      .string()
      .max(100_000)
      .describe("Complete words that the element, the page or the field's value must contain."),
    pattern: ShortText.describe("A regular expression. `save` stores its match."),
    url: UrlInput.describe("A substring of the page's URL."),
    absent: z.boolean().describe("Negates the expectation."),
    timeoutMs: z.int().min(0).max(120_000),
  })
  .partial()
  .refine(
    ({ selector, role, text, pattern, url }) => selector ?? role ?? text ?? pattern ?? url,
    'say what to expect: "selector", "role", "text", "pattern" or "url"',
  )
  .refine(({ selector, role }) => !(selector && role), 'give either "selector" or "role"')
  .refine(({ role, name }) => role || !name, '"name" needs a "role"')
  .meta({ id: "Expectation" });
export type Expectation = z.infer<typeof Expectation>;

const FIELDS_BY_KIND = {
  tool: ["input", "commit", "optional", "save"],
  expect: ["optional", "save"],
  forEach: ["steps", "as"],
};

// One object instead of a union of three, so that a validation error names its field.
const StepFields = z
  .strictObject({
    tool: z.string().trim().min(1).max(64),
    input: JsonObject,
    commit: z.boolean().describe("The one step whose writes need no rule. An expect must follow."),
    expect: Expectation,
    optional: z.boolean().describe("The strategy continues if this step fails."),
    save: Variable.describe("Stores the step's result under this name, in the run's data and for later templates."),
    forEach: z.string().trim().min(1).max(200).describe("A list in the input."),
    as: Variable.describe('The template variable for each entry. Default: "item".'),
  })
  .partial();

export interface Step extends z.infer<typeof StepFields> {
  steps?: Step[];
}

function checkKind(step: Step, context: z.RefinementCtx): void {
  const addIssue = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", message, path });
  const [kind, other] = Object.entries(FIELDS_BY_KIND).filter(([name]) => name in step);
  if (!kind || other) {
    addIssue('give exactly one of "tool", "expect" and "forEach"');
    return;
  }
  const [name, fields] = kind;
  for (const field of Object.keys(step))
    if (field !== name && !fields.includes(field)) addIssue(`does not go with "${name}"; remove it`, field);
  if (step.forEach && !step.steps) addIssue("list the steps to repeat", "steps");
}

const createStepListSchema = (step: z.ZodType<Step, Step>) => z.array(step).min(1).max(MAX_STEPS);
const createParentStepSchema = (inner: z.ZodType<Step, Step>) =>
  StepFields.extend({ steps: createStepListSchema(inner).optional() }).superRefine(checkKind);

/** A forEach may contain one nested forEach. */
export const Step = createParentStepSchema(createParentStepSchema(StepFields.superRefine(checkKind))).meta({
  id: "Step",
});

/** Also the response of `POST /v1/runs/:id/strategy`, which can be saved unchanged. */
export const Strategy = z
  .strictObject({
    description: z.string().trim().max(MAX.questionChars).optional(),
    origins: Origins.optional().describe("Without them, those of the run's preset or profile apply."),
    resourceOrigins: Origins.optional(),
    inputSchema: JsonObject.optional(),
    allowWrites: AllowWrites.optional().describe("The writes that may be sent outside the commit step."),
    steps: createStepListSchema(Step),
  })
  .meta({ id: "Strategy" });
export type Strategy = z.infer<typeof Strategy>;

const RecheckedSource = Source.pick({ url: true, quote: true }).extend({
  found: z.boolean(),
  error: z.string().optional().describe("Why the page could not be read."),
});

export const Recheck = z
  .object({
    runId: z.string().optional().describe("The id of the recheck run. Absent if there were no sources."),
    sources: z.array(RecheckedSource),
  })
  .meta({ id: "Recheck" });
export type Recheck = z.infer<typeof Recheck>;
