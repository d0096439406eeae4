import type { Browser } from "../../../browser/browser.ts";
import type { DownloadedFile } from "../../../browser/files/document-viewer.ts";
import type { DownloadResult, Downloads } from "../../../browser/files/downloads.ts";
import { UnreadableFileError } from "../../../browser/files/file-responses.ts";
import { receiveGeneratedFile } from "../../../browser/files/generated-files.ts";
import { watchForFiles } from "../../../browser/files/watch-for-files.ts";
import { getErrorMessage, ToolError } from "../../../contract/errors.ts";
import { getByteLength } from "../../../policy/text.ts";
import type { VisibleText } from "../../core/journal.ts";
import type { RunContext } from "../../core/run-context.ts";
import { getTextBudgetBytes } from "../page-text.ts";
import type { Call, ToolOperation, ToolOutput } from "../tool.ts";
import { storeFile } from "./store-file.ts";

const PREVIEW_BYTES = 6000;

const getDownloads = (run: RunContext): Downloads | undefined => run.openBrowser && run.downloads;
const canStoreFiles = ({ spec }: RunContext): boolean => spec.permissions.includes("files");
const describeUnstoredFile = (run: RunContext): string =>
  canStoreFiles(run) ? "It was not stored." : 'It was not stored: that requires the "files" permission.';

export function watchDownloads(run: RunContext, browser: Browser): void {
  const canWrite = (): boolean => run.writes.isChecking || run.writes.hasActed;
  run.downloads = watchForFiles(browser, canWrite, canStoreFiles(run) ? (file) => storeFile(run, file) : undefined);
}

/** Starts reading the file of a blob: URL. The tool's result then reports it as a download. */
export function openBlob(run: RunContext, url: string): ToolOutput {
  const downloads = getDownloads(run);
  if (!downloads || !run.openBrowser)
    throw new ToolError("not_found", "A blob: URL is valid only while the page that made it is open.");
  receiveGeneratedFile(run.openBrowser, downloads, { url, name: "" });
  return { text: "" };
}

/** Splits text from paged documents by page, and adds the page numbers. */
export function addPageNumbers(run: RunContext, shown: VisibleText[]): VisibleText[] {
  const documents = getDownloads(run)?.documents;
  return shown.flatMap(
    (each) => documents?.splitTextByPage(each.url, each.text).map((part) => ({ ...each, ...part })) ?? each,
  );
}

function describeDownload(run: RunContext, { name, mediaType, file, error }: DownloadResult): string {
  const storageNotice = file ? `Stored as ${file.id} (${file.bytes} bytes).` : describeUnstoredFile(run);
  return `[${[`Download: ${name} (${mediaType}).`, error && `Not read. ${error}`, storageNotice].filter(Boolean).join(" ")}]`;
}

/** Returns the start of a download's text. The document stays open in a background tab. */
async function createPreview(downloads: Downloads, document: DownloadedFile, maxBytes: number): Promise<ToolOutput> {
  const tab = await downloads.documents.open(document);
  const { info, value } = await tab.look("read", Math.min(maxBytes, PREVIEW_BYTES));
  const truncationNotice = value.next ? "\n[Truncated. Call tabs, select the newest, and read the rest there.]" : "";
  return {
    text: `[The text of ${document.name}, at ${info.url}]\n${value.markdown}${truncationNotice}`,
    shown: value.shown.map((text) => ({ url: info.url, title: info.title || document.name, text })),
  };
}

/** Runs a tool, and adds the downloads that arrived since the previous result to its output. */
export async function runWithDownloads(run: RunContext, call: Call, operation: ToolOperation): Promise<ToolOutput> {
  const output = await operation().catch((error) =>
    error instanceof UnreadableFileError ? error : Promise.reject(error),
  );
  const watcher = getDownloads(run);
  const { downloads = [], pendingPreview } = (await watcher?.takeResults()) ?? {};
  const files = downloads.flatMap(({ file }) => file ?? []);
  if (output instanceof UnreadableFileError && files.length === 0)
    throw new ToolError(output.code, `${output.message} ${describeUnstoredFile(run)}`);
  const toolOutput = output instanceof UnreadableFileError ? { text: "" } : output;
  let preview: ToolOutput | undefined;
  // A strategy does not read results, so its downloads are stored without a preview.
  if (watcher && pendingPreview && call.by !== "strategy") {
    const maxBytes = Math.max(getTextBudgetBytes(run) / 4, getTextBudgetBytes(run) - getByteLength(toolOutput.text));
    preview = await createPreview(watcher, pendingPreview.document, Math.floor(maxBytes)).catch((error) => {
      pendingPreview.download.error = getErrorMessage(error);
      return undefined;
    });
  }
  // A document that is displayed in the tab and was not stored needs no notice.
  const reported = downloads.filter((each) => each.file || each.error || !each.isDisplayed);
  const visibleTexts = [...(toolOutput.shown ?? []), ...(preview?.shown ?? [])];
  const shown = (toolOutput.shown || preview?.shown) && addPageNumbers(run, visibleTexts);
  const notices = reported.map((each) => describeDownload(run, each));
  const text = [...notices, toolOutput.text, preview?.text].filter(Boolean).join("\n");
  return { ...toolOutput, text, shown, data: files.length > 0 ? { ...toolOutput.data, files } : toolOutput.data };
}
