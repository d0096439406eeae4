import { createHmac } from "node:crypto";
import { z } from "zod";
import { DeliveryError } from "../../durable/outbox/delivery-channel.ts";
import type { Settings } from "../../policy/settings.ts";
import { isSameSecret } from "../auth/caller.ts";
import { callChatApi } from "./call-chat-api.ts";
import type { ButtonClick, ChatAdapter, ChatMessage, ChatQuestion, WebhookRequest } from "./chat-adapter.ts";
import { createApiUrlSchema, escapeMarkup, isRecentTimestamp, parsePayload } from "./chat-adapter.ts";
import { createSlackContent, renderPlainText } from "./slack-content.ts";

// Slack recommends fewer than 4,000 characters, and splits longer messages.
const MAX_CHARS = 3900;
const TRANSIENT_ERRORS = ["ratelimited", "rate_limited", "internal_error", "service_unavailable", "request_timeout"];

const SlackVariables = z.object({
  SLACK_SIGNING_SECRET: z.string(),
  SLACK_BOT_TOKEN: z
    .string()
    .regex(/^xox[!-~]+$/, "expected the Bot User OAuth Token, which starts with xoxb-")
    .optional(),
  SLACK_API_URL: createApiUrlSchema("https://slack.com/api"),
});
type SlackSettings = Settings & z.infer<typeof SlackVariables>;

interface SlackReplyTarget {
  user: string;
  channel?: string;
  thread?: string;
  responseUrl?: string;
}

const optionalText = z.string().optional();
const SlashCommand = z.object({
  trigger_id: z.string(),
  user_id: z.string(),
  channel_id: optionalText,
  text: z.string().default(""),
  response_url: z.string(),
});
const EventEnvelope = z.object({
  type: z.string(),
  challenge: optionalText,
  event_id: optionalText,
  authorizations: z.array(z.object({ user_id: optionalText })).optional(),
  event: z.looseObject({ type: z.string(), subtype: optionalText, bot_id: z.string().nullish() }).optional(),
});
const SlackMessage = z.object({
  user: z.string(),
  text: z.string().default(""),
  channel: z.string(),
  channel_type: optionalText,
  ts: z.string(),
  thread_ts: optionalText,
});
const Interaction = z.object({
  trigger_id: optionalText,
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }).optional(),
  message: z
    .object({ thread_ts: optionalText, text: optionalText, blocks: z.array(z.looseObject({})).optional() })
    .optional(),
  actions: z.array(z.object({ value: optionalText })).optional(),
  response_url: optionalText,
});
const SlackResponse = z.object({ ok: z.boolean(), error: optionalText });

/** Converts Slack's markup back to the text that the user typed. */
const unescapeSlackText = (text: string): string =>
  text
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_, target, label) =>
      /^https?:/.test(target) ? target : (label ?? target),
    )
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");

function parseEvent(body: string): ChatQuestion<SlackReplyTarget> | Response {
  const { type, challenge, event_id: id, event, authorizations } = parsePayload(EventEnvelope, body);
  if (type === "url_verification") return Response.json({ challenge });
  if (!id || !event || event.bot_id || !["app_mention", "message"].includes(event.type)) return new Response();
  const message = SlackMessage.safeParse(event).data;
  if (!message || ![undefined, "thread_broadcast", "file_share"].includes(event.subtype)) return new Response();
  const { user, text, channel, channel_type, ts, thread_ts } = message;
  const isUnaddressed = event.type === "message" && channel_type !== "im";
  // A mention of ambit also arrives as app_mention, and a mention of another user is not addressed to ambit.
  if (isUnaddressed && (!thread_ts || text.includes("<@"))) return new Response();
  const bot = authorizations?.[0]?.user_id;
  const thread = thread_ts ?? ts;
  const withoutMention = bot ? text.replaceAll(`<@${bot}>`, "") : text.replace(/<@[^<>]*>/, "");
  return {
    id,
    user,
    text: unescapeSlackText(withoutMention.replace(/^\s*[:,]/, "")),
    parentThreadKey: thread_ts && `${channel} ${thread}`,
    threadKey: `${channel} ${thread}`,
    isUnaddressed,
    reply: { user, channel, thread },
    acknowledge: () => new Response(),
  };
}

