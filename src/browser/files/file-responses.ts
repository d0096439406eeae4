import { getErrorMessage, ToolError } from "../../contract/errors.ts";
import { MAX_FILE_BYTES } from "../../contract/tools/files.ts";
import { getContentKind } from "../../documents/registry.ts";
import { parseFileName, resolveMediaType, sanitizeFileName, UNKNOWN_TYPE } from "../../policy/file-types.ts";
import { checkPageUrl } from "../../policy/scope.ts";
import { truncateWithEllipsis } from "../../policy/text.ts";
import { removeFragment } from "../../policy/url-fragments.ts";
import { withTimeout } from "../../util/async.ts";
import type { Browser } from "../browser.ts";
import {
  abortRequest,
  getDeclaredLength,
  getResponseHeaders,
  type PausedRequest,
  readBody,
} from "../fence/paused-request.ts";
import type { DownloadRequest } from "../page/files/api.ts";
import { type DownloadResult, type Downloads, UNSUPPORTED_TYPE_MESSAGE } from "./downloads.ts";

/** A URL returned a file that no tab can display. */
export class UnreadableFileError extends ToolError {
  constructor({ name, mediaType, error }: DownloadResult) {
    super("tool_failed", `${name} (${mediaType}) was not read. ${error}`);
  }
}

const START_TIMEOUT_MS = 8000;
const ENDLESS_TEXT_TIMEOUT_MS = 60_000;

const isNetworkError = (error: unknown): error is ToolError =>
  error instanceof ToolError && (error.code === "site_unreachable" || error.code === "timeout");

/** Intercepts every navigation response that is not a web page. */
export class FileResponses {
  readonly #browser: Browser;
  readonly #downloads: Downloads;
  /** The requests of `<a download>` links, by URL. Their responses look like those of navigations. */
  readonly #linkRequests = new Map<string, { name: string; stopWaiting(): void }>();
  /** The download link URLs that have a response. The browser later announces each of them as a download. */
  readonly respondedUrls = new Set<string>();

