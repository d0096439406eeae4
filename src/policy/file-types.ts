import { getExtension, getMimeType } from "hono/utils/mime";
import { truncateToBytes } from "./text.ts";

export const UNKNOWN_TYPE = "application/octet-stream";

const MAX_NAME_BYTES = 200;
// Generic types: servers send the first few for any file, and curl sends the last for any body.
const GENERIC_TYPES =
  /^(?:\w+\/octet-stream|application\/(?:(?:x-|force-)?download|unknown|binary|x-www-form-urlencoded))$/;
const TYPES_BY_EXTENSION = new Map([
  ["md", "text/markdown"],
  ["tsv", "text/tab-separated-values"],
  ["log", "text/plain"],
]);

/** Removes directories and control characters from a file name, and truncates it to fit any file system. */
export function sanitizeFileName(rawName: string): string {
  const last = rawName.toWellFormed().split(/[/\\]/).at(-1) ?? "";
  const name = last.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "").trim();
  const extension = /\.\w{1,10}$/.exec(name)?.[0] ?? "";
  const stem = truncateToBytes(name.slice(0, name.length - extension.length), MAX_NAME_BYTES);
  const short = (stem + extension).trim();
  return /^\.*$/.test(short) ? "file" : short;
}

export const getDefaultFileName = (mediaType: string): string => `download.${getExtension(mediaType) ?? "bin"}`;

function decodePercentEncoding(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Returns the file name from a Content-Disposition header, or else the last path segment of `url`. */
export function parseFileName(disposition: string | undefined, url: string): string {
  const extended = /filename\*\s*=\s*[\w-]+'[^']*'([^;]+)/i.exec(disposition ?? "")?.[1];
  const [, inQuotes, bare] = /filename\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]+))/i.exec(disposition ?? "") ?? [];
  const plain = inQuotes?.replace(/\\(["\\])/g, "$1") ?? bare;
  return sanitizeFileName(decodePercentEncoding(extended ?? plain ?? URL.parse(url)?.pathname ?? ""));
}

/** Returns `contentType` without its parameters. If it is missing or generic, the extension of `name` decides. */
export function resolveMediaType(contentType: string | undefined, name: string): string {
  const parseEssence = (type = ""): string | undefined =>
    /^\s*([\w.+-]{1,60}\/[\w.+-]{1,100})/.exec(type)?.[1]?.toLowerCase();
  const declared = parseEssence(contentType);
  if (declared && !GENERIC_TYPES.test(declared)) return declared;
  const lower = name.toLowerCase();
  const inferred = TYPES_BY_EXTENSION.get(lower.split(".").at(-1) ?? "") ?? getMimeType(lower);
  return parseEssence(String(inferred)) ?? UNKNOWN_TYPE;
}

export const isMarkupType = (mediaType: string): boolean =>
  /^(?:(?:text|application)\/(?:html|xml|xhtml\+xml)|image\/svg\+xml)$/.test(mediaType);

export const isImageType = (mediaType: string): boolean =>
  /^image\/(?:a?png|jpeg|gif|webp|avif|bmp|x-icon|vnd\.microsoft\.icon)$/.test(mediaType);

export const isRenderedByBrowser = (mediaType: string): boolean => isMarkupType(mediaType) || isImageType(mediaType);

/** The browser reports an intercepted request in one CDP message, and a message over 32 MiB hangs the connection. */
export const MAX_INTERCEPTED_BYTES = 31 * 1024 * 1024;

const SHORT_ESCAPES = new Set([...'"\\\b\f\n\r\t'].map((character) => character.charCodeAt(0)));

/** An upper bound on the size of `bytes` in that message, which has them as base64 and again as ASCII JSON text. */
export function estimateInterceptedBytes(bytes: Uint8Array): number {
  let total = Math.ceil(bytes.length / 3) * 4;
  for (let index = 0; index < bytes.length; index += 1) {
    const byte = bytes[index] ?? 0;
    if (byte < 0x80) total += SHORT_ESCAPES.has(byte) ? 2 : byte < 0x20 ? 6 : 1;
    // Bytes that are not valid UTF-8 are omitted from the text.
    else if (byte >= 0xc2 && byte <= 0xf4 && ((bytes[index + 1] ?? 0) & 0xc0) === 0x80) total += byte >= 0xf0 ? 12 : 6;
  }
  return total;
}
