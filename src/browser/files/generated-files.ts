import { Buffer } from "node:buffer";
import { ToolError } from "../../contract/errors.ts";
import { MAX_FILE_BYTES } from "../../contract/tools/files.ts";
import {
  getDefaultFileName,
  isRenderedByBrowser,
  resolveMediaType,
  sanitizeFileName,
  UNKNOWN_TYPE,
} from "../../policy/file-types.ts";
import type { Browser } from "../browser.ts";
import { ignoreToolError } from "../cdp.ts";
import type { DownloadRequest } from "../page/files/api.ts";
import type { DownloadResult, Downloads, FileResponse } from "./downloads.ts";

/** Reads the file of a blob: or data: URL from the document that created it. */
async function readGeneratedFile(browser: Browser, url: string): Promise<FileResponse> {
  const documents = browser.tabs.flatMap((tab) => tab.frames.all.map((frame) => ({ tab, frame })));
  const firstChunks = documents.map(async ({ tab, frame }) => {
    const start = await tab.guard(frame.call("readBlob", url, 0)).catch(ignoreToolError);
    return start ? { tab, frame, ...start } : Promise.reject();
  });
  const { tab, frame, type, size, base64 } = await Promise.any(firstChunks).catch(() => {
    throw new ToolError("not_found", "No open page has that blob: URL any more.");
  });
  if (size > MAX_FILE_BYTES) throw new ToolError("limit_exceeded", `It is larger than ${MAX_FILE_BYTES} bytes.`);
  const bytes = Buffer.alloc(size);
  for (let filled = bytes.write(base64, "base64"); filled < size;) {
    const chunk = await tab.guard(frame.call("readBlob", url, filled));
    if (!chunk?.base64) throw new ToolError("not_found", "The page revoked the blob: URL while it was being read.");
    filled += bytes.write(chunk.base64, filled, "base64");
  }
  return { url: tab.url, contentType: type, bytes };
}

/** Receives a file that a script generated. If a new tab opens it and the browser can render it, the tab does. */
export function receiveGeneratedFile(
  browser: Browser,
  downloads: Downloads,
  { url, name }: DownloadRequest,
  inNewTab = false,
): void {
  if (!downloads.hasCapacity()) return;
  const end = downloads.begin();
  const download: DownloadResult = { name: sanitizeFileName(name), mediaType: UNKNOWN_TYPE };
  const receive = async (): Promise<void> => {
    const response = await readGeneratedFile(browser, url);
    download.mediaType = resolveMediaType(response.contentType, name);
    download.isDisplayed = inNewTab && isRenderedByBrowser(download.mediaType);
    if (download.isDisplayed) return;
    if (!name) download.name = getDefaultFileName(download.mediaType);
    const document = await downloads.accept(download, response);
    downloads.pendingPreview = { download, document: { ...document, inNewTab } };
  };
  void downloads.enqueue(download, receive).then(() => end(download));
}
