import { z } from "zod";
import type { Settings } from "../../policy/settings.ts";
import { truncateWithEllipsis } from "../../policy/text.ts";
import { isSameSecret } from "../auth/caller.ts";
import { callChatApi } from "./call-chat-api.ts";
import type { ChatAdapter, ChatBlock } from "./chat-adapter.ts";
import { createApiUrlSchema, createIdListSchema, escapeMarkup, parsePayload } from "./chat-adapter.ts";

const MAX_CHARS = 4096;
// Telegram ignores entities beyond this count, and a mention without its <code> would notify the user.
const MAX_ENTITIES = 100;
const MAX_ALERT_BYTES = 190;

const TelegramVariables = z.object({
  TELEGRAM_WEBHOOK_SECRET: z.string().regex(/^[\w-]{1,256}$/, "use up to 256 letters, digits, _ or -"),
  TELEGRAM_BOT_TOKEN: z
    .string({ error: "set it to the token from @BotFather" })
    .regex(/^\d+:[\w-]+$/, "expected the token from @BotFather, such as 123456:ABC-def"),
  TELEGRAM_CHATS: createIdListSchema("expected chat ids, which are numbers such as -1001234567890"),
  TELEGRAM_BOT_NAME: z
    .string()
    .transform((name) => name.replace(/^@/, "").toLowerCase())
    .optional(),
  TELEGRAM_API_URL: createApiUrlSchema("https://api.telegram.org"),
});
type TelegramSettings = Settings & z.infer<typeof TelegramVariables>;

interface TelegramReplyTarget {
  chat: number;
  user: number;
  message: number;
  topic?: number;
}

const User = z.object({ id: z.number(), is_bot: z.boolean().optional() });
const TelegramMessage = z.object({
  message_id: z.number(),
  message_thread_id: z.number().optional(),
  is_topic_message: z.boolean().optional(),
  chat: z.object({ id: z.number(), type: z.string().optional() }),
  from: User.optional(),
  text: z.string().optional(),
  reply_to_message: z.object({ message_id: z.number(), from: User.optional() }).optional(),
});
type TelegramMessage = z.infer<typeof TelegramMessage>;
const Update = z.object({
  update_id: z.number(),
  message: TelegramMessage.optional(),
  callback_query: z
    .object({ id: z.string(), from: User, message: TelegramMessage.optional(), data: z.string().default("") })
    .optional(),
});
const TelegramResponse = z.object({
  ok: z.boolean(),
  description: z.string().optional(),
  parameters: z.object({ retry_after: z.number().optional() }).optional(),
  result: z.object({ message_id: z.number() }).optional().catch(undefined),
});

/** Wraps @name and /command in <code>, because Telegram otherwise turns them into mentions and buttons. */
const escapeText = (text: string): string =>
  escapeMarkup(text).replace(/(?:(?<!\w)@|(?<![\w/])\/)\w(?:[\w/.-]*\w)?/g, "<code>$&</code>");

function renderBlock(block: ChatBlock): string {
  if (block.kind === "code") return `<pre>${escapeMarkup(block.text)}</pre>`;
  if (block.kind === "quote") return `<blockquote>${escapeText(block.text)}</blockquote>`;
  if (block.kind !== "link") return escapeText(block.text);
  return `${escapeText(block.text)} <a href="${escapeMarkup(block.url).replaceAll('"', "%22")}">${block.label}</a>`.trim();
}

const renderHtml = (blocks: ChatBlock[]): string => blocks.map(renderBlock).join("\n");

function createReplyTarget(message: TelegramMessage, user: number): TelegramReplyTarget {
  const topic = message.is_topic_message ? message.message_thread_id : undefined;
  return { chat: message.chat.id, user, message: message.message_id, topic };
}

const createReplyParams = ({ chat, message, topic }: TelegramReplyTarget): object => ({
  chat_id: chat,
  message_thread_id: topic,
  reply_parameters: { message_id: message, allow_sending_without_reply: true },
});

const createContentParams = (blocks: ChatBlock[]): object => ({
  text: renderHtml(blocks),
  parse_mode: "HTML",
  link_preview_options: { is_disabled: true },
});

