import { Buffer } from "node:buffer";
import type { Protocol } from "devtools-protocol";
import { MAX_FILE_BYTES } from "../../contract/tools/files.ts";
import { type Cdp, ignoreToolError } from "../cdp.ts";
import { createBrowserContext } from "../fence/browser-context.ts";
import type { Fence } from "../fence/fence.ts";
import { BLANK_PATH, isRedirect } from "../fence/interception.ts";
import { type PausedRequest, readBody } from "../fence/paused-request.ts";
import type { Write } from "./write.ts";

type Cookie = Protocol.Network.Cookie;

/** The document that made a request. */
export interface Initiator {
  /** Undefined for an opaque origin. */
  origin?: string;
  topLevelHost?: string;
  isMainFrame: boolean;
  isNavigation: boolean;
}

/** The cookies that the request may send or its response may change. The browser applies the remaining rules. */
function selectCookies(cookies: Cookie[], header: string | undefined, initiator: Initiator): Cookie[] {
  const names = new Set(header?.split("; ").map((pair) => pair.split("=", 1)[0]));
  // The temporary page is a main frame, so for other frames only the original header tells which cookies apply.
  const usesAll = initiator.isMainFrame && (initiator.isNavigation || header !== undefined);
  return cookies.filter(({ name, partitionKey }) => {
    if (!partitionKey) return usesAll || names.has(name);
    // The reported header omits partitioned cookies.
    return `.${initiator.topLevelHost}`.endsWith(`.${URL.parse(partitionKey.topLevelSite)?.hostname}`);
  });
}

/** The same URL on a port that browsers refuse before they connect. */
export const toUnusablePort = (href: string): string => Object.assign(new URL(href), { port: "1" }).href;

const getCookieKey = ({ name, domain, path }: Cookie): string => JSON.stringify([name, domain, path]);

/** A page that starts a placeholder request, whose URL, method, headers and body are then replaced. */
function createLauncherPage(placeholderUrl: string, method: string, isNavigation: boolean): string {
  const url = JSON.stringify(placeholderUrl);
  const options = JSON.stringify({ method: method === "GET" ? "GET" : "POST", credentials: "include" });
  const script = isNavigation
    ? `const form = document.forms[0]; form.action = ${url}; ${method === "GET" ? `location.assign(${url})` : "form.submit()"}`
    : `fetch(${url}, ${options})`;
  // The referrer policy must admit the original Referer header.
  const head = '<!doctype html><meta name="referrer" content="unsafe-url"><link rel="icon" href="data:,">';
  return `${head}<form method="post"></form><script>${script}</script>`;
}

/**
 * Sends one request from a temporary browser context behind the same fence.
 *
 * Chromium silently repeats a request when a reused connection closes without a response. A new context has no
 * connection to reuse, on HTTP/1.1 or HTTP/2, so there the request is sent once or fails.
 */
export class IsolatedRequest {
  readonly #cdp: Cdp;
  readonly #fence: Fence;
  readonly #write: Write;
  #contextId?: string;
  #initialCookies: Cookie[] = [];
  #placeholder?: PausedRequest;

  constructor(cdp: Cdp, fence: Fence, write: Write) {
    this.#cdp = cdp;
    this.#fence = fence;
    this.#write = write;
  }

