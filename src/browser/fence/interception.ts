import type { Buffer } from "node:buffer";
import type { Protocol } from "devtools-protocol";
import { getErrorMessage, ToolError } from "../../contract/errors.ts";
import { MAX } from "../../contract/sizes.ts";
import { createConnectionAllowlist } from "../../policy/fence-rules.ts";
import { isLoopbackHost } from "../../policy/hosts.ts";
import type { PageResponse } from "../../policy/responses.ts";
import { checkPageUrl, checkResourceUrl, type Scope } from "../../policy/scope.ts";
import { raceAbort, withTimeout } from "../../util/async.ts";
import type { Cdp } from "../cdp.ts";
import { abortRequest, getResponseHeaders, isResponse, type PausedRequest, readBody } from "./paused-request.ts";

/** On any allowed origin, this path is fulfilled with an empty page and never reaches the site. */
export const BLANK_PATH = "/.ambit-blank";

/** Inspects an allowed request or response. A handler that returns true must continue or fail it. */
export type PauseHandler = (paused: PausedRequest) => boolean;

/** The result of a frame's document request. */
export type NavigationResult = { response: PageResponse; method: string } | { error: ToolError };

export interface FulfilledResponse {
  status: number;
  phrase?: string;
  headers: Protocol.Fetch.HeaderEntry[];
  body: Buffer;
}

export interface InterceptionListeners {
  onRefused(origin: string, requestId: string): void;
  onDocument(frameId: string, navigationResult: NavigationResult): void;
}

const WRITE_RESOURCE_TYPES = ["XHR", "Fetch", "Ping", "CSPViolationReport", "Image", "Other"] as const;
// These do not apply to the body that is fulfilled, which is decoded and complete.
const STALE_HEADERS = /^(?:content-encoding|content-length|transfer-encoding|connection-allowlist)$/i;

const CLAIM_TIMEOUT_MS = 20_000;

const toAbsoluteUrl = (href: string, base: string): string => URL.parse(href, base)?.href ?? href;

export const isRedirect = (paused: PausedRequest): boolean =>
  [301, 302, 303, 307, 308].includes(paused.responseStatusCode ?? 0) &&
  getResponseHeaders(paused).location !== undefined;

/** Chromium's debugging server sends these headers and no others, whichever port it is on. */
function isDebuggingServer(paused: PausedRequest): boolean {
  const names = Object.keys(getResponseHeaders(paused)).sort().join();
  const signature = /^content-length,(?:content-security-policy,content-type|content-type,x-frame-options)$/;
  return signature.test(names) && isLoopbackHost(new URL(paused.request.url).hostname);
}

/** Checks the requests of every tab, frame and worker against the scope, and adds Connection-Allowlist to documents. */
export class Interception {
  /** Called for each request that the scope allows. */
  readonly requestHandlers: PauseHandler[] = [];
  /** Called for each response before the browser processes it. */
  readonly responseHandlers: PauseHandler[] = [];
  readonly #cdp: Cdp;
  readonly #scope: Scope;
  readonly #hasProxy: boolean;
  readonly #listeners: InterceptionListeners;
  readonly #claims = new Set<{ matches(paused: PausedRequest): boolean; resolve(paused: PausedRequest): void }>();
  #watchesWrites = false;
  #trustedFrameId?: string;

  constructor(cdp: Cdp, scope: Scope, hasProxy: boolean, listeners: InterceptionListeners) {
    this.#cdp = cdp;
    this.#scope = scope;
    this.#hasProxy = hasProxy;
    this.#listeners = listeners;
    cdp.on("Fetch.requestPaused", (paused) => {
      const claim = this.#claims.values().find(({ matches }) => matches(paused));
      if (claim) claim.resolve(paused);
      else if (isResponse(paused)) this.#handleResponse(paused);
      else this.#handleRequest(paused);
    });
  }

