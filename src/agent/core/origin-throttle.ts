import { ToolError } from "../../contract/errors.ts";
import { parseRetryAfterMs } from "../../contract/http.ts";
import type { PageResponse } from "../../policy/responses.ts";
import { sleep } from "../../util/async.ts";

const MAX_WAIT_MS = 15_000;

/** Tracks each origin's Retry-After deadline. It adds no delay of its own. */
export class OriginThrottle {
  readonly #notBefore = new Map<string, number>();

  /** Records the response's Retry-After header, and returns whether the delay is short enough to wait for. */
  recordResponse(url: string, { status, headers }: PageResponse): boolean {
    const waitMs = status === 429 || status === 503 ? parseRetryAfterMs(headers, Date.now()) : undefined;
    if (waitMs === undefined) return false;
    this.#notBefore.set(new URL(url).origin, Date.now() + waitMs);
    return waitMs <= MAX_WAIT_MS;
  }

  /** Waits until the origin's deadline. Throws `site_blocked` if that is more than MAX_WAIT_MS away. */
  async waitForOrigin(url: string, signal: AbortSignal): Promise<void> {
    const { origin } = new URL(url);
    const waitMs = (this.#notBefore.get(origin) ?? 0) - Date.now();
    if (waitMs > MAX_WAIT_MS) {
      const message = `${origin} is rate limiting requests: its Retry-After expires in ${Math.ceil(waitMs / 1000)} seconds.`;
      throw new ToolError("site_blocked", message);
    }
    if (waitMs > 0) await sleep(waitMs, signal);
  }
}
