import { readingInputs } from "../../contract/tools/reading.ts";
import { currentPage } from "../core/navigation.ts";
import { assemblePageText, getTextBudgetBytes, parseCursor } from "./page-text.ts";
import { defineTool } from "./tool.ts";

export const read = defineTool({
  name: "read",
  description: "Read this page as Markdown: from the start, from a cursor, or only what matches focus.",
  input: readingInputs.read,
  permission: "read",
  async execute({ focus, cursor }, run) {
    const from = cursor && !focus ? parseCursor(cursor) : undefined;
    const tab = await currentPage(run);
    if (focus) return assemblePageText(run, tab, await tab.look("focus", focus, getTextBudgetBytes(run)), { focus });
    if (!from) return assemblePageText(run, tab, await tab.look("read", getTextBudgetBytes(run)), {});
    // For a cursor in a frame, only the main document's list of frames is needed.
    const position = from.path.length
      ? { extractorId: from.extractorId ?? 0, block: Number.MAX_SAFE_INTEGER, offset: 0 }
      : from.position;
    return assemblePageText(run, tab, await tab.lookFromCursor("read", getTextBudgetBytes(run), position), { from });
  },
});
