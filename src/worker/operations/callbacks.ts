import { Webhook } from "standardwebhooks";
import type { Callback } from "../../contract/callback.ts";
import { createInvalidRequestError } from "../../contract/errors.ts";
import { getRetryAfterMs } from "../../contract/http.ts";
import { hasEnded, isPaused, type Run } from "../../contract/run.ts";
import { type DeliveryChannel, DeliveryError } from "../../durable/outbox/delivery-channel.ts";
import { isAllowedPostUrl, POST_URL_REQUIREMENT } from "../../policy/scope.ts";
import { getSettings, type Settings } from "../../policy/settings.ts";
import type { Caller } from "../auth/caller.ts";
import type { RunDraft } from "./run-draft.ts";
import { sendJson } from "./send-json.ts";

const RETRY_DELAYS_SECONDS = [1, 5, 30, 120, 600, 1800, 7200, 21_600, 43_200];
const HTTP_GONE = 410;

export function assertValidCallbackUrl(url: string, settings: Settings): void {
  if (!isAllowedPostUrl(url, settings)) throw createInvalidRequestError(`callbackUrl: ${POST_URL_REQUIREMENT}.`);
  if (!settings.WEBHOOK_SECRET)
    throw createInvalidRequestError(
      "callbackUrl: this service has no WEBHOOK_SECRET to sign callbacks with. Set one: whsec_ and 32 random bytes in base64.",
    );
}

export async function prepareCallback({ env }: Caller, { request, attachments }: RunDraft): Promise<void> {
  if (!request.callbackUrl) return;
  assertValidCallbackUrl(request.callbackUrl, getSettings(env));
  attachments.callback = request.callbackUrl;
}

function getCallbackType({ kind, status }: Run): Exclude<Callback["type"], "schedule.failed"> | undefined {
  if (kind === "probe") return status === "blocked" || status === "failed" ? "probe.failed" : undefined;
  if (isPaused(status)) return "run.paused";
  return hasEnded(status) ? "run.ended" : undefined;
}

export const callbackChannel: DeliveryChannel<Callback> = {
  retryDelaysMs: RETRY_DELAYS_SECONDS.map((seconds) => seconds * 1000),

  createNotification({ at }, run) {
    const type = getCallbackType(run);
    return type && { body: { type, timestamp: at, data: run } };
  },

  async deliver({ id, address, body: callback }, { env }) {
    const settings = getSettings(env);
    if (!settings.WEBHOOK_SECRET) throw new DeliveryError(`${callback.type}: WEBHOOK_SECRET is no longer set.`);
    const [body, now] = [JSON.stringify(callback), new Date()];
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": `${Math.floor(now.getTime() / 1000)}`,
      "webhook-signature": new Webhook(settings.WEBHOOK_SECRET).sign(id, now, body),
    };
    const { response } = await sendJson(settings, address, { body, headers });
    const summary = `The receiver returned HTTP ${response.status} for ${callback.type}.`;
    if (response.ok) return summary;
    const isFinal = response.status === HTTP_GONE;
    throw new DeliveryError(summary, { isFinal, retryAfterMs: getRetryAfterMs(response) });
  },
};
