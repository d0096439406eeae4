import { Webhook } from "standardwebhooks";
import { afterAll, expect, vi } from "vitest";
import { startSite } from "../../src/client/testing/index.ts";
import { Callback } from "../../src/contract/callback.ts";
import { WAIT_OPTIONS } from "../support/test-environment.ts";

export const WEBHOOK_SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;

/** Starts a mock callback receiver. Each endpoint responds with `statuses` in order, then with 204. */
export async function startReceiver() {
  const site = await startSite();
  afterAll(() => site.close());
  return function endpoint(...statuses) {
    const path = `/hook-${Object.keys(site.pages).length}`;
    const attempts = [];
    site.pages[path] = ({ body, headers }, response) => {
      const next = statuses.shift() ?? 204;
      const [status, sent] = Array.isArray(next) ? next : [next];
      attempts.push({ body, headers, status, at: Date.now() });
      if (status === "reset") response.destroy();
      else response.writeHead(status, sent).end();
    };
    return {
      url: site.origin + path,
      attempts,
      /** Waits for `count` attempts and returns their verified bodies. */
      async waitForCallbacks(count = 1) {
        await vi.waitFor(() => expect(attempts.length).toBeGreaterThanOrEqual(count), WAIT_OPTIONS);
        const verifier = new Webhook(WEBHOOK_SECRET);
        return attempts.slice(0, count).map(({ body, headers }) => Callback.parse(verifier.verify(body, headers)));
      },
    };
  };
}
