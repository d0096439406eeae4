import { Buffer, isUtf8 } from "node:buffer";
import type { Write } from "../../browser/writes/write.ts";
import { omitMiddle, shortenBodyValues } from "../../contract/request-preview.ts";
import type { PendingRequest } from "../../contract/run.ts";
import { decodeRequestBody, getCustomHeaders, maskPasswordFields } from "../../policy/writes/request-display.ts";
import type { WriteDependencies } from "./write-log.ts";

const TARGET_BODY_CHARS = 16_384;
// Reached only by a body with about a thousand fields, or with no structure that can be shortened by value.
const MAX_BODY_CHARS = 100_000;

/** Describes a held write for its approver. Unless `body` shows all of it, the complete body is stored as a file. */
export async function createPendingRequest(
  { secrets, files }: WriteDependencies,
  { method, url, headers, body: bytes = Buffer.alloc(0) }: Write,
  cause: string | undefined,
): Promise<PendingRequest> {
  const { text, isComplete } = await decodeRequestBody(headers["content-type"] ?? "", bytes);
  const redacted = maskPasswordFields(secrets.redact(text));
  const body = omitMiddle(shortenBodyValues(redacted, TARGET_BODY_CHARS), MAX_BODY_CHARS);
  const request = { method, url, headers: getCustomHeaders(headers), body, cause };
  if (isComplete && body === redacted) return request;
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const content = Buffer.from(maskPasswordFields(secrets.redact(bytes.toString(encoding))), encoding);
  const bodyFile = await files.save({ name: "request-body.txt", mediaType: "text/plain", bytes: content });
  return { ...request, bodyFile };
}
