import { Buffer } from "node:buffer";

const ACTIONS = ["approve", "deny", "continue", "cancel", "link"] as const;
export type ButtonAction = (typeof ACTIONS)[number];

export interface ButtonPayload {
  action: ButtonAction;
  runId: string;
  /** Binds a button to one pause, so that an old button cannot approve a newer write. */
  pendingId: string;
}

const getHexDigits = (id: string): string => id.slice(id.indexOf("_") + 1);

/** Packs both ids as binary, because Telegram limits a button's callback data to 64 bytes. */
export const encodeButtonPayload = ({ action, runId, pendingId }: ButtonPayload): string =>
  `${action}:${Buffer.from(getHexDigits(runId) + getHexDigits(pendingId), "hex").toString("base64url")}`;

export function decodeButtonPayload(value: string): ButtonPayload | undefined {
  const [actionName, packed = ""] = value.split(":");
  const action = ACTIONS.find((each) => each === actionName);
  const digits = Buffer.from(packed, "base64url").toString("hex");
  return action && { action, runId: `run_${digits.slice(0, 32)}`, pendingId: `pending_${digits.slice(32)}` };
}
