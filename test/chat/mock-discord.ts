import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { startMockService } from "./mock-service.ts";

const [APPLICATION, GUILD, TOKEN] = ["100", "200", "discord-bot-token"];
const EPHEMERAL = 64;

const getButtons = ({ components }) =>
  Object.fromEntries((components?.[0]?.components ?? []).map(({ label, custom_id }) => [label, custom_id]));

/** Starts a mock Discord API that signs interactions and serves their webhooks and channel messages. */
export async function startDiscord() {
  const service = await startMockService("discord", {
    rateLimit: { status: 429, body: { message: "You are being rate limited.", retry_after: 2.0, global: false } },
    permanent: { status: 403, body: { message: "Missing Permissions", code: 50013 } },
  });
  const [keys, otherKeys] = [generateKeyPairSync("ed25519"), generateKeyPairSync("ed25519")];
  const recordMessage = (chat, body, to?) => {
    const text = body.content.replace(/\\(.)/g, "$1");
    chat.messages.push({ text, buttons: getButtons(body), to, body });
  };
  const accept = (chat, { headers }, body, to?) => {
    if (!headers["user-agent"].startsWith("DiscordBot (")) return { status: 403, body: "Blocked" };
    if (!body.content || body.content.length > 2000) return { status: 400, body: { message: "Invalid Form Body" } };
    if (chat.failures.length > 0) return chat.failures.shift();
    recordMessage(chat, body, to);
    return { body: { id: "1" } };
  };
  const sendJson = (payload, { ageSeconds = 0, isForged = false, query = undefined } = {}) => {
    const [body, timestamp] = [JSON.stringify(payload), `${Math.floor(Date.now() / 1000) - ageSeconds}`];
    const signature = sign(null, Buffer.from(timestamp + body), (isForged ? otherKeys : keys).privateKey);
    const signed = { "x-signature-timestamp": timestamp, "x-signature-ed25519": signature.toString("hex") };
    return service.deliver(body, { "content-type": "application/json", ...signed }, query);
  };
  const createInteraction = (chat, user, fields, clicked?) => {
    const token = randomUUID();
    let state = "unknown";
    const handleWebhook = (request, body) => {
      if (state === "unknown") return { status: 404, body: { message: "Unknown Webhook", code: 10015 } };
      if (chat.isExpired) return { status: 401, body: { message: "Invalid Webhook Token", code: 50027 } };
      // The first message after a deferred response replaces it, and is public regardless of its flags.
      const isPrivate = request.method === "POST" && state !== "thinking" && body.flags & EPHEMERAL;
      const response = accept(chat, request, body, isPrivate ? user : undefined);
      if (!response.status) state = "answered";
      return response;
    };
    for (const path of ["", "/messages/@original"])
      service.route(`/webhooks/${APPLICATION}/${token}${path}`, handleWebhook);
    service.route(`/channels/${chat.id}/messages`, (request, body) =>
      request.headers.authorization === `Bot ${TOKEN}` ? accept(chat, request, body) : { status: 401, body: {} },
    );
    const location = { application_id: APPLICATION, guild_id: GUILD, channel_id: chat.id };
    const payload = { id: randomUUID(), token, ...location, member: { user: { id: user } }, ...fields };
    return async (options?) => {
      const response = await sendJson(payload, options);
      const { type, data } = response.body;
      if (state === "unknown" && type) state = type === 5 ? "thinking" : "answered";
      if (type === 4) recordMessage(chat, data, data.flags & EPHEMERAL ? user : undefined);
      if (type === 7) clicked.buttons = getButtons(data);
      return response;
    };
  };
  return Object.assign(service, {
    variables: {
      DISCORD_PUBLIC_KEY: Buffer.from(keys.publicKey.export({ format: "jwk" }).x, "base64url").toString("hex"),
      DISCORD_GUILDS: ` 199, ${GUILD} `,
      DISCORD_BOT_TOKEN: TOKEN,
      DISCORD_API_URL: service.origin,
    },
    sendJson,
    createQuestion(chat, value, user = "1", more = {}) {
      const data = { name: "ask", options: [{ name: "question", type: 3, value }] };
      return createInteraction(chat, user, { type: 2, data, ...more });
    },
    click: (chat, message, custom_id, user = "1") =>
      createInteraction(chat, user, { type: 3, data: { custom_id, component_type: 2 } }, message)(),
  });
}
