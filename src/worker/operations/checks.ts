import type { z } from "zod";
import { AmbitError } from "../../contract/errors.ts";
import type { Probe, ProbeRequest } from "../../contract/profile.ts";
import { hasEnded, type Run } from "../../contract/run.ts";
import type { Recheck } from "../../contract/strategy.ts";
import { READER } from "../../policy/settings.ts";
import type { Caller } from "../auth/caller.ts";
import { createProbeOptions } from "./profiles.ts";
import type { StartRunOptions } from "./run-draft.ts";
import { cancelRun, waitForRun } from "./runs.ts";
import { startRun } from "./start-run.ts";

const TIMEOUT_SECONDS = 240;

type ProbeResult = z.infer<typeof Probe>;

/** Runs a check whose result is the HTTP response. Cancels it on timeout, since no client would receive the result. */
async function runToCompletion(caller: Caller, startOptions: StartRunOptions): Promise<Run> {
  const { id } = (await startRun(caller, startOptions)).run;
  const run = await waitForRun(caller, id, TIMEOUT_SECONDS);
  if (hasEnded(run.status)) return run;
  await cancelRun(caller, id);
  const cause = run.status === "queued" ? "Its profile, or every browser, is in use." : "The site is slow.";
  const message = `The ${run.kind} did not end within ${TIMEOUT_SECONDS} seconds. ${cause} Try again later.`;
  throw new AmbitError("conflict", message);
}

/** Checks that a run's quotes are still on their pages, using the same origins and profile. */
export async function recheckRun(caller: Caller, id: string): Promise<Recheck> {
  const { status, sources, origins, resourceOrigins, profile } = await waitForRun(caller, id);
  if (!hasEnded(status)) throw new AmbitError("conflict", `The run is ${status}, and has no sources until it ends.`);
  const citations = sources.map(({ url, quote }) => ({ url, quote }));
  if (citations.length === 0) return { sources: [] };
  const run = await runToCompletion(caller, {
    kind: "recheck",
    request: { origins, resourceOrigins, profile, model: READER, watch: "none", labels: { recheck: id } },
    attachments: { recheck: citations },
  });
  const unchecked = { sources: citations.map((source) => ({ ...source, found: false, error: run.message })) };
  return { runId: run.id, ...(run.status === "completed" ? (run.data as Recheck) : unchecked) };
}

export async function probeProfile(caller: Caller, name: string, request: ProbeRequest): Promise<ProbeResult> {
  const run = await runToCompletion(caller, createProbeOptions(name, request));
  return { signedIn: run.status === "completed", run };
}
