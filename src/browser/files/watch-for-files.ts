import { parseFileName } from "../../policy/file-types.ts";
import { isOperationUrl } from "../../policy/writes/get-requests.ts";
import type { Browser } from "../browser.ts";
import { truncationChecks } from "../fence/paused-request.ts";
import { isDocumentTarget } from "../fence/target-manager.ts";
import { ISOLATED_WORLD_NAME } from "../frame.ts";
import { BLOB_EVENT, DOWNLOAD_BINDING, type DownloadRequest } from "../page/files/api.ts";
import { Downloads, type StoreFile } from "./downloads.ts";
import { FileResponses } from "./file-responses.ts";
import { receiveGeneratedFile } from "./generated-files.ts";
import { assertResponseComplete } from "./truncation.ts";

// A blob: URL cannot be fetched after it is revoked, nor under most content security policies.
const BLOB_HOOK_SCRIPT = `for (const name of ["createObjectURL", "revokeObjectURL"]) URL[name] = new Proxy(URL[name], {
  apply(original, target, [given]) {
    const url = Reflect.apply(original, target, [given]);
    const detail = url ? given instanceof Blob && { url, blob: given } : { url: String(given) };
    if (detail) dispatchEvent(new CustomEvent("${BLOB_EVENT}", { detail }));
    return url;
  },
});`;

const NOT_INTERCEPTED_MESSAGE = "The browser received it in a way that ambit cannot intercept.";

/** Listens for every way in which a file can reach `browser`. Must be called before its first tab opens. */
export function watchForFiles(browser: Browser, canWrite: () => boolean, storeFile?: StoreFile): Downloads {
  const { cdp, fence } = browser;
  const downloads = new Downloads(browser, storeFile);
  const fileResponses = new FileResponses(browser, downloads);
  truncationChecks.set(cdp, (paused, body) => {
    const isFromDownloadLink = fileResponses.respondedUrls.has(paused.request.url);
    // After an action or a sign-in, any other GET may be a write, and must not be sent twice.
    const isRepeatable = !isOperationUrl(paused.request.url) && (isFromDownloadLink || !canWrite());
    return assertResponseComplete(browser, paused, body, { isFromDownloadLink, isRepeatable });
  });
  const opened = new Set<string>();
  fence.targets.addInitializer((target) => {
    if (!isDocumentTarget(target)) return [];
    const script = { source: BLOB_HOOK_SCRIPT, runImmediately: true };
    const binding = { name: DOWNLOAD_BINDING, executionContextName: ISOLATED_WORLD_NAME };
    return [
      cdp.send("Page.addScriptToEvaluateOnNewDocument", script, target.sessionId),
      cdp.send("Runtime.addBinding", binding, target.sessionId),
    ];
  });
  // A document reports a download when it requests it, which is before the triggering tool call returns.
  cdp.on("Runtime.bindingCalled", ({ name, payload }, sessionId) => {
    if (name !== DOWNLOAD_BINDING || browser.allTabs.some((tab) => tab.isBackground && tab.sessionId === sessionId))
      return;
    const request: DownloadRequest = JSON.parse(payload);
    if (request.url.startsWith("http")) fileResponses.expect(request);
    else receiveGeneratedFile(browser, downloads, request);
  });
  cdp.on("Page.windowOpen", ({ url }) => {
    if (!url.startsWith("blob:")) return;
    opened.add(url);
    receiveGeneratedFile(browser, downloads, { url, name: "" }, true);
  });
  // These two listeners detect the downloads that no document reported.
  cdp.on("Page.frameNavigated", ({ frame: { url, mimeType } }) => {
    if (mimeType !== "application/pdf" || opened.delete(url)) return;
    if (url.startsWith("blob:")) receiveGeneratedFile(browser, downloads, { url, name: "" });
    else browser.addNotice(`[${parseFileName(undefined, url)} (${mimeType}) was not read. ${NOT_INTERCEPTED_MESSAGE}]`);
  });
  cdp.on("Browser.downloadWillBegin", ({ url, suggestedFilename: name }) => {
    if (fileResponses.respondedUrls.delete(url)) return;
    fileResponses.claim(url);
    if (!url.startsWith("blob:")) downloads.reportFailure(name, NOT_INTERCEPTED_MESSAGE);
    else if (!opened.delete(url)) receiveGeneratedFile(browser, downloads, { url, name });
  });
  return downloads;
}
