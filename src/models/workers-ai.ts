import { getSettings } from "../policy/settings.ts";
import type { ModelConnection, ModelProvider } from "./model.ts";
import { createChatCompletionsModel, type EndpointSettings } from "./sdk-models.ts";

interface AiBinding {
  run(model: string, input: object, options: AiOptions): Promise<Response>;
}

// AI Gateway logs complete requests unless this header disables logging.
const NO_LOG_HEADERS = { "cf-aig-collect-log": "false" };

/** The binding has the same request and response format as the REST endpoint, so it replaces `fetch`. */
function createBindingSettings(binding: AiBinding): EndpointSettings {
  return {
    baseURL: "https://workers-ai.invalid",
    fetch(_, init) {
      const { model, ...input } = JSON.parse(String(init?.body));
      const signal = init?.signal ?? undefined;
      return binding.run(model, input, { returnRawResponse: true, extraHeaders: NO_LOG_HEADERS, signal });
    },
  };
}

function getEndpointSettings({ apiKey, baseURL, env }: ModelConnection): EndpointSettings | undefined {
  if (env.AI && !baseURL) return createBindingSettings(env.AI as AiBinding);
  const account = getSettings(env).variables.CLOUDFLARE_ACCOUNT_ID;
  const url = baseURL ?? (account && `https://api.cloudflare.com/client/v4/accounts/${account}/ai/v1`);
  const headers = { ...NO_LOG_HEADERS, "cf-aig-gateway-id": "default" };
  return url && apiKey ? { baseURL: url, apiKey, headers } : undefined;
}

// The input schemas of some Workers AI models reject a message whose content is null.
const replaceNullContent = (message: { content: unknown }): object => ({ ...message, content: message.content ?? "" });

export const workersAi: ModelProvider = {
  create: (name, connection) =>
    createChatCompletionsModel(name, {
      ...(getEndpointSettings(connection) as EndpointSettings),
      transformRequestBody: (body) => ({ ...body, messages: body.messages.map(replaceNullContent) }),
    }),
  keyVariable: "CLOUDFLARE_API_TOKEN",
  isKeyOptional: true,
  lacks: (connection) =>
    getEndpointSettings(connection)
      ? undefined
      : 'an [ai] binding named "AI", or else MODEL_API_KEY with CLOUDFLARE_ACCOUNT_ID or MODEL_BASE_URL.',
  prices: "cloudflare",
};
