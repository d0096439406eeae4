import type { Buffer } from "node:buffer";
import { isImageType, isMarkupType } from "../policy/file-types.ts";
import type { DocumentExtractor } from "./extractor.ts";
import { pdfExtractor } from "./pdf/pdf-extractor.ts";
import { plainTextExtractor } from "./plain-text.ts";

/** To support another format, add its extractor here. The first one that matches a media type is used. */
const EXTRACTORS: DocumentExtractor[] = [pdfExtractor, plainTextExtractor];

export const findExtractor = (mediaType: string): DocumentExtractor | undefined =>
  EXTRACTORS.find(({ mediaTypes }) => mediaTypes.test(mediaType));

/** Returns the media type that the first bytes identify, if any. */
export const sniffMediaType = (bytes: Buffer): string | undefined =>
  EXTRACTORS.map(({ signature }) => signature).find(
    (signature) => signature && bytes.toString("latin1", 0, signature.prefix.length) === signature.prefix,
  )?.mediaType;

/** The browser renders a "page" or an "image". An extractor reads "text", or a binary "document" such as a PDF. */
export type ContentKind = "page" | "image" | "document" | "text" | "unsupported";

/** A download is never rendered, so its markup is text and its images are unsupported. */
export function getContentKind(mediaType: string, isDownload: boolean): ContentKind {
  if (!isDownload && isMarkupType(mediaType)) return "page";
  if (!isDownload && isImageType(mediaType)) return "image";
  const extractor = findExtractor(mediaType);
  if (!extractor) return "unsupported";
  return extractor === plainTextExtractor ? "text" : "document";
}
