import { join } from "node:path";
import { parseEnv } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { call, scriptedModel, startAmbit, startSite } from "../../src/client/testing/index.ts";
import { createUserProject, findExample } from "../support/doc-examples.ts";
import { createAnswerCall } from "../support/test-environment.ts";
import { QUESTION, QUOTE, startConfigurableService } from "./configurable.ts";
import { chat, gemini, messages, responses, USAGE } from "./protocols.ts";

const { ambit, site, chromium, configure, ask } = await startConfigurableService();
const KEY = "sk-never-shown";
const ANSWER = createAnswerCall(`${site.origin}/`, QUOTE);
const BEARER = { authorization: `Bearer ${KEY}` };
const GEMMA = "@cf/google/gemma-4-26b-a4b-it";

// `base` is the path of MODEL_BASE_URL as a user would write it. `rates` are for input, cached input and output.
const PROVIDERS = {
  openai: { name: "gpt-6-sol", protocol: responses, base: "/v1", path: "/v1/responses", rates: [2, 0.2, 10] },
  azure: {
    name: "gpt-5-mini",
    protocol: responses,
    path: "/openai/v1/responses",
    headers: { "api-key": KEY },
    rates: [0.25, 0.025, 2],
  },
  anthropic: {
    name: "claude-sonnet-5",
    protocol: messages,
    path: "/v1/messages",
    headers: { "x-api-key": KEY, "anthropic-version": "2023-06-01" },
    rates: [2, 0.2, 10],
  },
  google: {
    name: "gemini-3.5-flash",
    protocol: gemini,
    path: "/v1beta/models/gemini-3.5-flash:generateContent",
    headers: { "x-goog-api-key": KEY },
    rates: [1.5, 0.15, 9],
  },
  xai: { name: "grok-4.3", protocol: responses, base: "/v1", path: "/v1/responses", rates: [1.25, 0.2, 2.5] },
  groq: { name: "openai/gpt-oss-120b", base: "/v1", rates: [0.15, 0.075, 0.6] },
  cerebras: { name: "gpt-oss-120b", base: "/v1/", rates: [0.35, 0.35, 0.75] },
  deepseek: { name: "deepseek-flash", base: "/v1", rates: [0.3, 0.006, 1.2] },
  openrouter: { name: "anthropic/claude-sonnet-5", base: "/v1", rates: [2, 0.2, 10] },
  ollama: { name: "qwen3:8b", rates: [0, 0, 0] },
  "workers-ai": { name: GEMMA, base: "/v1", rates: [0.1, 0.1, 0.3] },
  compatible: { name: "any", base: "/v1/chat/completions", variables: { MODEL_PRICE: "1/5" }, rates: [1, 1, 5] },
};

/** Configures the service to use a mock of `provider`. A step with a `status` is returned as an error response. */
async function mockProvider(provider, steps, overrides = () => ({})) {
  const { name, protocol = chat, base = "", path = "/v1/chat/completions", variables } = PROVIDERS[provider];
  const bodies = [];
  const server = await startSite({
    [path](request, response) {
      const body = JSON.parse(request.body);
      const validationError = protocol.validateRequest(body);
      const planned = steps[bodies.push(body) - 1] ?? steps.at(-1);
      const step = validationError ? { status: 400, body: { error: { message: validationError } } } : planned;
      response.writeHead(step.status ?? 200, { "content-type": "application/json", ...step.headers });
      response.end(JSON.stringify(step.status ? step.body : protocol.createResponse(step, body)));
    },
  });
  onTestFinished(server.close);
  const settings = { MODEL: `${provider}/${name}`, MODEL_API_KEY: KEY, MODEL_BASE_URL: server.origin + base };
  expect(await configure({ ...settings, ...variables, ...overrides(server.origin) })).toBeUndefined();
  return { bodies, requests: server.requests, protocol };
}

const completed = { status: "completed", answer: QUOTE };
const getEvents = async (run, kind) => (await ambit.events(run.id)).filter(({ type }) => type === kind);

// Provider-specific fields expected in the second request.
const statelessFields = {
  store: false,
  input: expect.arrayContaining([expect.objectContaining({ encrypted_content: "SEALED-THOUGHT" })]),
};
const PROVIDER_FIELDS = {
  openai: statelessFields,
  azure: statelessFields,
  xai: statelessFields,
  openrouter: {
    provider: { data_collection: "deny", max_price: { prompt: 2, completion: 10 } },
    cache_control: { type: "ephemeral" },
  },
  "workers-ai": { messages: expect.arrayContaining([expect.objectContaining({ role: "assistant", content: "" })]) },
};

