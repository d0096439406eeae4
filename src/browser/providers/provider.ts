import type { Scope } from "../../policy/scope.ts";
import type { Settings } from "../../policy/settings.ts";

export interface CreateBrowserOptions {
  scope: Scope;
  /** An index below the provider's `capacity` that no concurrent run has. */
  slot: number;
  /** The maximum lifetime of the browser. The provider may close it after this time. */
  lifeMs: number;
  signal: AbortSignal;
}

export interface ProvidedBrowser {
  /** The argument for `release`. It is stored before `connect` is called, so that a crash cannot orphan the browser. */
  handle: string;
  /** The provider itself blocks hosts outside the scope. */
  guardrails?: boolean;
  /** Returns an accepted WebSocket connected to the browser-level CDP endpoint. */
  connect(): Promise<WebSocket>;
}

/** Creates and releases browsers. */
export interface BrowserProvider {
  /** The maximum number of concurrent browsers, if lower than MAX_BROWSERS. */
  capacity?: number;
  /** Browsers may differ from each other and over time, so the result of the fence probe is not cached. */
  varies?: boolean;
  create(options: CreateBrowserOptions): Promise<ProvidedBrowser>;
  /** Resolves once the browser is closed, including when it already was. A rejection is retried. */
  release(handle: string): Promise<void>;
}

/** Throws an `invalid_setting` error when a setting that the provider requires is missing or invalid. */
export type BrowserProviderFactory = (settings: Settings, bindings: Record<string, unknown>) => BrowserProvider;

/** No browser could be acquired. Callers see the message, so it must not contain a connection URL. */
export class BrowserUnavailable extends Error {
  /** If set, a retry after this delay may succeed. */
  readonly retryAfterMs?: number;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}