  /** Does everything short of sending. */
  async prepare(initiator: Initiator): Promise<void> {
    const { scope, layers, contextId, interception } = this.#fence;
    const { method, url, headers } = this.#write;
    const [browserContextId, { cookies }] = await Promise.all([
      createBrowserContext(this.#cdp, scope, layers.includes("proxy")),
      this.#cdp.send("Storage.getCookies", { browserContextId: contextId }),
    ]);
    this.#contextId = browserContextId;
    this.#initialCookies = selectCookies(cookies, headers.cookie, initiator);
    const unpartitioned = this.#initialCookies.map((cookie) => ({ ...cookie, partitionKey: undefined }));

    const createBlankUrl = (base: string): string => new URL(`${BLANK_PATH}?${crypto.randomUUID()}`, base).href;
    // Chromium preconnects to the first URL of a navigation, and retries on such a connection too. So navigations start
    // on a port that browsers refuse.
    const pageUrl = createBlankUrl(initiator.origin ?? url);
    const startUrl = toUnusablePort(pageUrl);
    const placeholderUrl = initiator.isNavigation ? toUnusablePort(createBlankUrl(url)) : createBlankUrl(url);
    const claimUrl = (expected: string): Promise<PausedRequest> =>
      interception.claimPause(({ request }) => request.url === expected);
    const [{ requestId }] = await Promise.all([
      claimUrl(startUrl),
      this.#setCookies(browserContextId, unpartitioned),
      this.#cdp.send("Target.createTarget", { url: startUrl, browserContextId }),
    ]);
    const responseHeaders = [{ name: "Location", value: pageUrl }];
    this.#cdp.post("Fetch.fulfillRequest", { requestId, responseCode: 302, responseHeaders, body: "" });
    const sandbox = { name: "Content-Security-Policy", value: "sandbox allow-scripts allow-forms" };
    // Not `fulfillDocument`, whose allowlist header would block the placeholder's port. The page runs no site's script.
    this.#cdp.post("Fetch.fulfillRequest", {
      requestId: (await claimUrl(pageUrl)).requestId,
      responseCode: 200,
      responseHeaders: [{ name: "Content-Type", value: "text/html" }, ...(initiator.origin ? [] : [sandbox])],
      body: btoa(createLauncherPage(placeholderUrl, method, initiator.isNavigation)),
    });
    this.#placeholder = await claimUrl(placeholderUrl);
  }

  /** Resolves with the paused response, after copying its cookies to the run's context. */
  async send(timeoutMs: number): Promise<PausedRequest> {
    const { requestId = "" } = this.#placeholder ?? {};
    const { method, url, headers, body } = this.#write;
    const [response] = await Promise.all([
      this.#fence.interception.claimPause((paused) => paused.requestId === requestId, timeoutMs),
      this.#cdp.send("Fetch.continueRequest", {
        requestId,
        url,
        method,
        // The network stack adds the cookies.
        headers: Object.entries(headers).flatMap(([name, value]) => (name === "cookie" ? [] : { name, value })),
        postData: body?.length ? body.toString("base64") : undefined,
        interceptResponse: true,
      }),
    ]);
    await this.#copyCookiesBack().catch(ignoreToolError);
    return response;
  }

  async readResponseBody(response: PausedRequest): Promise<Buffer> {
    if (isRedirect(response)) return Buffer.alloc(0);
    return readBody(this.#cdp, { ...response, isIsolated: true }, MAX_FILE_BYTES);
  }

  dispose(): void {
    if (this.#contextId) this.#cdp.post("Target.disposeBrowserContext", { browserContextId: this.#contextId });
  }

  /** A paused response does not list its Set-Cookie headers, so the cookie store is compared instead. */
  async #copyCookiesBack(): Promise<void> {
    const { cookies } = await this.#cdp.send("Storage.getCookies", { browserContextId: this.#contextId });
    const initial = new Map(this.#initialCookies.map((cookie) => [getCookieKey(cookie), cookie]));
    const remainingKeys = new Set(cookies.map(getCookieKey));
    const deleted = this.#initialCookies.filter((cookie) => !remainingKeys.has(getCookieKey(cookie)));
    const changed = cookies.filter((cookie) => {
      const { value, expires = 0 } = initial.get(getCookieKey(cookie)) ?? {};
      return value !== cookie.value || Math.abs(expires - cookie.expires) > 1;
    });
    for (const cookie of changed)
      cookie.partitionKey = initial.get(getCookieKey(cookie))?.partitionKey ?? cookie.partitionKey;
    const expired = deleted.map((cookie) => ({ ...cookie, expires: 1 }));
    await this.#setCookies(this.#fence.contextId, [...changed, ...expired]);
  }

  async #setCookies(browserContextId: string, cookies: Cookie[]): Promise<void> {
    if (cookies.length > 0) await this.#cdp.send("Storage.setCookies", { browserContextId, cookies });
  }
}
