import type { EventOf } from "../../contract/events.ts";
import type { Run } from "../../contract/run.ts";
import type { RunSpec } from "../../policy/run-spec.ts";
import type { AmbitOptions, Env } from "../env.ts";

export const DELIVERY_TIMEOUT_MS = 15_000;

/** The identity under which a Durable Object calls the Worker's operations. */
export interface DeliverySender {
  env: Env;
  options: AmbitOptions;
  owner: string;
  serviceOrigin: string;
}

export interface OutboxMessage<Body = unknown> {
  /** Identical for every attempt. */
  id: string;
  /** The destination, in the channel's own format. */
  address: string;
  body: Body;
}

/** Delivers a run's notifications to one kind of destination: a callbackUrl or a chat service. */
export interface DeliveryChannel<Body = unknown> {
  /** The delay before each retry. The message is dropped after the last. */
  retryDelaysMs: readonly number[];
  /** Returns the notification for a status change, if any. `delayMs` ends early when another message follows. */
  createNotification(event: EventOf<"status">, run: Run, spec: RunSpec): { body: Body; delayMs?: number } | undefined;
  /** Resolves with a message for the event log, or with undefined if the notification is obsolete. */
  deliver(message: OutboxMessage<Body>, sender: DeliverySender): Promise<string | undefined>;
}

/** The user's options plus the delivery channels, which are Worker code that a Durable Object may not import. */
export interface DeliveryOptions extends AmbitOptions {
  deliveryChannels: Record<string, DeliveryChannel>;
}

/** A failed delivery attempt. `message` goes into the event log, so it must contain no address or token. */
export class DeliveryError extends Error {
  override readonly name = "DeliveryError";
  /** True if a retry cannot succeed. */
  readonly isFinal: boolean;
  readonly retryAfterMs: number;

  constructor(message: string, { isFinal = false, retryAfterMs = 0 } = {}) {
    super(message);
    this.isFinal = isFinal;
    this.retryAfterMs = retryAfterMs;
  }
}
