import { callPage, type FrameContext, isCurrentDocument, PageScriptError } from "../../../browser/frame-context.ts";
import { insertText, pressKeys, typeText } from "../../../browser/input/keyboard.ts";
import { parseKeys } from "../../../browser/input/keys.ts";
import type {
  ElementDescription,
  FieldCheck,
  FieldDescriptor,
  FillRequirement,
  FillStep,
} from "../../../browser/page/actions/api.ts";
import { ToolError } from "../../../contract/errors.ts";
import type { FieldInput } from "../../../contract/tools/page.ts";
import { resolveFieldText } from "../../core/handoff.ts";
import { type PageAction, tryCallPage } from "./action.ts";
import { Dropdown } from "./dropdown.ts";
import { assertKeysDelivered } from "./keystrokes.ts";
import { clickElement } from "./pointer.ts";
import { toLocator, withTargetElement } from "./target.ts";

export interface FormEntry {
  input: FieldInput;
  step: FillStep;
  /** Set once the field has been found. */
  context?: FrameContext;
  described?: ElementDescription;
  result?: FieldCheck;
}

// Ends the call on a page that renames a field on every query.
const MAX_ATTEMPTS_PER_FIELD = 3;
const MAX_RETYPED_CHARS = 200;

function createEntry(input: FieldInput): FormEntry {
  const { option, checked } = input;
  const options = option === undefined ? undefined : [option].flat();
  const needsText = !options && checked === undefined;
  return { input, step: { locator: toLocator(input), options, checked, needsText } };
}

/**
 * Fills fields in order. The page script fills as many as it can per call, and returns when it needs the Worker to
 * authorize a field's text or to send mouse or key events.
 */
export class FormFiller {
  readonly entries: FormEntry[];
  /** The index of the field that is being filled. */
  fieldIndex = 0;
  readonly #action: PageAction;
  readonly #onProgress: () => void;
  readonly #id = crypto.randomUUID();
  #isRead = false;

  constructor(action: PageAction, inputs: FieldInput[], onProgress: () => void) {
    this.#action = action;
    this.entries = inputs.map(createEntry);
    this.#onProgress = onProgress;
  }

  async fill(): Promise<void> {
    const { refs } = this.#action.run;
    const fields = this.entries.map(({ step }) => (step.needsText && refs.getField(step.locator.ref ?? "")) || null);
    await this.#authorizeFields(fields);
    for (let attemptCount = 0; this.fieldIndex < this.entries.length;) {
      const previousIndex = this.fieldIndex;
      await this.#fillNextBatch();
      attemptCount = this.fieldIndex === previousIndex ? attemptCount + 1 : 0;
      if (attemptCount > MAX_ATTEMPTS_PER_FIELD)
        throw new ToolError("tool_failed", "The field keeps changing. Call snapshot, then retry.");
    }
    if (!this.#isRead) await this.#readBack();
    await this.#retryWithKeyEvents();
  }

  /** Resolves the text of `fields`, from the current index. A handoff is deferred until earlier fields are filled. */
  async #authorizeFields(fields: (FieldDescriptor | null)[]): Promise<void> {
    const { run, call } = this.#action;
    const authorizations = fields.map(async (field, index) => {
      const { input, step } = this.entries[this.fieldIndex + index] ?? {};
      if (!field || !input || !step) return;
      if (index > 0 && field.sensitive && input.text && call.by === "model") return;
      step.text = await resolveFieldText(run, call, field, input);
      step.authorizedField = field;
      step.isGuarded = input.secret !== undefined || field.sensitive !== undefined;
    });
    for (const outcome of await Promise.allSettled(authorizations))
      if (outcome.status === "rejected") throw outcome.reason;
  }

