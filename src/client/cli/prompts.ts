import { createInterface, type Interface } from "node:readline/promises";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { ResumeRequest } from "../../contract/request.ts";
import { formatRequests, getPendingRequests } from "../../contract/request-preview.ts";
import type { Pending } from "../../contract/run.ts";
import type { Ambit } from "../sdk/index.ts";
import { collapseWhitespace, indent, printStderr } from "./terminal.ts";

const TYPE_AHEAD_MS = 100;

export const isInteractive = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Discards input typed before the prompt was shown, so that it cannot approve a write. */
async function dropTypeAhead(lines: Interface, signal?: AbortSignal): Promise<void> {
  let isIdle = false;
  lines.on("line", () => {
    isIdle = false;
  });
  while (!isIdle) {
    isIdle = true;
    await sleep(TYPE_AHEAD_MS, undefined, { signal });
    // On a busy machine a timer can fire before any input has been read.
    await setImmediate();
  }
}

/** Reads one line from stdin, or returns undefined at end of input. Rejects when `signal` aborts. */
export async function prompt(question: string, signal?: AbortSignal): Promise<string | undefined> {
  // With `terminal: false` the TTY stays in canonical mode, so Ctrl-C still sends SIGINT.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<undefined>((resolve) => lines.once("close", () => resolve(undefined)));
  try {
    if (process.stdin.readableEnded) return undefined;
    const ready = process.stdin.isTTY ? dropTypeAhead(lines, signal) : Promise.resolve();
    return (await Promise.race([ended, ready.then(() => lines.question(question, { signal }))]))?.trim();
  } finally {
    lines.close();
  }
}

export function describePause(pending: Pending): string {
  const { id, kind, message, url = "" } = pending;
  const heading = kind === "write" ? `Approval needed (${id})` : `User action needed (${kind})`;
  const requests = kind === "write" ? getPendingRequests(pending) : [];
  const details = formatRequests(requests) || url;
  const hint = requests.some(({ bodyFile }) => bodyFile) && "To save the complete bodies, run: ambit runs files RUN";
  return [`${heading}: ${collapseWhitespace(message)}`, details && indent(details, "  | "), hint]
    .filter(Boolean)
    .join("\n");
}

async function promptForApproval(signal: AbortSignal): Promise<ResumeRequest> {
  for (;;) {
    const reply = await prompt("Send it? [y]es, [a]lways for this URL, [N]o, or no: WHAT TO DO INSTEAD > ", signal);
    if (/^y(es)?$/i.test(reply ?? "")) return { approve: true };
    if (/^a(lways)?$/i.test(reply ?? "")) return { approve: true, always: true };
    const denial = /^(?:no?(?:\s*[:,]\s*(.*))?)?$/i.exec(reply ?? "");
    if (denial) return { approve: false, message: denial[1] || undefined };
  }
}

/** Prompts the user for how to resume a paused run. Returns undefined at end of input. */
export async function promptForResume(
  ambit: Ambit,
  runId: string,
  pending: Pending,
  signal: AbortSignal,
): Promise<ResumeRequest | undefined> {
  if (pending.kind === "write") return promptForApproval(signal);
  printStderr(`Take over the browser at ${(await ambit.links.create(runId, { mode: "interact" }, { signal })).url}`);
  const question =
    pending.kind === "question"
      ? "Your answer > "
      : "Press Enter when that is done. Anything typed here goes to the model, so type no secret > ";
  const message = await prompt(question, signal);
  return message === undefined ? undefined : { message: message || undefined };
}