  /**
   * Returns the next matching paused request, bypassing checks and handlers. Only for requests that ambit started or
   * rewrote.
   */
  async claimPause(matches: (paused: PausedRequest) => boolean, timeoutMs = CLAIM_TIMEOUT_MS): Promise<PausedRequest> {
    const { promise, resolve } = Promise.withResolvers<PausedRequest>();
    const claim = { matches, resolve };
    this.#claims.add(claim);
    try {
      return await withTimeout(timeoutMs, () => raceAbort(promise, this.#cdp.closed));
    } catch (error) {
      throw error instanceof ToolError ? error : new ToolError("timeout", getErrorMessage(error));
    } finally {
      this.#claims.delete(claim);
    }
  }

  /** Fulfills a paused request with another request's response. A document goes through the usual checks. */
  deliverResponse(paused: PausedRequest, response: PausedRequest, body: Buffer): void {
    const { requestId, request, resourceType } = paused;
    const { responseStatusCode = 0, responseStatusText } = response;
    const responseHeaders = (response.responseHeaders ?? [])
      .filter(({ name }) => !STALE_HEADERS.test(name))
      // The browser would resolve a relative Location against the rewritten URL.
      .map(({ name, value }) => ({
        name,
        value: /^location$/i.test(name) ? toAbsoluteUrl(value, request.url) : value,
      }));
    const changes = { responseStatusCode, responseStatusText, responseHeaders, responseErrorReason: undefined };
    const delivered = { ...paused, ...changes, body };
    if (resourceType === "Document" && !isRedirect(delivered)) this.#handleResponse(delivered);
    else {
      const params = { requestId, responseCode: responseStatusCode, responsePhrase: responseStatusText || "OK" };
      this.#cdp.post("Fetch.fulfillRequest", { ...params, responseHeaders, body: body.toString("base64") });
    }
  }

  start(): Promise<void> {
    return this.#cdp.send("Fetch.enable", { patterns: this.#getPatterns() });
  }

  /** Starts intercepting every request that could be a write. */
  async watchWrites(): Promise<void> {
    if (this.#watchesWrites) return;
    this.#watchesWrites = true;
    await this.start();
  }

  /**
   * Skips request interception for a navigation that was already checked, which saves a round trip. Applies only if the
   * proxy admits exactly the allowed pages and writes are not being checked. Returns a function that restores it.
   */
  trustNavigation(frameId: string): () => void {
    const exact = this.#hasProxy && !this.#watchesWrites && this.#scope.resourceOrigins.length === 0;
    if (exact && this.#trustedFrameId === undefined) this.#setTrustedFrame(frameId);
    return () => {
      if (this.#trustedFrameId === frameId) this.#setTrustedFrame(undefined);
    };
  }

  #setTrustedFrame(frameId: string | undefined): void {
    this.#trustedFrameId = frameId;
    this.#cdp.post("Fetch.enable", { patterns: this.#getPatterns() });
  }

  #getPatterns(): Protocol.Fetch.RequestPattern[] {
    const responses = { resourceType: "Document", requestStage: "Response" } as const;
    if (!this.#hasProxy) return [{ urlPattern: "*" }, responses];
    const isTrusted = this.#trustedFrameId !== undefined && !this.#watchesWrites;
    return [
      responses,
      { resourceType: "Document", urlPattern: isTrusted ? `*${BLANK_PATH}` : "*" },
      // A wildcard entry in the bypass list could let these origins past the proxy.
      ...this.#scope.forbidden.map((origin) => ({ urlPattern: `*://${new URL(origin).host}/*` })),
      ...(this.#watchesWrites ? WRITE_RESOURCE_TYPES.map((resourceType) => ({ resourceType })) : []),
    ];
  }

  /** Returns whether the scope allows `url`. If not, fails the request and reports its origin. */
  #enforceScope(paused: PausedRequest, url: string): boolean {
    const isDocument = paused.resourceType === "Document";
    const decision = (isDocument ? checkPageUrl : checkResourceUrl)(this.#scope, url);
    if (decision.kind === "allow") return true;
    if (decision.origin) this.#listeners.onRefused(decision.origin, paused.networkId ?? paused.requestId);
    this.failRequest(paused, new ToolError("origin_refused", decision.message));
    return false;
  }

  /** Fulfills a document request, adding the Connection-Allowlist header. */
  fulfillDocument({ requestId }: PausedRequest, { status, phrase = "OK", headers, body }: FulfilledResponse): void {
    const params = { requestId, responseCode: status, responsePhrase: phrase, body: body.toString("base64") };
    this.#cdp.post("Fetch.fulfillRequest", { ...params, responseHeaders: [...headers, this.#createAllowlistHeader()] });
  }

  failRequest(paused: PausedRequest, error: ToolError): void {
    if (paused.resourceType === "Document") this.#listeners.onDocument(paused.frameId, { error });
    abortRequest(this.#cdp, paused);
  }

  #handleRequest(paused: PausedRequest): void {
    const { requestId, request } = paused;
    if (!this.#enforceScope(paused, request.url) || this.requestHandlers.some((handler) => handler(paused))) return;
    if (new URL(request.url).pathname === BLANK_PATH) {
      // The inline icon prevents a favicon request.
      const body = btoa('<!doctype html><link rel="icon" href="data:,">');
      const responseHeaders = [{ name: "Content-Type", value: "text/html" }, this.#createAllowlistHeader()];
      this.#cdp.post("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body });
    } else this.#cdp.post("Fetch.continueRequest", { requestId });
  }

  #createAllowlistHeader(): Protocol.Fetch.HeaderEntry {
    return { name: "Connection-Allowlist", value: createConnectionAllowlist(this.#scope, this.#hasProxy) };
  }

  #handleResponse(paused: PausedRequest): void {
    const { requestId, frameId, request, responseStatusCode: status } = paused;
    const headers = getResponseHeaders(paused);
    const isRedirected = isRedirect(paused);
    if (!isRedirected && this.#trustedFrameId === frameId) this.#setTrustedFrame(undefined);
    if (paused.resourceType !== "Document") {
      if (!this.responseHandlers.some((handler) => handler(paused)))
        this.#cdp.post("Fetch.continueRequest", { requestId });
      return;
    }
    if (!this.#enforceScope(paused, request.url)) return;
    if (isDebuggingServer(paused)) {
      const message = `${new URL(request.url).origin} is a browser's debugging port, which is never opened.`;
      this.failRequest(paused, new ToolError("origin_refused", message));
      return;
    }
    if (status !== undefined && !isRedirected) {
      this.#listeners.onDocument(frameId, { response: { status, headers }, method: request.method });
    }
    if (this.responseHandlers.some((handler) => handler(paused))) return;
    if (status !== undefined && !isRedirected) void this.#fulfillWithAllowlist(paused, status);
    else if (!isRedirected || this.#enforceScope(paused, URL.parse(headers.location ?? "", request.url)?.href ?? "")) {
      this.#cdp.post("Fetch.continueRequest", { requestId });
    }
  }

  /**
   * The browser applies an added header only to a fulfilled response. A document that cannot be fulfilled is failed.
   */
  async #fulfillWithAllowlist(paused: PausedRequest, responseCode: number): Promise<void> {
    try {
      const body = await readBody(this.#cdp, paused, MAX.documentBytes);
      const headers = (paused.responseHeaders ?? []).filter(({ name }) => !STALE_HEADERS.test(name));
      const phrase = paused.responseStatusText || undefined;
      this.fulfillDocument(paused, { status: responseCode, phrase, headers, body });
    } catch (error) {
      const isTooLarge = error instanceof ToolError && error.code === "limit_exceeded";
      const message = `The response from ${paused.request.url} was incomplete.`;
      this.failRequest(paused, isTooLarge ? error : new ToolError("site_unreachable", message));
    }
  }
}
