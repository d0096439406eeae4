import { parseKeys } from "../../../browser/input/keys.ts";
import { ToolError } from "../../../contract/errors.ts";
import { pageInputs } from "../../../contract/tools/page.ts";
import { defineTool } from "../tool.ts";
import { performAction } from "./action.ts";
import { focusElement, pressChord, typeIntoElement } from "./keystrokes.ts";
import { toLocator } from "./target.ts";

const KEY_NAMES = new Map(Object.entries({ "\n": "Enter", "\t": "Tab" }));

export const type = defineTool({
  name: "type",
  description: "Type key by key, adding to an element or the focused one. Prefer fill.",
  input: pageInputs.type,
  permission: "act",
  execute: ({ text, ...target }, run, call) =>
    performAction(run, call, async (action) => {
      let focus = await focusElement(action, toLocator(target));
      const summary = { text: `Typed into ${focus.label}.`, data: { target: focus.target } };
      const onSend = (): void => {
        action.summary = summary;
      };
      action.expectsChange = true;
      // Enter and Tab can move the focus or submit a form, so the focus is queried again after each.
      const parts = text.replace(/\r\n?/g, "\n").match(/[\n\t]|[^\n\t]+/g) ?? [];
      for (const [index, part] of parts.entries()) {
        if (index > 0) focus = await focusElement(action);
        const name = KEY_NAMES.get(part);
        const [chord] = name ? parseKeys(name) : [];
        if (chord) await pressChord(action, focus, chord, onSend);
        else if (focus.isTextRejected) {
          const stopped = index > 0 ? "Only part of the text was typed" : "Nothing was typed";
          const message = `${stopped}: the ${focus.label} does not accept text. Target a text field.`;
          throw new ToolError("invalid_input", message);
        } else {
          if (!focus.field && part.includes(" ")) action.prepareActivation(focus.onSpace);
          await typeIntoElement(action, focus, part, onSend);
        }
      }
    }),
});
