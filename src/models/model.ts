import type { LanguageModel, ModelMessage } from "ai";
import type { PriceFunction } from "../policy/budget.ts";

/** A model with its provider, credentials and price resolved. */
export interface Model {
  /** In the format of the MODEL setting: provider/name. */
  id: string;
  createLanguageModel(): LanguageModel | Promise<LanguageModel>;
  price: PriceFunction;
  /** The maximum token count of one image. */
  imageTokens: number;
  timeoutMs: number;
  provider: ModelProvider;
  /** Redacted from error messages, because providers sometimes echo it. */
  apiKey?: string;
}

/** US dollars per million tokens, which equals microdollars per token. */
export interface Rates {
  input: number;
  output: number;
}

export interface ModelConnection {
  apiKey?: string;
  baseURL?: string;
  /** The Worker's bindings and variables. */
  env: Record<string, unknown>;
  /** What ambit charges for the model, before any discount for cached tokens. */
  rates: Rates;
}

/** Creates one vendor's models and describes their credentials and prices. */
export interface ModelProvider {
  /** Called before each request. Import the vendor's library here, so that an unused provider is never loaded. */
  create(name: string, connection: ModelConnection): LanguageModel | Promise<LanguageModel>;
  /** The environment variables that may hold the API key, in order of precedence. Makes a key required. */
  keyVariable?: string | string[];
  /** Makes the key optional although `keyVariable` is set. */
  isKeyOptional?: boolean;
  /** Describes any other missing setting, as a phrase that completes "MODEL needs ...". */
  lacks?(connection: ModelConnection): string | undefined;
  /** The provider's id in the price list, "free", or a function that returns a model's rates. */
  prices?: string | ((name: string) => Rates | undefined);
  /** The price of a cache write as a multiple of the input rate, for rates that are not from the price list. */
  cacheWriteFactor?: number;
  /** Provider options for the last message, for providers whose prompt caching is opt-in. */
  cacheMarker?: ModelMessage["providerOptions"];
  /** The maximum token count of one image. */
  imageTokens?: number | ((name: string) => number | undefined);
}
