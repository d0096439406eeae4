import type { AsyncResult, ElementDescription, Locator } from "../actions/api.ts";

/** The CDP binding through which the in-page script reports a download. */
export const DOWNLOAD_BINDING = "ambitDownload";
/** The event with which the main world passes each blob that it creates an object URL for. */
export const BLOB_EVENT = "ambit-blob";

/** The maximum file bytes in one CDP message, in either direction. */
export const CHUNK_BYTES = 3 * 1024 * 1024;

/** A download that a document has requested. `name` is empty if it suggested none. */
export interface DownloadRequest {
  url: string;
  name: string;
}

/** A file to upload to a page. */
export interface UploadFile {
  name: string;
  mediaType: string;
  bytes: number;
  /** The file's size in the CDP event that reports the request. */
  reportedBytes: number;
}

/** The steps of an upload, in call order. */
export interface UploadApi {
  /** Selects the file input that the element is, labels or contains. With `isNearby`, also searches its ancestors. */
  findFileInput(locator: Locator, isNearby: boolean): AsyncResult<ElementDescription & { isFound: boolean }>;
  /** Selects the input that opened a file chooser. */
  setFileInput(input: unknown): void;
  /** Validates the files against the input, and returns what its form would then send. */
  validateFiles(files: UploadFile[]): AsyncResult<{ isSentByForm: boolean; reportedBytes: number }>;
  /** Appends a chunk of the files' concatenated bytes. */
  appendChunk(base64: string): void;
  /** Sets the files on the input, and returns the names of all files that it then has. */
  attachFiles(files: UploadFile[]): AsyncResult<string[]>;
}

/** The length of a complete body, or why there is none. */
export type ResponseProbe = number | "truncated" | "unavailable";

export interface FilesApi extends UploadApi {
  /** Reads a same-origin URL from the HTTP cache, or with `mayRefetch` from the network if it is not cached. */
  probeResponse(url: string, mayRefetch: boolean): Promise<ResponseProbe>;
  /** Returns the chunk at `offset` of a blob that this document created. */
  readBlob(url: string, offset: number): Promise<{ type: string; size: number; base64: string } | undefined>;
  /** Returns the scroll position and the document height, in CSS pixels. */
  getScrollExtent(): { x: number; y: number; height: number };
  /** Whether a copy of this document would disclose a protected value. */
  hasProtectedValue(): boolean;
}

/** A script's result as JSON, or its error. Both are limited in length. */
export interface EvaluationResult {
  json?: string;
  errorKind?: "too_large" | "timeout" | "thrown";
  message?: string;
}
