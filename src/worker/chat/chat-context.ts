import { AmbitError, describeIssues } from "../../contract/errors.ts";
import type { Env } from "../../durable/env.ts";
import { DeliveryError } from "../../durable/outbox/delivery-channel.ts";
import { isAllowedPostUrl, POST_URL_REQUIREMENT } from "../../policy/scope.ts";
import { getSettings, type Settings } from "../../policy/settings.ts";
import { sleep } from "../../util/async.ts";
import { ChatStore } from "../operations/chat-store.ts";
import type { ChatAdapter, ChatMessage } from "./chat-adapter.ts";

// These fit within the 30 seconds that a Worker may run after its response.
const NOTICE_RETRY_DELAYS_MS = [500, 2000, 5000];
const MAX_NOTICE_RETRY_DELAY_MS = 8000;

/** An enabled chat adapter with its settings and its store. */
export interface ChatContext {
  name: string;
  adapter: ChatAdapter;
  settings: Settings;
  store: ChatStore;
}

/** Returns undefined if the adapter's secret is not set. Otherwise throws if one of its settings is invalid. */
export function createChatContext(env: Env, name: string, adapter: ChatAdapter): ChatContext | undefined {
  const settings = getSettings(env);
  if (!settings.variables[adapter.secretSetting]) return undefined;
  const parsed = adapter.variables.safeParse(settings.variables);
  if (!parsed.success) throw new AmbitError("invalid_setting", describeIssues(parsed.error));
  for (const [variable, value] of Object.entries(parsed.data as object)) {
    if (variable.endsWith("_URL") && !isAllowedPostUrl(value, settings))
      throw new AmbitError("invalid_setting", `${variable}: ${POST_URL_REQUIREMENT}.`);
  }
  return { name, adapter, settings: Object.assign({ ...settings }, parsed.data), store: new ChatStore(env, name) };
}

/** Sends a message that belongs to no run and therefore has no outbox. */
export async function sendWithRetry(context: ChatContext, reply: unknown, message: ChatMessage): Promise<void> {
  for (let attempt = 0; ; attempt += 1) {
    try {
      return void (await context.adapter.send(reply, message, context.settings));
    } catch (error) {
      const delayMs = NOTICE_RETRY_DELAYS_MS[attempt];
      const isRetryable =
        error instanceof DeliveryError && !error.isFinal && error.retryAfterMs <= MAX_NOTICE_RETRY_DELAY_MS;
      if (!isRetryable || delayMs === undefined) throw error;
      await sleep(Math.max(delayMs, error.retryAfterMs));
    }
  }
}
