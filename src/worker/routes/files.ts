import { z } from "zod";
import { AmbitError, createInvalidRequestError, quoteForMessage } from "../../contract/errors.ts";
import { StoredFile } from "../../contract/run.ts";
import { MAX_FILE_BYTES } from "../../contract/tools/files.ts";
import { parseFileName, resolveMediaType, sanitizeFileName, UNKNOWN_TYPE } from "../../policy/file-types.ts";
import { FileStore } from "../../storage/file-store.ts";
import { limitBody } from "../http/request-body.ts";
import { ApiRouter, describeJsonResponse, IdParams } from "../http/routing.ts";

const BINARY_CONTENT = { [UNKNOWN_TYPE]: { schema: { type: "string", format: "binary" } } } as const;
const FORM_FRAMING_BYTES = 4096;

// A site controls these bytes and their media type, so a browser must never run them in this origin.
export const SANDBOX_HEADERS = {
  "content-security-policy": "sandbox; default-src 'none'",
  "x-content-type-options": "nosniff",
  "cache-control": "private, no-store",
};

function formatContentDisposition(name: string): string {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `attachment; filename="${name.replace(/[^ -~]|["\\%]/g, "_")}"; filename*=UTF-8''${encoded}`;
}

/** Reads the raw body, or the single file of a multipart form such as `curl -F` sends. */
async function readUploadedFile(request: Request): Promise<{ name: string; type: string; bytes: Uint8Array }> {
  const type = request.headers.get("content-type") ?? "";
  if (!/^multipart\/form-data/i.test(type)) {
    const name = parseFileName(request.headers.get("content-disposition") ?? undefined, "");
    return { name, type, bytes: await request.bytes() };
  }
  const form = await request.formData().catch(() => new FormData());
  const [file, another] = [...form.values()].filter((value) => typeof value !== "string");
  if (!file || another)
    throw createInvalidRequestError("body: send a form with exactly one file, or the file's bytes alone.");
  return { name: file.name, type: file.type, bytes: await file.bytes() };
}

export const fileRoutes = new ApiRouter("Files")
  .addOperation("post", "/v1/files", {
    summary: "Store a file for the upload tool. The body is its bytes",
    middleware: limitBody(MAX_FILE_BYTES + FORM_FRAMING_BYTES),
    request: {
      query: z.object({ name: z.string().max(1000).optional().describe("The name that sites will see.") }),
      body: { required: true, content: BINARY_CONTENT },
    },
    responses: { 201: describeJsonResponse(StoredFile, "The file's metadata. It is stored for RETENTION_DAYS.") },
    async handle(c) {
      const { bytes, type, name: uploadedName } = await readUploadedFile(c.req.raw);
      if (bytes.length === 0) throw createInvalidRequestError("body: the file is empty. Send its bytes.");
      if (bytes.length > MAX_FILE_BYTES)
        throw new AmbitError("too_large", `The file is larger than ${MAX_FILE_BYTES} bytes. Send a smaller one.`);
      const name = sanitizeFileName(c.req.valid("query").name ?? uploadedName);
      const store = new FileStore(c.env, c.var.caller.owner);
      return c.json(await store.upload(name, resolveMediaType(type, name), bytes), 201);
    },
  })
  .addOperation("get", "/v1/files/{id}", {
    summary: "Fetch an upload, screenshot, PDF or download",
    request: { params: IdParams },
    responses: { 200: { description: "The bytes, as an attachment.", content: BINARY_CONTENT } },
    async handle(c) {
      const found = await new FileStore(c.env, c.var.caller.owner).get(c.req.valid("param").id);
      if (!found) throw new AmbitError("not_found", `No file has the id ${quoteForMessage(c.req.valid("param").id)}.`);
      const { name, mediaType } = found.file;
      const disposition = formatContentDisposition(name);
      const headers = { ...SANDBOX_HEADERS, "content-type": mediaType, "content-disposition": disposition };
      return new Response(found.body.body, { headers });
    },
  });
