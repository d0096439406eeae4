import { readStream } from "../../../browser/fence/paused-request.ts";
import type { Tab } from "../../../browser/tab.ts";
import { ToolError } from "../../../contract/errors.ts";
import { fileInputs, MAX_FILE_BYTES, type Paper } from "../../../contract/tools/files.ts";
import { sanitizeFileName } from "../../../policy/file-types.ts";
import { currentPage } from "../../core/navigation.ts";
import { defineTool } from "../tool.ts";
import { storeFile } from "./store-file.ts";

const PAPER_INCHES: Record<Paper, [width: number, height: number]> = {
  a3: [11.69, 16.54],
  a4: [8.27, 11.69],
  a5: [5.83, 8.27],
  letter: [8.5, 11],
  legal: [8.5, 14],
  tabloid: [11, 17],
};
const UNITS_PER_INCH: Record<string, number> = { mm: 25.4, cm: 2.54, in: 1, pt: 72, px: 96 };

function parseMarginInches(margin: number | string, paperWidth: number): number {
  const [, length, unit = "mm"] = /^(\d*\.?\d+)\s*([a-z]{2})?$/.exec(String(margin).trim().toLowerCase()) ?? [];
  const inches = Number(length) / (UNITS_PER_INCH[unit] ?? Number.NaN);
  if (inches < paperWidth / 2) return inches;
  const fix = 'give millimetres, or a length in mm, cm, in, pt or px such as "0.5in", under half the paper\'s width.';
  throw new ToolError("invalid_input", `pdf: margin: ${fix}`);
}

/** Masking only paints over a value, so a PDF would still contain its text. */
async function assertNothingProtected(tab: Tab): Promise<void> {
  const found = await tab.guard(Promise.all(tab.frames.all.map((frame) => frame.call("hasProtectedValue"))));
  if (found.includes(true)) {
    const message = "This page contains a protected value, which a PDF would reveal. Use screenshot.";
    throw new ToolError("protected_field", message);
  }
}

export const pdf = defineTool({
  name: "pdf",
  description: "Save this page as a PDF file.",
  input: fileInputs.pdf,
  permission: "screenshot",
  async execute({ paper = "a4", landscape, scale, margin = 10 }, run) {
    const [paperWidth, paperHeight] = PAPER_INCHES[paper];
    const inches = parseMarginInches(margin, paperWidth);
    const margins = { marginTop: inches, marginRight: inches, marginBottom: inches, marginLeft: inches };
    const params = { paperWidth, paperHeight, landscape, scale, ...margins, printBackground: true };
    const tab = await currentPage(run);
    const { info } = await tab.look("getPageInfo");
    const { stream = "" } = await tab.guard(tab.send("Page.printToPDF", { ...params, transferMode: "ReturnAsStream" }));
    const options = { name: "The PDF", maxBytes: MAX_FILE_BYTES, sessionId: tab.sessionId };
    const bytes = await readStream((await run.getBrowser()).cdp, stream, options);
    // Checked after printing, because a page can change its content for print.
    await assertNothingProtected(tab);
    const name = sanitizeFileName(`${info.title.replace(/[/\\]/g, "-") || "page"}.pdf`);
    const file = await storeFile(run, { name, mediaType: "application/pdf", bytes });
    return { text: `Saved ${file.name} as ${file.id} (${file.bytes} bytes).`, data: { file } };
  },
});
