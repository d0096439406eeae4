import type { Browser } from "../../browser/browser.ts";
import { ignoreToolError } from "../../browser/cdp.ts";
import { type CdpTarget, isDocumentTarget } from "../../browser/fence/target-manager.ts";
import { ISOLATED_WORLD_NAME } from "../../browser/frame.ts";
import { quoteForMessage, ToolError } from "../../contract/errors.ts";
import type { ToolCall } from "../../contract/events.ts";
import type { Secrets } from "../../contract/request.ts";
import { type FileContent, redactFile } from "../../documents/redact-file.ts";
import { isOriginCovered, parseWebUrl } from "../../policy/origins.ts";
import { createRedactionPattern, REDACTED, redact, redactData } from "../../policy/redaction.ts";
import { createTotp, getSecretValues } from "../../policy/secrets.ts";
import { truncateWithEllipsis } from "../../policy/text.ts";
import type { Call } from "./run-services.ts";

const CHARACTER_KEY = /(?<!\S)(?:shift\+)?\S(?!\S)/giu;

/** The named secrets, and the values that arose during the run: one-time codes and text that users typed. */
export interface ProtectedState {
  secrets: Secrets;
  typed: string[];
}

/** The values that a run may type into a page but never reveal. */
export class ProtectedValues {
  #state: ProtectedState = { secrets: {}, typed: [] };
  #pattern?: RegExp;
  #browser?: Browser;
  readonly #store: (state: ProtectedState) => Promise<void>;

  constructor(store: (state: ProtectedState) => Promise<void>) {
    this.#store = store;
  }

  get names(): string[] {
    return Object.keys(this.#state.secrets);
  }

  get hasValues(): boolean {
    return this.#pattern !== undefined;
  }

  get #values(): string[] {
    return [...getSecretValues(this.#state.secrets), ...this.#state.typed];
  }

  /** Restores values from storage. */
  restore(state: ProtectedState): void {
    this.#state = state;
    this.#pattern = createRedactionPattern(this.#values);
  }

  async add(secrets: Secrets): Promise<void> {
    const replaced = Object.keys(secrets).flatMap((name) => this.#state.secrets[name]?.value ?? []);
    await this.#update({ secrets: { ...this.#state.secrets, ...secrets }, typed: [...this.#state.typed, ...replaced] });
  }

  /** Protects a value that is about to be typed. `replacing` is an earlier prefix of it, which is then dropped. */
  async protect(value: string, replacing?: string): Promise<void> {
    if (!value.trim() || (replacing === undefined && this.#values.includes(value))) return;
    // Only one copy is removed, because another field may contain the same text as its final value.
    const replaced = this.#state.typed.lastIndexOf(replacing ?? "");
    const retained = this.#state.typed.filter((_, index) => index !== replaced);
    await this.#update({ ...this.#state, typed: [...retained, value] });
  }

  /** Returns the value of the secret `name`. Throws if the document at `url` may not receive it. */
  async resolveSecret(name: string, url: string): Promise<string> {
    const secret = Object.hasOwn(this.#state.secrets, name) ? this.#state.secrets[name] : undefined;
    if (!secret) {
      const message = `There is no secret ${quoteForMessage(name)}. There are: ${this.names.join(", ") || "none"}.`;
      throw new ToolError("invalid_input", message);
    }
    const origin = parseWebUrl(url)?.origin;
    if (!origin || !isOriginCovered(secret.origins, origin)) {
      const message = `The secret ${quoteForMessage(name)} may be typed only on ${secret.origins.join(", ")}.`;
      throw new ToolError("protected_field", message);
    }
    const value = secret.value ?? createTotp(secret.totp ?? "").generate();
    await this.protect(value);
    return value;
  }

  redact<Value>(value: Value): Value {
    return redact(value, this.#pattern);
  }

  /** For JSON from a page, whose numbers and top-level keys can be protected values too. */
  redactData(data: unknown): unknown {
    return redactData(data, this.#pattern);
  }

  /** Returns the file with its name and any UTF-8 text redacted. Throws if it contains a value that cannot be removed. */
  async redactFile(file: FileContent): Promise<FileContent> {
    return this.#pattern ? redactFile(file, this.#values, this.#pattern) : file;
  }

  /** Redacts before truncating, because a truncated value would no longer match. */
  redactAndTruncate(text: string, maxBytes: number): string {
    return truncateWithEllipsis(this.redact(text), maxBytes);
  }

  /**
   * A call is journaled before its field is known to be a password, so typed text is stored only if a model wrote it.
   */
  redactInput({ tool, input, by }: ToolCall & Call): unknown {
    if (by === "model" || !["fill", "type", "press", "dialog"].includes(tool)) return this.redact(input);
    const redactTypedText = (key: string, value: unknown): unknown => {
      if (key === "keys" && typeof value === "string") return value.replace(CHARACTER_KEY, REDACTED);
      return key === "text" ? REDACTED : value;
    };
    return this.redact(JSON.parse(JSON.stringify(input ?? null, redactTypedText)));
  }

  /** Makes every current and future document of `browser` mask the values. */
  maskInBrowser(browser: Browser): void {
    this.#browser = browser;
    browser.redactText = (text) => this.redact(text);
    browser.fence.targets.addInitializer((target) => this.#sendValues(target));
  }

  async #update(state: ProtectedState): Promise<void> {
    this.restore(state);
    const pendingCommands = this.#browser?.fence.targets.all.flatMap((target) => this.#sendValues(target)) ?? [];
    await Promise.all([this.#store(state), ...pendingCommands.map((sent) => sent.catch(ignoreToolError))]);
  }

  #sendValues(target: CdpTarget): Promise<unknown>[] {
    if (!this.#browser || !this.#pattern || !isDocumentTarget(target)) return [];
    const source = `ambit.call("protect", ${JSON.stringify([this.#values])})`;
    const script = { source, worldName: ISOLATED_WORLD_NAME, runImmediately: true };
    return [this.#browser.cdp.send("Page.addScriptToEvaluateOnNewDocument", script, target.sessionId)];
  }
}
