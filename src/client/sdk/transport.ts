import { getBackoffMs } from "../../util/backoff.ts";
import { parseJson } from "../../util/strings.ts";
import { createResponseError, RequestError } from "./errors.ts";

export interface ClientOptions {
  /** The service's base URL. Default: `AMBIT_URL`. */
  url?: string;
  /** Default: `AMBIT_API_KEY`. */
  apiKey?: string;
  /** The maximum number of retries of an idempotent request. Default: 4. */
  maxRetries?: number;
  /** A custom fetch, such as a service binding's. Default: the global fetch. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Headers added to every request, such as credentials for a proxy. */
  headers?: Record<string, string>;
}

export interface CallOptions {
  /** Aborts the request. A run that it started continues. */
  signal?: AbortSignal;
}

export interface RequestOptions extends CallOptions {
  query?: Record<string, string | number | boolean | string[] | undefined>;
  headers?: Record<string, string>;
  json?: unknown;
  body?: Blob;
  /** Marks a POST as idempotent, so that it may be retried. */
  repeatable?: boolean;
}

export type Method = "GET" | "POST" | "PUT" | "DELETE";
type Reader<Result> = (response: Response) => Result | Promise<Result>;

const INITIAL_DELAY_MS = 250;
const MAX_DELAY_MS = 60_000;
const TRANSIENT_STATUSES = new Set([408, 429, 500, 502, 503, 504]);

const readEnvironmentVariable = (name: string): string | undefined =>
  (globalThis as { process?: { env: Record<string, string | undefined> } }).process?.env[name];

/** A template tag that encodes each interpolated value as exactly one path segment. */
export function encodePath(literals: TemplateStringsArray, ...parts: string[]): string {
  const segments = parts.map((part) => {
    if (!part || /^\.\.?$/.test(part)) throw new TypeError(`Invalid id or name ${JSON.stringify(part)}.`);
    return encodeURIComponent(part);
  });
  return String.raw(literals, ...segments);
}

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
}

/** The base class of each group of API methods. */
export abstract class Resource {
  protected readonly transport: Transport;

  constructor(transport: Transport) {
    this.transport = transport;
  }
}

/** Sends requests to one service, and retries the idempotent ones. */
export class Transport {
  readonly url: string;
  readonly #headers: Record<string, string>;
  readonly #fetch: NonNullable<ClientOptions["fetch"]>;
  readonly #maxRetries: number;

  constructor(options: ClientOptions) {
    this.url = (options.url ?? readEnvironmentVariable("AMBIT_URL") ?? "").trim().replace(/\/+$/, "");
    const apiKey = (options.apiKey ?? readEnvironmentVariable("AMBIT_API_KEY") ?? "").trim();
    if (!/^https?:\/\/[^@?#]+$/i.test(this.url) || !URL.canParse(this.url))
      throw new TypeError(
        "url (or AMBIT_URL): expected an http(s) URL with no credentials or query, such as http://127.0.0.1:8787.",
      );
    if (!/^[ -~]+$/.test(apiKey))
      throw new TypeError("apiKey (or AMBIT_API_KEY): expected one of the secrets in the service's API_KEYS.");
    this.#headers = { accept: "application/json", authorization: `Bearer ${apiKey}`, ...options.headers };
    this.#fetch = options.fetch ?? ((url, init) => fetch(url, init));
    this.#maxRetries = options.maxRetries ?? 4;
  }

  requestJson<Result>(method: Method, route: string, options: RequestOptions = {}): Promise<Result> {
    return this.send(method, route, options, async (response) => {
      const text = await response.text();
      const reply = parseJson(text);
      if (reply === undefined && response.status !== 204) throw createResponseError(response, text, this.url);
      return reply as Result;
    });
  }

  /** `read` runs inside the retry loop, so a truncated body is retried like any other failure. */
  async send<Result>(method: Method, route: string, options: RequestOptions, read: Reader<Result>): Promise<Result> {
    const { query = {}, json, signal, repeatable = method !== "POST" } = options;
    const pairs = Object.entries(query).flatMap(([name, value]) =>
      [value ?? []].flat().map((item) => [name, `${item}`]),
    );
    const url = `${this.url}${route}${pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : ""}`;
    const body = options.body ?? JSON.stringify(json);
    const type = json === undefined ? undefined : { "content-type": "application/json" };
    const headers = { ...this.#headers, ...type, ...options.headers };
    for (let failures = 0; ; failures += 1) {
      try {
        const response = await this.#fetch(url, { method, headers, body, signal, redirect: "manual" });
        if (!response.ok) throw createResponseError(response, await response.text(), this.url);
        return await read(response);
      } catch (error) {
        await this.waitBeforeRetry(error, failures, { signal, repeatable });
      }
    }
  }

  /** Waits until the next attempt is due, or throws if there should be none. */
  async waitBeforeRetry(cause: unknown, failures: number, { signal, repeatable }: RequestOptions): Promise<void> {
    signal?.throwIfAborted();
    const message = `No response from ${this.url}. Check the URL, and that ambit is running.`;
    const error = cause instanceof RequestError ? cause : new RequestError("unreachable", message, { cause });
    const isTransient = error.code !== "invalid_setting" && (!error.status || TRANSIENT_STATUSES.has(error.status));
    // Only a 429 guarantees that the request had no effect.
    const isSafe = repeatable || error.status === 429;
    const backoffMs = getBackoffMs(failures, INITIAL_DELAY_MS, MAX_DELAY_MS) * (0.75 + Math.random() / 4);
    const delayMs = error.retryAfterMs ?? backoffMs;
    if (!isTransient || !isSafe || failures >= this.#maxRetries || delayMs > MAX_DELAY_MS) throw error;
    await sleep(delayMs, signal);
    signal?.throwIfAborted();
  }
}
