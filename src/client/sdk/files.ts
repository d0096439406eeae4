import type { StoredFile } from "../../contract/run.ts";
import { type CallOptions, encodePath, Resource } from "./transport.ts";

export class Files extends Resource {
  /** Stores a file for the `upload` tool. Sites will see its name. */
  upload(name: string, content: Blob | Uint8Array | string, options?: CallOptions): Promise<StoredFile> {
    const body = content instanceof Blob ? content : new Blob([content as string]);
    // A retry at worst leaves an unreferenced copy.
    return this.transport.requestJson("POST", "/v1/files", { ...options, query: { name }, body, repeatable: true });
  }

  /** Downloads an upload, a screenshot, a PDF or a file that a run downloaded. */
  download(id: string, options: CallOptions = {}): Promise<Blob> {
    return this.transport.send("GET", encodePath`/v1/files/${id}`, options, (response) => response.blob());
  }
}
