import type { ModelProvider } from "./model.ts";
import { createChatCompletionsModel, withAnthropicOptions, withOpenAiOptions, withOptions } from "./sdk-models.ts";
import { workersAi } from "./workers-ai.ts";

export type ModelProviders = Record<string, ModelProvider>;

// gpt-4o-mini at high detail (8 tiles), the largest image cost among OpenAI's models.
const MAX_OPENAI_IMAGE_TOKENS = 48_169;

/** The other high-detail limits are 2,500 patches at 1.2 tokens each, and 2,048 pixels square at 2.46 per patch. */
function getOpenAiImageTokens(name: string): number {
  if (name.includes("4o-mini")) return MAX_OPENAI_IMAGE_TOKENS;
  return /^gpt-(?:5\.[4-9]|[6-9])/.test(name) ? 3001 : 10_077;
}

/** Vendors' clients take a base URL without the API version, and the AI SDK takes one with it. Both are accepted. */
function addApiVersion(baseURL: string, version: string): string {
  const url = baseURL.replace(/\/+$/, "");
  return /\/v\d\w*$/.test(url) ? url : `${url}/${version}`;
}

/** Each `create` imports its library dynamically, so that an unused provider is never loaded. */
export const BUILT_IN_PROVIDERS: ModelProviders = {
  openai: {
    create: async (name, { apiKey, baseURL }) =>
      withOpenAiOptions((await import("@ai-sdk/openai")).createOpenAI({ apiKey, baseURL })(name)),
    keyVariable: "OPENAI_API_KEY",
    prices: "openai",
    cacheWriteFactor: 1.25,
    imageTokens: getOpenAiImageTokens,
  },
  // `name` is a deployment name. It has a listed price only if it equals the name of the deployed model.
  azure: {
    async create(name, { apiKey, baseURL = "" }) {
      // The Azure portal shows the resource URL without a path.
      const url = new URL(baseURL).pathname === "/" ? new URL("/openai/v1", baseURL).href : baseURL;
      return withOpenAiOptions((await import("@ai-sdk/azure")).createAzure({ apiKey, baseURL: url })(name));
    },
    keyVariable: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"],
    lacks: ({ baseURL }) =>
      baseURL ? undefined : "an endpoint. Set MODEL_BASE_URL to https://RESOURCE.openai.azure.com.",
    prices: "azure",
    cacheWriteFactor: 1.25,
    imageTokens: getOpenAiImageTokens,
  },
  anthropic: {
    async create(name, { apiKey, baseURL }) {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      return withAnthropicOptions(createAnthropic({ apiKey, baseURL: baseURL && addApiVersion(baseURL, "v1") })(name));
    },
    keyVariable: "ANTHROPIC_API_KEY",
    prices: "anthropic",
    cacheWriteFactor: 1.25,
    cacheMarker: { anthropic: { cacheControl: { type: "ephemeral" } } },
    // Larger images are scaled down to 4,784 patches, and the content block adds a few tokens.
    imageTokens: 4800,
  },
  google: {
    async create(name, { apiKey, baseURL }) {
      const { createGoogle } = await import("@ai-sdk/google");
      return createGoogle({ apiKey, baseURL: baseURL && addApiVersion(baseURL, "v1beta") })(name);
    },
    keyVariable: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
    prices: "google",
    // Gemini 2.5 uses 256 tokens for the full image and about 2,048 for its crops. Later models use 1,120.
    imageTokens: 2400,
  },
  xai: {
    create: async (name, { apiKey, baseURL }) =>
      withOptions((await import("@ai-sdk/xai")).createXai({ apiKey, baseURL })(name), { xai: { store: false } }),
    keyVariable: "XAI_API_KEY",
    prices: "x-ai",
  },
  groq: {
    create: async (name, { apiKey, baseURL }) => (await import("@ai-sdk/groq")).createGroq({ apiKey, baseURL })(name),
    keyVariable: "GROQ_API_KEY",
    prices: "groq",
  },
  cerebras: {
    create: async (name, { apiKey, baseURL }) =>
      (await import("@ai-sdk/cerebras")).createCerebras({ apiKey, baseURL })(name),
    keyVariable: "CEREBRAS_API_KEY",
    prices: "cerebras",
  },
  deepseek: {
    create: async (name, { apiKey, baseURL }) =>
      (await import("@ai-sdk/deepseek")).createDeepSeek({ apiKey, baseURL })(name),
    keyVariable: "DEEPSEEK_API_KEY",
    prices: "deepseek",
  },
  openrouter: {
    create: async (name, { apiKey, baseURL, rates }) =>
      (await import("@openrouter/ai-sdk-provider")).createOpenRouter({ apiKey, baseURL }).chat(name, {
        // Hosts of one model differ in price. `max_price` excludes those that would exceed the reserved cost.
        provider: { data_collection: "deny", max_price: { prompt: rates.input, completion: rates.output } },
        cache_control: name.includes("anthropic/") ? { type: "ephemeral" } : undefined,
      }),
    keyVariable: "OPENROUTER_API_KEY",
    prices: "openrouter",
    cacheWriteFactor: 1.25,
    // OpenAI's models choose the image detail themselves here, so the maximum applies.
    imageTokens: (name) => (name.includes("openai/") ? MAX_OPENAI_IMAGE_TOKENS : undefined),
  },
  ollama: {
    create: (name, { apiKey, baseURL = "http://127.0.0.1:11434" }) =>
      createChatCompletionsModel(name, { apiKey, baseURL: addApiVersion(baseURL, "v1") }),
    prices: "free",
  },
  "workers-ai": workersAi,
  // Any Chat Completions endpoint. Its prices are unknown, so it requires MODEL_PRICE.
  compatible: {
    create: (name, { apiKey, baseURL = "" }) => createChatCompletionsModel(name, { apiKey, baseURL }),
    lacks: ({ baseURL }) => (baseURL ? undefined : "an endpoint. Set MODEL_BASE_URL."),
  },
};
