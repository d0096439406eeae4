import { AmbitError, createInvalidRequestError } from "../../contract/errors.ts";
import { hasUrlCredentials, URL_CREDENTIALS_MESSAGE } from "../../contract/http.ts";
import type { JsonObject, ResumeRequest } from "../../contract/request.ts";
import type { Run } from "../../contract/run.ts";
import type { ToolResult } from "../../contract/tool-result.ts";
import { unwrapRpcResult } from "../../durable/rpc.ts";
import { type EventPage, getRunStub } from "../../durable/run/run-object.ts";
import { assertNoUrlCredentials } from "../../policy/run-spec.ts";
import { listStrings } from "../../policy/templates.ts";
import type { Caller } from "../auth/caller.ts";
import { revokePublicLinks } from "./links.ts";

const MAX_RESET_RETRIES = 3;

/** Retries a read that failed because the Durable Object was reset, as on a deploy. The run itself continues. */
async function retryAfterReset<Value>(read: () => Promise<Value>): Promise<Value> {
  for (let retryCount = 0; ; retryCount += 1) {
    try {
      return await read();
    } catch (error) {
      if (error instanceof AmbitError || retryCount === MAX_RESET_RETRIES) throw error;
    }
  }
}

/** Returns the run when it ends or pauses, or in its current state after `seconds`. */
export function waitForRun({ env, owner }: Caller, id: string, seconds = 0): Promise<Run> {
  const deadline = Date.now() + seconds * 1000;
  return retryAfterReset(() => unwrapRpcResult(getRunStub(env, id).getRun(owner, deadline - Date.now())));
}

/** Returns the events after the id `after`, waiting up to `waitMs` for the first. */
export function listEvents({ env, owner }: Caller, id: string, after: number, waitMs: number): Promise<EventPage> {
  return retryAfterReset(() => unwrapRpcResult(getRunStub(env, id).listEvents(owner, after, waitMs)));
}

export function deleteRun({ env, owner }: Caller, id: string): Promise<void> {
  return unwrapRpcResult(getRunStub(env, id).erase(owner));
}

export function cancelRun({ env, owner }: Caller, id: string): Promise<Run> {
  return unwrapRpcResult(getRunStub(env, id).end(owner, { reason: "cancelled", message: "The run was cancelled." }));
}

export function closeSession({ env, owner }: Caller, id: string): Promise<Run> {
  const outcome = { reason: "closed", message: "The caller closed the session." } as const;
  return unwrapRpcResult(getRunStub(env, id).end(owner, outcome));
}

export async function resumeRun(caller: Caller, id: string, request: ResumeRequest): Promise<Run> {
  if (request.message?.includes("@")) {
    const { origins } = await waitForRun(caller, id);
    assertNoUrlCredentials(request, origins);
  }
  if (request.secrets) await revokePublicLinks(caller, id);
  return unwrapRpcResult(getRunStub(caller.env, id).resume(caller.owner, request));
}

export async function callTool(caller: Caller, id: string, tool: string, input: JsonObject): Promise<ToolResult> {
  // The run journals even an invalid call's input, so this check cannot be left to the tool's schema.
  const urls = listStrings(input).filter(({ path }) => tool === "goto" || path.at(-1) === "url");
  if (urls.some(({ text }) => hasUrlCredentials(text)))
    throw createInvalidRequestError(`url: ${URL_CREDENTIALS_MESSAGE}.`);
  return unwrapRpcResult(getRunStub(caller.env, id).callTool(caller.owner, tool, input));
}

/** Returns undefined if the caller has no run with that id. */
export async function findRun({ env, owner }: Caller, id: string | undefined): Promise<Run | undefined> {
  const result = id ? await getRunStub(env, id).getRun(owner) : undefined;
  return result && "value" in result ? result.value : undefined;
}
