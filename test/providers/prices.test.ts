import { calcPrice, findProvider } from "@pydantic/genai-prices";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findPrice, getRates } from "../../src/models/prices.ts";
import { BUILT_IN_PROVIDERS } from "../../src/models/providers.ts";
import { findLargestReservation } from "../../src/policy/budget.ts";

const LISTED = Object.values(BUILT_IN_PROVIDERS).flatMap((provider) =>
  provider.prices && provider.prices !== "free"
    ? findProvider({ providerId: provider.prices }).models.map(({ id }) => ({
        provider,
        id,
        price: findPrice(provider, id),
      }))
    : [],
);
const PRICED = LISTED.filter(({ price }) => price);
const findPriceById = (id) => findPrice(BUILT_IN_PROVIDERS[id.split("/")[0]], id.slice(id.indexOf("/") + 1));

test("prices no listed model at zero or below its list price", () => {
  expect(PRICED.length).toBeGreaterThan(700);
  for (const { provider, id, price } of PRICED) {
    const listed = calcPrice({ input_tokens: 1000, output_tokens: 1000 }, id, { providerId: provider.prices });
    expect(Math.min(...Object.values(getRates(price))), id).toBeGreaterThan(0);
    expect(price({ input: 1000, cacheRead: 0, cacheWrite: 0, output: 1000 }), id).toBeGreaterThan(
      listed.total_price * 1e6 - 0.001,
    );
  }
});

test("a reservation covers the call for any fraction of cached tokens", async () => {
  const fraction = fc.double({ min: 0, max: 1, noNaN: true });
  const calls = fc.record({
    model: fc.nat(PRICED.length - 1),
    bound: fc.nat(400_000),
    input: fraction,
    read: fraction,
    written: fraction,
  });
  const property = fc.property(calls, ({ model, bound, ...fractions }) => {
    const { price } = PRICED[model];
    const { micros, outputTokens } = findLargestReservation(price, bound, Infinity);
    const input = Math.floor(bound * fractions.input);
    const cacheRead = Math.floor(input * fractions.read);
    const cacheWrite = Math.floor((input - cacheRead) * fractions.written);
    return price({ input, cacheRead, cacheWrite, output: outputTokens }) <= micros;
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  "google/gemini-3.8-flash-ultra",
  "anthropic/claude-opus-4-10",
  "anthropic/claude-opus-4-6-fast",
  "azure/o4-mini-deep-research",
  "azure/my-deployment",
  "google/gemma-4-31b-it",
  "openrouter/openrouter/auto",
  "openrouter/anthropic/claude-sonnet-5:online",
  "workers-ai/@cf/cloudflare/clef",
  "compatible/gpt-5",
])("%s has no price, even if a similar name is listed", (id) => {
  expect(findPriceById(id)).toBeUndefined();
});

test.each([
  ["anthropic/claude-haiku-4-5-20251001", 1, 5],
  ["anthropic/Claude-Sonnet-4.5", 3, 15],
  ["openai/gpt-5.6-luna-2026-07-09", 0.2, 1.2],
  ["google/gemini-2.0-flash-001", 0.1, 0.4],
  ["google/gemini-2.5-flash-lite-preview-09-2025", 0.1, 0.4],
  ["deepseek/deepseek-flash", 0.3, 1.2],
  ["ollama/anything", 0, 0],
])("%s has input rate %d and output rate %d", (id, input, output) => {
  expect(getRates(findPriceById(id))).toEqual({ input, output });
});

test("a configured price includes the cache write surcharge", () => {
  const price = findPrice(BUILT_IN_PROVIDERS.anthropic, "claude-next", { input: 4, output: 20 });
  expect(price({ input: 1000, cacheRead: 0, cacheWrite: 1000, output: 0 })).toBe(5000);
});
