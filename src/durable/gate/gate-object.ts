import { DurableObject } from "cloudflare:workers";
import { createBrowserProvider } from "../../browser/providers/index.ts";
import type { BrowserProvider } from "../../browser/providers/provider.ts";
import { DAY_MS } from "../../contract/sizes.ts";
import { getSettings } from "../../policy/settings.ts";
import { withTimeout } from "../../util/async.ts";
import { getBackoffMs } from "../../util/backoff.ts";
import type { AmbitOptions, Env } from "../env.ts";
import { logFailure } from "../log.ts";
import { migrate } from "../object-storage.ts";
import { getStub, type RpcStub, type RunPeerApi } from "../rpc.ts";
import { DailySpend } from "./daily-spend.ts";
import { KeyRotation } from "./key-rotation.ts";
import { LeaseStore } from "./lease-store.ts";
import { GATE_MIGRATIONS, type GateKv, type LeaseRow, type ProxyProbeKey } from "./stored-types.ts";

const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 60_000;
const RELEASE_TIMEOUT_MS = 15_000;
const PROBE_TTL_MS = DAY_MS;

export interface LeaseGrant {
  slot: number;
  /** The cached result of this provider's proxy probe, if it is recent. */
  proxyWorks?: boolean;
}

/** The singleton that limits concurrent browsers and each owner's daily spend, and runs key rotation. */
export class GateObject extends DurableObject<Env> {
  readonly #kv: GateKv = this.ctx.storage.kv;
  readonly #leases = new LeaseStore(this.ctx.storage.sql);
  readonly #spend = new DailySpend(this.ctx.storage.sql);
  readonly #keyRotation = new KeyRotation(this.#kv, this.env);
  readonly #options: AmbitOptions;

  constructor(ctx: DurableObjectState, env: Env, options: AmbitOptions) {
    super(ctx, env);
    this.#options = options;
    migrate(ctx.storage, GATE_MIGRATIONS);
  }

