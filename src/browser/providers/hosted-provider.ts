import { z } from "zod";
import { AmbitError } from "../../contract/errors.ts";
import { getRetryAfterMs } from "../../contract/http.ts";
import { truncateWithEllipsis } from "../../policy/text.ts";
import type { HostedService, ServiceRequest } from "./hosted-services.ts";
import { type BrowserProvider, type BrowserProviderFactory, BrowserUnavailable } from "./provider.ts";
import { connectTo } from "./socket.ts";

const RETRY_DELAY_MS = 2000;
const MAX_RETRY_DELAY_MS = 60_000;
// Most services end a session when its connection closes, and each reports an ended session with a different status.
const ALREADY_ENDED_STATUSES = [400, 404, 409, 410, 422];

const FIX_BY_STATUS: Record<number, string> = {
  400: " If your plan has shorter sessions, lower MAX_BROWSER_MS.",
  401: " Check BROWSER_API_KEY.",
  404: " Check BROWSER_API_URL.",
};

const Handle = z.string().min(1);
const CdpUrl = z.url({ protocol: /^(ws|http)s?$/ });

interface ServiceAccount {
  service: HostedService;
  apiUrl: string;
  key?: string;
}

function sendRequest(account: ServiceAccount, request: ServiceRequest, signal?: AbortSignal): Promise<Response> {
  const { service, apiUrl, key } = account;
  const { method, path, body } = request;
  // BROWSER_API_URL may include or omit the API's path prefix.
  const root = apiUrl.replace(/\/+$/, "").replace(new RegExp(`${service.prefix}$`), "");
  const url = new URL(root + service.prefix + path);
  const headers = new Headers(body && { "content-type": "application/json" });
  if (key) service.authorize(key, headers, url);
  // Following a redirect would forward the API key, and the runtime's error message may contain the URL.
  return fetch(url, { method, headers, body: JSON.stringify(body), redirect: "manual", signal }).catch(() => {
    throw new BrowserUnavailable(`${service.title} could not be reached.`, RETRY_DELAY_MS);
  });
}

async function toUnavailableError({ service, key }: ServiceAccount, response: Response): Promise<BrowserUnavailable> {
  const { status } = response;
  const text = (await response.text().catch(() => "")).slice(0, 2000);
  const withoutKey = key ? text.replaceAll(key, "[key]").replaceAll(encodeURIComponent(key), "[key]") : text;
  const detail = truncateWithEllipsis(withoutKey.replace(/(?:ws|http)s?:\\?\/[^\s"]*/gi, "[url]"), 300);
  const waitMs = getRetryAfterMs(response) ?? RETRY_DELAY_MS;
  const isRetryable = (status === 408 || status === 429 || status >= 500) && waitMs <= MAX_RETRY_DELAY_MS;
  const message = `${service.title} returned HTTP ${status}: ${detail}${FIX_BY_STATUS[status] ?? ""}`;
  return new BrowserUnavailable(message, isRetryable ? waitMs : undefined);
}

function createHostedProvider(account: ServiceAccount): BrowserProvider {
  const { service } = account;
  const createResponseError = (field: string): BrowserUnavailable =>
    new BrowserUnavailable(`${service.title}'s response has no ${field}. Check BROWSER_PROVIDER and BROWSER_API_URL.`);
  return {
    async create({ lifeMs, signal }) {
      const response = await sendRequest(account, { method: "POST", ...service.create(lifeMs) }, signal);
      if (!response.ok) throw await toUnavailableError(account, response);
      const session = service.parseSession(Object(await response.json().catch(() => undefined)));
      const handle = Handle.safeParse(session.handle).data;
      if (!handle) throw createResponseError("session id");
      return {
        handle,
        // The URL is a secret, so it stays in this closure. Validating it here lets a session without one be released.
        async connect() {
          const cdpUrl = CdpUrl.safeParse(session.cdpUrl).data;
          if (!cdpUrl) throw createResponseError("valid CDP URL");
          const url = new URL(cdpUrl);
          if (account.key && service.cdpKeyParameter) url.searchParams.set(service.cdpKeyParameter, account.key);
          return connectTo(url.href);
        },
      };
    },
    async release(handle) {
      const response = await sendRequest(account, service.release(handle));
      if (!response.ok && !ALREADY_ENDED_STATUSES.includes(response.status))
        throw await toUnavailableError(account, response);
      await response.body?.cancel();
    },
  };
}

/** Creates the provider factory for one entry of `HOSTED_SERVICES`. */
export const createHostedProviderFactory =
  (name: string, service: HostedService): BrowserProviderFactory =>
  ({ BROWSER_PROVIDER, BROWSER_API_KEY, BROWSER_API_URL, variables }) => {
    const isCurrent = BROWSER_PROVIDER === name;
    const key = BROWSER_API_KEY ?? variables[service.keyVariable];
    // A self-hosted service may need no API key.
    if (isCurrent && !key && !BROWSER_API_URL) {
      const message = `BROWSER_API_KEY: ${name} requires an API key. Set BROWSER_API_KEY or ${service.keyVariable}.`;
      throw new AmbitError("invalid_setting", message);
    }
    const provider = createHostedProvider({ service, apiUrl: BROWSER_API_URL ?? service.apiUrl, key });
    // After BROWSER_PROVIDER changes, the key belongs to another service and must not be sent. Old sessions time out.
    return isCurrent ? provider : { ...provider, release: async () => {} };
  };
