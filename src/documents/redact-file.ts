import { Buffer, isUtf8 } from "node:buffer";
import { quoteForMessage, ToolError } from "../contract/errors.ts";
import { createRedactionPattern, isLongValue, redact } from "../policy/redaction.ts";
import { findExtractor, getContentKind } from "./registry.ts";

export interface FileContent {
  name: string;
  mediaType: string;
  bytes: Uint8Array;
}

function containsInAnyEncoding(bytes: Buffer, pattern: RegExp | undefined): boolean {
  if (!pattern) return false;
  const containsMatch = (text: string): boolean => text.search(pattern) >= 0;
  const encodings = ["latin1", "utf8", "utf16le"] as const;
  if (encodings.some((encoding) => containsMatch(bytes.toString(encoding)))) return true;
  return containsMatch(new TextDecoder("utf-16be").decode(bytes));
}

/** Returns "" for a document that cannot be parsed, of which only the raw bytes can be checked. */
async function extractAllText(mediaType: string, bytes: Buffer): Promise<string> {
  const content = await findExtractor(mediaType)
    ?.extractText(Buffer.from(new Uint8Array(bytes).buffer), { includesHiddenText: true })
    .catch(() => undefined);
  return content?.kind === "paged" ? [content.title, ...content.pages.flat().map(({ text }) => text)].join("\n") : "";
}

/** Redacts the name, and the content if it is UTF-8 text. Throws if any other content contains one of `values`. */
export async function redactFile(file: FileContent, values: string[], pattern: RegExp): Promise<FileContent> {
  const name = redact(file.name, pattern);
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  const kind = getContentKind(file.mediaType, true);
  if (kind !== "document" && isUtf8(bytes) && !bytes.includes(0))
    return { ...file, name, bytes: Buffer.from(redact(bytes.toString(), pattern)) };
  // Binary data contains short values by chance.
  const rawPattern = kind === "text" ? pattern : createRedactionPattern(values.filter(isLongValue));
  const message = `The file ${quoteForMessage(name)} contains a protected value, so it was not stored.`;
  if (containsInAnyEncoding(bytes, rawPattern) || (await extractAllText(file.mediaType, bytes)).search(pattern) >= 0)
    throw new ToolError("protected_field", message);
  return { ...file, name };
}
