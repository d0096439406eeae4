import { Buffer } from "node:buffer";
import { z } from "zod";
import { callChatApi } from "./call-chat-api.ts";
import type { ChatAdapter, ChatBlock, ChatMessage } from "./chat-adapter.ts";
import { createApiUrlSchema, createIdListSchema, isRecentTimestamp, parsePayload } from "./chat-adapter.ts";
import { createNoticeMessage } from "./messages.ts";

const MAX_CHARS = 2000;
const INTERACTION = { ping: 1, command: 2, click: 3 };
const RESPONSE = { pong: 1, message: 4, thinking: 5, unchanged: 6, update: 7 };
const FLAGS = { noEmbeds: 4, ephemeral: 64 };
const BUTTON_STYLES = { plain: 2, primary: 3, danger: 4 };
const USER_AGENT = "DiscordBot (ambit, 1)";

const DiscordVariables = z.object({
  DISCORD_PUBLIC_KEY: z
    .string()
    .regex(/^[0-9a-f]{64}$/i, "expected the application's Public Key: 64 hexadecimal digits"),
  DISCORD_GUILDS: createIdListSchema("expected server ids, which are numbers"),
  DISCORD_BOT_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, "expected the token without a prefix or spaces")
    .optional(),
  DISCORD_API_URL: createApiUrlSchema("https://discord.com/api/v10"),
});

interface DiscordReplyTarget {
  /** The interaction's webhook path. It contains a token that is valid for 15 minutes. */
  webhook: string;
  channel?: string;
}

const User = z.object({ id: z.string() });
const Interaction = z.object({
  id: z.string(),
  application_id: z.string(),
  token: z.string(),
  guild_id: z.string().optional(),
  channel_id: z.string().optional(),
  member: z.object({ user: User }).optional(),
  data: z.object({
    custom_id: z.string().optional(),
    options: z.array(z.object({ value: z.unknown().optional() })).optional(),
  }),
});
const ErrorResponse = z.object({ message: z.string().optional(), retry_after: z.number().optional() });

/** Escapes formatting, mentions, masked links, emoji names, and heading and list markers. */
const escapeMarkdown = (text: string): string =>
  text.replace(/[\\*_~`|<>[\]@#]|:(?=\S)|(?<=^[ \t]{0,20})[-+]|(?<=^[ \t]{0,20}\d{1,9})\./gm, "\\$&");

function renderBlock(block: ChatBlock): string {
  // Code blocks have no escapes, so a zero-width space prevents backticks from closing the block.
  if (block.kind === "code") return `\`\`\`\n${block.text.replaceAll("`", "`\u200b")}\n\`\`\``;
  if (block.kind === "quote") return `> ${escapeMarkdown(block.text).replaceAll("\n", "\n> ")}`;
  if (block.kind !== "link") return escapeMarkdown(block.text);
  const url = block.url.replace(/[()<>\\`]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return `${escapeMarkdown(block.text)} [${block.label}](<${url}>)`.trim();
}

const renderContent = (blocks: ChatBlock[]): string => blocks.map(renderBlock).join("\n");

function createMessageBody({ blocks, buttons, isPrivate }: ChatMessage): object {
  const components = buttons?.map(({ label, value, style }) => {
    return { type: 2, label, custom_id: value, style: BUTTON_STYLES[style ?? "plain"] };
  });
  return {
    content: renderContent(blocks),
    components: components ? [{ type: 1, components }] : [],
    allowed_mentions: { parse: [] },
    flags: FLAGS.noEmbeds | (isPrivate ? FLAGS.ephemeral : 0),
  };
}

const createRejectionResponse = (notice: string): Response =>
  Response.json({ type: RESPONSE.message, data: createMessageBody(createNoticeMessage(notice, true)) });

export const discord: ChatAdapter<z.infer<typeof DiscordVariables>, DiscordReplyTarget> = {
  secretSetting: "DISCORD_PUBLIC_KEY",
  variables: DiscordVariables,

  async isAuthentic({ body, getHeader }, { DISCORD_PUBLIC_KEY }) {
    const [timestamp, signature] = [getHeader("x-signature-timestamp"), getHeader("x-signature-ed25519")];
    if (!isRecentTimestamp(timestamp) || !/^[0-9a-f]{128}$/i.test(signature)) return false;
    const keyBytes = Buffer.from(DISCORD_PUBLIC_KEY, "hex");
    const key = await crypto.subtle.importKey("raw", keyBytes, "Ed25519", false, ["verify"]);
    const signed = Buffer.concat([Buffer.from(timestamp), body]);
    return crypto.subtle.verify("Ed25519", key, Buffer.from(signature, "hex"), signed);
  },

  parseRequest({ body }, { DISCORD_GUILDS }) {
    const { type, ...rest } = parsePayload(z.looseObject({ type: z.number() }), body.toString());
    if (type === INTERACTION.ping) return Response.json({ type: RESPONSE.pong });
    if (type !== INTERACTION.command && type !== INTERACTION.click)
      return createRejectionResponse("I take commands and clicks only.");
    const { id, application_id, token, guild_id, channel_id, member, data } = parsePayload(Interaction, rest);
    if (!guild_id || !member) return createRejectionResponse("I answer only inside a server.");
    if (!DISCORD_GUILDS.includes(guild_id))
      return createRejectionResponse(`This server, ${guild_id}, is not listed in DISCORD_GUILDS.`);
    const webhook = `webhooks/${encodeURIComponent(application_id)}/${encodeURIComponent(token)}`;
    const reply = { webhook, channel: channel_id };
    const event = { id, user: member.user.id, reply, reject: createRejectionResponse };
    if (type === INTERACTION.command) {
      const text = data.options?.map(({ value }) => value).find((value) => typeof value === "string") ?? "";
      return { ...event, text, acknowledge: () => Response.json({ type: RESPONSE.thinking }) };
    }
    // Removes only the buttons, because the run's next message may already have replaced the text.
    const withoutButtons = { type: RESPONSE.update, data: { components: [], allowed_mentions: { parse: [] } } };
    return {
      ...event,
      value: data.custom_id ?? "",
      acknowledge: (confirmation) => Response.json(confirmation ? withoutButtons : { type: RESPONSE.unchanged }),
    };
  },

  canFit: (blocks) => renderContent(blocks).length <= MAX_CHARS,

  /** A run has one public message, which each update edits. The edit is idempotent. */
  async send({ webhook, channel }, message, settings) {
    const { DISCORD_API_URL, DISCORD_BOT_TOKEN } = settings;
    const sendRequest = (method: string, path: string, headers = {}) => {
      const request = { method, body: createMessageBody(message), headers: { "user-agent": USER_AGENT, ...headers } };
      return callChatApi(settings, `${DISCORD_API_URL}/${path}`, request, ErrorResponse);
    };
    let response = await (message.isPrivate
      ? sendRequest("POST", webhook)
      : sendRequest("PATCH", `${webhook}/messages/@original`));
    const hasExpired = response.status === 401;
    // A token gets 404 until Discord has received the webhook response, and a click can replace an expired token.
    const isTransient = response.status === 404 || (hasExpired && !DISCORD_BOT_TOKEN);
    if (hasExpired && DISCORD_BOT_TOKEN && channel && !message.isPrivate)
      response = await sendRequest("POST", `channels/${encodeURIComponent(channel)}/messages`, {
        authorization: `Bot ${DISCORD_BOT_TOKEN}`,
      });
    if (response.status < 300) return undefined;
    const { message: detail, retry_after } = response.body;
    throw response.createError(detail, { isFinal: isTransient ? false : undefined, retryAfterSeconds: retry_after });
  },
};
