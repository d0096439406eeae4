// Creates AI SDK models, and wraps them with the request options that a provider requires.
import type { OpenAICompatibleProviderSettings } from "@ai-sdk/openai-compatible";
import type { LanguageModel, LanguageModelMiddleware, ModelMessage } from "ai";
import { defaultSettingsMiddleware, wrapLanguageModel } from "ai";

type SdkModel = Parameters<typeof wrapLanguageModel>[0]["model"];
export type EndpointSettings = Omit<OpenAICompatibleProviderSettings, "name">;

// By default, the newest OpenAI models keep an image at its original size, which costs up to 36,000 tokens.
const HIGH_DETAIL_MIDDLEWARE: LanguageModelMiddleware = {
  transformParams: async ({ params }) => ({
    ...params,
    prompt: params.prompt.map((message) => {
      if (message.role !== "user") return message;
      const providerOptions = { openai: { imageDetail: "high" }, azure: { imageDetail: "high" } };
      const content = message.content.map((part) => (part.type === "file" ? { ...part, providerOptions } : part));
      return { ...message, content };
    }),
  }),
};

export async function createChatCompletionsModel(name: string, settings: EndpointSettings): Promise<LanguageModel> {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({ ...settings, name: "compatible" })(name);
}

/** Adds `providerOptions` to every request to `model`. */
export function withOptions(model: SdkModel, providerOptions: ModelMessage["providerOptions"]): LanguageModel {
  return wrapLanguageModel({ model, middleware: defaultSettingsMiddleware({ settings: { providerOptions } }) });
}

/** The Responses API stores prompts unless `store` is false. Reasoning is then sent back encrypted in the history. */
export function withOpenAiOptions(model: SdkModel): LanguageModel {
  return withOptions(wrapLanguageModel({ model, middleware: HIGH_DETAIL_MIDDLEWARE }), { openai: { store: false } });
}

/**
 * Claude 5.1 and later reject a thinking block if any earlier content has changed, and ambit truncates old tool
 * results. Earlier models have no such check, and some endpoints reject the option for them.
 */
export function withAnthropicOptions(model: SdkModel): LanguageModel {
  const [, major, minor = 0] = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)\b)?/i.exec(model.modelId) ?? [];
  const thinking = { blockBinding: { prefixMismatchBehavior: "drop_block" } };
  return Number(`${major}.${minor}`) >= 5.1 ? withOptions(model, { anthropic: { thinking } }) : model;
}
