import { ToolError } from "../../contract/errors.ts";
import type { PageInput } from "../../contract/watch.ts";
import { CdpError } from "../cdp.ts";
import type { FocusedField } from "../page/api.ts";
import type { Tab } from "../tab.ts";
import { getInsertedText } from "./input.ts";

// Redacting a shorter value would match unrelated text throughout the page. Its field is still masked.
const MIN_PROTECTED_CHARS = 3;
const RESPONSE_TIMEOUT_MS = 2000;

type ProtectValue = (value: string, replacing: string) => Promise<void>;

/** Returns the focused sensitive field as it would be after `text`. Throws if a frame that may have the focus times out. */
async function findSensitiveField(tab: Tab, text: string): Promise<FocusedField["sensitive"]> {
  const results = await Promise.allSettled(
    tab.frames.all.map((frame) => frame.invoke("call", ["getFocusedField", [text]], RESPONSE_TIMEOUT_MS)),
  );
  const fields = results.flatMap<FocusedField>((result) => (result.status === "fulfilled" && result.value.value) || []);
  const hasTimedOut = results.some((result) => result.status === "rejected" && !(result.reason instanceof CdpError));
  if (text && fields.length === 0 && hasTimedOut) {
    const message = `The text was not typed: the page did not respond within ${RESPONSE_TIMEOUT_MS} ms. Try again.`;
    throw new ToolError("timeout", message);
  }
  return fields.find(({ sensitive }) => sensitive)?.sensitive;
}

/** Registers text that a user types into a sensitive field as a protected value, before the page receives it. */
export class TypingProtector {
  readonly #protect: ProtectValue;
  /** Keyed by field id: its protected value, and whether that value may have been submitted. */
  readonly #drafts = new Map<string, { value: string; isLeft: boolean }>();
  #isEditing = false;

  constructor(protect: ProtectValue) {
    this.#protect = protect;
  }

  async onInput(tab: Tab, input: PageInput): Promise<void> {
    const text = getInsertedText(input);
    const isPress = input.type === "mouse" && (input.action === "down" || input.action === "click");
    if (text) await this.#protectFocusedField(tab, text);
    else if (isPress || (input.type === "key" && ["Enter", "Tab"].includes(input.key))) await this.onBlur(tab);
    if (input.type === "key" && ["Backspace", "Delete"].includes(input.key)) this.#isEditing = true;
  }

  /** Call when the focus leaves the field. Reads it again, since the user may have deleted characters. */
  async onBlur(tab: Tab | undefined): Promise<void> {
    if (this.#isEditing && tab && !tab.dialog) await this.#protectFocusedField(tab, "");
    this.#isEditing = false;
    for (const draft of this.#drafts.values()) draft.isLeft = true;
  }

  async #protectFocusedField(tab: Tab, text: string): Promise<void> {
    const field = await findSensitiveField(tab, text);
    this.#isEditing = field !== undefined;
    if (!field || field.value.trim().length < MIN_PROTECTED_CHARS) return;
    const draft = this.#drafts.get(field.id);
    if (draft?.value === field.value) return;
    const isUnfinished = draft && (!draft.isLeft || field.value.startsWith(draft.value));
    this.#drafts.set(field.id, { value: field.value, isLeft: false });
    await this.#protect(field.value, isUnfinished ? draft.value : "");
  }
}
