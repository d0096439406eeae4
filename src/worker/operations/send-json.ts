import { DELIVERY_TIMEOUT_MS, DeliveryError } from "../../durable/outbox/delivery-channel.ts";
import { isAllowedPostUrl, POST_URL_REQUIREMENT } from "../../policy/scope.ts";
import type { Settings } from "../../policy/settings.ts";
import { withTimeout } from "../../util/async.ts";

export interface JsonRequest {
  /** Serialized JSON. */
  body: string;
  method?: string;
  headers?: Record<string, string>;
}

/** Makes one HTTP request without following redirects. Errors never include `url`, which may contain a token. */
export async function sendJson(
  settings: Settings,
  url: string,
  { body, method = "POST", headers }: JsonRequest,
  { parseResponse = false } = {},
): Promise<{ response: Response; json?: unknown }> {
  if (!isAllowedPostUrl(url, settings))
    throw new DeliveryError(`Invalid destination URL: ${POST_URL_REQUIREMENT}.`, { isFinal: true });
  const allHeaders = { "content-type": "application/json; charset=utf-8", "user-agent": "ambit", ...headers };
  let response: Response | undefined;
  try {
    return await withTimeout(DELIVERY_TIMEOUT_MS, async (signal) => {
      response = await fetch(url, { method, body, headers: allHeaders, redirect: "manual", signal });
      return { response, json: await (parseResponse ? response.json() : response.body?.cancel()) };
    });
  } catch (error) {
    // The message was delivered even if the response body cannot be read.
    if (response) return { response };
    const isTimeout = error instanceof DOMException && error.name === "TimeoutError";
    throw new DeliveryError(isTimeout ? error.message : "The receiver could not be reached.");
  }
}
