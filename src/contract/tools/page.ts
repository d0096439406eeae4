import { z } from "zod";

const MAX_TEXT_CHARS = 100_000;
const MAX_TYPED_CHARS = 2000;
const MAX_FIELDS = 50;
const MAX_WAIT_SECONDS = 30;

const ShortText = z.string().trim().min(1).max(1000);
const Cursor = z.string().trim().max(100);
const Option = z.string().max(1000);
const TabId = z.int().min(1);

/** The fields that identify an element, to spread into a tool's input schema. */
export const TARGET = {
  ref: ShortText.optional(),
  selector: ShortText.optional(),
  role: ShortText.optional(),
  name: z.string().max(1000).optional(),
};

const TargetFields = z.strictObject(TARGET);
export type ElementTarget = z.infer<typeof TargetFields>;

const TARGET_REQUIREMENT = "give one of ref, selector, or role with name";
const countDefined = (...values: unknown[]): number => values.filter((value) => value !== undefined).length;
const countLocators = ({ ref, selector, role }: ElementTarget): number => countDefined(ref, selector, role);
// With a ref or a selector, `name` is ignored.
const isTarget = (target: ElementTarget): boolean => countLocators(target) === 1;
const isTargetOrNone = (target: ElementTarget): boolean =>
  isTarget(target) || countLocators(target) + countDefined(target.name) === 0;

/** Returns a schema that requires exactly one target, and has the fields of `shape`. */
export const createTargetedSchema = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject({ ...TARGET, ...shape }).refine((input) => isTarget(input as ElementTarget), TARGET_REQUIREMENT);

const createOptionallyTargetedSchema = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject({ ...TARGET, ...shape }).refine((input) => isTargetOrNone(input as ElementTarget), TARGET_REQUIREMENT);

/** Returns the normalized target of a tool's input, if it has one. */
export function getTarget({ ref, selector, role, name }: ElementTarget): ElementTarget | undefined {
  // Models copy the brackets from a snapshot, and other tools write "@e3".
  if (ref) return { ref: ref.toLowerCase().replace(/^\[?(?:ref=|@)?|\]$/g, "") };
  if (selector) return { selector };
  return role ? { role: role.toLowerCase(), name } : undefined;
}

const FillField = createTargetedSchema({
  text: z.string().max(MAX_TEXT_CHARS).optional(),
  secret: ShortText.optional(),
  option: z.union([Option, z.array(Option).max(MAX_FIELDS)]).optional(),
  checked: z.boolean().optional(),
}).refine(
  ({ text, secret, option, checked }) => countDefined(text, secret, option, checked) === 1,
  "give one of text, secret, option or checked",
);
export type FieldInput = z.infer<typeof FillField>;

export const pageInputs = {
  snapshot: z.strictObject({
    interactive: z.boolean().optional(),
    selector: ShortText.optional(),
    depth: z.int().min(1).optional(),
    urls: z.boolean().optional(),
    cursor: Cursor.optional(),
  }),
  find: z
    .strictObject({
      text: ShortText.optional(),
      pattern: z.string().min(1).max(1000).optional(),
      selector: ShortText.optional(),
      attributes: z.array(ShortText).max(20).optional(),
      cursor: Cursor.optional(),
    })
    .refine(({ text, pattern, selector, cursor }) => countDefined(text, pattern, selector, cursor) > 0, {
      message: "give text, pattern or selector",
    }),
  table: createOptionallyTargetedSchema({ cursor: Cursor.optional() }),
  scroll: createOptionallyTargetedSchema({ pages: z.number().min(-1000).max(1000).optional() }),
  wait: z.strictObject({ text: ShortText.optional(), seconds: z.number().min(0).max(MAX_WAIT_SECONDS).optional() }),
  tabs: z.strictObject({ select: TabId.optional(), close: TabId.optional() }),
  click: z
    .strictObject({
      ...TARGET,
      x: z.number().min(0).optional(),
      y: z.number().min(0).optional(),
      button: z.enum(["left", "right"]).optional(),
      double: z.boolean().optional(),
    })
    .refine(
      (input) => isTargetOrNone(input) && countDefined(input.x, input.y) === (countLocators(input) > 0 ? 0 : 2),
      `${TARGET_REQUIREMENT}, or else x and y`,
    ),
  fill: z.strictObject({ fields: z.array(FillField).min(1).max(MAX_FIELDS) }),
  type: createOptionallyTargetedSchema({ text: z.string().min(1).max(MAX_TYPED_CHARS) }),
  press: z.strictObject({ keys: z.string().min(1).max(500) }),
  select: createTargetedSchema({ option: Option.optional() }),
  hover: createTargetedSchema({}),
  dialog: z.strictObject({ accept: z.boolean(), text: z.string().max(MAX_TYPED_CHARS).optional() }),
};
