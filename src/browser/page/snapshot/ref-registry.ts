import type { AckToken } from "../actions/api.ts";
import { isAttached } from "../dom/composed-tree.ts";
import type { SnapshotLine } from "./line.ts";

// The state that the caller knows for this document: the refs, and the baseline that changes are computed from.

let refs = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();
let baseline: SnapshotLine[] | undefined;
let latest: { serial: number; allocatedRefs: string[]; nextRef: number; baseline?: SnapshotLine[] } | undefined;
let wasAcknowledged = false;

/** Starts a query. The previous query is committed if it was acknowledged, and otherwise rolled back. */
export function beginQuery({ serial, acknowledgedSerial, firstRef }: AckToken): void {
  if (acknowledgedSerial === undefined && wasAcknowledged) {
    // The document was restored from the back-forward cache, and its refs were invalidated when it was left.
    [refs, baseline, latest] = [new WeakMap(), undefined, undefined];
    elements.clear();
  }
  wasAcknowledged = acknowledgedSerial !== undefined;
  if (latest && latest.serial === acknowledgedSerial) baseline = latest.baseline ?? baseline;
  else for (const ref of latest?.allocatedRefs ?? []) releaseRef(ref);
  latest = { serial, allocatedRefs: [], nextRef: firstRef };
}

function releaseRef(ref: string): void {
  const element = elements.get(ref)?.deref();
  if (element) refs.delete(element);
  elements.delete(ref);
}

export const getNextRef = (): number => latest?.nextRef ?? 0;

export function getOrCreateRef(element: Element): string {
  let ref = refs.get(element);
  if (ref || !latest) return ref ?? "";
  ref = `e${latest.nextRef++}`;
  latest.allocatedRefs.push(ref);
  refs.set(element, ref);
  elements.set(ref, new WeakRef(element));
  return ref;
}

export function getElementByRef(ref: string): Element | undefined {
  const element = elements.get(ref)?.deref();
  return element && isAttached(element) ? element : undefined;
}

/** Returns the lines of the last acknowledged query. */
export const getBaseline = (): SnapshotLine[] | undefined => baseline;

export function setPendingBaseline(lines: SnapshotLine[]): void {
  if (latest) latest.baseline = lines;
}

/** Records a baseline before the first action on a document without one, so that the action can report its changes. */
export function ensureBaseline(createBaseline: () => SnapshotLine[]): void {
  if (!baseline && !latest?.baseline) baseline = createBaseline();
}
