import type { Buffer } from "node:buffer";
import { getErrorMessage, ToolError } from "../../contract/errors.ts";
import type { StoredFile } from "../../contract/run.ts";
import { findExtractor, sniffMediaType } from "../../documents/registry.ts";
import { resolveMediaType, sanitizeFileName } from "../../policy/file-types.ts";
import { ChangeNotifier } from "../../util/async.ts";
import type { Browser } from "../browser.ts";
import { DocumentViewer, type DownloadedFile } from "./document-viewer.ts";

/** The result of a file that a site sent or a page generated. */
export interface DownloadResult {
  name: string;
  mediaType: string;
  file?: StoredFile;
  /** It is displayed in its tab. */
  isDisplayed?: boolean;
  /** Why it could not be read. */
  error?: string;
}

/** A readable download that no tab displays yet. */
export interface PendingPreview {
  download: DownloadResult;
  document: DownloadedFile;
}

export type FileResponse = { url: string; contentType?: string; bytes: Buffer };
export type StoreFile = (document: DownloadedFile) => Promise<StoredFile>;

const ARRIVAL_IDLE_TIMEOUT_MS = 60_000;
export const UNSUPPORTED_TYPE_MESSAGE = "Ambit has no text extractor for this media type.";
const MAX_DOWNLOADS_PER_CALL = 20;

/** Tracks a browser's downloads until a tool result reports them. The browser never writes a file to disk. */
export class Downloads {
  readonly documents: DocumentViewer;
  /** Undefined if the run may not store files. */
  readonly storeFile?: StoreFile;
  /** Only the latest is retained in memory. */
  pendingPreview?: PendingPreview;
  readonly changes = new ChangeNotifier();
  readonly #browser: Browser;
  readonly #unreported: DownloadResult[] = [];
  #pendingCount = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(browser: Browser, storeFile?: StoreFile) {
    this.#browser = browser;
    this.storeFile = storeFile;
    this.documents = new DocumentViewer(browser);
  }

  /** Whether another download may start before the next tool result. */
  hasCapacity(): boolean {
    if (this.#unreported.length + this.#pendingCount < MAX_DOWNLOADS_PER_CALL) return true;
    this.#browser.addNotice(`[The page began more than ${MAX_DOWNLOADS_PER_CALL} downloads. The rest were dropped.]`);
    return false;
  }

  /** Delays the next tool result until the returned function is called with the download to report. */
  begin(): (download?: DownloadResult) => void {
    this.#pendingCount += 1;
    return (download) => {
      this.#pendingCount -= 1;
      if (download) this.#unreported.push(download);
      this.changes.notify();
    };
  }

  reportFailure(name: string, error: string): void {
    if (this.hasCapacity())
      this.#unreported.push({ name: sanitizeFileName(name), mediaType: resolveMediaType("", name), error });
  }

  /** Runs `receive` after all earlier ones, so that only one file is in memory at a time. */
  async enqueue(download: DownloadResult, receive: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(receive).catch((error) => {
      download.error = getErrorMessage(error);
    });
    await this.#queue;
  }

  /** Stores the file if requested, and then throws if no extractor supports its type. */
  async accept(download: DownloadResult, response: FileResponse, shouldStore = true): Promise<DownloadedFile> {
    const { url, contentType = "", bytes } = response;
    download.mediaType = sniffMediaType(bytes) ?? download.mediaType;
    const charset = /charset\s*=\s*"?([\w.:-]+)/i.exec(contentType)?.[1];
    const document = { url, name: download.name, mediaType: download.mediaType, charset, bytes };
    if (shouldStore) {
      download.file = await this.storeFile?.(document).catch((error) => {
        // The document stays readable, because its text is redacted when it is shown.
        if (!(error instanceof ToolError) || error.code !== "protected_field") throw error;
        this.#browser.addNotice(`[${error.message}]`);
        return undefined;
      });
    }
    if (!findExtractor(download.mediaType)) throw new ToolError("tool_failed", UNSUPPORTED_TYPE_MESSAGE);
    return document;
  }

  /** Waits for pending downloads, and returns those that finished since the previous call. */
  async takeResults(): Promise<{ downloads: DownloadResult[]; pendingPreview?: PendingPreview }> {
    if (!(await this.changes.waitUntil(() => this.#pendingCount === 0, ARRIVAL_IDLE_TIMEOUT_MS)))
      this.#browser.addNotice("[A download is still in progress. Call wait to see if it ends.]");
    const { pendingPreview } = this;
    this.pendingPreview = undefined;
    return { downloads: this.#unreported.splice(0), pendingPreview };
  }
}
