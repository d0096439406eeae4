import { toDisplayText } from "../dom/elements.ts";
import type { SnapshotLine } from "./line.ts";
import { ensureBaseline } from "./ref-registry.ts";
import { takeSnapshot } from "./snapshot-writer.ts";

const MAX_REMOVED_LABELS = 5;

let hashBefore = location.hash;

export function recordStateBeforeAction(): void {
  hashBefore = location.hash;
  ensureBaseline(() => takeSnapshot().filter(({ cover }) => !cover));
}

/** Whether the last action navigated to an anchor in the same document. */
export const hasNavigatedToAnchor = (): boolean =>
  location.hash !== hashBefore && document.querySelector(":target") !== null;

const getLineText = ({ label, detail = "" }: SnapshotLine): string => label + detail;

export interface SnapshotDiff {
  /** The lines that the caller knows after this query. */
  baseline: SnapshotLine[];
  changed: Set<SnapshotLine>;
  /** Lines with a ref whose element is new. */
  added: Set<SnapshotLine>;
  removed: SnapshotLine[];
}

/** Lines with refs are matched by element. Other lines are matched by text, which is stable across re-renders. */
export function diffSnapshots(before: SnapshotLine[], lines: SnapshotLine[]): SnapshotDiff {
  const withRefs = new Map(before.filter(({ hasRef }) => hasRef).map((line) => [line.element, line]));
  const others = Map.groupBy(before.filter(({ hasRef }) => !hasRef).reverse(), getLineText);
  const diff: SnapshotDiff = { baseline: [], changed: new Set(), added: new Set(), removed: [] };
  const rewritten = new Set<Element>();
  for (const line of lines) {
    const earlier = line.hasRef ? withRefs.get(line.element) : others.get(getLineText(line))?.pop();
    if (line.hasRef) withRefs.delete(line.element);
    line.isFresh = line.hasRef && (!earlier || earlier.isFresh);
    // Content under a dialog is not reported as new when the dialog closes.
    const known = line.cover ? earlier : line;
    if (known) diff.baseline.push(known);
    if (line.cover || (earlier && getLineText(earlier) === getLineText(line))) continue;
    diff.changed.add(line);
    rewritten.add(line.element);
    if (line.hasRef && !earlier) diff.added.add(line);
  }
  const unmatched = new Set([...withRefs.values(), ...[...others.values()].flat()]);
  diff.removed = before.filter((line) => unmatched.has(line) && !rewritten.has(line.element));
  return diff;
}

export function describeRemovedLines(removed: SnapshotLine[]): string[] {
  if (removed.length === 0) return [];
  const getLabel = (line: SnapshotLine): string => toDisplayText(line.hasRef ? line.label : getLineText(line), 50);
  const labels = removed.slice(0, MAX_REMOVED_LABELS).map(getLabel);
  const more = removed.length - labels.length;
  return [`[Gone: ${labels.join("; ")}${more > 0 ? `; and ${more} more` : ""}.]`];
}