test.each(Object.keys(PROVIDERS))("%s calls tools and is charged for its token usage", async (provider) => {
  const { bodies, requests, protocol } = await mockProvider(provider, [call("read"), ANSWER]);
  const run = await ask();
  expect(run).toMatchObject(completed);
  const { rates, headers = BEARER } = PROVIDERS[provider];
  const cost = (USAGE.input - USAGE.cached) * rates[0] + USAGE.cached * rates[1] + USAGE.output * rates[2];
  expect(run.usage).toMatchObject({
    inputTokens: 2 * USAGE.input,
    cachedInputTokens: 2 * USAGE.cached,
    outputTokens: 2 * USAGE.output,
    costMicros: 2 * Math.ceil(cost - 1e-6) + 0,
  });
  expect(requests[0].headers).toMatchObject(headers);
  expect(protocol.getToolNames(bodies[0])).toEqual(expect.arrayContaining(["read", "answer"]));
  expect(protocol.getMaxTokens(bodies[0])).toBe(4096);
  expect(bodies[1]).toMatchObject(PROVIDER_FIELDS[provider] ?? {});
  if (protocol !== chat) expect(requests[1].body).toContain("SEALED-THOUGHT");
});

test.each([
  ["openai", /"input_image".*"detail":"high"/, 3001],
  ["azure", /"input_image".*"detail":"high"/, 10_077],
  ["anthropic", /"type":"image".*"media_type":"image\/jpeg"/, 4800],
  ["google", /"inlineData":\{"mimeType":"image\/jpeg"/, 2400],
  ["workers-ai", /"image_url".*data:image\/jpeg/, 16_384],
])("%s receives a screenshot, reserved at its maximum image tokens", async (provider, imagePattern, tokens) => {
  const { requests } = await mockProvider(provider, [call("screenshot"), ANSWER]);
  const run = await ask({ permissions: ["screenshot"] });
  expect(run).toMatchObject(completed);
  expect(requests[1].body).toMatch(imagePattern);
  const [before, after] = await getEvents(run, "model_call");
  expect(after.reservedMicros - before.reservedMicros).toBeGreaterThan(tokens * PROVIDERS[provider].rates[0]);
});

test.each([
  ["deepseek", { reasoning_content: "Let me look." }],
  ["openrouter", { reasoning_details: [{ type: "reasoning.encrypted", data: "SEALED-THOUGHT" }] }],
])("%s receives its reasoning in the next request", async (provider, message) => {
  const { bodies } = await mockProvider(provider, [{ ...call("read"), message }, ANSWER]);
  expect(await ask()).toMatchObject(completed);
  expect(bodies[1].messages.find(({ role }) => role === "assistant")).toMatchObject(message);
});

describe("anthropic", () => {
  test("sets cache_control on the last message and charges for cache writes", async () => {
    const usage = {
      input_tokens: 10,
      cache_creation_input_tokens: 2000,
      cache_read_input_tokens: 0,
      output_tokens: 50,
    };
    const { bodies, requests } = await mockProvider("anthropic", [
      { ...call("read"), usage },
      { ...ANSWER, usage },
    ]);
    expect((await ask()).usage).toMatchObject({ inputTokens: 4020, costMicros: 2 * (10 * 2 + 2000 * 2.5 + 50 * 10) });
    for (const [index, body] of bodies.entries()) {
      expect(body.messages.at(-1).content.at(-1).cache_control).toEqual({ type: "ephemeral" });
      expect(requests[index].body.match(/cache_control/g)).toHaveLength(1);
    }
    const getCachedPrefix = ({ system, tools, messages }) => [system, tools, messages[0].content[0].text];
    expect(getCachedPrefix(bodies[1])).toEqual(getCachedPrefix(bodies[0]));
  });

  test("receives a valid history after malformed, empty and truncated responses", async () => {
    const thinking = { type: "thinking", thinking: "Hm", signature: "SEALED-THOUGHT" };
    const { bodies } = await mockProvider("anthropic", [
      {
        calls: [
          ["goto", "{broken"],
          ["fly", {}],
          ["read", {}],
        ],
      },
      { content: [] },
      call("goto", { url: site.origin }),
      { content: [thinking] },
      call("read", { focus: "library" }),
      {
        content: [
          { type: "redacted_thinking", data: "REDACTED" },
          { type: "text", text: "\n" },
        ],
      },
      ANSWER,
    ]);
    expect(await ask()).toMatchObject(completed);
    expect(bodies[1].messages[1].content.map(({ type }) => type)).toEqual([
      "thinking",
      "tool_use",
      "tool_use",
      "tool_use",
    ]);
    expect(bodies[1].messages[2].content[0].content).toContain("invalid_input");
  });

  test.each([
    ["claude-haiku-4-5-20251001", undefined],
    ["claude-fable-5-1", { block_binding: { prefix_mismatch_behavior: "drop_block" } }],
  ])("%s receives the block_binding option only if it validates thinking blocks", async (model, thinking) => {
    const { bodies } = await mockProvider("anthropic", [ANSWER]);
    expect(await ask({ model })).toMatchObject(completed);
    expect([bodies[0].model, bodies[0].thinking]).toEqual([model, thinking]);
  });
});

test("google continues after a malformed function call", async () => {
  await mockProvider("google", [{}, ANSWER]);
  expect(await ask()).toMatchObject(completed);
});

test("charges for reasoning tokens that appear only in total_tokens", async () => {
  await mockProvider("compatible", [
    { ...ANSWER, usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 510 } },
  ]);
  expect((await ask()).usage).toMatchObject({ outputTokens: 410, costMicros: 100 + 410 * 5 });
});

