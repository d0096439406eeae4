import type { RefObject, VNode } from "preact";
import { MODIFIER_BITS, WATCH } from "../../../contract/sizes.ts";
import type { SendViewerMessage } from "./use-live.ts";

const EDITING_KEY = /^(?:Backspace|Delete|Tab|Enter|Escape|Home|End|Page(?:Up|Down)|Arrow\w+)$/;
// Other shortcuts, such as reloading or pasting, are handled by the local browser.
const SHORTCUT = /^[ayz]$/i;

/** Sends the macOS Command key as Control, which the remote browser expects. */
export const getModifiers = ({ altKey, ctrlKey, metaKey, shiftKey }: KeyboardEvent | MouseEvent): number =>
  (altKey ? MODIFIER_BITS.Alt : 0) +
  (ctrlKey || metaKey ? MODIFIER_BITS.Control : 0) +
  (shiftKey ? MODIFIER_BITS.Shift : 0);

/** Characters that need Alt, a dead key or an input method arrive as text instead. */
function isForwarded({ key, isComposing, altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (isComposing) return false;
  if (EDITING_KEY.test(key)) return true;
  return key.length === 1 && !altKey && (!(ctrlKey || metaKey) || SHORTCUT.test(key));
}

interface KeyboardProps {
  field: RefObject<HTMLTextAreaElement | null>;
  send: SendViewerMessage;
  onExit(): void;
}

/** A visually hidden field that forwards keys, composed text and pastes, and opens a phone's virtual keyboard. */
export function Keyboard({ field, send, onExit }: KeyboardProps): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isForwarded(event)) return;
    event.preventDefault();
    send({ type: "key", key: event.key, modifiers: getModifiers(event) });
    if (event.key === "Escape") onExit();
  };
  const onText = (event: Event): void => {
    const { current } = field;
    if (!current?.value || (event as InputEvent).isComposing) return;
    const text = current.value;
    current.value = "";
    if (text === "\n") send({ type: "key", key: "Enter" });
    else send({ type: "text", text: text.slice(0, WATCH.textChars + 1) });
  };
  return (
    <textarea
      ref={field}
      class="keyboard-input"
      aria-label="Type into the page. Press Escape to exit."
      autocomplete="off"
      autocapitalize="off"
      autocorrect="off"
      spellcheck={false}
      onKeyDown={onKeyDown}
      onInput={onText}
      onCompositionEnd={onText}
    />
  );
}
