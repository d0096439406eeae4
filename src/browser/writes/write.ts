import type { Buffer } from "node:buffer";
import type { Protocol } from "devtools-protocol";

/** An HTTP request or WebSocket message that may change data. */
export interface Write {
  method: string;
  url: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** Undefined when the browser does not report it, as for a stream. */
  body?: Buffer;
  /** A repeating timer sent it, so it is not the direct effect of an action. */
  isPeriodic: boolean;
}

export interface WriteResult {
  /** `lost`: it may or may not have arrived. `voided`: it was not sent. */
  state: "answered" | "lost" | "voided";
  /** Absent for a WebSocket message. */
  httpStatus?: number;
  /** The page aborted the request while it was held, as on a timeout. */
  isAbandoned?: boolean;
}

/** Called just before a write leaves the browser. Returns the function that receives the result. */
export type ReleaseListener = (write: Write) => (result: WriteResult) => void;

/** A write that is not sent even if the connection to the browser is lost. */
export interface PendingWrite extends Write {
  /** Resolves once the hold is in effect. */
  secured: Promise<unknown>;
  /** Sends exactly this write, once. */
  send(onRelease: ReleaseListener): Promise<WriteResult>;
  drop(): void;
}

export type WriteDecision =
  /** It changes nothing, so it proceeds unrecorded. */
  | { kind: "read" }
  /** With `isolate`, an HTTP request is sent on a new connection, where the browser does not retry it. */
  | { kind: "release"; isolate: boolean; onRelease: ReleaseListener }
  | { kind: "hold"; onPending(write: PendingWrite): void }
  | { kind: "refuse" };

/** Whether the asynchronous call stack comes from `setInterval`, or from a `setTimeout` that schedules itself. */
export function isPeriodicStack(stack: Protocol.Runtime.StackTrace | undefined): boolean {
  const timeoutCallSites: string[] = [];
  for (let parent = stack?.parent; parent; parent = parent.parent) {
    if (parent.description === "setInterval") return true;
    if (parent.description === "setTimeout") timeoutCallSites.push(JSON.stringify(parent.callFrames));
  }
  return new Set(timeoutCallSites).size < timeoutCallSites.length;
}
