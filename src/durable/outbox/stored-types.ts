import type { DeliverySender, OutboxMessage } from "./delivery-channel.ts";

// What an outbox stores, in a RunObject or a ScheduleObject. Renaming a key or field here needs a migration.

export const OUTBOX_PREFIX = "outbox/";

export interface OutboxEntry extends OutboxMessage {
  /** The name of the delivery channel. */
  to: string;
  /** Entries with the same `lane` are delivered one at a time, in order. */
  lane: string;
  from: Pick<DeliverySender, "owner" | "serviceOrigin">;
  /** The sequence number within this outbox. */
  number: number;
  attempts: number;
  dueAt: number;
  /** The end of the receiver's Retry-After period. */
  notBefore: number;
}

/** Zero-padded, so that keys sort in sequence order. */
export const getOutboxKey = ({ number }: OutboxEntry): string => `${OUTBOX_PREFIX}${String(number).padStart(12, "0")}`;
