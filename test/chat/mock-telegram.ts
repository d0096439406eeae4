import { startMockService } from "./mock-service.ts";

const [BOT, SECRET] = [4242, "telegram-secret"];
const TOKEN = `${BOT}:test-token`;
const LISTED = Array.from({ length: 100 }, (_, index) => index + 1001);
const MARKUP = /<\/?(?:a|code|pre|blockquote)(?: href="([^"]*)")?>/g;

const createErrorResponse = (error_code, description, parameters?) => ({
  status: error_code,
  body: { ok: false, error_code, description, parameters },
});

/** Starts a mock Telegram Bot API that sends updates and also executes a method in a webhook response. */
export async function startTelegram() {
  const service = await startMockService("telegram", {
    rateLimit: createErrorResponse(429, "Too Many Requests: retry after 2", { retry_after: 2 }),
    permanent: createErrorResponse(403, "Forbidden: bot was kicked from the group chat"),
  });
  let count = 0;
  /** A user's private messages are recorded in the chat that the user last wrote in. */
  const lastChats = new Map();
  const methods = {
    sendMessage(body) {
      const to = service.chats.has(`${body.chat_id}`) ? undefined : `${body.chat_id}`;
      const chat = to ? lastChats.get(to) : service.chats.get(`${body.chat_id}`);
      if (to && chat.isStranger)
        return createErrorResponse(403, "Forbidden: bot can't initiate conversation with a user");
      const row = body.reply_markup?.inline_keyboard[0] ?? [];
      const bare = body.text.replace(MARKUP, "");
      if (/[<>]|&(?!amp;|lt;|gt;)/.test(bare)) return createErrorResponse(400, "Bad Request: can't parse entities");
      if (bare.length > 4096) return createErrorResponse(400, "Bad Request: message is too long");
      if (row.some(({ callback_data }) => Buffer.byteLength(callback_data) > 64))
        return createErrorResponse(400, "Bad Request: BUTTON_DATA_INVALID");
      if (chat.failures.length > 0) return chat.failures.shift();
      const text = body.text
        .replace(MARKUP, (_, url) => (url ? `${url} ` : ""))
        .replace(/&(amp|lt|gt);/g, (_, name) => ({ amp: "&", lt: "<", gt: ">" })[name]);
      const buttons = Object.fromEntries(row.map(({ text, callback_data }) => [text, callback_data]));
      chat.messages.push({ id: ++count, text, buttons, to, body });
      return { body: { ok: true, result: { message_id: count } } };
    },
    editMessageReplyMarkup({ chat_id, message_id }) {
      service.chats.get(`${chat_id}`).messages.find(({ id }) => id === message_id).buttons = {};
      return { body: { ok: true, result: true } };
    },
  };
  for (const [name, method] of Object.entries(methods))
    service.route(`/bot${TOKEN}/${name}`, (_, body) => method(body));

  const createUpdate = (chat, user, fields) => {
    const body = JSON.stringify({ update_id: ++count, ...fields });
    lastChats.set(user, chat);
    return async ({ isForged = false, query = undefined } = {}) => {
      const secret = { "x-telegram-bot-api-secret-token": isForged ? "another" : SECRET };
      const response = await service.deliver(body, { "content-type": "application/json", ...secret }, query);
      const { method, text, show_alert } = response.body ?? {};
      if (method === "sendMessage") methods.sendMessage(response.body);
      if (show_alert) chat.messages.push({ text, buttons: {}, to: user });
      return response;
    };
  };
  const createMessage = (chat, text, user = "1", more = {}) => {
    const posted = { message_id: ++count, chat: { id: +chat.id, type: "supergroup" }, from: { id: +user }, text };
    return createUpdate(chat, user, { message: { ...posted, ...more } });
  };
  return Object.assign(service, {
    variables: {
      TELEGRAM_BOT_TOKEN: TOKEN,
      TELEGRAM_WEBHOOK_SECRET: SECRET,
      TELEGRAM_BOT_NAME: "@Ambit_Bot",
      TELEGRAM_CHATS: LISTED.join(),
      TELEGRAM_API_URL: service.origin,
    },
    createMessage,
    createQuestion: (chat, text, user = "1") => createMessage(chat, `/ask ${text}`, user),
    createReply: (chat, { id }, text) =>
      createMessage(chat, text, "1", { reply_to_message: { message_id: id, from: { id: BOT } } }),
    click(chat, { id }, data, user = "1") {
      const clicked = { message_id: id, chat: { id: +chat.id } };
      return createUpdate(chat, user, {
        callback_query: { id: `${++count}`, from: { id: +user }, message: clicked, data },
      })();
    },
  });
}
