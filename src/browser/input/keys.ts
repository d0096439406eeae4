import { quoteForMessage, ToolError } from "../../contract/errors.ts";

export interface Key {
  key: string;
  code: string;
  keyCode: number;
}

/** A key, and the modifiers that are held while it is pressed. */
export interface Chord extends Key {
  modifierKeys: Key[];
  /** The text that it inserts. */
  text?: string;
}

const createKey = (name: string, keyCode: number, code = name): Key => ({ key: name, code, keyCode });

const SHIFT = createKey("Shift", 16, "ShiftLeft");
const CONTROL = createKey("Control", 17, "ControlLeft");
const MODIFIERS = [SHIFT, CONTROL, createKey("Alt", 18, "AltLeft"), createKey("Meta", 91, "MetaLeft")];
const KEY_CODES = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36, Insert: 45 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Delete: 46, ContextMenu: 93 },
};
const NAMED_KEYS = [
  ...MODIFIERS,
  ...Object.entries(KEY_CODES).map(([name, keyCode]) => createKey(name, keyCode)),
  ...Array.from({ length: 12 }, (_, index) => createKey(`F${index + 1}`, 112 + index)),
];
const ALIASES = new Map(
  Object.entries({
    ...{ ctrl: "control", controlormeta: "control", cmd: "meta", command: "meta", option: "alt", return: "enter" },
    ...{ esc: "escape", del: "delete", up: "arrowup", down: "arrowdown", left: "arrowleft", right: "arrowright" },
    ...{ space: " ", spacebar: " ", plus: "+" },
  }),
);

// The US layout: each key's character without and with Shift.
const PRINTABLE_KEYS: [characters: string, code: string, keyCode: number][] = [
  ...[..."abcdefghijklmnopqrstuvwxyz"].map((letter, index): [string, string, number] => {
    return [letter + letter.toUpperCase(), `Key${letter.toUpperCase()}`, 65 + index];
  }),
  ...[...")!@#$%^&*("].map((symbol, digit): [string, string, number] => [digit + symbol, `Digit${digit}`, 48 + digit]),
  ["  ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];

/** Returns the chord that types `character`. */
export function getCharacterChord(character: string): Chord {
  if (character === "\n") return { ...createKey("Enter", KEY_CODES.Enter), modifierKeys: [], text: "\r" };
  const [characters = character, code = "", keyCode = 0] =
    PRINTABLE_KEYS.find(([characterPair]) => characterPair.includes(character)) ?? [];
  const modifierKeys = characters.indexOf(character) === 1 ? [SHIFT] : [];
  return { key: character, code, keyCode, text: character, modifierKeys };
}

function parseChord(source: string): Chord {
  const names = source.split(/\+(?=.)/).map((name) => ALIASES.get(name.toLowerCase()) ?? name);
  const last = names.pop() ?? "";
  const findNamedKey = (name: string, candidates: Key[]): Key => {
    const found = candidates.find((each) => each.key.toLowerCase() === name.toLowerCase());
    if (found) return found;
    const advice = 'Write keys as "Enter", "Control+A" or "Tab Tab Space". For text, use type.';
    throw new ToolError("invalid_input", `keys: ${quoteForMessage(source)} is not a key. ${advice}`);
  };
  const modifierKeys = names.map((name) => findNamedKey(name, MODIFIERS));
  const insertsText = modifierKeys.every((modifier) => modifier === SHIFT);
  if ([...last].length > 1) {
    const pressed = findNamedKey(last, NAMED_KEYS);
    return { ...pressed, modifierKeys, text: pressed.key === "Enter" && insertsText ? "\r" : undefined };
  }
  if (modifierKeys.length === 0) return getCharacterChord(last);
  // "Control+A" means the A key without Shift.
  const shifted = PRINTABLE_KEYS.find(([characterPair]) => characterPair.includes(last))?.[0][1] ?? last;
  const chord = getCharacterChord(modifierKeys.includes(SHIFT) ? shifted : last.toLowerCase());
  return { ...chord, modifierKeys, text: insertsText ? chord.text : undefined };
}

/** Parses chords that are separated by spaces. The keys of one chord are joined with "+". */
export function parseKeys(keys: string): Chord[] {
  if (keys.trim() === "") return [parseChord(keys.includes("\n") ? "Enter" : "Space")];
  return keys
    .trim()
    .replace(/(?<=\w{3}) *\+ *(?=\S)/g, "+")
    .split(/\s+/)
    .map(parseChord);
}
