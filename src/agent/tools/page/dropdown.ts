import { callPage, type FrameContext, PageScriptError } from "../../../browser/frame-context.ts";
import { pressKeys, typeText } from "../../../browser/input/keyboard.ts";
import { parseKeys } from "../../../browser/input/keys.ts";
import type { Locator, SelectControl, SelectOption } from "../../../browser/page/actions/api.ts";
import { quoteForMessage, ToolError } from "../../../contract/errors.ts";
import { resolveFieldText } from "../../core/handoff.ts";
import { type PageAction, tryCallPage } from "./action.ts";
import { assertKeysDelivered } from "./keystrokes.ts";
import { clickElement } from "./pointer.ts";

const OPEN_TIMEOUT_MS = 3000;
// An editable combobox may show no options until it contains text.
const EMPTY_INPUT_TIMEOUT_MS = 500;

/** Operates a custom listbox, menu or combobox with mouse and keyboard events. */
export class Dropdown {
  readonly #action: PageAction;
  readonly #frameContext: FrameContext;
  readonly #selectControl: SelectControl;

  constructor(action: PageAction, frameContext: FrameContext, selectControl: SelectControl) {
    this.#action = action;
    this.#frameContext = frameContext;
    this.#selectControl = selectControl;
  }

  async listOptions(): Promise<SelectOption[]> {
    const { choices } = await this.#open(undefined);
    await this.#close();
    return choices;
  }

  /** `onSend` is called just before the option is clicked. */
  async selectOption(option: string, onSend: (choice: SelectOption) => void): Promise<void> {
    const choice = await this.#findOption(option).catch(async (error) => {
      if (error instanceof PageScriptError) await this.#close();
      throw error;
    });
    // In a multi-select list, a second click would deselect the option.
    if (choice.selected && choice.isOneOfSeveral) onSend(choice);
    else await this.#click({ internal: "choice" }, () => onSend(choice));
    const state = await tryCallPage(this.#frameContext, "getSelectState", "choice");
    if (state?.actualValue !== undefined) {
      const { label } = this.#selectControl;
      const message = `${quoteForMessage(choice.label)} was not selected: the ${label} reads ${state.actualValue}.`;
      throw new ToolError("tool_failed", message);
    }
    if (state?.isOpen && choice.isOneOfSeveral) await this.#close();
  }

  async #findOption(option: string): Promise<SelectOption> {
    const { run, call, tab } = this.#action;
    const { field } = this.#selectControl;
    let match = await this.#open(option);
    if (!match.found && field && !field.sensitive) {
      const text = await resolveFieldText(run, call, field, { text: option.trim() });
      await callPage(this.#frameContext, "focusElement", { internal: "chooser" });
      await pressKeys(tab, parseKeys("Control+A"));
      await typeText(tab, text);
      await assertKeysDelivered(this.#frameContext);
      const filtered = await callPage(this.#frameContext, "findOption", text, OPEN_TIMEOUT_MS);
      if (!filtered.found) await pressKeys(tab, parseKeys("Control+A Backspace"));
      if (filtered.found || filtered.choices.length > 0) match = filtered;
    }
    if (match.found) return match.found;
    throw new PageScriptError({ code: "not_found", message: match.absence ?? "" });
  }

  async #open(option: string | undefined) {
    const { isOpen, field } = this.#selectControl;
    if (!isOpen) await this.#click({ internal: "chooser" });
    const timeoutMs = field ? EMPTY_INPUT_TIMEOUT_MS : OPEN_TIMEOUT_MS;
    const match = await callPage(this.#frameContext, "findOption", option, timeoutMs);
    if (!field || match.choices.length > 0) return match;
    await pressKeys(this.#action.tab, parseKeys("ArrowDown"));
    return callPage(this.#frameContext, "findOption", option, EMPTY_INPUT_TIMEOUT_MS);
  }

  /** Closes the list, unless it was already open at the start. */
  async #close(): Promise<void> {
    if (this.#selectControl.isOpen || !(await callPage(this.#frameContext, "getSelectState")).isOpen) return;
    await pressKeys(this.#action.tab, parseKeys("Escape"));
    await callPage(this.#frameContext, "getSelectState", "closing");
  }

  async #click(locator: Locator, onSend?: () => void): Promise<void> {
    const frameContext = this.#frameContext;
    // Opening a combobox is never a write, even if its label is "Pay with".
    const opensCombobox = locator.internal === "chooser" && this.#selectControl.isCombobox;
    const findClickPoint = async () => {
      const clickPoint = await callPage(frameContext, "findClickPoint", locator, "click");
      return opensCombobox ? { ...clickPoint, activation: undefined } : clickPoint;
    };
    await clickElement(this.#action, { frameContext, findClickPoint, onSend });
  }
}
