import type { StoredFile } from "../contract/run.ts";
import { DAY_MS } from "../contract/sizes.ts";
import { UNKNOWN_TYPE } from "../policy/file-types.ts";
import { getSettings } from "../policy/settings.ts";
import { createRandomId } from "./crypto.ts";
import type { StorageBindings } from "./database.ts";

// Each upload has an empty marker object under this prefix, keyed by time, so that listing returns the oldest first.
// It cannot collide with an owner's prefix, in which "@" is percent-encoded.
const UPLOAD_MARKER_PREFIX = "@uploads/";
// R2 accepts at most 1,000 keys per call.
const KEYS_PER_CALL = 1000;

/** Deletes uploads older than RETENTION_DAYS. A run's own files are deleted with the run. */
export async function deleteExpiredUploads(env: StorageBindings): Promise<void> {
  const cutoff = UPLOAD_MARKER_PREFIX + new Date(Date.now() - getSettings(env).RETENTION_DAYS * DAY_MS).toISOString();
  const { objects } = await env.FILES.list({ prefix: UPLOAD_MARKER_PREFIX, limit: KEYS_PER_CALL });
  const markerKeys = objects.map(({ key }) => key).filter((key) => key < cutoff);
  if (markerKeys.length === 0) return;
  await env.FILES.delete(markerKeys.map((markerKey) => markerKey.split("/").slice(2).join("/")));
  await env.FILES.delete(markerKeys);
}

/** One owner's files, in R2. */
export class FileStore {
  readonly #bucket: R2Bucket;
  readonly #prefix: string;

  constructor(env: StorageBindings, owner: string) {
    this.#bucket = env.FILES;
    this.#prefix = `${encodeURIComponent(owner)}/`;
  }

  static createMetadata(name: string, mediaType: string, bytes: number): StoredFile {
    return { id: createRandomId("file"), name, mediaType, bytes };
  }

  async put({ id, name, mediaType }: StoredFile, bytes: Uint8Array): Promise<void> {
    await this.#bucket.put(this.#prefix + id, bytes, { customMetadata: { name, mediaType } });
  }

  /** Stores a file that belongs to no run. */
  async upload(name: string, mediaType: string, bytes: Uint8Array): Promise<StoredFile> {
    const file = FileStore.createMetadata(name, mediaType, bytes.length);
    // The marker is written first, so that a crash cannot leave a file that is never deleted.
    await this.#bucket.put(`${UPLOAD_MARKER_PREFIX}${new Date().toISOString()}/${this.#prefix}${file.id}`, "");
    await this.put(file, bytes);
    return file;
  }

  async get(id: string): Promise<{ file: StoredFile; body: R2ObjectBody } | undefined> {
    const body = /^file_[0-9a-f]{32}$/.test(id) ? await this.#bucket.get(this.#prefix + id) : null;
    const { name = id, mediaType = UNKNOWN_TYPE } = body?.customMetadata ?? {};
    return body ? { file: { id, name, mediaType, bytes: body.size }, body } : undefined;
  }

  async delete(ids: string[]): Promise<void> {
    for (let offset = 0; offset < ids.length; offset += KEYS_PER_CALL)
      await this.#bucket.delete(ids.slice(offset, offset + KEYS_PER_CALL).map((id) => this.#prefix + id));
  }
}
