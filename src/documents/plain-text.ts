import { isUtf8 } from "node:buffer";
import { ToolError } from "../contract/errors.ts";
import { MAX } from "../contract/sizes.ts";
import type { DocumentExtractor } from "./extractor.ts";

const TEXT_TYPES =
  /^text\/|^application\/(?:x-)?(?:(?:nd)?jsonl?|csv|yaml|toml|sql|sh|javascript|html|xml|.+\+(?:json|xml|yaml))$|^image\/svg\+xml$/;

/** Text formats, including downloaded markup, which is shown as source and never rendered. */
export const plainTextExtractor: DocumentExtractor = {
  mediaTypes: TEXT_TYPES,
  async extractText(bytes, { charset }) {
    if (bytes.length > MAX.documentBytes) {
      const message = `The file has ${bytes.length} bytes, and text is read only up to ${MAX.documentBytes} bytes.`;
      throw new ToolError("limit_exceeded", message);
    }
    // The browser detects legacy encodings, but never UTF-8.
    return { kind: "plain", charset: charset ?? (isUtf8(bytes) ? "utf-8" : undefined) };
  },
};
