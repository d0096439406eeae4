import type { EventOf } from "../../contract/events.ts";
import type { Journal } from "../core/journal.ts";
import type { ProtectedValues } from "../core/protected-values.ts";
import { RunEndedError } from "../core/run-ended-error.ts";
import type { BrowserAccess, PauseController, RunInfo, RunStorage } from "../core/run-services.ts";

export interface WriteDependencies
  extends RunInfo,
    RunStorage,
    Pick<BrowserAccess & PauseController, "openBrowser" | "pause"> {
  readonly secrets: ProtectedValues;
  readonly model?: object;
}

export interface Destination {
  method: string;
  url: string;
}

/** The method and the URL without its query. `always` decisions are stored under this key. */
export const getWriteKey = ({ method, url }: Destination): string => `${method} ${url.replace(/[?#].*/s, "")}`;

export const describeWrite = ({ secrets }: WriteDependencies, write: Destination): string =>
  secrets.redactAndTruncate(getWriteKey(write), 200);

export function logWrite(
  { journal, secrets }: WriteDependencies,
  state: EventOf<"write">["state"],
  { method, url }: Destination,
  writeId: string = crypto.randomUUID(),
  httpStatus?: number,
): void {
  journal.append({ type: "write", writeId, state, method, url: secrets.redactAndTruncate(url, 2000), httpStatus });
}

/** The error for the first released write whose outcome is unknown. It ends the run as `uncertain`. */
export function findUnconfirmedWrite(journal: Journal): RunEndedError | undefined {
  const unconfirmed = new Map<string, Destination>();
  for (const write of journal.entries("write")) {
    if (write.state === "released") unconfirmed.set(write.writeId, write);
    else if (write.state !== "lost") unconfirmed.delete(write.writeId);
  }
  const [write] = unconfirmed.values();
  if (!write) return undefined;
  const advice = "It was not retried. Check on the site whether it took effect.";
  const message = `${write.method} ${write.url} was sent, and its outcome is unknown. ${advice}`;
  return new RunEndedError("unconfirmed_write", message);
}
