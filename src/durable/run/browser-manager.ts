import type { RunContext } from "../../agent/core/run-context.ts";
import { RunEndedError } from "../../agent/core/run-ended-error.ts";
import { Browser } from "../../browser/browser.ts";
import { Cdp, CdpError } from "../../browser/cdp.ts";
import { probeProxy } from "../../browser/fence/browser-context.ts";
import { installFence } from "../../browser/fence/fence.ts";
import { createBrowserProvider } from "../../browser/providers/index.ts";
import { BrowserUnavailable } from "../../browser/providers/provider.ts";
import { getErrorMessage, ToolError } from "../../contract/errors.ts";
import { isAllAllowed } from "../../policy/fence-rules.ts";
import { raceAbort, sleep, withTimeout } from "../../util/async.ts";
import { getBackoffMs } from "../../util/backoff.ts";
import { getGateStub, type LeaseGrant } from "../gate/gate-object.ts";
import { logFailure } from "../log.ts";
import type { RunDependencies } from "./run-dependencies.ts";

const MAX_OPEN_ATTEMPTS = 6;
const FIRST_RETRY_MS = 250;
const OPEN_TIMEOUT_MS = 300_000;
const PING_TIMEOUT_MS = 20_000;
const BROWSER_REPLACED_NOTICE = "[The browser was lost and a new one opened: its tabs, cookies and refs are gone.]";

interface BrowserManagerDependencies
  extends RunDependencies<"env" | "options" | "settings" | "record" | "changes" | "lifecycle" | "hooks"> {
  context: Pick<RunContext, "spec" | "signal" | "journal" | "secrets" | "writes" | "recordRefusedOrigin">;
}

/** Opens the run's browser under a lease from the GateObject, keeps it alive, and releases it. */
export class BrowserManager {
  browser?: Browser;
  readonly #dependencies: BrowserManagerDependencies;
  #opening?: Promise<Browser>;
  #grant?: LeaseGrant;
  #notificationCount = 0;

  constructor(dependencies: BrowserManagerDependencies) {
    this.#dependencies = dependencies;
  }