function parseSlashCommand(fields: object): ChatQuestion<SlackReplyTarget> {
  const { trigger_id: id, user_id: user, channel_id: channel, text, response_url } = parsePayload(SlashCommand, fields);
  return {
    id,
    user,
    text: unescapeSlackText(text),
    reply: { user, channel, responseUrl: response_url },
    // Shows the command in the channel, so that the question appears above its answer.
    acknowledge: () => Response.json({ response_type: "in_channel" }),
    reject: (notice) => Response.json({ response_type: "ephemeral", text: escapeMarkup(notice) }),
  };
}

function parseButtonClick(
  payload: string,
  { waitUntil }: WebhookRequest,
  settings: Settings,
): ButtonClick<SlackReplyTarget> | Response {
  const { trigger_id, user, channel, message, actions, response_url } = parsePayload(Interaction, payload);
  const value = actions?.[0]?.value;
  if (!value || !response_url) return new Response();
  return {
    id: trigger_id ?? response_url,
    user: user.id,
    value,
    reply: { user: user.id, channel: channel?.id, thread: message?.thread_ts, responseUrl: response_url },
    acknowledge(confirmation) {
      const retainedBlocks = message?.blocks?.filter(({ type }) => type !== "actions") ?? [];
      const blocks = [...retainedBlocks, { type: "context", elements: [{ type: "plain_text", text: confirmation }] }];
      if (confirmation)
        waitUntil(callSlack(settings, response_url, { replace_original: true, text: confirmation, blocks }));
      return new Response();
    },
  };
}

async function callSlack(settings: Settings, url: string, body: object, token?: string): Promise<undefined> {
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const response = await callChatApi(settings, url, { body, headers }, SlackResponse);
  const { ok, error } = response.body;
  if (response.status >= 300) throw response.createError(error);
  if (ok === false) throw response.createError(error, { isFinal: !TRANSIENT_ERRORS.includes(error ?? "") });
}

function postAsBot(reply: SlackReplyTarget, message: ChatMessage, settings: SlackSettings): Promise<undefined> {
  if (!settings.SLACK_BOT_TOKEN) throw new DeliveryError("SLACK_BOT_TOKEN is not set.", { isFinal: true });
  const url = `${settings.SLACK_API_URL}/chat.${message.isPrivate ? "postEphemeral" : "postMessage"}`;
  const user = message.isPrivate ? reply.user : undefined;
  const body = { ...createSlackContent(message), channel: reply.channel, thread_ts: reply.thread, user };
  return callSlack(settings, url, body, settings.SLACK_BOT_TOKEN);
}

export const slack: ChatAdapter<z.infer<typeof SlackVariables>, SlackReplyTarget> = {
  secretSetting: "SLACK_SIGNING_SECRET",
  variables: SlackVariables,

  async isAuthentic({ body, getHeader }, { SLACK_SIGNING_SECRET }) {
    const timestamp = getHeader("x-slack-request-timestamp");
    const digest = createHmac("sha256", SLACK_SIGNING_SECRET).update(`v0:${timestamp}:`).update(body).digest("hex");
    return isRecentTimestamp(timestamp) && (await isSameSecret(getHeader("x-slack-signature"), `v0=${digest}`));
  },

  parseRequest(request, settings) {
    const body = request.body.toString();
    if (request.getHeader("content-type").includes("json")) return parseEvent(body);
    const { ssl_check, payload, ...fields } = Object.fromEntries(new URLSearchParams(body));
    if (ssl_check) return new Response();
    return payload ? parseButtonClick(payload, request, settings) : parseSlashCommand(fields);
  },

  canFit: (blocks) => renderPlainText(blocks).length <= MAX_CHARS,

  async send(reply, message, settings) {
    if (!reply.responseUrl || (reply.thread && settings.SLACK_BOT_TOKEN)) return postAsBot(reply, message, settings);
    const visibility = { response_type: message.isPrivate ? "ephemeral" : "in_channel", replace_original: false };
    return callSlack(settings, reply.responseUrl, { ...createSlackContent(message), ...visibility }).catch((error) => {
      if (!error.isFinal) throw error;
      // A response_url expires after five messages or 30 minutes. Without a bot token, retry: a click renews it.
      if (settings.SLACK_BOT_TOKEN) return postAsBot(reply, message, settings);
      throw new DeliveryError(error.message);
    });
  },
};
