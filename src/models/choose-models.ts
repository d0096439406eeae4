import { AmbitError, quoteForMessage, rejectField } from "../contract/errors.ts";
import { getSettings, READER } from "../policy/settings.ts";
import type { Model } from "./model.ts";
import { findPrice, getRates } from "./prices.ts";
import { BUILT_IN_PROVIDERS, type ModelProviders } from "./providers.ts";

export interface Models {
  model?: Model;
  planner?: Model;
}

type ModelField = "MODEL" | "PLANNER_MODEL" | "model";

// For a provider that documents no maximum: the highest image token count among open-weight models.
const DEFAULT_IMAGE_TOKENS = 16_384;
// Providers' documentation often shows a full endpoint URL, but the AI SDK appends this path itself.
const ENDPOINT_PATH = /\/(?:chat\/completions|responses|messages)\/?(?:\?.*)?$/;

const isReader = (id: string): boolean => id.toLowerCase() === READER;
const getProviderName = (id: string): string => (id.split("/")[0] ?? "").trim().toLowerCase();
const getModelName = (id: string): string => (id.includes("/") ? id.slice(id.indexOf("/") + 1).trim() : "");

function resolveModel(env: object, customProviders: ModelProviders, field: ModelField, requestedId: string): Model {
  const reject = (message: string): never => {
    throw new AmbitError(field === "model" ? "invalid_request" : "invalid_setting", `${field}: ${message}`);
  };
  const settings = getSettings(env);
  const entries = Object.entries({ ...BUILT_IN_PROVIDERS, ...customProviders });
  const providers = new Map(entries.map(([key, provider]) => [key.toLowerCase(), provider]));
  const [provider, name] = [providers.get(getProviderName(requestedId)), getModelName(requestedId)];
  const providerNames = [...providers.keys()].join(", ");
  if (!provider || !name)
    return reject(`${quoteForMessage(requestedId)} is not provider/name. The providers are ${providerNames}.`);
  const id = `${getProviderName(requestedId)}/${name}`;

  // MODEL's key and endpoint are never sent to another provider.
  const isMain = getProviderName(id) === getProviderName(settings.MODEL);
  const keyVariables = [provider.keyVariable ?? []].flat();
  const keyNames = isMain ? ["MODEL_API_KEY", ...keyVariables] : keyVariables;
  const apiKey = keyNames.map((variable) => settings.variables[variable]).find(Boolean);
  if (provider.keyVariable && !provider.isKeyOptional && !apiKey)
    reject(`${id} needs a key. Set ${keyNames.join(" or ")}.`);

  const fix =
    field === "model"
      ? "Choose another model."
      : `Check its name, or set ${field}_PRICE to INPUT/OUTPUT, in US dollars per million tokens.`;
  const configuredRates = field === "model" ? undefined : settings[`${field}_PRICE`];
  const price =
    findPrice(provider, name, configuredRates) ??
    reject(`the price of ${id} is not known, so cost limits cannot be enforced. ${fix}`);
  const baseURL = isMain ? settings.MODEL_BASE_URL?.replace(ENDPOINT_PATH, "") : undefined;
  const connection = { apiKey, baseURL, env: env as Record<string, unknown>, rates: getRates(price) };
  const missingSetting = provider.lacks?.(connection);
  const note = isMain ? "" : " MODEL_API_KEY and MODEL_BASE_URL apply only to the provider of MODEL.";
  if (missingSetting) reject(`${id} needs ${missingSetting}${note}`);

  const { imageTokens } = provider;
  return {
    id,
    createLanguageModel: () => provider.create(name, connection),
    price,
    imageTokens: (typeof imageTokens === "function" ? imageTokens(name) : imageTokens) ?? DEFAULT_IMAGE_TOKENS,
    provider,
    apiKey,
    timeoutMs: settings.MODEL_TIMEOUT_MS,
  };
}

/** Resolves a run's models from the settings and its `requested` model. A run that uses the reader has none. */
export function chooseModels(env: object, customProviders: ModelProviders = {}, requested?: string): Models {
  const { MODEL, PLANNER_MODEL } = getSettings(env);
  if (isReader(requested ?? MODEL)) return {};
  const unavailable = `${quoteForMessage(requested ?? MODEL)} is not available`;
  if (isReader(MODEL)) rejectField("model", `${unavailable}, because this service has no MODEL set. Use "reader".`);
  const main = resolveModel(env, customProviders, "MODEL", MODEL);
  const planner = PLANNER_MODEL ? resolveModel(env, customProviders, "PLANNER_MODEL", PLANNER_MODEL) : undefined;
  const provider = getProviderName(MODEL);
  const id = requested?.includes("/") ? requested : `${provider}/${requested}`;
  if (requested === undefined || `${getProviderName(id)}/${getModelName(id)}` === main.id)
    return { model: main, planner };
  if (getProviderName(id) !== provider)
    rejectField("model", `${unavailable}. Use "reader" or another model of this service's provider: ${provider}/NAME.`);
  return { model: resolveModel(env, customProviders, "model", id), planner };
}
