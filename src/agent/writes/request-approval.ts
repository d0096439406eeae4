import type { PageFreezer } from "../../browser/writes/page-lifecycle.ts";
import type { ReleaseListener, WriteResult } from "../../browser/writes/write.ts";
import type { ResumeRequest } from "../../contract/request.ts";
import type { PendingRequest } from "../../contract/run.ts";
import { RunEndedError } from "../core/run-ended-error.ts";
import { createPendingRequest } from "./pending-request.ts";
import { isCausedByAction, type PendingWriteEntry, type PendingWrites, type WriteOutcome } from "./pending-writes.ts";
import { describeWrite, getWriteKey, logWrite, type WriteDependencies } from "./write-log.ts";

/** What became of one held write. */
export interface WriteReport {
  /** For the model. */
  text: string;
  outcome: WriteOutcome;
}

export interface ApprovalContext {
  pendingWrites: PendingWrites;
  freezer: PageFreezer;
  /** Aborted when the browser that holds the writes is lost. */
  browserLost: AbortSignal;
  onRelease: ReleaseListener;
  /** Stores a decision for all later writes with this key. */
  rememberDecision(key: string, isApproved: boolean): void;
}

const MAX_GROUP_SIZE = 100;
// A pause is stored in one journal row, and sent in one message to each viewer.
const MAX_GROUP_BYTES = 256 * 1024;
const MAX_PREVIEW_BYTES = 32 * 1024;

function getGroupSize(entries: readonly PendingWriteEntry[]): number {
  let totalBytes = 0;
  const overflowIndex = entries.findIndex(({ write }, index) => {
    totalBytes += write.url.length + Math.min(write.body?.length ?? 0, MAX_PREVIEW_BYTES);
    return index === MAX_GROUP_SIZE || (index > 0 && totalBytes > MAX_GROUP_BYTES);
  });
  return overflowIndex < 0 ? entries.length : overflowIndex;
}

function createPending(requests: PendingRequest[]): Parameters<WriteDependencies["pause"]>[0] {
  const { method, url, body, cause } = requests.find(({ cause }) => cause) ?? requests[0] ?? {};
  const keys = [...new Set(requests.map(getWriteKey))].join(", ");
  const subject = requests.length === 1 ? "this request" : `${requests.length} requests: ${keys}`;
  const message = cause ? `${cause} The page wants to send ${subject}.` : `The page itself wants to send ${subject}.`;
  return { kind: "write", message, method, url, body, requests };
}

function reportResult(name: string, { state, httpStatus, isAbandoned }: WriteResult): WriteReport {
  const unsentText = `The user approved ${name}, but its page or socket had closed, so it was not sent.`;
  if (state !== "answered") return { text: unsentText, outcome: "failed" };
  const response = httpStatus ? ` The site answered HTTP ${httpStatus}.` : "";
  const text = `The user approved ${name}, and it was sent.${response}`;
  if ((httpStatus ?? 0) >= 400) return { text, outcome: "failed" };
  if (!isAbandoned) return { text, outcome: "succeeded" };
  const warning = "The page had stopped waiting and may show an error. Do not repeat it.";
  return { text: `${text} ${warning}`, outcome: "abandoned" };
}

/** Pauses the run for the oldest held writes, then sends the approved ones in order. A bare denial ends the run. */
export async function requestApproval(run: WriteDependencies, context: ApprovalContext): Promise<WriteReport[]> {
  const { pendingWrites, freezer, browserLost, onRelease, rememberDecision } = context;
  const group = pendingWrites.takeGroup(getGroupSize(pendingWrites.entries));
  await Promise.all(group.map(({ write }) => write.secured));
  const askUser = async (): Promise<ResumeRequest | undefined> => {
    const requests: PendingRequest[] = [];
    for (const entry of group) {
      const cause = isCausedByAction(entry) ? entry.getCause?.() : undefined;
      requests.push(await createPendingRequest(run, entry.write, cause));
    }
    const decision = await run.pause(createPending(requests), browserLost);
    if (decision && !decision.approve && !decision.always && !decision.message) {
      for (const { write } of group) logWrite(run, "denied", write);
      const names = new Set(group.map(({ write }) => describeWrite(run, write)));
      throw new RunEndedError("approval_denied", `The user denied ${[...names].join(", ")}. Nothing was sent.`);
    }
    return decision;
  };
  const decision = browserLost.aborted ? undefined : await freezer.runWhileFrozen(askUser);
  const isApproved = (index: number): boolean => decision?.approve === true && !decision.except?.includes(index);
  if (decision?.always) {
    // If requests with one key were decided differently, the denial is stored last.
    for (const approved of [true, false])
      for (const [index, { write }] of group.entries())
        if (isApproved(index) === approved) rememberDecision(getWriteKey(write), approved);
  }

  const reports: WriteReport[] = [];
  let hasLostWrite = false;
  for (const [index, { write }] of group.entries()) {
    const name = describeWrite(run, write);
    if (!decision || browserLost.aborted || hasLostWrite || run.signal.aborted) {
      if (!run.signal.aborted) logWrite(run, "voided", write);
      reports.push({ text: `The browser was lost, so ${name} was not sent.`, outcome: "failed" });
    } else if (isApproved(index)) {
      const result = await write.send(onRelease);
      hasLostWrite = result.state === "lost";
      reports.push(reportResult(name, result));
    } else {
      write.drop();
      logWrite(run, "denied", write);
      const note = decision.message ? ` They say: ${decision.message}` : "";
      reports.push({ text: `The user denied ${name}, so it was not sent.${note}`, outcome: "denied" });
    }
    pendingWrites.recordOutcome(write, reports[index]?.outcome ?? "failed");
  }
  return reports;
}

export const formatReports = (reports: WriteReport[]): string =>
  [...new Set(reports.map(({ text }) => text))].join("\n");
