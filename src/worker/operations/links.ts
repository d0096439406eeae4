import type { Link, LinkRequest } from "../../contract/watch.ts";
import { unwrapRpcResult } from "../../durable/rpc.ts";
import { getRunStub } from "../../durable/run/run-object.ts";
import type { Caller } from "../auth/caller.ts";
import { ChatStore } from "./chat-store.ts";

/** Maps a run id to the space-separated ids of its links that were posted in a chat channel. */
const getPublicLinkStore = ({ env }: Caller): ChatStore => new ChatStore(env, "public-links");

/** Creates a watch link for a run that has not ended. */
export async function createLink(caller: Caller, runId: string, request: LinkRequest): Promise<Link> {
  if (request.mode === "interact") await revokePublicLinks(caller, runId);
  const stub = getRunStub(caller.env, runId);
  const { id, path, expiresAt } = await unwrapRpcResult(stub.createLink(caller.owner, request));
  return { id, url: caller.serviceOrigin + path, expiresAt };
}

export function revokeLink({ env, owner }: Caller, runId: string, linkId: string): Promise<void> {
  return unwrapRpcResult(getRunStub(env, runId).revokeLink(owner, linkId));
}

/** Creates a view-only link that everyone in a chat channel may open. */
export async function createPublicLink(caller: Caller, runId: string): Promise<Link> {
  const link = await createLink(caller, runId, { mode: "view" });
  const store = getPublicLinkStore(caller);
  await store.put(runId, `${link.id} ${(await store.get(runId)) ?? ""}`.trim());
  return link;
}

/** Called before a run can sign in, through a user at the browser or through new secrets. */
export async function revokePublicLinks(caller: Caller, runId: string): Promise<void> {
  const linkIds = (await getPublicLinkStore(caller).get(runId))?.split(" ") ?? [];
  // The result is an error if the link has expired or is already revoked, which is equivalent.
  for (const linkId of linkIds) await getRunStub(caller.env, runId).revokeLink(caller.owner, linkId);
}
