import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { runExample } from "../support/doc-examples.ts";
import { createAnswerCall, GIVE_UP_CALL, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { startDiscord } from "./mock-discord.ts";
import { startSlack } from "./mock-slack.ts";
import { startTelegram } from "./mock-telegram.ts";

const services = await Promise.all([startSlack(), startDiscord(), startTelegram()]);
const [slack, discord, telegram] = services;
const { ambit, model, site, origins, addPage } = await startTestEnvironment({
  variables: Object.assign(
    { API_KEYS: "team:test-key,other:other-key" },
    ...services.map(({ variables }) => variables),
  ),
});
for (const service of services) service.ambitUrl = ambit.url;

const QUOTE = "The office opens at nine.";
const startUrl = addPage(`<title>Hours</title><p>${QUOTE}</p>`, "/hours");
const form = addPage("<form method=post action=/orders><input name=item value=ink><button>Place order</button></form>");
const orders = addPage("<p>Order received.</p>", "/orders");
await ambit.api("PUT", "/v1/presets/chat", { origins, startUrl, permissions: ["act"] });
await ambit.api("PUT", "/v1/profiles/member", { origins });
await ambit.api("PUT", "/v1/presets/profile", { origins, startUrl, permissions: ["act"], profile: "member" });
await ambit.api("PUT", "/v1/presets/secrets", {
  origins,
  startUrl,
  permissions: ["act"],
  secrets: { pin: { value: "secret-pin-7", origins } },
});
await ambit.api("PUT", "/v1/presets/reader", { origins, permissions: ["act"], model: "reader" });
const WATCH_URL = /http:[\w/.:-]+/;

const createAnswer = (text) => createAnswerCall(startUrl, QUOTE, { answer: text });
const read = call("read");
const findRuns = async (question) =>
  (await ambit.api("GET", "/v1/runs?limit=100")).body.runs.filter((run) => run.question === question);
const waitForDeliveries = (question, last) =>
  vi.waitFor(async () => {
    const events = (await ambit.events((await findRuns(question))[0].id)).filter(({ type }) => type === "delivery");
    expect(events.at(-1).message).toMatch(last);
    return events;
  }, WAIT_OPTIONS);
test("deduplicates redeliveries, posts a watch link, and retries the answer after HTTP 429", async () => {
  const watched = Promise.withResolvers();
  model.script((_, latest) => watched.promise.then(() => (latest.includes(QUOTE) ? createAnswer("At nine.") : read)));
  const requests = await Promise.all(
    services.map(async (service) => {
      const [chat, question] = [service.createChat(), `When does it open, ${service.name}?`];
      const deliver = service.createQuestion(chat, question);
      expect(await Promise.all([deliver(), deliver()])).toMatchObject([{ status: 200 }, { status: 200 }]);
      const [watchUrl] = (await chat.waitForMessage("I am working on it.")).text.match(/http:[\w/.:-]+/);
      expect((await fetch(watchUrl)).status).toBe(200);
      chat.failures.push(service.errors.rateLimit);
      return { service, chat, question, deliver };
    }),
  );
  watched.resolve();
  for (const { service, chat, question, deliver } of requests) {
    const { text, to } = await chat.waitForMessage("At nine.");
    expect(to).toBeUndefined();
    for (const part of [QUOTE, "Hours", `${startUrl}#:~:text=`]) expect(text).toContain(part);
    const [limited, sent] = (await waitForDeliveries(question, /Sent the ending/)).slice(-2);
    expect(limited).toMatchObject({ to: service.name, ok: false, message: expect.stringContaining("429") });
    expect(Date.parse(sent.at) - Date.parse(limited.at)).toBeGreaterThan(1500);
    expect((await deliver()).status).toBe(200);
    expect(await findRuns(question)).toMatchObject([{ labels: { chat: service.name, asker: "1" } }]);
    expect(chat.messages).toHaveLength(2);
  }
});

test("revokes the channel's watch link before a user can sign in", async () => {
  const chat = slack.createChat();
  const linkSeen = Promise.withResolvers();
  model.script(() => linkSeen.promise.then(() => call("handoff", { kind: "login", message: "Please sign in." })));
  await slack.createQuestion(chat, "What do I owe?")();
  const [watchUrl] = (await chat.waitForMessage("I am working on it.")).text.match(WATCH_URL);
  linkSeen.resolve();
  await chat.waitForMessage("controls the browser");
  expect((await fetch(watchUrl)).status).toBe(404);
  await ambit.api("POST", `/v1/runs/${(await findRuns("What do I owe?"))[0].id}/cancel`);
});

test("revokes the channel's watch link when a resume adds secrets, and rejects a reply with URL credentials", async () => {
  const chat = slack.createChat();
  const linkSeen = Promise.withResolvers();
  const order = [call("goto", { url: form }), call("click", { role: "button", name: "Place order" })];
  model.script(
    () => linkSeen.promise.then(() => read),
    ...order,
    () => new Promise(() => {}),
  );
  await slack.createQuestion(chat, "Order with my PIN.")();
  const [watchUrl] = (await chat.waitForMessage("I am working on it.")).text.match(WATCH_URL);
  linkSeen.resolve();
  await chat.waitForMessage("I need your approval.");
  const path = `/v1/runs/${(await findRuns("Order with my PIN."))[0].id}`;
  const resume = (fields) => ambit.api("POST", `${path}/resume`, { approve: true, ...fields });
  const { body } = await resume({ message: `Use ${site.origin.replace("//", "//ada:hunter2@")}` });
  expect(body.error.message).toMatch(/^message: a URL must not contain a user name/);
  expect((await fetch(watchUrl)).status).toBe(200);
  expect((await resume({ secrets: { pin: { value: "secret-pin-8", origins } } })).status).toBe(200);
  expect((await fetch(watchUrl)).status).toBe(404);
  await ambit.api("POST", `${path}/cancel`);
});

describe.each(services)("$name", (service) => {
  test("accepts an approval only from the asker and only for the button's own request", async () => {
    const chat = service.createChat();
    const order = [call("goto", { url: form }), call("click", { role: "button", name: "Place order" })];
    model.script(...order, ...order, GIVE_UP_CALL);
    const countPosts = () =>
      site.requests.filter(({ method, path }) => method === "POST" && orders.endsWith(path)).length;
    const before = countPosts();
    await service.createQuestion(chat, "Order ink twice.")();
    const first = await chat.waitForMessage("I need your approval.");
    const { Approve } = first.buttons;
    expect(first.text).toContain(`POST ${orders}`);

    await service.click(chat, first, Approve, "2");
    expect((await chat.waitForMessage("Only the person who asked can do that")).to).toBe("2");
    expect(countPosts()).toBe(before);
    await service.click(chat, first, Approve);
    const second = await chat.waitForMessage("I need your approval.", 1);
    await service.click(chat, first, Approve);
    await chat.waitForMessage("no longer waiting");
    await service.click(chat, second, second.buttons.Deny);
    expect((await chat.waitForMessage("the request was denied")).to).toBeUndefined();
    expect(countPosts()).toBe(before + 1);
  });

  test("sends a handoff's control link to the asker only", async () => {
    const chat = service.createChat();
    model.script(call("handoff", { kind: "login", message: "Please sign in." }), GIVE_UP_CALL);
    await service.createQuestion(chat, "What is my balance?")();
    const notice = await chat.waitForMessage("Please sign in.");
    expect(notice.text).not.toContain("/watch/");
    expect(await chat.waitForMessage("controls the browser")).toMatchObject({
      to: "1",
      text: expect.stringContaining("/watch/"),
    });
    await service.click(chat, notice, notice.buttons["Send me the link"], "2");
    await service.click(chat, notice, notice.buttons["Send me the link"]);
    await chat.waitForMessage("controls the browser", 1);
    await service.click(chat, notice, notice.buttons["Done, go on"]);
    expect((await chat.waitForMessage("I could not find an answer")).text).toContain("The site does not say.");
    expect(chat.findMessages("controls the browser").map(({ to }) => to)).toEqual(["1", "1"]);
  });

  test.each(["profile", "secrets"])("sends the watch link of a run with %s to the asker only", async (preset) => {
    const chat = service.createChat();
    const linkSeen = Promise.withResolvers();
    const handoff = call("handoff", { kind: "login", message: "Please sign in." });
    model.script(() => linkSeen.promise.then(() => handoff));
    await service.createQuestion(chat, "What is on my account?")({ query: `?preset=${preset}` });
    const { text, to } = await chat.waitForMessage("/watch/");
    linkSeen.resolve();
    expect(to).toBe("1");
    expect((await fetch(text.match(WATCH_URL)[0])).status).toBe(200);
    const pause = await chat.waitForMessage("Please sign in.");
    await chat.waitForMessage("controls the browser");
    await service.click(chat, pause, pause.buttons.Cancel);
    await chat.waitForMessage("This was cancelled.");
    expect(chat.findMessages("/watch/").map((message) => message.to)).toEqual(["1", "1"]);
  });

  test("rejects an invalid signature, and explains why a question cannot run", async () => {
    const chat = service.createChat();
    expect((await service.createQuestion(chat, "Forged?")({ isForged: true })).status).toBe(401);
    await service.createQuestion(chat, "  ")();
    await chat.waitForMessage("Write your question");
    await service.createQuestion(chat, "Forged?")({ query: "?preset=missing" });
    await chat.waitForMessage('There is no preset named "missing"');
    await service.createQuestion(chat, "Forged?")({ query: "?preset=reader" });
    await chat.waitForMessage('"act" needs a model');
    await service.createQuestion(chat, "Forged?")({ query: "" });
    await chat.waitForMessage("set ALLOWED_ORIGINS");
    expect(await findRuns("Forged?")).toEqual([]);
  });

  test("retries after HTTP 502, and logs a permanent error without retrying", async () => {
    const [chat, question] = [service.createChat(), `Refused by ${service.name}?`];
    chat.failures.push(
      { status: 502, body: "<h1>Bad gateway</h1>" },
      service.errors.permanent,
      service.errors.permanent,
    );
    model.script(GIVE_UP_CALL);
    await service.createQuestion(chat, question)();
    const failures = await waitForDeliveries(question, /not be retried/);
    expect(failures.map(({ message }) => message).join()).toContain("502");
    expect(JSON.stringify([failures, ambit.logs])).not.toMatch(/test-token|xoxb|\/webhooks\/|\/commands\//);
    await ambit.wait((await findRuns(question))[0].id);
  });
});

test.each([slack, discord])(
  "$name rejects a stale timestamp, and posts as the bot after the reply target expires",
  async (service) => {
    const chat = Object.assign(service.createChat(), { isExpired: true });
    for (const ageSeconds of [360, -360])
      expect((await service.createQuestion(chat, "Old?")({ ageSeconds })).status).toBe(401);
    model.script({ status: 401 });
    await service.createQuestion(chat, "Late?")();
    expect((await chat.waitForMessage("The language model failed.")).text).not.toContain("Scripted error");
  },
);

describe("Slack", () => {
  test("responds to URL verification and the SSL check", async () => {
    expect((await slack.sendJson({ type: "url_verification", challenge: "abc" })).body).toEqual({ challenge: "abc" });
    expect((await slack.sendForm({ ssl_check: "1" })).status).toBe(200);
    expect((await slack.sendForm({ text: "No more than this." })).status).toBe(400);
  });

  test("answers a mention in its thread, even on a retry, and handles follow-ups there", async () => {
    const chat = slack.createChat();
    const retry = { headers: { "x-slack-retry-num": "3", "x-slack-retry-reason": "http_timeout" } };
    model.script(read, createAnswer("First answer."));
    await slack.createEvent(chat, `<@UBOT>: Is 8 &lt; 9 on <${startUrl}|this page>?`)(retry);
    expect((await chat.waitForMessage("First answer.")).body).toMatchObject({ thread_ts: "100.1" });
    expect(await findRuns(`Is 8 < 9 on ${startUrl}?`)).toHaveLength(1);

    model.script(call("handoff", { kind: "question", message: "Which day?" }), read, createAnswer("Second answer."));
    const inThread = { thread_ts: "100.1", ts: "100.2" };
    const followUp = slack.createEvent(chat, "<@UBOT> And at the weekend?", inThread);
    await followUp();
    await chat.waitForMessage("Which day?");
    expect(JSON.stringify(model.requests[0].messages)).toContain("First answer.");
    await followUp(retry);
    await slack.createEvent(chat, "Overheard.", { ...inThread, type: "message", user: "2" })();
    await slack.createEvent(chat, "Overheard.", { ...inThread, bot_id: "B1" })();
    const reply = slack.createEvent(chat, "Saturday.", { ...inThread, type: "message" });
    await reply();
    await chat.waitForMessage("Second answer.");
    expect(JSON.stringify(model.requests[1].messages)).toContain("They say: Saturday.");
    await Promise.all([reply(retry), followUp(retry)]);
    const runs = await Promise.all(["And at the weekend?", "Overheard.", "Saturday."].map(findRuns));
    expect(runs.map(({ length }) => length)).toEqual([1, 0, 0]);
  });

  test("treats a direct message as a question, and sends a rejection only once", async () => {
    const chat = slack.createChat();
    const deliver = slack.createEvent(chat, "x".repeat(8001), { type: "message", channel_type: "im" });
    await Promise.all([deliver(), deliver()]);
    await slack.createEvent(chat, "<@UBOT>")();
    await Promise.all([chat.waitForMessage("too long"), chat.waitForMessage("Write your question")]);
    expect(chat.messages).toHaveLength(2);
  });

  test("has a manifest that points every feature at the webhook", () => {
    const { features, settings } = JSON.parse(readFileSync("examples/slack-manifest.json", "utf8"));
    const { event_subscriptions: events, interactivity } = settings;
    const urls = [features.slash_commands[0].url, events.request_url, interactivity.request_url];
    expect(urls.map((url) => new URL(url).pathname)).toEqual(Array(3).fill("/hooks/slack"));
  });
});

test("responds to Discord's ping, and rejects unlisted servers and direct messages", async () => {
  expect((await discord.sendJson({ type: 1 })).body).toEqual({ type: 1 });
  const chat = discord.createChat();
  await discord.createQuestion(chat, "Unlisted?", "1", { guild_id: "999" })();
  await discord.createQuestion(chat, "Unlisted?", "1", { guild_id: undefined, member: undefined })();
  expect(chat.messages.map(({ text }) => text).join()).toMatch(/999, is not listed.*only inside a server/);
  expect(await findRuns("Unlisted?")).toEqual([]);
});

describe("Telegram", () => {
  test("rejects an unlisted chat, and ignores messages not addressed to the bot", async () => {
    const [unlisted, chat] = [telegram.createChat("-77"), telegram.createChat()];
    await telegram.createQuestion(unlisted, "Unlisted?")();
    await unlisted.waitForMessage("-77, is not listed");
    for (const text of ["Unlisted?", "/ask@other_bot Unlisted?", "@someone Unlisted?", "/weather Unlisted?", undefined])
      expect(await telegram.createMessage(chat, text)()).toEqual({ status: 200, body: undefined });
    expect(await findRuns("Unlisted?")).toEqual([]);
  });

  test("treats a reply as a follow-up, and reports a failed private message", async () => {
    const chat = Object.assign(telegram.createChat(), { isStranger: true });
    model.script(read, createAnswer("First answer."));
    await telegram.createMessage(chat, "@AMBIT_bot, which hours?")();
    const first = await chat.waitForMessage("First answer.");
    await waitForDeliveries("which hours?", /Sent the ending/);
    model.script(call("handoff", { kind: "login", message: "Please sign in." }));
    await telegram.createReply(chat, first, "And mine?")();
    const notice = await chat.waitForMessage("Please sign in.");
    expect(JSON.stringify(model.requests[0].messages)).toContain("First answer.");
    await telegram.click(chat, notice, notice.buttons["Send me the link"]);
    await chat.waitForMessage("Start a private chat with me");
    await telegram.click(chat, notice, notice.buttons.Cancel);
    await chat.waitForMessage("This was cancelled.");
    await vi.waitFor(() => expect(notice.buttons).toEqual({}), WAIT_OPTIONS);
    expect(chat.findMessages("controls the browser")).toEqual([]);
  });
});

test("runs the documented setup", async () => {
  const registered = [];
  const register = (_, body) => ({ body: { ok: registered.push(body) > 0 } });
  discord.route("/applications/100/commands", register);
  telegram.route(`/bot${telegram.variables.TELEGRAM_BOT_TOKEN}/setWebhook`, register);
  const replace = {
    "https://handbook.example.com": site.origin,
    "https://discord.com/api/v10": discord.origin,
    "https://api.telegram.org": telegram.origin,
  };
  const env = { ...discord.variables, ...telegram.variables, DISCORD_APPLICATION_ID: "100" };
  for (const heading of ["Set-up for all three", "Discord", "Telegram"])
    await runExample("docs/chat.md", heading, { ambit, replace, env });
  const [command, webhook] = registered;
  expect([command.options[0].type, webhook.secret_token]).toEqual([3, env.TELEGRAM_WEBHOOK_SECRET]);
  const chat = telegram.createChat();
  model.script(call("goto", { url: startUrl }), createAnswer("From the handbook."));
  await telegram.createQuestion(chat, "When does it open?")({ query: new URL(webhook.url).search });
  await chat.waitForMessage("From the handbook.");
});

test("answers a slash command after a crash without a bot token, and disables a webhook without its secret", async () => {
  const chat = slack.createChat();
  model.script(() => new Promise(() => {}), read, createAnswer("After the crash."));
  await slack.createQuestion(chat, "Still there?")();
  await vi.waitFor(() => expect(model.requests).toHaveLength(1), WAIT_OPTIONS);
  await ambit.restart({ SLACK_BOT_TOKEN: "", DISCORD_PUBLIC_KEY: "" });
  await ambit.wait((await findRuns("Still there?"))[0].id);
  await chat.waitForMessage("After the crash.");
  expect((await discord.sendJson({ type: 1 })).status).toBe(404);
});

test("names an invalid setting at startup", async () => {
  await expect(ambit.restart({ TELEGRAM_CHATS: "@team" })).rejects.toThrow(/^TELEGRAM_CHATS.*numbers/);
});
