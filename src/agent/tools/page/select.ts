import { callPage } from "../../../browser/frame-context.ts";
import type { SelectOption } from "../../../browser/page/actions/api.ts";
import { quoteForMessage } from "../../../contract/errors.ts";
import { pageInputs } from "../../../contract/tools/page.ts";
import { getByteLength } from "../../../policy/text.ts";
import { formatCount } from "../../../util/strings.ts";
import { getTextBudgetBytes } from "../page-text.ts";
import { defineTool } from "../tool.ts";
import { performAction } from "./action.ts";
import { Dropdown } from "./dropdown.ts";
import { fillFields } from "./fill.ts";
import { type LocatedElement, toLocator, withTargetElement } from "./target.ts";

type OptionList = { text: string; options: SelectOption[] };

function formatOptions(label: string, choices: SelectOption[], maxBytes: number): OptionList {
  let text = `The ${label} has ${formatCount(choices.length, "option")}:`;
  for (const [index, { label: option, selected, disabled }] of choices.entries()) {
    const line = `\n- ${JSON.stringify(option)}${selected ? " [selected]" : ""}${disabled ? " [disabled]" : ""}`;
    if (getByteLength(text + line) > maxBytes)
      return { text: `${text}\n[The rest can be chosen by name.]`, options: choices.slice(0, index) };
    text += line;
  }
  return { text, options: choices };
}

export const select = defineTool({
  name: "select",
  description: "Choose an option of a select, combobox, listbox or menu. Without option, list them.",
  input: pageInputs.select,
  permission: "act",
  execute: ({ option, ...targetInput }, run, call) =>
    performAction(run, call, async (action) => {
      const locate = async ({ frameContext, locator }: LocatedElement) => ({
        frameContext,
        selectControl: await callPage(frameContext, "findSelectControl", locator),
      });
      const { frameContext, selectControl } = await withTargetElement(run, action.tab, toLocator(targetInput), locate);
      const { label, target } = selectControl;
      const dropdown = new Dropdown(action, frameContext, selectControl);
      const recordSelection = (choice: string): void => {
        action.summary = { text: `Chose ${quoteForMessage(choice)} in ${label}.`, data: { target } };
      };
      if (option === undefined) {
        const { text, options } = formatOptions(label, await dropdown.listOptions(), getTextBudgetBytes(run) * 0.7);
        action.summary = { text, data: { target, options } };
      } else if (selectControl.isNative) {
        await fillFields(action, [{ ...targetInput, option }]);
        recordSelection(option);
      } else await dropdown.selectOption(option, (choice) => recordSelection(choice.label));
    }),
});
