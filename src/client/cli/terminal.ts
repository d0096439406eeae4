// All CLI output goes through this module, since much of it is untrusted text from pages and models.

import { styleText } from "node:util";
import { MISLEADING_CHARACTERS } from "../../util/strings.ts";

type Style = "bold" | "dim";

/** Escapes control and bidirectional characters as \uXXXX, which leaves JSON output equivalent. */
export const escapeControlCharacters = (text: string): string =>
  text
    .replaceAll("\r\n", "\n")
    .replace(MISLEADING_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const collapseWhitespace = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Prefixes every line, so that untrusted text cannot imitate ambit's own output. */
export const indent = (text: string, margin: string): string => margin + text.split(/\r?\n/).join(`\n${margin}`);

const createWriter =
  (stream: NodeJS.WriteStream) =>
  (text = "", style?: Style): void => {
    const escaped = escapeControlCharacters(text);
    stream.write(`${style ? styleText(style, escaped, { stream }) : escaped}\n`);
  };

/** Writes the command's result to stdout. */
export const print = createWriter(process.stdout);
/** Writes progress, prompts and errors to stderr. */
export const printStderr = createWriter(process.stderr);

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map(collapseWhitespace));
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  for (const row of cells) {
    const padded = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    print(padded.join("  ").trimEnd());
  }
}

export const formatDollars = (micros: number): string => `$${(micros / 1e6).toFixed(micros === 0 ? 0 : 4)}`;
export const formatSeconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
