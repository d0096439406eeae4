export interface TokenCounts {
  /** Includes cached tokens. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

/** Returns the cost of `tokens` in millionths of a US dollar, rounded up. */
export type PriceFunction = (tokens: TokenCounts) => number;

const MAX_OUTPUT_TOKENS = 4096;
// A shorter reply could not contain a tool call, and would still be billed.
const MIN_OUTPUT_TOKENS = 128;

function getMaxCostMicros(price: PriceFunction, input: number, output: number): number {
  const tokens = { input, cacheRead: 0, cacheWrite: 0, output };
  return Math.max(price(tokens), price({ ...tokens, cacheWrite: input }));
}

export const getFullReservationMicros = (price: PriceFunction, inputBound: number): number =>
  getMaxCostMicros(price, inputBound, MAX_OUTPUT_TOKENS);

export interface Reservation {
  micros: number;
  /** Sent as the call's output limit, which makes `micros` an upper bound. */
  outputTokens: number;
}

/** Returns the largest reservation within `availableMicros`, or undefined if even the smallest call exceeds it. */
export function findLargestReservation(
  price: PriceFunction,
  inputBound: number,
  availableMicros: number,
): Reservation | undefined {
  let [low, high] = [0, MAX_OUTPUT_TOKENS];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (getMaxCostMicros(price, inputBound, middle) <= availableMicros) low = middle;
    else high = middle - 1;
  }
  return low < MIN_OUTPUT_TOKENS ? undefined : { micros: getMaxCostMicros(price, inputBound, low), outputTokens: low };
}
