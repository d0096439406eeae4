/** Returns the delay before a retry: `initialMs`, doubled for each of the `retryCount` earlier retries, up to `maxMs`. */
export const getBackoffMs = (retryCount: number, initialMs: number, maxMs = Infinity): number =>
  Math.min(initialMs * 2 ** retryCount, maxMs);
