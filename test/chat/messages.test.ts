import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as adapters from "../../src/worker/chat/adapters.ts";
import { decodeButtonPayload, encodeButtonPayload } from "../../src/worker/chat/buttons.ts";
import { createOutcomeMessage, createPauseMessage } from "../../src/worker/chat/messages.ts";

const MARKUP = [
  ...["<!channel>", "<!here|here>", "<@U1>", "<#C1>", "<https://a.example|bank>", "@everyone", "@some_user", "/start"],
  ...["*", "_", "~", "`", "```", "||", "\\", "[a](https://a.example)", "\n# ", "\n> ", "\n- ", "\n1. ", ":wave:"],
  ...["<b>", "</pre>", "&amp;", "&", '"', "日本語", "😀", " ", "word", "\n"],
];
const createHostileText = (maxLength) =>
  fc
    .tuple(fc.array(fc.constantFrom(...MARKUP), { maxLength: 12 }), fc.integer({ min: 1, max: 2000 }))
    .map(([parts, times]) => `a${parts.join("").repeat(times)}`.slice(0, maxLength).toWellFormed());
const url = "https://docs.example.com/a_(b)";
const source = fc.record({
  url: fc.constant(url),
  title: createHostileText(300),
  quote: createHostileText(2000),
  link: fc.nat(3000).map((length) => `${url}#:~:text=${"x".repeat(length)}`),
});
const answered = fc.record({
  answer: createHostileText(16_000),
  sources: fc.array(source, { minLength: 1, maxLength: 20 }),
});
const pending = fc.record({
  kind: fc.constantFrom("write", "login"),
  message: createHostileText(2000),
  body: createHostileText(16_000),
});

/** Returns the request body that the adapter sends for `message`. */
async function captureRequestBody(adapter, message) {
  const sent = vi.spyOn(globalThis, "fetch").mockResolvedValue(Response.json({ ok: true }));
  onTestFinished(() => sent.mockRestore());
  const api = "http://127.0.0.1";
  await adapter.send({ responseUrl: api }, message, { AMBIT_LOCAL: true, DISCORD_API_URL: api, TELEGRAM_API_URL: api });
  return JSON.parse(sent.mock.lastCall[1].body);
}

const CHECKS = {
  slack(body) {
    expect(body.text.length).toBeLessThanOrEqual(4000);
    expect(body.blocks.length).toBeLessThanOrEqual(50);
    expect(body.text).not.toMatch(/[<>]/);
    expect(JSON.stringify(body)).not.toMatch(/<[@#]|<!(channel|here)|<https|"type":"mrkdwn"|"text":""/);
  },
  discord({ content, allowed_mentions }) {
    expect(content.length).toBeLessThanOrEqual(2000);
    expect(allowed_mentions).toEqual({ parse: [] });
    const unescaped = content
      .replace(/^```\n(?:[^`]|`(?!`))*\n```$/m, "")
      .replace(/\\./g, "x")
      .replace(/\[docs\.example\.com\]\(<[^()<>]+>\)/g, "")
      .replace(/^> /gm, "");
    expect(unescaped).not.toMatch(/[*_~`|<>[\]@#]|:\S|^(- |\d+\. )/m);
  },
  telegram({ text }) {
    expect(text.length).toBeLessThanOrEqual(4096);
    expect(text.split("</").length).toBeLessThanOrEqual(101);
    const outsideCode = text
      .replace(/<(code|pre)>[^<]*<\/\1>/g, "x")
      .replace(/<\/?blockquote>|<a href="[^"]+">|<\/a>/g, "");
    expect(outsideCode).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)|(?<!\w)@\w|(?<![\w/])\/start/);
  },
};

describe.each(Object.entries(adapters))("%s", (name, adapter) => {
  const quick = { seed: 1, numRuns: 40 };

  test("keeps an answer within the length limit, with a source and no active markup", () =>
    fc.assert(
      fc.asyncProperty(answered, async (run) => {
        const body = await captureRequestBody(adapter, createOutcomeMessage(adapter, { reason: "answered", ...run }));
        CHECKS[name](body);
        expect(JSON.stringify(body)).toContain("https://docs.example.com/a_");
      }),
      quick,
    ));

  test("keeps a pause within the length limit, and marks a truncated request", () =>
    fc.assert(
      fc.asyncProperty(pending, async (fields) => {
        const pendingWrite = { id: "pending_0", method: "POST", url, expiresAt: new Date().toISOString(), ...fields };
        const body = await captureRequestBody(adapter, createPauseMessage(adapter, "run_0", pendingWrite, true));
        CHECKS[name](body);
        if (fields.kind === "write" && fields.body.trim().length > 4096)
          expect(JSON.stringify(body)).toMatch(/characters.omitted|too long to show/);
      }),
      quick,
    ));
});

test("encodes the run and pause ids in a button value of at most 64 bytes", () => {
  const payload = { action: "continue", runId: `run_${"0f".repeat(16)}`, pendingId: `pending_${"a0".repeat(16)}` };
  expect(encodeButtonPayload(payload).length).toBeLessThanOrEqual(64);
  expect(decodeButtonPayload(encodeButtonPayload(payload))).toEqual(payload);
  expect(decodeButtonPayload("erase:abc")).toBeUndefined();
});
