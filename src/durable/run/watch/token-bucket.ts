/** A rate limiter that holds up to `capacity` tokens and gains `refillPerSecond`. */
export class TokenBucket {
  readonly #capacity: number;
  readonly #refillPerSecond: number;
  #tokens: number;
  #refilledAt = Date.now();

  constructor(capacity: number, refillPerSecond: number) {
    this.#capacity = this.#tokens = capacity;
    this.#refillPerSecond = refillPerSecond;
  }

  /** Consumes `count` tokens and returns 0, or consumes none and returns the milliseconds until they are available. */
  tryConsume(count: number): number {
    const now = Date.now();
    this.#tokens = Math.min(this.#capacity, this.#tokens + ((now - this.#refilledAt) / 1000) * this.#refillPerSecond);
    this.#refilledAt = now;
    if (count > this.#tokens) return Math.ceil(((count - this.#tokens) / this.#refillPerSecond) * 1000);
    this.#tokens -= count;
    return 0;
  }
}
