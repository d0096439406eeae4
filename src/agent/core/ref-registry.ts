import type { Frame } from "../../browser/frame.ts";
import { type FrameContext, isCurrentDocument } from "../../browser/frame-context.ts";
import type { AckToken, FieldDescriptor, PageQuery, QueryResult } from "../../browser/page/actions/api.ts";
import type { Tab } from "../../browser/tab.ts";
import { quoteForMessage, ToolError } from "../../contract/errors.ts";
import type { KeyValueStore } from "./run-services.ts";

const STATE_KEY = "refsReserved";
// Ref numbers are reserved in storage in blocks of this size. A restart skips the rest of the block.
const RESERVATION_SIZE = 1000;

/** Allocates a run's element refs and tab ids, and maps each ref to its document. No ref is ever reused. */
export class RefRegistry {
  readonly #state: KeyValueStore;
  readonly #tabNumbers = new WeakMap<Tab, number>();
  #tabCount = 0;
  readonly #acknowledgedSerials = new WeakMap<Frame, number>();
  #ranges: { from: number; to: number; frameContext: FrameContext }[] = [];
  readonly #fields = new WeakMap<Frame, Record<string, FieldDescriptor>>();
  /** The most recent truncated snapshots by id, so that a cursor alone can continue one. */
  readonly truncatedSnapshots = new Map<number, { frameContext: FrameContext; query: PageQuery }>();
  #nextRef: number;
  #reservedLimit: number;
  #serial: number;

  constructor(state: KeyValueStore) {
    this.#state = state;
    this.#nextRef = this.#reservedLimit = this.#serial = state.get<number>(STATE_KEY) ?? 1;
  }

  createAckToken(frame: Frame | undefined): AckToken {
    const acknowledgedSerial = frame && this.#acknowledgedSerials.get(frame);
    return { serial: this.#serial++, acknowledgedSerial, firstRef: this.#nextRef };
  }

  /** Records the refs and fields of a snapshot that is being returned to the initiator. */
  recordSnapshot(frameContext: FrameContext, { serial, firstRef }: AckToken, { nextRef, fields }: QueryResult): void {
    this.#acknowledgedSerials.set(frameContext.frame, serial);
    this.#fields.set(frameContext.frame, { ...this.#fields.get(frameContext.frame), ...fields });
    if (nextRef <= firstRef) return;
    this.#ranges = this.#ranges.filter((range) => isCurrentDocument(range.frameContext));
    this.#ranges.push({ from: firstRef, to: nextRef, frameContext });
    this.#nextRef = nextRef;
    if (this.#nextRef <= this.#reservedLimit) return;
    this.#reservedLimit = this.#nextRef + RESERVATION_SIZE;
    this.#state.put(STATE_KEY, this.#reservedLimit);
  }

  findFrameContext(ref: string): FrameContext | undefined {
    const number = Number(/^e(\d+)$/.exec(ref)?.[1]);
    return this.#ranges.find(({ from, to }) => number >= from && number < to)?.frameContext;
  }

  requireFrameContext(ref: string, tab: Tab): FrameContext {
    const frameContext = this.findFrameContext(ref);
    if (frameContext?.tab === tab && isCurrentDocument(frameContext)) return frameContext;
    if (frameContext && isCurrentDocument(frameContext) && !frameContext.tab.closeReason)
      throw new ToolError("stale_ref", `${ref} belongs to another tab. Select it with tabs first.`);
    const message = `Ref ${quoteForMessage(ref)} does not exist on this page. Call snapshot for current refs.`;
    throw new ToolError("stale_ref", message);
  }

  /** The field as last listed. Before typing, the page verifies that it has not changed. */
  getField(ref: string): FieldDescriptor | undefined {
    const frameContext = this.findFrameContext(ref);
    return frameContext && this.#fields.get(frameContext.frame)?.[ref];
  }

  /** Maps tab ids to `tabs`, allocating an id for each new tab. A tab keeps its id when others close. */
  indexTabs(tabs: Tab[]): Map<number, Tab> {
    return new Map(tabs.map((tab) => [this.#tabNumbers.getOrInsertComputed(tab, () => ++this.#tabCount), tab]));
  }
}