  constructor(browser: Browser, downloads: Downloads) {
    this.#browser = browser;
    this.#downloads = downloads;
    const { responseHandlers } = browser.fence.interception;
    responseHandlers.push((paused) => paused.resourceType === "Document" && this.#onResponse(paused));
  }

  /** Delays the next tool result until the response starts, for at most `START_TIMEOUT_MS`. */
  expect({ url, name }: DownloadRequest): void {
    if (!this.#downloads.hasCapacity()) return;
    const end = this.#downloads.begin();
    const started = Promise.withResolvers<void>();
    this.#linkRequests.set(removeFragment(url), { name, stopWaiting: started.resolve });
    void withTimeout(START_TIMEOUT_MS, () => started.promise)
      .catch(() => {
        const label = truncateWithEllipsis(this.#browser.redactText(url), 200);
        this.#browser.addNotice(`[${label} has not responded yet. Call wait to see if it does.]`);
      })
      .then(() => end());
  }

  /** Stops waiting for `url`, and returns the file name that its link suggested. */
  claim(url: string): string | undefined {
    const linkRequest = this.#linkRequests.get(url);
    this.#linkRequests.delete(url);
    linkRequest?.stopWaiting();
    return linkRequest?.name;
  }

  #onResponse(paused: PausedRequest): boolean {
    const { request, frameId, responseStatusCode: status = 0 } = paused;
    const { "content-type": contentType, "content-disposition": disposition = "" } = getResponseHeaders(paused);
    const suggestedName = this.claim(request.url);
    if (suggestedName !== undefined) this.respondedUrls.add(request.url);
    const name =
      suggestedName && !/filename/i.test(disposition)
        ? sanitizeFileName(suggestedName)
        : parseFileName(disposition, request.url);
    const hasBody = status >= 200 && status < 300 && status !== 204 && status !== 205;
    if (!hasBody) return suggestedName !== undefined && this.#onResponseWithoutFile(paused, suggestedName, name);
    const isUntyped = contentType !== undefined && resolveMediaType(contentType, "") === UNKNOWN_TYPE;
    const isDownload = suggestedName !== undefined || isUntyped || /^\s*attachment/i.test(disposition);
    const mediaType = resolveMediaType(contentType, name);
    const contentKind = getContentKind(mediaType, isDownload);
    if (contentKind === "image" && this.#browser.currentTab?.id === frameId)
      this.#browser.addNotice(`[${name} (${mediaType}) is an image, and was not read.]`);
    if (contentKind === "page" || contentKind === "image") return false;
    // Without a Content-Type, the browser's own sniffing detects HTML.
    if (!contentType && !isDownload && contentKind !== "document") return false;
    this.#interceptFile(paused, { name, mediaType }, isDownload);
    return true;
  }

  /** Handles a download link's response without a file: a redirect, which is followed within the fence, or an error. */
  #onResponseWithoutFile(paused: PausedRequest, suggestedName: string, name: string): boolean {
    const { request, responseStatusCode: status } = paused;
    const { location } = getResponseHeaders(paused);
    if (location === undefined) {
      this.#downloads.reportFailure(name, status ? `The site returned HTTP ${status}.` : "The site did not respond.");
      abortRequest(this.#browser.cdp, paused);
      return true;
    }
    const next = checkPageUrl(this.#browser.fence.scope, URL.parse(location, request.url)?.href ?? "");
    if (next.kind === "allow") this.expect({ url: next.url.href, name: suggestedName });
    else this.#downloads.reportFailure(name, next.message);
    return false;
  }

  #interceptFile(paused: PausedRequest, download: DownloadResult, isDownload: boolean): void {
    const [browser, downloads] = [this.#browser, this.#downloads];
    const { interception } = browser.fence;
    const { frameId, request } = paused;
    const tab = browser.allTabs.find((each) => each.id === frameId || each.frames.get(frameId));
    const mainFrameTab = tab?.id === frameId ? tab : undefined;
    const isOpening = mainFrameTab?.isOpening === true;
    const contentKind = getContentKind(download.mediaType, true);
    // A document that a frame loads by itself is part of its page and is not stored. Neither is inline text.
    const shouldStore = !tab?.isBackground && (isDownload || (contentKind !== "text" && mainFrameTab !== undefined));
    download.isDisplayed = isOpening || !isDownload;
    const mayBeEndless = contentKind === "text" && !isDownload && getDeclaredLength(paused) === undefined;
    const onProgress = (): void => {
      downloads.changes.reportProgress();
      mainFrameTab?.changes.reportProgress();
    };
    const abortNavigation = (): void => {
      abortRequest(browser.cdp, paused);
      // A tab that was opened only for this download would remain blank.
      if (mainFrameTab?.isBlank && mainFrameTab.opener) mainFrameTab.close();
    };
    const receive = async (): Promise<void> => {
      try {
        const shouldRead =
          contentKind !== "unsupported" || download.mediaType === UNKNOWN_TYPE || (shouldStore && downloads.storeFile);
        if (!shouldRead) throw new ToolError("tool_failed", UNSUPPORTED_TYPE_MESSAGE);
        const bytes = await (mayBeEndless
          ? withTimeout(ENDLESS_TEXT_TIMEOUT_MS, () => readBody(browser.cdp, paused, MAX_FILE_BYTES))
          : readBody(browser.cdp, paused, MAX_FILE_BYTES, onProgress));
        const contentType = getResponseHeaders(paused)["content-type"];
        const document = await downloads.accept(download, { url: request.url, contentType, bytes }, shouldStore);
        if (download.isDisplayed)
          return interception.fulfillDocument(paused, await downloads.documents.renderPage(document));
        if (shouldStore) downloads.pendingPreview = { download, document };
        abortNavigation();
      } catch (error) {
        download.error = getErrorMessage(error);
        if (isOpening)
          interception.failRequest(paused, isNetworkError(error) ? error : new UnreadableFileError(download));
        else abortNavigation();
      }
    };
    if (contentKind === "document" && !isDownload && !mainFrameTab && !tab?.isBackground)
      browser.addNotice(
        `[The page embeds a document, which goto can open: ${truncateWithEllipsis(browser.redactText(request.url), 500)}]`,
      );
    // Inline text may be an endless stream, which must not block the download queue.
    if (contentKind === "text" && !isDownload) void receive();
    else if (!isOpening && !downloads.hasCapacity()) abortNavigation();
    else {
      const end = !tab?.isBackground && (shouldStore || contentKind === "unsupported") ? downloads.begin() : undefined;
      void downloads.enqueue(download, receive).then(() => end?.(download));
    }
  }
}
