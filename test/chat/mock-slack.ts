import { createHmac, randomUUID } from "node:crypto";
import { startMockService } from "./mock-service.ts";

const [SECRET, TOKEN, BOT] = ["slack-signing-secret", "xoxb-test", "UBOT"];
const RESPONSE_URL_USES = 5;

function getText(blocks = []) {
  const inline = blocks.filter(({ type }) => type === "rich_text").map(({ elements }) => elements[0].elements);
  return inline.map((elements) => elements.map(({ text, url }) => url ?? text).join("")).join("\n");
}

const isValid = ({ text, blocks = [] }) =>
  text?.length <= 4000 && blocks.length <= 50 && !JSON.stringify(blocks).includes('"text":""');

/** Starts a mock Slack API that signs requests and serves response_url, chat.postMessage and chat.postEphemeral. */
export async function startSlack() {
  const service = await startMockService("slack", {
    rateLimit: { status: 429, headers: { "retry-after": "2" }, body: { ok: false, error: "ratelimited" } },
    permanent: { status: 200, body: { ok: false, error: "is_archived" } },
  });
  const recordMessage = (chat, body, to) => {
    const actions = body.blocks?.find(({ type }) => type === "actions")?.elements ?? [];
    const buttons = Object.fromEntries(actions.map(({ text, value }) => [text.text, value]));
    chat.messages.push({ text: getText(body.blocks), buttons, to, body });
  };
  for (const method of ["postMessage", "postEphemeral"]) {
    service.route(`/api/chat.${method}`, ({ headers }, body) => {
      const chat = service.chats.get(body.channel);
      if (headers.authorization !== `Bearer ${TOKEN}`) return { body: { ok: false, error: "invalid_auth" } };
      if (!chat || !isValid(body)) return { body: { ok: false, error: chat ? "invalid_blocks" : "channel_not_found" } };
      if (chat.failures.length > 0) return chat.failures.shift();
      recordMessage(chat, body, method === "postEphemeral" ? body.user : undefined);
      return { body: { ok: true, ts: `${Date.now() / 1000}` } };
    });
  }
  const createResponseUrl = (chat, user, original?) => {
    let uses = 0;
    return service.route(`/commands/${randomUUID()}`, (_, body) => {
      if (chat.failures.length > 0) return chat.failures.shift();
      if (++uses > RESPONSE_URL_USES || chat.isExpired) return { status: 404, body: { ok: false, error: "used_url" } };
      if (!isValid(body)) return { status: 400, body: { ok: false, error: "invalid_blocks" } };
      if (body.replace_original) original.buttons = {};
      else recordMessage(chat, body, body.response_type === "in_channel" ? undefined : user);
      return { body: "ok" };
    });
  };
  const deliver = (body, type, { ageSeconds = 0, isForged = false, headers = {}, query } = {}) => {
    const timestamp = `${Math.floor(Date.now() / 1000) - ageSeconds}`;
    const hmac = createHmac("sha256", isForged ? "another secret" : SECRET).update(`v0:${timestamp}:${body}`);
    const signed = { "x-slack-request-timestamp": timestamp, "x-slack-signature": `v0=${hmac.digest("hex")}` };
    return service.deliver(body, { "content-type": type, ...signed, ...headers }, query);
  };
  const sendForm = (fields, options?) =>
    deliver(`${new URLSearchParams(fields)}`, "application/x-www-form-urlencoded", options);
  const sendJson = (body, options?) => deliver(JSON.stringify(body), "application/json", options);

  return Object.assign(service, {
    variables: { SLACK_SIGNING_SECRET: SECRET, SLACK_BOT_TOKEN: TOKEN, SLACK_API_URL: `${service.origin}/api/` },
    sendForm,
    sendJson,
    createQuestion(chat, text, user = "1") {
      const fields = { command: "/ask", text, user_id: user, channel_id: chat.id, trigger_id: randomUUID() };
      const response_url = createResponseUrl(chat, user);
      return async (options?) => {
        const response = await sendForm({ ...fields, response_url }, options);
        if (response.body?.text) chat.messages.push({ text: response.body.text, buttons: {}, to: user });
        return response;
      };
    },
    createEvent(chat, text, more = {}) {
      const event = { type: "app_mention", user: "1", text, channel: chat.id, ts: "100.1", ...more };
      const envelope = {
        type: "event_callback",
        event_id: randomUUID(),
        authorizations: [{ user_id: BOT }],
        event,
      };
      return (options?) => sendJson(envelope, options);
    },
    click(chat, message, value, user = "1") {
      const payload = {
        type: "block_actions",
        trigger_id: randomUUID(),
        user: { id: user },
        channel: { id: chat.id },
        message: { blocks: message.body.blocks, thread_ts: message.body.thread_ts },
        actions: [{ type: "button", value }],
        response_url: createResponseUrl(chat, user, message),
      };
      return sendForm({ payload: JSON.stringify(payload) });
    },
  });
}
