import { getErrorMessage } from "../../contract/errors.ts";
import type { EventBody } from "../../contract/events.ts";
import type { Settings } from "../../policy/settings.ts";
import { createRandomId, reencrypt } from "../../storage/crypto.ts";
import type { Env } from "../env.ts";
import { logFailure } from "../log.ts";
import { DELIVERY_TIMEOUT_MS, DeliveryError, type DeliveryOptions } from "./delivery-channel.ts";
import { getOutboxKey, OUTBOX_PREFIX, type OutboxEntry } from "./stored-types.ts";

const MAX_RETRY_AFTER_MS = 3_600_000;

interface OutboxDependencies {
  env: Env;
  options: DeliveryOptions;
  kv: SyncKvStorage;
  onAttempt(event: Extract<EventBody, { type: "delivery" }>): void;
  /** Called when `dueAt` may have changed. */
  onChange(): void;
}

const listEntries = (kv: SyncKvStorage): OutboxEntry[] =>
  Array.from(kv.list<OutboxEntry>({ prefix: OUTBOX_PREFIX }), ([, entry]) => entry);

/** Re-encrypts the addresses of stored chat messages. Call it before an Outbox loads them. */
export async function reencryptOutbox(settings: Settings, kv: SyncKvStorage): Promise<void> {
  for (const entry of listEntries(kv)) {
    const address = await reencrypt(settings, entry.address);
    if (address) kv.put(getOutboxKey(entry), { ...entry, address });
  }
}

/** Persists messages until they are delivered or their retries are exhausted. Delivery is at least once. */
export class Outbox {
  readonly #dependencies: OutboxDependencies;
  readonly #entries: OutboxEntry[];
  readonly #inFlight = new Set<OutboxEntry>();

  constructor(dependencies: OutboxDependencies) {
    this.#dependencies = dependencies;
    this.#entries = listEntries(dependencies.kv);
  }

  enqueue(message: Pick<OutboxEntry, "to" | "lane" | "from" | "address" | "body">, delayMs = 0): void {
    const head = this.#entries.find(({ lane }) => lane === message.lane);
    // The receiver may have recovered, so a new message cancels the backoff of the one that blocks its lane.
    if (head && !this.#inFlight.has(head)) this.#save(head, { dueAt: head.notBefore });
    const number = (this.#entries.at(-1)?.number ?? 0) + 1;
    const dueAt = Date.now() + delayMs;
    const entry = { ...message, id: createRandomId("msg"), number, attempts: 0, dueAt, notBefore: 0 };
    this.#entries.push(entry);
    this.#save(entry);
    this.flush();
  }

  hasPending(lane: string): boolean {
    return this.#entries.some((entry) => entry.lane === lane);
  }

  get dueAt(): number {
    return Math.min(...this.#laneHeads.map(({ dueAt }) => dueAt));
  }

  /** Starts the attempts that are due without awaiting them, so that a slow receiver does not block the alarm. */
  flush(): void {
    for (const entry of this.#laneHeads) {
      if (entry.dueAt > Date.now()) continue;
      // If the object is evicted during the attempt, the alarm retries at this time.
      this.#save(entry, { dueAt: Date.now() + DELIVERY_TIMEOUT_MS });
      if (!this.#inFlight.has(entry)) this.#attemptDelivery(entry).catch(logFailure(`delivering to ${entry.to}`));
    }
    this.#dependencies.onChange();
  }

  get #laneHeads(): OutboxEntry[] {
    return [...Map.groupBy(this.#entries, ({ lane }) => lane).values()].flatMap((lane) => lane.slice(0, 1));
  }

  #save(entry: OutboxEntry, change: Partial<OutboxEntry> = {}): void {
    this.#dependencies.kv.put(getOutboxKey(entry), Object.assign(entry, change));
  }

  async #attemptDelivery(entry: OutboxEntry): Promise<void> {
    const { kv, env, options, onAttempt } = this.#dependencies;
    const channel = options.deliveryChannels[entry.to];
    this.#inFlight.add(entry);
    const [result] = await Promise.allSettled([channel?.deliver(entry, { env, options, ...entry.from })]);
    this.#inFlight.delete(entry);
    // The object was erased during the attempt.
    if (!kv.get(getOutboxKey(entry))) return;

    const attempt = entry.attempts + 1;
    const failure = result.status === "rejected" ? toDeliveryError(result.reason) : undefined;
    const delayMs = failure && !failure.isFinal ? channel?.retryDelaysMs[entry.attempts] : undefined;
    let message = result.status === "fulfilled" ? result.value : `${failure?.message} It will not be retried.`;
    if (failure && delayMs !== undefined) {
      const notBefore = Date.now() + Math.min(failure.retryAfterMs, MAX_RETRY_AFTER_MS);
      this.#save(entry, { attempts: attempt, notBefore, dueAt: Math.max(notBefore, Date.now() + delayMs) });
      message = `${failure.message} The next attempt is due at ${new Date(entry.dueAt).toISOString()}.`;
    } else {
      kv.delete(getOutboxKey(entry));
      this.#entries.splice(this.#entries.indexOf(entry), 1);
    }
    if (message) onAttempt({ type: "delivery", to: entry.to, attempt, ok: !failure, message });
    this.flush();
  }
}

const toDeliveryError = (error: unknown): DeliveryError =>
  error instanceof DeliveryError ? error : new DeliveryError(getErrorMessage(error));
