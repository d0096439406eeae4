import { findNumberAround } from "./numbers.ts";

const encoder = new TextEncoder();

export const getByteLength = (text: string): number => encoder.encode(text).length;

/** Cuts at `offset`, or earlier if that would split a number, unless the number starts the text. */
const truncateBeforeNumber = (text: string, offset: number): string =>
  text.slice(0, findNumberAround(text, offset)?.start || offset);

/** Returns a prefix of `text` of at most `maxBytes`. It ends at a line, sentence or word boundary if one is near. */
export function truncateToBytes(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes) return text;
  const { read } = encoder.encodeInto(text, new Uint8Array(Math.max(0, maxBytes)));
  if (read === text.length) return text;
  const start = text.slice(0, read);
  for (const boundary of ["\n", ". ", " "]) {
    const index = start.lastIndexOf(boundary);
    if (index > read * 0.7) return truncateBeforeNumber(text, index + boundary.length);
  }
  return truncateBeforeNumber(text, read);
}

/** Truncates `text` for display, and appends an ellipsis if it did. */
export function truncateWithEllipsis(text: string, maxBytes: number): string {
  const start = truncateToBytes(text, maxBytes);
  return start === text ? text : `${start.trimEnd()}…`;
}

/** Escapes `text` for a regular expression. Unlike `RegExp.escape`, it leaves letters and spaces unchanged. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
