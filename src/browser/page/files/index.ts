import { hasMaskedText, maskText } from "../dom/masking.ts";
import type { FilesApi } from "./api.ts";
import { readBlob, watchDownloads } from "./blobs.ts";
import { uploadApi } from "./upload.ts";

watchDownloads();

export const filesApi: FilesApi = {
  ...uploadApi,
  readBlob,
  async probeResponse(url, mayRefetch) {
    const cache = mayRefetch ? "force-cache" : "only-if-cached";
    const response = await fetch(url, { cache, mode: "same-origin" }).catch(() => undefined);
    if (!response?.ok) return "unavailable";
    const body = await response.blob().catch(() => undefined);
    return body?.size ?? "truncated";
  },
  getScrollExtent: () => ({ x: scrollX, y: scrollY, height: document.scrollingElement?.scrollHeight ?? innerHeight }),
  hasProtectedValue() {
    const urls = [location, ...document.links].map(({ href }) => href).join("\n");
    return hasMaskedText() || maskText(urls) !== urls;
  },
};
