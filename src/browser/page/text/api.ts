import type { BotCheckSignals } from "../../../policy/responses.ts";

export interface PageInfo extends BotCheckSignals {
  url: string;
  title: string;
  /** The page shows a spinner or an empty shell, or is still being parsed. */
  loading: boolean;
  /** The page may have a cookie banner. */
  banner: boolean;
}

/** A frame whose document this script cannot access. `handle` identifies its element. */
export interface FrameReference {
  handle: number;
  src: string;
  loaded: boolean;
}

/** A position in the blocks of one text extractor. */
export interface TextPosition {
  extractorId: number;
  block: number;
  offset: number;
}

export interface Excerpt {
  markdown: string;
  /** The quotable text. Each string is contiguous on the page. Blocks end with \n and cells with \t. */
  shown: string[];
  /** The position of the remaining text, if the excerpt is truncated. */
  next?: TextPosition;
  /** The inaccessible frames that the extractor has found so far. */
  frames: FrameReference[];
  /** The number of blocks before the anchor at which the excerpt starts. */
  skipped?: number;
  /** Identifies this reading of the document, for a cursor that continues in one of its frames. */
  extractorId?: number;
  /** The requested position belongs to another document, or to content that has been replaced. */
  isStale?: boolean;
}

/** `shown` is the matching page text. Without it, `frames` remain to be searched. */
export interface TextMatch {
  shown?: string;
  frames: FrameReference[];
}

export interface ReadingApi {
  getPageInfo(): PageInfo;
  /** Returns the document as Markdown, main content first, from a position or from the URL's anchor. */
  read(maxBytes: number, from?: TextPosition | "anchor"): Promise<Excerpt>;
  /** Returns the page text that matches a quote, if it is currently visible. */
  locate(readings: string[]): TextMatch;
}
