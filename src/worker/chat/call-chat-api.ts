import type { z } from "zod";
import { getRetryAfterMs } from "../../contract/http.ts";
import { DeliveryError } from "../../durable/outbox/delivery-channel.ts";
import type { Settings } from "../../policy/settings.ts";
import { truncateWithEllipsis } from "../../policy/text.ts";
import { type JsonRequest, sendJson } from "../operations/send-json.ts";

export interface ChatApiResponse<Body> {
  status: number;
  /** Empty if the response body does not match the schema, as with a proxy's error page. */
  body: Partial<Body>;
  /** Creates the delivery error for this response. By default a 4xx other than 408 and 429 is not retried. */
  createError(detail?: string, options?: { isFinal?: boolean; retryAfterSeconds?: number }): DeliveryError;
}

export async function callChatApi<Body>(
  settings: Settings,
  url: string,
  { body, ...request }: Omit<JsonRequest, "body"> & { body: object },
  schema: z.ZodType<Body>,
): Promise<ChatApiResponse<Body>> {
  const jsonRequest = { ...request, body: JSON.stringify(body) };
  const { response, json } = await sendJson(settings, url, jsonRequest, { parseResponse: true });
  const { status } = response;
  return {
    status,
    body: schema.safeParse(json).data ?? {},
    createError(detail, { isFinal = status < 500 && status !== 408 && status !== 429, retryAfterSeconds } = {}) {
      const message = `The chat API returned HTTP ${status}${detail ? ` (${truncateWithEllipsis(detail, 200)})` : ""}.`;
      const retryAfterMs = retryAfterSeconds === undefined ? getRetryAfterMs(response) : retryAfterSeconds * 1000;
      return new DeliveryError(message, { isFinal, retryAfterMs });
    },
  };
}
