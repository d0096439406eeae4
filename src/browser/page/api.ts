import type { Expectation } from "../../contract/strategy.ts";
import type { ActionsApi, AsyncResult } from "./actions/api.ts";
import type { FilesApi } from "./files/api.ts";
import type { SearchApi } from "./search/api.ts";
import type { StorageApi } from "./storage/api.ts";
import type { FrameReference, PageInfo, ReadingApi } from "./text/api.ts";

// These types are shared by the Worker and the in-page script, so they must not refer to DOM types.

export interface ExpectationCheck {
  /** The text that satisfied the expectation, if any. */
  match?: string;
  /** The match with its strike marks, if it is short enough to cite and is page text, not a field value. */
  quotableText?: string;
  /** The start of the actual text. Undefined if no element matches the target. */
  actualText?: string;
  frames: FrameReference[];
}

export interface FocusedField {
  /** Set for a sensitive field, such as a password, one-time code or card number. `id` identifies the field. */
  sensitive?: { id: string; value: string };
}

export interface PageApi extends ReadingApi, FilesApi, SearchApi, StorageApi, ActionsApi {
  /** Checks once, without waiting. If several elements match the target, one must satisfy the expectation. */
  checkExpectation(expectation: Expectation): AsyncResult<ExpectationCheck>;
  /** Describes the focused field as it will be after `text` is typed, and masks it if it is sensitive. */
  getFocusedField(text: string): FocusedField | undefined;
  /** Renders select popups in the page. A native popup is a separate window, which a screencast does not capture. */
  renderSelectsInPage(): void;
  /** Masks these values on screen, and redacts them from all text that this script returns. */
  protect(values: string[]): void;
  /** Starts a navigation of this frame, whose response the controller supplies. */
  navigate(url: string): void;
}

export type PageMethod = keyof PageApi;
export type PageValue<Method extends PageMethod> = Awaited<ReturnType<PageApi[Method]>>;

export interface SettledResult<Value> {
  info: PageInfo;
  value: Value;
}
