// This module does not import zod, so that the SDK and the web UI can use it.

/** Control characters other than tab and line feed, and bidirectional overrides. Each can disguise text. */
export const MISLEADING_CHARACTERS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Truncates `text` to `maxChars`, and appends an ellipsis if it did. */
export const truncateToChars = (text: string, maxChars: number): string =>
  text.length > maxChars ? `${text.slice(0, maxChars).toWellFormed()}…` : text;

export const formatCount = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Converts a code such as `needs_approval` to "Needs approval". */
export const formatCode = (code: string): string => code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");

/** Returns undefined if `text` is not JSON, such as a proxy's error page. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