  /** Returns false when the queue has no capacity for `owner`. A run that `needsBrowser` is enqueued immediately. */
  admitRun(runId: string, owner: string, needsBrowser: boolean): boolean {
    if (!this.#hasQueueCapacity(owner)) return false;
    if (needsBrowser) this.#leases.enqueue(runId, owner, Date.now(), false);
    return true;
  }

  /** Returns undefined while the run is queued. If the run has a previous browser, closes it first. */
  async acquireLease(runId: string, owner: string, since: number): Promise<LeaseGrant | undefined> {
    const previous = this.#leases.findByRun(runId);
    if (!previous || previous.handle !== null) this.#leases.enqueue(runId, owner, since, true);
    if (previous && previous.handle !== null) await this.#closeBrowser(previous);
    await this.#processQueue(runId);
    const lease = this.#leases.findByRun(runId);
    if (!lease) return undefined;
    const probe = this.#kv.get(this.#probeKey);
    return { slot: lease.slot, proxyWorks: probe && Date.now() - probe.at < PROBE_TTL_MS ? probe.works : undefined };
  }

  /** Returns false if the lease has expired, in which case the run must close the browser itself. */
  registerBrowser(runId: string, handle: string): boolean {
    return this.#leases.registerBrowser(runId, getSettings(this.env).BROWSER_PROVIDER, handle);
  }

  saveProxyProbe(works: boolean): void {
    this.#kv.put(this.#probeKey, { works, at: Date.now() });
  }

  renewLease(runId: string): boolean {
    return this.#leases.renew(runId);
  }

  /** Dequeues the run and closes its browser. If closing fails, this object retries it. */
  async releaseLease(runId: string): Promise<void> {
    this.#leases.dequeue(runId);
    const lease = this.#leases.findByRun(runId);
    if (lease) await this.#closeBrowser(lease);
    await this.#processQueue();
  }

  reserveSpend(owner: string, micros: number): { day: string; micros: number } {
    return this.#spend.reserve(owner, micros, getSettings(this.env).DAILY_COST_MICROS);
  }

  adjustSpend(owner: string, day: string, micros: number): void {
    this.#spend.adjust(owner, day, micros);
  }

  /** Closes the browsers of expired leases and retries failed releases. It touches only browsers in the `leases` table. */
  async sweep(): Promise<void> {
    this.#leases.deleteUnready(Date.now() - getSettings(this.env).MAX_BROWSER_MS);
    const dueLeases = this.#leases.list().filter(({ due_at }) => due_at <= Date.now());
    await Promise.all(dueLeases.map((lease) => this.#closeBrowser(lease)));
    await this.#processQueue();
  }

  /** Resolves true while more data remains to be re-encrypted. */
  reencryptBatch(): Promise<boolean> {
    return this.#keyRotation.runBatch();
  }

  override alarm(): Promise<void> {
    return this.sweep();
  }

  /** Half of MAX_QUEUED is reserved for the owners in equal shares. The other half is first come, first served. */
  #hasQueueCapacity(owner: string): boolean {
    const { API_KEYS, MAX_QUEUED } = getSettings(this.env);
    const owners = new Set([owner, ...API_KEYS.map((key) => key.owner)]);
    const share = Math.ceil(MAX_QUEUED / 2 / owners.size);
    const queuedCounts = this.#leases.countQueuedByOwner();
    const getUnusedShare = (name: string): number => Math.max(0, share - (queuedCounts.get(name) ?? 0));
    if (getUnusedShare(owner) > 0) return true;
    const queuedCount = queuedCounts.values().reduce((sum, count) => sum + count, 0);
    const reservedCount = owners.values().reduce((sum, name) => sum + getUnusedShare(name), 0);
    const freeSlotCount = Math.max(0, this.#capacity - this.#leases.list().length);
    // With more owners than MAX_QUEUED the shares exceed it, and must not keep a run from a free browser.
    return queuedCount + Math.min(reservedCount, MAX_QUEUED - share) < MAX_QUEUED + freeSlotCount;
  }

  #getProvider(name?: string | null): BrowserProvider {
    return createBrowserProvider(this.env, this.#options.browsers, name ?? undefined);
  }

  get #capacity(): number {
    return Math.min(getSettings(this.env).MAX_BROWSERS, this.#getProvider().capacity ?? Infinity);
  }

  get #probeKey(): ProxyProbeKey {
    const { BROWSER_PROVIDER, BROWSER_API_URL = "" } = getSettings(this.env);
    return `probe ${BROWSER_PROVIDER} ${BROWSER_API_URL}`;
  }

  async #closeBrowser(lease: LeaseRow): Promise<void> {
    const { slot, handle, attempts } = lease;
    this.#leases.detachSlot(slot, getBackoffMs(attempts, FIRST_RETRY_MS, MAX_RETRY_MS));
    try {
      if (handle !== null)
        await withTimeout(RELEASE_TIMEOUT_MS, () => this.#getProvider(lease.provider).release(handle));
      this.#leases.releaseSlot(lease);
    } catch (error) {
      logFailure("releasing a browser")(error);
      // By then the provider's own timeout has closed the browser.
      if (attempts * MAX_RETRY_MS > getSettings(this.env).MAX_BROWSER_MS + 10 * MAX_RETRY_MS)
        this.#leases.releaseSlot(lease);
    }
  }

  /** Grants free slots to queued runs, and sets the alarm for the next lease that is due. */
  async #processQueue(requestingRunId?: string): Promise<void> {
    for (const runId of this.#leases.grantFreeSlots(this.#capacity)) {
      // If the notification is lost, the run retries at its next heartbeat.
      if (runId !== requestingRunId)
        getStub<RunPeerApi>(this.env.RUN, runId).notify().catch(logFailure("notifying a run", runId));
    }
    const dueAt = Math.min(...this.#leases.list().map(({ due_at }) => due_at));
    if (dueAt < ((await this.ctx.storage.getAlarm()) ?? Infinity)) await this.ctx.storage.setAlarm(dueAt);
  }
}

export const getGateStub = (env: Env): RpcStub<GateObject> => getStub<GateObject>(env.GATE, "gate");

/** While VAULT_KEY lists older keys, re-encrypts all stored data under the first, for up to `timeoutMs`. */
export async function rotateVaultKey(env: Env, timeoutMs = Infinity): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  let hasMore = getSettings(env).VAULT_KEY.length > 1;
  // Each batch is a separate invocation, with its own subrequest limit.
  while (hasMore && Date.now() < deadline)
    hasMore = (await getGateStub(env).reencryptBatch().catch(logFailure("rotating VAULT_KEY"))) ?? false;
}
