import { DialogOpenError } from "../../../browser/tab.ts";
import { ToolError } from "../../../contract/errors.ts";
import { type FieldInput, pageInputs } from "../../../contract/tools/page.ts";
import { formatCount } from "../../../util/strings.ts";
import { defineTool } from "../tool.ts";
import { type PageAction, performAction } from "./action.ts";
import { type FormEntry, FormFiller } from "./form-filler.ts";

function describeReadBack({ described, result }: FormEntry): string[] {
  if (!result || (result.isRetained && !result.actualValue)) return [];
  if (result.isRetained) return [`The ${described?.label} now reads ${result.actualValue}.`];
  const actual = result.actualValue ? `: it reads ${result.actualValue}` : "";
  return [`The ${described?.label} did not retain its value${actual}.`];
}

/** Fills the fields and reads them back. Throws if a value was not retained; `notes` lists reformatted values. */
export async function fillFields(
  action: PageAction,
  fields: FieldInput[],
): Promise<{ entries: FormEntry[]; notes: string[] }> {
  const form: FormFiller = new FormFiller(action, fields, () => {
    const targets = form.entries.map(({ described }) => described?.target);
    action.summary = { text: "Filling was interrupted, so check the fields afterwards.", data: { targets } };
  });
  await form.fill().catch((error) => {
    if (!(error instanceof ToolError) || error instanceof DialogOpenError || fields.length === 1) throw error;
    const { fieldIndex } = form;
    const progress =
      fieldIndex > 0 ? `${formatCount(fieldIndex, "field")} before it had been filled.` : "Nothing was filled.";
    if (fieldIndex < fields.length && !action.tab.closeReason) error.message += ` ${progress}`;
    throw error;
  });
  const { entries } = form;
  const notes = entries.flatMap(describeReadBack);
  const retainedCount = entries.filter(({ result }) => result?.isRetained !== false).length;
  if (retainedCount === entries.length) return { entries, notes };
  if (retainedCount > 0) notes.push(`The other ${formatCount(retainedCount, "field")} succeeded.`);
  throw new ToolError("tool_failed", notes.join("\n"));
}

export const fill = defineTool({
  name: "fill",
  description: "Fill a whole form at once. Each field takes text, a secret's name, an option or checked.",
  input: pageInputs.fill,
  permission: "act",
  execute: ({ fields }, run, call) =>
    performAction(run, call, async (action) => {
      const { entries, notes } = await fillFields(action, fields);
      const targets = entries.map(({ described }) => described?.target);
      const text = [`Filled ${formatCount(fields.length, "field")}.`, ...notes].join("\n");
      action.summary = { text, data: { targets } };
    }),
});
