import type { Buffer } from "node:buffer";

export interface Paragraph {
  text: string;
  isHeading: boolean;
}

export interface PagedText {
  kind: "paged";
  title?: string;
  /** Has fewer than `totalPages` entries if a limit was reached. */
  pages: Paragraph[][];
  totalPages: number;
}

/** The bytes are already text. Without `charset`, the browser detects the encoding. */
export interface PlainText {
  kind: "plain";
  charset?: string;
}

export interface ExtractionOptions {
  /** From the Content-Type header. */
  charset?: string;
  /** Also extracts text that a reader cannot see. It must never be shown or cited. */
  includesHiddenText?: boolean;
}

/** Extracts the text of one document format. */
export interface DocumentExtractor {
  mediaTypes: RegExp;
  /** The first bytes of a binary format, and the media type that they imply whatever the server declared. */
  signature?: { prefix: string; mediaType: string };
  /** May detach the buffer of `bytes`. Throws a `ToolError` that says why the document is unreadable. */
  extractText(bytes: Buffer, options: ExtractionOptions): Promise<PagedText | PlainText>;
}
