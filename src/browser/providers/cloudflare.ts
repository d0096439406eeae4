import puppeteer, { type BrowserWorker } from "@cloudflare/puppeteer";
import { AmbitError, getErrorMessage } from "../../contract/errors.ts";
import { getGuardrailHosts } from "../../policy/fence-rules.ts";
import { truncateWithEllipsis } from "../../policy/text.ts";
import { type BrowserProviderFactory, BrowserUnavailable } from "./provider.ts";
import { acceptUpgrade } from "./socket.ts";

// An idle timeout, not a lifetime: the run's heartbeat renews it, and an orphaned browser closes by itself.
const KEEP_ALIVE_MS = 90_000;
const RATE_LIMIT_WAIT_MS = 2000;
const CAPACITY_WAIT_MS = 30_000;

const getSessionUrl = (id: string): string => `https://fake.host/v1/devtools/browser/${encodeURIComponent(id)}`;

/** Puppeteer exposes the status and body of a failed launch only in the error message. */
async function toLaunchError(error: unknown, binding: BrowserWorker): Promise<BrowserUnavailable> {
  const [, status, body = getErrorMessage(error)] = /code: (\d+): message: (.*)/s.exec(getErrorMessage(error)) ?? [];
  if (/time limit exceeded/i.test(body)) {
    const message = "This Cloudflare account's daily browser time quota is exhausted. It renews at 00:00 UTC.";
    return new BrowserUnavailable(message);
  }
  if (status === "429") {
    const limits = await puppeteer.limits(binding).catch(() => undefined);
    const waitMs = limits?.timeUntilNextAllowedBrowserAcquisition || RATE_LIMIT_WAIT_MS;
    return new BrowserUnavailable("Cloudflare is rate limiting this account's browser launches.", waitMs);
  }
  if (status === "503") return new BrowserUnavailable("Cloudflare has no browser available.", CAPACITY_WAIT_MS);
  // The lines after the first are a stack trace.
  const message = `The browser could not be started: ${truncateWithEllipsis(body.trim().split("\n")[0] ?? "", 300)}`;
  return new BrowserUnavailable(message, status === "400" ? undefined : RATE_LIMIT_WAIT_MS);
}

export const createCloudflareProvider: BrowserProviderFactory = (settings, bindings) => {
  const binding = bindings.BROWSER as BrowserWorker | undefined;
  if (!binding) throw new AmbitError("invalid_setting", 'BROWSER_PROVIDER: add a [browser] binding named "BROWSER".');
  return {
    async create({ scope }) {
      // The local binding accepts guardrails but ignores them, so a local run does not report that fence layer.
      const allowedDomains = settings.AMBIT_LOCAL ? undefined : getGuardrailHosts(scope);
      const options = { keep_alive: KEEP_ALIVE_MS, guardrails: allowedDomains && { allowedDomains } };
      const { sessionId } = await puppeteer.acquire(binding, options).catch(async (error) => {
        throw await toLaunchError(error, binding);
      });
      return {
        handle: sessionId,
        guardrails: allowedDomains !== undefined,
        connect: async () =>
          acceptUpgrade(await binding.fetch(getSessionUrl(sessionId), { headers: { Upgrade: "websocket" } })),
      };
    },
    async release(sessionId) {
      const response = await binding.fetch(getSessionUrl(sessionId), { method: "DELETE" });
      await response.body?.cancel();
      if (response.ok) return;
      // The status for an already ended session is undocumented, so check the session list.
      const sessions = await puppeteer.sessions(binding);
      if (sessions.some((session) => session.sessionId === sessionId))
        throw new Error(`Closing the browser session returned HTTP ${response.status}.`);
    },
  };
};