test("workers-ai uses the AI binding without an API key", async () => {
  const { bodies, requests } = await mockProvider(
    "workers-ai",
    [{ status: 429, body: { internalCode: 3040 } }, ANSWER],
    (origin) => ({
      ...parseEnv(findExample("docs/models.md", "Workers AI").code),
      MODEL_API_KEY: "",
      MODEL_BASE_URL: "",
      AI: `${origin}/v1/chat/completions`,
    }),
  );
  expect(await ask()).toMatchObject({ ...completed, usage: { costMicros: 1150 } });
  expect(bodies[1].binding).toMatchObject({ model: GEMMA, options: { returnRawResponse: true } });
  expect([bodies[1].model, requests[1].headers.authorization]).toEqual([undefined, undefined]);
});

describe("errors", () => {
  const retryNowHeaders = { "retry-after": "0" };
  const createAnthropicError = (type, message, details) => ({ type: "error", error: { type, message, details } });
  const createGoogleQuotaError = (...details) => ({
    error: { code: 429, status: "RESOURCE_EXHAUSTED", message: "Quota", details },
  });
  const createRetryInfo = (retryDelay) => ({ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay });

  test.each([
    ["anthropic", 429, createAnthropicError("rate_limit_error", "Slow down"), false],
    ["anthropic", 529, createAnthropicError("overloaded_error", "Overloaded"), false],
    ["google", 429, createGoogleQuotaError(createRetryInfo("0.01s")), false, {}],
    ["openai", 429, { error: { message: "Rate limit", code: "rate_limit_exceeded" } }, false],
    [
      "cerebras",
      503,
      { message: "Busy", type: "too_many_requests_error", param: "queue", code: "queue_exceeded" },
      false,
    ],
    [
      "groq",
      400,
      { error: { message: "Failed to call a function.", type: "invalid_request_error", code: "tool_use_failed" } },
      true,
    ],
    ["compatible", 524, "A timeout occurred", true],
  ])("retries %s after HTTP %i", async (provider, status, body, isCharged, headers = retryNowHeaders) => {
    await mockProvider(provider, [{ status, body, headers }, ANSWER]);
    const run = await ask();
    expect(run).toMatchObject({ ...completed, usage: { modelCalls: 2 } });
    const [[attempt], [failure]] = [await getEvents(run, "model_call"), await getEvents(run, "model_failure")];
    expect(failure.costMicros).toBe(isCharged ? attempt.reservedMicros : 0);
  });

  test.each([
    [
      "anthropic",
      429,
      createAnthropicError("rate_limit_error", "Monthly limit", { error_code: "enforced_spend_limit_reached" }),
      "Monthly limit",
    ],
    [
      "anthropic",
      401,
      createAnthropicError("authentication_error", `invalid x-api-key ${KEY}`),
      "[key] Check the API key.",
    ],
    ["openai", 429, { error: { message: "Check your plan", code: "insufficient_quota" } }, "Check your plan"],
    ["google", 429, createGoogleQuotaError(createRetryInfo("7200s")), "Quota"],
    [
      "google",
      429,
      createGoogleQuotaError({ violations: [{ quotaId: "GenerateRequestsPerDayPerProject" }] }, createRetryInfo("3s")),
      "Quota",
    ],
    ["xai", 429, { code: "Exhausted", error: "Your team reached its monthly spending limit." }, "spending limit"],
    ["deepseek", 402, { error: { message: "Insufficient Balance" } }, "Insufficient Balance"],
    ["openrouter", 404, { error: { code: 404, message: "No endpoints found" } }, "No endpoints found"],
    [
      "workers-ai",
      429,
      { success: false, errors: [{ code: 3036, message: "Daily allocation used" }] },
      "Daily allocation",
    ],
  ])(
    "%s HTTP %i fails the run with the provider's message, without a retry or a charge",
    async (provider, status, body, expectedMessage) => {
      await mockProvider(provider, [{ status, body }]);
      const run = await ask();
      expect(run).toMatchObject({ reason: "model_error", usage: { modelCalls: 1, costMicros: 0 } });
      expect(run.message).toContain(expectedMessage);
      expect(JSON.stringify([run, await ambit.events(run.id), ambit.logs])).not.toContain(KEY);
    },
  );
});

