import type { Command } from "commander";
import type { RunRequest } from "../../contract/request.ts";
import type { Pending, Run } from "../../contract/run.ts";
import { formatCount } from "../../util/strings.ts";
import type { Ambit } from "../sdk/index.ts";
import { onExit, setExitCode } from "./exit.ts";
import type { JsonFlag } from "./flags.ts";
import { showProgress } from "./progress.ts";
import { describePause, isInteractive, promptForResume } from "./prompts.ts";
import { printRun } from "./report.ts";
import type { Service } from "./service.ts";
import type { SiteArgument } from "./sites.ts";
import { printStderr } from "./terminal.ts";
import { saveFiles } from "./user-files.ts";

export interface FollowFlags extends JsonFlag {
  save?: string;
  verbose?: boolean;
  quiet?: boolean;
}

export const addFollowFlags = (command: Command): Command =>
  command
    .option("--save <directory>", "save the run's screenshots, PDFs and downloads")
    .option("--verbose", "show every event, and the local service's log")
    .option("--quiet", "show no progress");

async function handlePause(ambit: Ambit, id: string, pending: Pending, signal: AbortSignal): Promise<void> {
  printStderr(`\n${describePause(pending)}`, "bold");
  if (!isInteractive()) return printStderr(`Waiting until ${pending.expiresAt} for: ambit runs resume ${id}`);
  try {
    const decision = await promptForResume(ambit, id, pending, signal);
    await (decision ? ambit.runs.resume(id, { ...decision, pendingId: pending.id }) : ambit.runs.cancel(id));
  } catch (error) {
    printStderr(signal.aborted ? "\nThe pause has ended." : `error: ${(error as Error).message}`);
  }
}

/** Prints a run's progress until it ends, and prompts the user at each pause. */
export async function followRun(ambit: Ambit, { id, createdAt }: Run, flags: FollowFlags): Promise<Run> {
  let pause = new AbortController();
  for await (const event of ambit.runs.events(id)) {
    // A pause can also expire, or be answered from a link or another terminal.
    if (event.type === "status") pause.abort();
    const pending = event.type === "status" && event.pending;
    if (!pending && !flags.quiet) showProgress(event, createdAt, flags.verbose);
    if (pending && (await ambit.runs.get(id)).pending?.id === pending.id) {
      pause = new AbortController();
      void handlePause(ambit, id, pending, pause.signal);
    }
  }
  return ambit.runs.get(id);
}

export async function printOutcome(
  service: Service,
  run: Run,
  flags: FollowFlags,
  sites?: SiteArgument[],
): Promise<void> {
  printRun(run, flags, sites);
  const fileCount = formatCount(run.files.length, "file");
  if (flags.save) await saveFiles(service.ambit, run.files, flags.save);
  else if (service.isTemporary && run.files.length > 0)
    printStderr(`The run created ${fileCount}. To save a run's files, add --save DIRECTORY.`);
  setExitCode(run.status === "completed");
}

/** Starts a run, follows it and prints its result. Cancels the run if this command is interrupted. */
export async function executeRun(
  service: Service,
  request: RunRequest,
  flags: FollowFlags,
  sites?: SiteArgument[],
): Promise<void> {
  const { ambit } = service;
  // Without a terminal nobody can respond to a pause, so it ends the run immediately.
  const endsAtPause = !isInteractive() && request.limits?.pauseMs === undefined;
  let run = await ambit.runs.start(endsAtPause ? { ...request, limits: { ...request.limits, pauseMs: 0 } } : request);
  onExit(() => run.endedAt || ambit.runs.cancel(run.id));
  if (!flags.quiet && !service.isTemporary) printStderr(`Started ${run.id}`, "dim");
  // Without a terminal, stderr may be a CI log, where the watch link would leak.
  if (run.watchUrl && isInteractive() && !flags.quiet) printStderr(`Watch it at ${run.watchUrl}`);
  run = await followRun(ambit, run, flags);
  // A run saves its refreshed login just after it ends. The export waits for that before the service stops.
  if (run.profile && service.isOwned) onExit(() => ambit.profiles.export(run.profile ?? ""));
  await printOutcome(service, run, flags, sites);
  if (endsAtPause && run.reason === "expired")
    printStderr(
      "The run paused, but there is no terminal to prompt on. Use a terminal, or pre-approve with --allow-write.",
    );
}
