import { MODIFIER_BITS } from "../../contract/sizes.ts";
import type { Tab } from "../tab.ts";
import { type Chord, getCharacterChord, type Key, parseKeys } from "./keys.ts";

// Explicit editing commands work with Control or Meta on any operating system.
const EDITING_COMMANDS: Record<string, string> = { a: "selectAll", z: "undo", Z: "redo", y: "redo" };

type KeyEventType = "keyDown" | "rawKeyDown" | "keyUp";

function sendChord(tab: Tab, { modifierKeys, text, ...pressed }: Chord): Promise<unknown>[] {
  let modifiers = 0;
  const send = (type: KeyEventType, { key, code, keyCode }: Key, extraParams = {}): Promise<unknown> => {
    const bit = MODIFIER_BITS[key as keyof typeof MODIFIER_BITS] ?? 0;
    modifiers = type === "keyUp" ? modifiers & ~bit : modifiers | bit;
    const event = { type, key, code, windowsVirtualKeyCode: keyCode, modifiers, ...extraParams };
    return tab.send("Input.dispatchKeyEvent", event);
  };
  const command = modifierKeys.some(({ key }) => key === "Control" || key === "Meta") && EDITING_COMMANDS[pressed.key];
  return [
    ...modifierKeys.map((modifier) => send("rawKeyDown", modifier)),
    send(text ? "keyDown" : "rawKeyDown", pressed, { text, commands: command ? [command] : undefined }),
    send("keyUp", pressed),
    ...modifierKeys.toReversed().map((modifier) => send("keyUp", modifier)),
  ];
}

/** CDP preserves the order of input events, so any number of keys costs one round trip. */
export async function pressKeys(tab: Tab, chords: Chord[]): Promise<void> {
  await tab.guard(Promise.all(chords.flatMap((chord) => sendChord(tab, chord))));
}

/** Types one key at a time. A newline is inserted as text, because Enter could submit a form. */
export async function typeText(tab: Tab, text: string): Promise<void> {
  const sent = [...text].flatMap((character) => {
    const isKey = character.length === 1 && !/\p{Cc}/u.test(character);
    return isKey ? sendChord(tab, getCharacterChord(character)) : [tab.send("Input.insertText", { text: character })];
  });
  await tab.guard(Promise.all(sent));
}

/** Inserts the text in one event, as an input method editor does. */
export async function insertText(tab: Tab, text: string): Promise<void> {
  const inserted = tab.send("Input.insertText", { text });
  // Some editors misplace the caret when one insertion contains several paragraphs.
  await tab.guard(Promise.all([inserted, text.includes("\n") && pressKeys(tab, parseKeys("Control+End"))]));
}
