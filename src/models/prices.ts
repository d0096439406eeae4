import { calcPrice, type MatchLogic, type ModelInfo } from "@pydantic/genai-prices";
import type { PriceFunction, TokenCounts } from "../policy/budget.ts";
import type { ModelProvider, Rates } from "./model.ts";

const NO_TOKENS: TokenCounts = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
// Large enough to hide rounding, and too small to reach a higher price tier.
const SAMPLE_TOKENS = 10_000;
const SNAPSHOT_SUFFIX = /(?:[-@](?:latest|preview|exp|\d{2,}))+$/;

// The epsilon prevents a floating-point product such as 0.1 * 30 from rounding up to the next integer.
const roundUp = (micros: number): number => Math.max(0, Math.ceil(micros - 1e-7));

const createFlatPrice =
  (rates: Rates, cacheWriteFactor = 1): PriceFunction =>
  ({ input, cacheWrite, output }) =>
    roundUp((input + cacheWrite * (cacheWriteFactor - 1)) * rates.input + output * rates.output);

export function getRates(price: PriceFunction): Rates {
  const getRate = (kind: keyof Rates): number => price({ ...NO_TOKENS, [kind]: SAMPLE_TOKENS }) / SAMPLE_TOKENS;
  return { input: getRate("input"), output: getRate("output") };
}

function getAliases(match: MatchLogic): string[] {
  if ("or" in match) return match.or.flatMap(getAliases);
  return "and" in match ? match.and.flatMap(getAliases) : Object.values(match);
}

/** The price list also matches by prefix, which would give a new, costlier variant the price of its base model. */
function isSameModel({ id, match }: ModelInfo, name: string): boolean {
  const normalizeName = (alias: string): string => alias.toLowerCase().replace(SNAPSHOT_SUFFIX, "");
  return [id, ...getAliases(match)].map(normalizeName).includes(normalizeName(name));
}

/** Returns the current time and the start of each of today's time-of-day pricing periods. */
function getPricingTimes({ prices }: ModelInfo): Date[] {
  const now = new Date();
  const starts = (Array.isArray(prices) ? prices : []).flatMap(({ constraint }) =>
    constraint?.type === "time_of_date" ? [new Date(now.toISOString().slice(0, 11) + constraint.start_time)] : [],
  );
  return [now, ...starts];
}

function findListedPrice(providerId: string, name: string): PriceFunction | undefined {
  const model = calcPrice({}, name, { providerId })?.model;
  if (!model || !isSameModel(model, name)) return undefined;
  const createPriceAt =
    (timestamp: Date): PriceFunction =>
    ({ input, cacheRead, cacheWrite, output }) => {
      const usage = {
        input_tokens: Math.max(input, cacheRead + cacheWrite),
        cache_read_tokens: cacheRead,
        cache_write_tokens: cacheWrite,
        output_tokens: output,
      };
      return roundUp((calcPrice(usage, name, { providerId, timestamp })?.total_price ?? 0) * 1e6);
    };
  // A call reserved off-peak may be billed at peak time, so the peak price applies.
  const peakPrice = getPricingTimes(model)
    .map(createPriceAt)
    .reduce((one, other) => (getRates(other).output > getRates(one).output ? other : one));
  // The price list includes models whose input or output rate is missing.
  const { input, output } = getRates(peakPrice);
  return input > 0 && output > 0 ? peakPrice : undefined;
}

/** Returns undefined when the price is unknown. Such a model is rejected, never treated as free. */
export function findPrice(provider: ModelProvider, name: string, configuredRates?: Rates): PriceFunction | undefined {
  const { prices, cacheWriteFactor } = provider;
  if (configuredRates) return createFlatPrice(configuredRates, cacheWriteFactor);
  if (prices === "free") return () => 0;
  if (typeof prices === "string") return findListedPrice(prices, name);
  const rates = prices?.(name);
  return rates && rates.input >= 0 && rates.output >= 0 ? createFlatPrice(rates, cacheWriteFactor) : undefined;
}