describe("settings", () => {
  test.each([
    [{ MODEL: "gpt-5-mini" }, /^MODEL: .*not provider\/name.*workers-ai/],
    [{ MODEL: "google/gemini-3.5-flash" }, /needs a key\. Set MODEL_API_KEY or GEMINI_API_KEY/],
    [{ MODEL: "openai/gpt-unheard-of", OPENAI_API_KEY: KEY }, /price.*not known.*MODEL_PRICE/],
    [{ MODEL: "azure/gpt-5-mini", AZURE_API_KEY: KEY }, /needs an endpoint\. Set MODEL_BASE_URL/],
    [{ MODEL: `workers-ai/${GEMMA}` }, /needs an \[ai\] binding/],
    [
      { MODEL: "groq/openai/gpt-oss-20b", MODEL_API_KEY: KEY, PLANNER_MODEL: "openai/gpt-5" },
      /^PLANNER_MODEL: .*Set OPENAI_API_KEY/,
    ],
  ])("rejects %j and names the fix", async (variables, message) => {
    expect(await configure(variables)).toMatch(message);
  });

  test("accepts the documented settings regardless of whitespace and case", async () => {
    const { MODEL, ...rest } = parseEnv(findExample("docs/models.md", "Models").code);
    const { requests } = await mockProvider("anthropic", [ANSWER], () => ({
      ...rest,
      MODEL: ` ${MODEL.replace("anthropic/", "Anthropic / ")}\n`,
      MODEL_API_KEY: "",
    }));
    expect(await ask()).toMatchObject({ ...completed, model: MODEL });
    expect(requests[0].headers["x-api-key"]).toBe(rest.ANTHROPIC_API_KEY);
  });

  test("rejects a request for another provider's model or for a model without a price", async () => {
    const { requests } = await mockProvider("google", [ANSWER]);
    for (const model of ["openai/gpt-5", "gemini-9", "google/gemini-3.8-flash/../../files"])
      await expect(ask({ model })).rejects.toThrow(/returned 400.*model: /);
    expect(requests).toEqual([]);
  });
});

test("the documented custom provider answers and is charged at its own rates", async () => {
  const model = await scriptedModel(ANSWER);
  onTestFinished(model.close);
  const { code } = findExample("docs/models.md", "Your own provider", {
    replace: {
      "ambit/worker": getPackagePath("src/worker/index.ts"),
      "@ai-sdk/openai-compatible": getPackagePath("node_modules/@ai-sdk/openai-compatible/dist/index.js"),
      "https://llm.example.com": model.origin,
    },
  });
  const customAmbit = await startAmbit({
    worker: join(createUserProject({ "worker.ts": code }), "worker.ts"),
    variables: { MODEL: "acme/large", ACME_API_KEY: KEY, BROWSER_PROVIDER: "cdp", BROWSER_CDP_URL: chromium.wsUrl },
  });
  onTestFinished(customAmbit.stop);
  const { usage, ...run } = await customAmbit.run({ question: QUESTION, origins: [site.origin] });
  expect(run).toMatchObject({ ...completed, model: "acme/large" });
  expect(usage.costMicros).toBe(usage.inputTokens * 1 + usage.outputTokens * 4);
});
