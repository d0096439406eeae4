import { getByteLength } from "../../../policy/text.ts";
import type { ToolOutput } from "../tool.ts";

const MAX_BYTES = 65_536;

/** Follows a tool's cursor to the end of the page, or until `MAX_BYTES` have been read. */
export async function readAllParts(
  readPart: (cursor?: string) => Promise<ToolOutput>,
): Promise<{ parts: ToolOutput[]; isPartial: boolean }> {
  const parts: ToolOutput[] = [];
  let cursor: string | undefined;
  let bytes = 0;
  do {
    const part = await readPart(cursor);
    cursor = part.data?.cursor as string | undefined;
    // The last line of a truncated part is only the notice about its cursor.
    parts.push(cursor ? { ...part, text: part.text.replace(/\s*\n.*$/, "") } : part);
    bytes += getByteLength(part.text);
  } while (cursor && bytes < MAX_BYTES);
  return { parts, isPartial: cursor !== undefined };
}
