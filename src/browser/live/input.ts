import { MODIFIER_BITS } from "../../contract/sizes.ts";
import type { PageInput } from "../../contract/watch.ts";
import { insertText, pressKeys } from "../input/keyboard.ts";
import { type Chord, getCharacterChord, parseKeys } from "../input/keys.ts";
import type { Tab } from "../tab.ts";

const INPUT_TIMEOUT_MS = 5000;

const BUTTONS = { none: 0, left: 1, right: 2 };
const MOUSE_EVENTS = {
  click: ["mouseMoved", "mousePressed", "mouseReleased"],
  down: ["mousePressed"],
  up: ["mouseReleased"],
  move: ["mouseMoved"],
} as const;

type PageInputOfType<Type> = Extract<PageInput, { type: Type }>;

/** Returns the text that `input` would insert into a field. */
export function getInsertedText(input: PageInput): string {
  if (input.type === "text") return input.text;
  return input.type === "key" ? (parseChords(input)[0]?.text?.replace("\r", "") ?? "") : "";
}

function dispatchMouseEvents(tab: Tab, input: PageInputOfType<"mouse">): Promise<unknown>[] {
  const { action, x, y, button: requestedButton, clicks, modifiers } = input;
  return MOUSE_EVENTS[action].map((type) => {
    const isMove = type === "mouseMoved";
    const button = isMove ? (action === "move" && requestedButton) || "none" : (requestedButton ?? "left");
    const buttons = type === "mouseReleased" ? 0 : BUTTONS[button];
    const event = { type, x, y, button, buttons, clickCount: isMove ? 0 : clicks, modifiers } as const;
    return tab.send("Input.dispatchMouseEvent", event, INPUT_TIMEOUT_MS);
  });
}

function parseChords(input: PageInputOfType<"key">): Chord[] {
  if (input.key.length === 1 && !(input.modifiers & ~MODIFIER_BITS.Shift)) return [getCharacterChord(input.key)];
  const modifierNames = Object.entries(MODIFIER_BITS).flatMap(([name, bit]) => (input.modifiers & bit ? name : []));
  return parseKeys([...modifierNames, input.key === " " ? "Space" : input.key].join("+")).slice(0, 1);
}

/** The browser's clipboard belongs to its host machine, which a viewer must not access. */
const usesClipboard = ({ code, text, modifierKeys }: Chord): boolean =>
  !text && modifierKeys.length > 0 && /^(?:Key[CVX]|Insert)$/.test(code);

/** Dispatches a user's input to the page as trusted events, in one round trip. */
export function sendInput(tab: Tab, input: PageInput): Promise<unknown> {
  if (input.type === "mouse") return Promise.all(dispatchMouseEvents(tab, input));
  if (input.type === "key") {
    const chords = parseChords(input).filter((chord) => !usesClipboard(chord));
    return pressKeys(tab, chords);
  }
  if (input.type === "text") return insertText(tab, input.text);
  return tab.send("Input.dispatchMouseEvent", { ...input, type: "mouseWheel" }, INPUT_TIMEOUT_MS);
}
