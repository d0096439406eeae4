import { isRenderedByBrowser } from "../../../policy/file-types.ts";
import { removeFragment } from "../../../policy/url-fragments.ts";
import { BLOB_EVENT, CHUNK_BYTES, DOWNLOAD_BINDING, type DownloadRequest, type FilesApi } from "./api.ts";

// Pages revoke a download's object URL immediately after the click.
const BLOB_RETENTION_MS = 60_000;

const blobs = new Map<string, Blob>();

const scheduleBlobRemoval = (url: string): unknown => setTimeout(() => blobs.delete(url), BLOB_RETENTION_MS);

/** Stores a data: URL's content under a short URL, because the original can be too long to report. */
function storeDataUrl(href: string): string {
  const [, header = "", payload = ""] = /^data:([^,]*),(.*)$/s.exec(href) ?? [];
  const text = payload.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const bytes = /;base64$/i.test(header)
    ? Uint8Array.fromBase64(text)
    : Uint8Array.from(text, (character) => character.charCodeAt(0));
  const url = `data:${Math.random()}`;
  blobs.set(url, new Blob([bytes], { type: header }));
  scheduleBlobRemoval(url);
  return url;
}

function onNavigate(event: NavigateEvent): void {
  const { destination, downloadRequest } = event;
  const blob = blobs.get(removeFragment(destination.url));
  // The browser would open such a file in a viewer without text, and unload the document that owns the blob.
  const opensFile = blob && !isRenderedByBrowser(blob.type.replace(/\s*;.*/, ""));
  if (downloadRequest === null && !opensFile) return;
  const url = destination.url.startsWith("data:") ? storeDataUrl(destination.url) : destination.url;
  if (!url.startsWith("http")) event.preventDefault();
  const request: DownloadRequest = { url, name: (downloadRequest ?? "").slice(0, 1000) };
  Reflect.get(globalThis, DOWNLOAD_BINDING)?.(JSON.stringify(request));
}

export function watchDownloads(): void {
  addEventListener(BLOB_EVENT, (event) => {
    const { url, blob } = (event as CustomEvent).detail ?? {};
    if (blob instanceof Blob) blobs.set(url, blob);
    else scheduleBlobRemoval(url);
  });
  navigation.addEventListener("navigate", onNavigate);
}

export const readBlob: FilesApi["readBlob"] = async (url, offset) => {
  const blob = blobs.get(removeFragment(url));
  if (!blob) return undefined;
  const chunk = await blob.slice(offset, offset + CHUNK_BYTES).bytes();
  return { type: blob.type, size: blob.size, base64: chunk.toBase64() };
};
