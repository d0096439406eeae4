import { readFileSync, statSync } from "node:fs";

/** An invalid argument, file or setting. The message says how to correct it. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

const MAX_BYTES = 16 * 1024 * 1024;

const MESSAGES_BY_CODE: Record<string, string | undefined> = {
  ENOENT: "no such file",
  EISDIR: "expected a file, but found a directory",
  ERR_ENCODING_INVALID_ENCODED_DATA: "invalid UTF-8. Save the file as UTF-8",
};

/** Reads a UTF-8 file, removes its byte-order mark and normalizes line endings to LF. "-" is stdin. */
export function readText(file: string): string {
  try {
    if (file !== "-" && statSync(file).size > MAX_BYTES) throw new Error("the file exceeds 16 MiB");
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file === "-" ? 0 : file));
    return text.replace(/\r\n?/g, "\n");
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new UsageError(`${file}: ${MESSAGES_BY_CODE[code] ?? message}.`);
  }
}
