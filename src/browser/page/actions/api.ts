import type { SensitiveKind } from "../../../policy/sensitive-fields.ts";
import type { ActivatedControl } from "../../../policy/writes/get-requests.ts";
import type { FrameReference, TextMatch } from "../text/api.ts";

export interface Point {
  x: number;
  y: number;
}

/** Identifies an element: a tool call's target, or an internal reference. */
export interface Locator {
  ref?: string;
  selector?: string;
  role?: string;
  name?: string;
  point?: Point;
  /** "chooser" and "choice" are the select control and the option that were last found. */
  internal?: "focused" | "table" | "chooser" | "choice";
}

export interface ActionErrorDetails {
  code: "invalid_input" | "stale_ref" | "not_found" | "ambiguous" | "covered" | "timeout" | "tool_failed";
  message: string;
  /** Set when nothing in this document matches: the cross-origin frames to search, and the locator to use in them. */
  otherFrames?: { frames: FrameReference[]; locator: Locator };
}

export type ActionResult<Value> = { value: Value } | { refused: ActionErrorDetails };
export type AsyncResult<Value> = Promise<ActionResult<Value>>;
export type Gesture = "click" | "hover";

/** `url` is the origin of the field's document. */
export interface FieldDescriptor {
  url: string;
  name: string;
  sensitive?: SensitiveKind;
}

export interface ElementDescription {
  /** The role and name as a snapshot formats them: `button "Save"`. */
  label: string;
  /** A locator that finds the element again in another run. */
  target: { role: string; name: string } | { selector: string };
}

export interface ClickPoint extends ElementDescription {
  point: Point;
  activation?: ActivatedControl;
}

/** Whether a click reached its element. A click that missed was cancelled before the page received it. */
export type ClickOutcome = "landed" | "missed" | "unseen";

export interface FocusInfo extends ElementDescription {
  /** Set when the element accepts text. */
  field?: FieldDescriptor;
  /** The element is read-only, or no element has the focus. */
  isTextRejected: boolean;
  onEnter?: ActivatedControl;
  onSpace?: ActivatedControl;
}

export interface FillStep {
  locator: Locator;
  text?: string;
  /** The field for which `text` was authorized. The text is entered in no other field. */
  authorizedField?: FieldDescriptor;
  /** The step needs `text`, which the Worker supplies after it has checked the field. */
  needsText?: boolean;
  /** The text must not be sent as key events, which go to whichever element has the focus. */
  isGuarded?: boolean;
  options?: string[];
  checked?: boolean;
}

export interface FillBatch {
  /** Shared by all batches of one fill call. */
  id: string;
  /** The index of the batch's first step among all steps. */
  firstIndex: number;
  /** Prepares the field for key events instead of inserting the text. */
  usesKeyEvents?: boolean;
}

/** What the Worker must do before the fill can continue. */
export type FillRequirement =
  | { kind: "clearance"; fields: (FieldDescriptor | null)[] }
  | { kind: "click"; clickPoint: ClickPoint }
  | { kind: "insert" | "keys" | "choose" }
  | { kind: "refused"; refused: ActionErrorDetails };

export interface FillProgress {
  /** The completed steps, and the one that needs a click or key events. */
  startedSteps: ElementDescription[];
  requirement?: FillRequirement;
}

export interface FieldCheck {
  /** The index of the step in its fill call. */
  index: number;
  isRetained: boolean;
  /** The field's value, if it differs from the requested one. */
  actualValue?: string;
  canRetryWithKeys: boolean;
}

export interface SelectOption {
  label: string;
  value?: string;
  selected?: boolean;
  disabled?: boolean;
  /** The control is a multi-select. Callers receive this field in `data.options`. */
  isOneOfSeveral?: boolean;
}

export interface SelectControl extends ElementDescription {
  isNative: boolean;
  isCombobox: boolean;
  isOpen: boolean;
  /** Set when typing filters the options. */
  field?: FieldDescriptor;
}

export type OptionSearch = { found?: SelectOption; choices: SelectOption[]; absence?: string };
export type SelectState = { isOpen: boolean; actualValue?: string };

export type PageQuery =
  | { kind: "snapshot"; interactive?: boolean; selector?: string; depth?: number; urls?: boolean }
  | { kind: "changes"; inView?: boolean; expectsChange?: boolean }
  | { kind: "find"; text?: string; pattern?: string; selector?: string; attributes?: string[] }
  | { kind: "table"; locator: Locator };

/** A query's refs and baseline are committed only when the next query acknowledges it, so it can be retried or lost. */
export interface AckToken {
  serial: number;
  /** The serial number of the last query of this document whose result was delivered. */
  acknowledgedSerial?: number;
  firstRef: number;
}

export interface QueryRequest {
  ackToken: AckToken;
  query: PageQuery;
  maxBytes: number;
  /** Identifies the list of lines, so that a cursor can continue it. */
  listId: number;
  from?: number;
}

export interface ResultLine {
  index: number;
  text: string;
  /** The quotable page text in the line. */
  quotableText?: string;
  /** Whether the line's text directly continues the previous line's on the page. */
  isContinuation?: boolean;
  frame?: FrameReference;
  /** The line is written only if its frame has results. */
  isFrameHeader?: boolean;
  data?: unknown;
}

export interface QueryResult {
  url: string;
  notices: string[];
  lines: ResultLine[];
  /** The index of the first line that did not fit. */
  next?: number;
  nextRef: number;
  /** The text fields among the lines, keyed by ref. */
  fields: Record<string, FieldDescriptor>;
  columns?: string[];
}

export interface ScrollResult extends ElementDescription {
  moved: boolean;
  position: string;
  atEnd: boolean;
}

export interface ActionsApi {
  queryPage(request: QueryRequest): AsyncResult<QueryResult>;
  identify(locator: Locator): AsyncResult<ElementDescription>;
  /** Waits for a block of visible text that contains `text`. */
  waitForText(text: string, timeoutMs: number): AsyncResult<TextMatch>;
  /** Waits until the element can be hit. For a click, also installs an interceptor that cancels a missed click. */
  findClickPoint(locator: Locator, gesture: Gesture): AsyncResult<ClickPoint>;
  /** Converts a point in a cross-origin frame to this document's coordinates. */
  convertFramePoint(handle: number, point: Point, gesture: Gesture): AsyncResult<Point>;
  getClickOutcome(waitMs: number): AsyncResult<ClickOutcome>;
  /** Focuses an element, and temporarily blocks key input to any other sensitive field. */
  focusElement(locator: Locator): AsyncResult<FocusInfo>;
  /** Inserts text at the caret, if the focused field is the one for which the text was authorized. */
  insertGuarded(text: string, authorizedField: FieldDescriptor): AsyncResult<void>;
  /** Whether no key input has been blocked since the element was focused. */
  releaseKeyGuard(): AsyncResult<boolean>;
  fill(steps: FillStep[], batch: FillBatch): AsyncResult<FillProgress>;
  /** Verifies the field values of the latest fill call. */
  checkFilledFields(): AsyncResult<FieldCheck[]>;
  findSelectControl(locator: Locator): AsyncResult<SelectControl>;
  /** Waits for the select control's options, and scrolls through them until one matches. */
  findOption(option: string | undefined, timeoutMs: number): AsyncResult<OptionSearch>;
  /** Returns whether the option list is open, and the control's value if the selection was not applied. */
  getSelectState(awaitedState?: "choice" | "closing"): AsyncResult<SelectState>;
  scroll(locator: Locator, pages: number | undefined): AsyncResult<ScrollResult>;
}
