import { pressKeys } from "../../../browser/input/keyboard.ts";
import { type Chord, parseKeys } from "../../../browser/input/keys.ts";
import { pageInputs } from "../../../contract/tools/page.ts";
import { defineTool } from "../tool.ts";
import { performAction } from "./action.ts";
import { focusElement, pressChord, typeIntoElement } from "./keystrokes.ts";

const isPrintable = ({ text }: Chord): boolean => text !== undefined && text !== "\r";
const isNavigationKey = ({ key }: Chord): boolean => /^(?:Arrow\w+|Page\w+|Home|End|Tab|Backspace|Escape)$/.test(key);

function takeWhile(chords: Chord[], predicate: (chord: Chord) => boolean): Chord[] {
  const end = chords.findIndex((chord) => !predicate(chord));
  return chords.splice(0, end < 0 ? chords.length : end);
}

export const press = defineTool({
  name: "press",
  description: 'Press keys, such as "Enter", "Control+A" or "Tab Tab Space".',
  input: pageInputs.press,
  permission: "act",
  execute({ keys }, run, call) {
    const chords = parseKeys(keys);
    return performAction(run, call, async (action) => {
      while (chords.length > 0) {
        const focus = await focusElement(action);
        const onSend = (): void => {
          action.summary ??= { text: `Pressed the keys on ${focus.label}.`, data: { target: focus.target } };
        };
        const printableChords = focus.field ? takeWhile(chords, isPrintable) : [];
        const navigationChords = printableChords.length > 0 ? [] : takeWhile(chords, isNavigationKey);
        if (printableChords.length > 0)
          await typeIntoElement(action, focus, printableChords.map(({ text }) => text).join(""), onSend);
        else if (navigationChords.length > 0) {
          onSend();
          await pressKeys(action.tab, navigationChords);
        } else for (const chord of chords.splice(0, 1)) await pressChord(action, focus, chord, onSend);
      }
    });
  },
});