  /** Returns the next steps that belong to this document, so that a secret is never sent to another one. */
  #getBatch(context: FrameContext): FillStep[] {
    const { run, tab } = this.#action;
    const rest = this.entries.slice(this.fieldIndex).map(({ step }) => step);
    const isForeign = ({ locator: { ref } }: FillStep): boolean =>
      ref ? run.refs.findFrameContext(ref)?.frame !== context.frame : context.frame.id !== tab.id;
    const end = rest.findIndex((step, index) => index > 0 && isForeign(step));
    return end < 0 ? rest : rest.slice(0, end);
  }

  async #fillNextBatch(): Promise<void> {
    const { run, tab } = this.#action;
    const { locator } = this.entries[this.fieldIndex]?.step ?? { locator: {} };
    const { context, progress } = await withTargetElement(run, tab, locator, async ({ frameContext: context }) => {
      this.#onProgress();
      const options = { id: this.#id, firstIndex: this.fieldIndex };
      return { context, progress: await callPage(context, "fill", this.#getBatch(context), options) };
    });
    for (const described of progress.startedSteps) {
      const entry = this.entries[this.fieldIndex++] as FormEntry;
      entry.context = context;
      entry.described = described;
    }
    this.#onProgress();
    if (progress.requirement) await this.#handlePageRequest(context, progress.requirement);
  }

  async #handlePageRequest(context: FrameContext, need: FillRequirement): Promise<void> {
    if (need.kind === "clearance") return this.#authorizeFields(need.fields);
    if (need.kind === "refused") {
      // The next iteration searches the other frames, and waits for the field to appear.
      if (need.refused.otherFrames) return;
      throw new PageScriptError(need.refused);
    }
    if (need.kind === "choose") return this.#selectOptions(context);
    this.fieldIndex -= 1;
    const { step } = this.entries[this.fieldIndex] as FormEntry;
    if (need.kind === "click") {
      const isLast = this.fieldIndex === this.entries.length - 1;
      const { clickPoint } = need;
      const findClickPoint = async () => {
        const { requirement } = await callPage(context, "fill", [step], { id: this.#id, firstIndex: this.fieldIndex });
        if (requirement?.kind === "click") return requirement.clickPoint;
        const message = `The ${clickPoint.label} changed before it could be clicked. Call snapshot, then retry.`;
        throw new ToolError("tool_failed", message);
      };
      const runPipelined = isLast ? () => this.#readBack() : undefined;
      await clickElement(this.#action, { frameContext: context, clickPoint, findClickPoint, runPipelined });
    } else await this.#sendText(context, step.text ?? "", need.kind);
    this.fieldIndex += 1;
  }

  async #sendText(context: FrameContext, requestedText: string, method: "insert" | "keys"): Promise<void> {
    const { tab } = this.#action;
    const text = requestedText.replace(/\r\n?/g, "\n");
    if (text === "") await pressKeys(tab, parseKeys("Backspace"));
    else await (method === "keys" ? typeText : insertText)(tab, text);
    await assertKeysDelivered(context);
  }

  async #selectOptions(context: FrameContext): Promise<void> {
    const entry = this.entries[this.fieldIndex] as FormEntry;
    for (const option of entry.step.options ?? []) {
      const selectControl = await callPage(context, "findSelectControl", entry.step.locator);
      entry.described ??= selectControl;
      await new Dropdown(this.#action, context, selectControl).selectOption(option, this.#onProgress);
    }
    this.fieldIndex += 1;
  }

  /** Reads the values back. If all fields are in the main document, the snapshot shares the round trip. */
  async #readBack(): Promise<void> {
    const action = this.#action;
    const { tab } = action;
    const contexts = [...new Map(this.entries.map(({ context }) => [context?.frame, context])).values()];
    const readable = contexts.filter(
      (context): context is FrameContext => !!context && isCurrentDocument(context) && !tab.isNavigating,
    );
    const readBacks = readable.map((context) => tryCallPage(context, "checkFilledFields"));
    const pendingSnapshot = readable.some(({ parent }) => parent) ? undefined : action.captureChanges();
    const [snapshot, ...results] = await Promise.all([pendingSnapshot, ...readBacks]);
    for (const result of results.flat()) if (result) Object.assign(this.entries[result.index] ?? {}, { result });
    action.pipelinedSnapshot = snapshot;
    this.#isRead = true;
  }

  /** Retypes rejected values: some fields, especially input masks, respond only to key events. */
  async #retryWithKeyEvents(): Promise<void> {
    const failed = [...this.entries.entries()].filter(([, { result, step }]) => {
      return result?.isRetained === false && result.canRetryWithKeys && (step.text?.length ?? 0) <= MAX_RETYPED_CHARS;
    });
    for (const [first, { context, step }] of failed) {
      if (!context || !isCurrentDocument(context) || this.#action.tab.isNavigating) continue;
      const retyping = callPage(context, "fill", [step], { id: this.#id, firstIndex: first, usesKeyEvents: true });
      // If the field is no longer reachable, the first value that was read back is reported.
      const progress = await retyping.catch((error) =>
        error instanceof PageScriptError ? undefined : Promise.reject(error),
      );
      if (progress?.requirement?.kind === "keys") await this.#sendText(context, step.text ?? "", "keys");
    }
    if (failed.length > 0) await this.#readBack();
  }
}