  open(): Promise<Browser> {
    this.#opening ??= this.#openWithRetries().catch((error) => {
      this.#opening = undefined;
      throw error;
    });
    return this.#opening;
  }

  /** Waits in status `queued`, which does not count toward durationMs. Sets no timer, so the object can be evicted. */
  async acquireLease(): Promise<LeaseGrant> {
    const { env, record, changes, lifecycle, hooks } = this.#dependencies;
    const { id, owner, createdAt } = record;
    for (const hook of hooks) await hook.onBeforeBrowser?.();
    while (!this.#grant) {
      const previousCount = this.#notificationCount;
      lifecycle.signal.throwIfAborted();
      const pendingGrant = getGateStub(env).acquireLease(id, owner, createdAt);
      this.#grant = await pendingGrant.catch(logFailure("acquiring a lease", id));
      if (this.#grant) break;
      lifecycle.setStatus("queued");
      const notified = changes.waitUntil(() => this.#notificationCount !== previousCount);
      await raceAbort(notified, lifecycle.signal);
    }
    if (lifecycle.state.status === "queued") lifecycle.setStatus("running");
    return this.#grant;
  }

  /** Makes a queued run request its lease or profile lock again. */
  notify(): void {
    this.#notificationCount += 1;
    this.#dependencies.changes.notify();
  }

  /** Renews the lease, resets the provider's idle timeout, and closes a connection that does not respond. */
  async sendHeartbeat(): Promise<void> {
    const { env, record } = this.#dependencies;
    this.notify();
    if (!this.#grant) return;
    const cdp = this.browser?.cdp;
    cdp?.send("Browser.getVersion", undefined, undefined, PING_TIMEOUT_MS).catch(() => cdp.close());
    if (await getGateStub(env).renewLease(record.id)) return;
    this.#grant = undefined;
    cdp?.close();
  }

  async close(): Promise<void> {
    const { env, record } = this.#dependencies;
    // A browser that is still starting must be registered with the GateObject before the lease is released.
    await this.#opening?.catch(() => undefined);
    await this.browser?.close();
    await getGateStub(env).releaseLease(record.id);
  }

  async #openWithRetries(): Promise<Browser> {
    const { signal } = this.#dependencies.lifecycle;
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await this.#openOnce(await this.acquireLease());
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof RunEndedError) throw error;
        const isTransient = error instanceof ToolError && !(error instanceof CdpError);
        const retryAfterMs = error instanceof BrowserUnavailable ? error.retryAfterMs : isTransient ? 0 : undefined;
        if (retryAfterMs === undefined || attempt === MAX_OPEN_ATTEMPTS)
          throw new RunEndedError("browser_error", `No fenced browser could be opened. ${getErrorMessage(error)}`);
        // Without a backoff, a provider that is restarting would exhaust the attempts of every queued run.
        await sleep(Math.max(retryAfterMs, getBackoffMs(attempt - 1, FIRST_RETRY_MS)), signal);
      }
    }
  }

  async #openOnce(grant: LeaseGrant): Promise<Browser> {
    const { env, options, settings, record, context } = this.#dependencies;
    const { id, spec } = record;
    const provider = createBrowserProvider(env, options.browsers);
    const request = { scope: spec.scope, slot: grant.slot, lifeMs: settings.MAX_BROWSER_MS };
    // The run's signal is not passed: an aborted launch returns no handle, so its browser could never be closed.
    const launched = await withTimeout(OPEN_TIMEOUT_MS, (signal) => provider.create({ ...request, signal }));
    let cdp: Cdp | undefined;
    try {
      if (!(await getGateStub(env).registerBrowser(id, launched.handle))) {
        await provider.release(launched.handle);
        throw new BrowserUnavailable("The run's lease expired while its browser was starting.", 0);
      }
      cdp = new Cdp(await raceAbort(launched.connect(), context.signal));
      const cachedProbe = isAllAllowed(spec.scope) ? false : provider.varies ? undefined : grant.proxyWorks;
      const proxyWorks = cachedProbe ?? (await probeProxy(cdp));
      if (cachedProbe === undefined && !provider.varies) await getGateStub(env).saveProxyProbe(proxyWorks);
      const guardrails = launched.guardrails === true;
      const onRefused = context.recordRefusedOrigin;
      const fence = await installFence(cdp, { scope: spec.scope, proxyWorks, guardrails, onRefused });
      return await this.#attachBrowser(new Browser(cdp, fence, spec.browser));
    } catch (error) {
      cdp?.close();
      // The next acquireLease call makes the GateObject close this browser.
      this.#grant = undefined;
      throw error;
    }
  }

  async #attachBrowser(browser: Browser): Promise<Browser> {
    const { context, lifecycle, hooks } = this.#dependencies;
    const { state } = lifecycle;
    browser.keepsDialogsOpen = context.spec.permissions.includes("act");
    context.secrets.maskInBrowser(browser);
    await context.writes.attach(browser);
    for (const hook of hooks) await hook.onBrowser?.(browser);
    lifecycle.signal.throwIfAborted();
    browser.cdp.closed.throwIfAborted();
    if (state.fence.length > 0) browser.addNotice(BROWSER_REPLACED_NOTICE);
    state.fence = browser.fence.layers;
    state.browserSince = Date.now();
    context.journal.append({ type: "browser", state: "opened", fence: state.fence });
    browser.cdp.closed.addEventListener("abort", () => this.#onDisconnect());
    this.browser = browser;
    return browser;
  }

  #onDisconnect(): void {
    const { context, lifecycle } = this.#dependencies;
    this.browser = this.#opening = this.#grant = undefined;
    if (lifecycle.signal.aborted) return;
    lifecycle.stopBrowserTimer();
    context.journal.append({ type: "browser", state: "lost" });
  }
}
