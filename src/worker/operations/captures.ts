import { AmbitError, createInvalidRequestError } from "../../contract/errors.ts";
import type { Capture, CaptureRequest, Profile } from "../../contract/profile.ts";
import { hasEnded } from "../../contract/run.ts";
import { getProfileStub } from "../../durable/profile/profile-object.ts";
import { unwrapRpcResult } from "../../durable/rpc.ts";
import { getRunStub } from "../../durable/run/run-object.ts";
import { getSettings, READER } from "../../policy/settings.ts";
import type { Caller } from "../auth/caller.ts";
import { createLink } from "./links.ts";
import { getProfile } from "./profiles.ts";
import { waitForRun } from "./runs.ts";
import { startRun } from "./start-run.ts";

const FINISH_TIMEOUT_SECONDS = 60;

/** Retains the previous login, with any cookie that the site has rotated. Succeeds if no capture is open. */
export async function cancelCapture(caller: Caller, name: string): Promise<Profile> {
  const { captureRun, ...profile } = await getProfile(caller, name);
  const outcome = { reason: "cancelled", message: "The sign-in was cancelled." } as const;
  if (captureRun) await getRunStub(caller.env, captureRun).end(caller.owner, outcome);
  return profile;
}

/** Starts a run in which a user signs in, replacing any open capture of the profile. */
export async function startCapture(caller: Caller, name: string, captureRequest: CaptureRequest): Promise<Capture> {
  const { expiresInMs, ...request } = captureRequest;
  const { MAX_BROWSER_MS } = getSettings(caller.env);
  if (expiresInMs && expiresInMs > MAX_BROWSER_MS)
    throw createInvalidRequestError(
      `expiresInMs: ${expiresInMs} exceeds this service's MAX_BROWSER_MS (${MAX_BROWSER_MS}).`,
    );
  const limits = expiresInMs ? { pauseMs: expiresInMs } : {};
  const { run } = await startRun(caller, {
    kind: "capture",
    request: { ...request, profile: name, limits, model: READER, watch: "none" },
  });
  const { url, expiresAt } = await createLink(caller, run.id, { mode: "interact", expiresInMs: run.limits.pauseMs });
  await unwrapRpcResult(getProfileStub(caller.env, caller.owner, name).beginCapture(run.id));
  return { runId: run.id, url, expiresAt };
}

/** Saves the login if the user is signed in. Otherwise the capture stays open. */
export async function finishCapture(caller: Caller, name: string): Promise<Profile> {
  const { env, owner } = caller;
  const runId = await unwrapRpcResult(getProfileStub(env, owner, name).getLastCaptureRunId());
  const hint = `Start one with POST /v1/profiles/${name}/capture.`;
  if (!runId) throw new AmbitError("conflict", `Profile "${name}" has no open capture. ${hint}`);
  const { pending } = await waitForRun(caller, runId, FINISH_TIMEOUT_SECONDS);
  // The result is an error if the user has just finished on the watch page, which has the same effect.
  if (pending) await getRunStub(env, runId).resume(owner, { pendingId: pending.id });
  const run = await waitForRun(caller, runId, pending && FINISH_TIMEOUT_SECONDS);
  if (run.status === "completed") return { ...(await getProfile(caller, name)), captureRun: undefined };
  if (hasEnded(run.status)) throw new AmbitError("conflict", `${run.message} ${hint}`);
  throw new AmbitError("conflict", run.pending?.message ?? `The sign-in is still ${run.status}. Try again shortly.`);
}