/** Returns the question text, or undefined if the message is not addressed to the bot. */
function extractQuestion(message: TelegramMessage, settings: TelegramSettings): string | undefined {
  const { text, chat, reply_to_message } = message;
  const [prefix = "", command, bot] = /^\s*(?:\/(\w+))?(?:@(\w+))?[:,]?/.exec(text ?? "") ?? [];
  const rest = text?.slice(prefix.length);
  const isNamed = bot !== undefined && bot.toLowerCase() === settings.TELEGRAM_BOT_NAME;
  if (command) {
    if (bot && settings.TELEGRAM_BOT_NAME && !isNamed) return undefined;
    if (/^ask$/i.test(command)) return rest;
    if (/^(?:start|help)$/i.test(command)) return "";
  } else if (isNamed) return rest;
  const isReply = settings.TELEGRAM_BOT_TOKEN.startsWith(`${reply_to_message?.from?.id}:`);
  return chat.type === "private" || isReply ? text : undefined;
}

async function callTelegram(settings: TelegramSettings, method: string, body: object): Promise<number | undefined> {
  const url = `${settings.TELEGRAM_API_URL}/bot${settings.TELEGRAM_BOT_TOKEN}/${method}`;
  const { body: responseBody, createError } = await callChatApi(settings, url, { body }, TelegramResponse);
  if (!responseBody.ok)
    throw createError(responseBody.description, { retryAfterSeconds: responseBody.parameters?.retry_after });
  return responseBody.result?.message_id;
}

export const telegram: ChatAdapter<z.infer<typeof TelegramVariables>, TelegramReplyTarget> = {
  secretSetting: "TELEGRAM_WEBHOOK_SECRET",
  variables: TelegramVariables,

  isAuthentic: ({ getHeader }, { TELEGRAM_WEBHOOK_SECRET }) =>
    isSameSecret(getHeader("x-telegram-bot-api-secret-token"), TELEGRAM_WEBHOOK_SECRET),

  // Rejections use HTTP 200, since Telegram redelivers on any other status. A response body can be a method call.
  parseRequest({ body, waitUntil }, settings) {
    const { update_id, message, callback_query: click } = parsePayload(Update, body.toString());
    const [sourceMessage, from] = click ? [click.message, click.from] : [message, message?.from];
    const text = click ? "" : message && extractQuestion(message, settings);
    if (!sourceMessage || !from || from.is_bot || text === undefined) return new Response();
    const reply = createReplyTarget(sourceMessage, from.id);
    const createClickResponse = (params: object): Response =>
      Response.json({ method: "answerCallbackQuery", callback_query_id: click?.id, ...params });
    const reject = (notice: string): Response => {
      if (click) return createClickResponse({ text: truncateWithEllipsis(notice, MAX_ALERT_BYTES), show_alert: true });
      const content = createContentParams([{ kind: "text", text: notice }]);
      return Response.json({ method: "sendMessage", ...createReplyParams(reply), ...content });
    };
    if (!settings.TELEGRAM_CHATS.includes(`${reply.chat}`))
      return reject(`This chat, ${reply.chat}, is not listed in TELEGRAM_CHATS.`);

    const common = { id: `${reply.chat}:${update_id}`, user: `${from.id}`, reply, reject };
    if (!click) {
      const parentThreadKey =
        sourceMessage.reply_to_message && `${reply.chat} ${sourceMessage.reply_to_message.message_id}`;
      return { ...common, text, parentThreadKey, acknowledge: () => new Response() };
    }
    return {
      ...common,
      value: click.data,
      acknowledge(confirmation) {
        const target = { chat_id: reply.chat, message_id: reply.message };
        if (confirmation) waitUntil(callTelegram(settings, "editMessageReplyMarkup", target));
        return createClickResponse({ text: confirmation });
      },
    };
  },

  canFit(blocks) {
    const text = renderHtml(blocks);
    return text.length <= MAX_CHARS && text.split("</").length <= MAX_ENTITIES;
  },

  async send(reply, { blocks, buttons, isPrivate }, settings) {
    const row = buttons?.map(({ label, value }) => ({ text: label, callback_data: value }));
    const messageId = await callTelegram(settings, "sendMessage", {
      ...(isPrivate ? { chat_id: reply.user } : createReplyParams(reply)),
      ...createContentParams(blocks),
      reply_markup: row && { inline_keyboard: [row] },
    });
    return `${isPrivate ? reply.user : reply.chat} ${messageId}`;
  },
};
