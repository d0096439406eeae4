import type { ContentBlock, ReadResourceResult, ResourceLink } from "@modelcontextprotocol/server";
import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError } from "@modelcontextprotocol/server";
import type { StoredFile } from "../../contract/run.ts";
import { FileStore } from "../../storage/file-store.ts";
import type { Caller } from "../auth/caller.ts";
import { createTextBlock } from "./tool.ts";

const FILE_URI = "ambit://files/";
export const FILE_TEMPLATE = { name: "file", uriTemplate: `${FILE_URI}{id}` };

// 5 MiB in base64, which is the image size limit of some models.
const MAX_INLINE_FILE_BYTES = 3.75 * 1024 * 1024;

const describeOversizedFile = ({ serviceOrigin }: Caller, { id }: StoredFile): string =>
  `The file is too large for MCP. Fetch ${serviceOrigin}/v1/files/${id} with the API key.`;

/** Loads a file's metadata, and its content in base64 if it is within `MAX_INLINE_FILE_BYTES`. */
async function loadFile({ env, owner }: Caller, id: string): Promise<{ file: StoredFile; data?: string } | undefined> {
  const stored = await new FileStore(env, owner).get(id);
  if (!stored) return undefined;
  const { file, body } = stored;
  if (file.bytes <= MAX_INLINE_FILE_BYTES) return { file, data: (await body.bytes()).toBase64() };
  await body.body.cancel();
  return { file };
}

export function toResourceLink({ id, name, mediaType, bytes }: StoredFile): ResourceLink {
  return { type: "resource_link", uri: FILE_URI + id, name, mimeType: mediaType, size: bytes };
}

export async function createImageBlock(caller: Caller, image: StoredFile): Promise<ContentBlock> {
  const data = (await loadFile(caller, image.id))?.data;
  if (data === undefined) return createTextBlock(describeOversizedFile(caller, image));
  return { type: "image", data, mimeType: image.mediaType };
}

export async function readFile(caller: Caller, uri: string): Promise<ReadResourceResult> {
  const loaded = uri.startsWith(FILE_URI) ? await loadFile(caller, uri.slice(FILE_URI.length)) : undefined;
  if (!loaded) throw new ResourceNotFoundError(uri);
  if (loaded.data === undefined)
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, describeOversizedFile(caller, loaded.file));
  return { contents: [{ uri, mimeType: loaded.file.mediaType, blob: loaded.data }] };
}
