import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import { AmbitError } from "../../contract/errors.ts";
import { MAX } from "../../contract/sizes.ts";
import type { Env } from "../../durable/env.ts";
import { logFailure } from "../../durable/log.ts";
import { truncateWithEllipsis } from "../../policy/text.ts";
import { authenticate } from "../auth/caller.ts";
import { limitBody } from "../http/request-body.ts";
import { type AppEnv, getServiceContext } from "../http/routing.ts";
import * as adapters from "./adapters.ts";
import type { ButtonClick, ChatQuestion, WebhookRequest } from "./chat-adapter.ts";
import { createChatChannel } from "./chat-channel.ts";
import { createChatContext, sendWithRetry } from "./chat-context.ts";
import { type ChatEventResult, type ChatRequestContext, handleButtonClick, handleQuestion } from "./conversation.ts";
import { createNoticeMessage } from "./messages.ts";

// A failure within this time becomes an error response, which makes the service redeliver the event.
const ACKNOWLEDGE_TIMEOUT_MS = 700;
const MAX_NOTICE_BYTES = 600;

const ADAPTERS = Object.entries(adapters);

export const chatChannels = Object.fromEntries(
  ADAPTERS.map(([name, adapter]) => [name, createChatChannel(name, adapter)]),
);

export function checkChatSettings(env: Env): void {
  for (const [name, adapter] of ADAPTERS) createChatContext(env, name, adapter);
}

function toRejection(error: unknown): ChatEventResult {
  if (!(error instanceof AmbitError)) throw error;
  if (error.code === "queue_full") return { rejection: "I am too busy just now. Ask again in a minute." };
  return { rejection: truncateWithEllipsis(`I could not do that. ${error.message}`, MAX_NOTICE_BYTES) };
}

async function handleEvent(requestContext: ChatRequestContext, event: ChatQuestion | ButtonClick): Promise<Response> {
  const { context, waitUntil } = requestContext;
  const isClick = "value" in event;
  const handled = isClick ? handleButtonClick(requestContext, event) : handleQuestion(requestContext, event);
  const pendingResult = handled.catch(toRejection);
  const earlyResult = await Promise.race([pendingResult, sleep(ACKNOWLEDGE_TIMEOUT_MS, undefined)]);
  if (earlyResult?.rejection && event.reject) return event.reject(earlyResult.rejection);

  const sendLateRejection = async (): Promise<void> => {
    const { rejection } = await pendingResult.catch((error): ChatEventResult => {
      logFailure(`the ${context.name} hook`)(error);
      return { rejection: "An internal error occurred. Try again." };
    });
    if (rejection && (await context.store.claim(`handled ${event.id}`)))
      await sendWithRetry(context, event.reply, createNoticeMessage(rejection, isClick));
  };
  waitUntil(sendLateRejection());
  return event.acknowledge(earlyResult?.confirmation);
}

export const hookRoutes = new Hono<AppEnv>();

for (const [name, adapter] of ADAPTERS) {
  hookRoutes.post(`/hooks/${name}`, limitBody(MAX.bodyBytes), async (c) => {
    const context = createChatContext(c.env, name, adapter);
    if (!context)
      throw new AmbitError("not_found", `The ${name} webhook is disabled. Set ${adapter.secretSetting} to enable it.`);
    const request: WebhookRequest = {
      body: Buffer.from(await c.req.arrayBuffer()),
      getHeader: (header) => c.req.header(header) ?? "",
      waitUntil: (promise) => c.executionCtx.waitUntil(promise.catch(logFailure(`the ${name} hook`))),
    };
    if (!(await context.adapter.isAuthentic(request, context.settings)))
      throw new AmbitError("unauthorized", `Invalid or expired request signature. Check ${adapter.secretSetting}.`);
    const event = context.adapter.parseRequest(request, context.settings);
    if (event instanceof Response) return event;
    const caller = await authenticate(getServiceContext(c), { type: "verifiedChatWebhook" });
    return handleEvent({ caller, context, preset: c.req.query("preset")?.trim(), waitUntil: request.waitUntil }, event);
  });
}
