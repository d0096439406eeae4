import { callPage, type FrameContext } from "../../../browser/frame-context.ts";
import { pressKeys, typeText } from "../../../browser/input/keyboard.ts";
import type { Chord } from "../../../browser/input/keys.ts";
import type { FocusInfo, Locator } from "../../../browser/page/actions/api.ts";
import { ToolError } from "../../../contract/errors.ts";
import { resolveFieldText } from "../../core/handoff.ts";
import { type PageAction, tryCallPage } from "./action.ts";
import { withTargetElement } from "./target.ts";

export type FocusedElement = FocusInfo & { context: FrameContext };

export function focusElement(action: PageAction, target: Locator = { internal: "focused" }): Promise<FocusedElement> {
  return withTargetElement(action.run, action.tab, target, async ({ frameContext: context, locator }) => {
    return { ...(await callPage(context, "focusElement", locator)), context };
  });
}

/** Throws if the page moved the focus to a sensitive field during typing. The page script blocked those keys. */
export async function assertKeysDelivered(context: FrameContext): Promise<void> {
  if ((await tryCallPage(context, "releaseKeyGuard")) === false)
    throw new ToolError("protected_field", "The page moved the focus to a sensitive field, so typing was stopped.");
}

/** Types at the caret. `onSend` is called just before the first input event. */
export async function typeIntoElement(
  action: PageAction,
  { context, field }: FocusedElement,
  requestedText: string,
  onSend: () => void,
) {
  const text = field ? await resolveFieldText(action.run, action.call, field, { text: requestedText }) : requestedText;
  onSend();
  if (field?.sensitive) await callPage(context, "insertGuarded", text, field);
  else await typeText(action.tab, text);
  await assertKeysDelivered(context);
}

const isPasteChord = ({ key, modifierKeys }: Chord): boolean => modifierKeys.length > 0 && /^(?:v|insert)$/i.test(key);

/** Presses one key chord that inserts no character. */
export async function pressChord(
  action: PageAction,
  focus: FocusedElement,
  chord: Chord,
  onSend: () => void,
): Promise<void> {
  const { run, call, tab } = action;
  // Otherwise a model could paste its own text into a sensitive field.
  if (isPasteChord(chord) && focus.field && call.by === "model")
    await resolveFieldText(run, call, focus.field, { text: chord.key });
  const activation = { Enter: focus.onEnter, " ": focus.onSpace }[chord.key];
  action.prepareActivation(activation);
  action.expectsChange ||= activation !== undefined;
  onSend();
  await pressKeys(tab, [chord]);
  if (isPasteChord(chord) || chord.key === " ") await assertKeysDelivered(focus.context);
}
