import type { FrameReference } from "../text/api.ts";

export interface SnapshotLine {
  kind: "text" | "control" | "group" | "image" | "frame";
  element: Element;
  depth: number;
  /** The text before the ref. */
  label: string;
  /** The text after the ref. */
  detail?: string;
  name?: string;
  hasRef?: boolean;
  /** The quotable page text, preceded by the whitespace that separates it from the previous line's. */
  quotableText?: string;
  /** The marked text and list marker of a text line, from which a long line is split. */
  marked?: string;
  markerPrefix?: string;
  cover?: Element;
  /** Whether the element has appeared since the last snapshot. */
  isFresh?: boolean;
  frame?: FrameReference;
  data?: unknown;
}

export type ListedLine = SnapshotLine & { isContinuation?: boolean; isNew?: boolean; isFrameHeader?: boolean };

/** The complete result of a query, before it is paginated. */
export interface LineList {
  lines: ListedLine[];
  notices: string[];
  columns?: string[];
}
