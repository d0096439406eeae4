import { getErrorMessage } from "../../contract/errors.ts";
import { hasEnded, type Run } from "../../contract/run.ts";
import { WATCH } from "../../contract/sizes.ts";
import { type DeliveryChannel, DeliveryError } from "../../durable/outbox/delivery-channel.ts";
import { decrypt } from "../../storage/crypto.ts";
import type { Caller } from "../auth/caller.ts";
import { createLink, createPublicLink } from "../operations/links.ts";
import { waitForRun } from "../operations/runs.ts";
import type { ChatAdapter, ChatMessage } from "./chat-adapter.ts";
import { createChatContext } from "./chat-context.ts";
import * as messages from "./messages.ts";

const WORKING_MESSAGE_DELAY_MS = 3000;
const RETRY_DELAYS_SECONDS = [1, 2, 5, 15, 30, 60, 120, 300, 600];

/** Stored in the outbox. The message text is rendered from the run at each attempt, so no link is ever stored. */
export interface ChatNotification {
  about: "working" | "pause" | "ending";
  runId: string;
  pendingId?: string;
  hasLinks: boolean;
  /** Whether the watch link may be posted in the channel. Otherwise it goes to the asker only. */
  isLinkPublic?: boolean;
}

export async function issueControlLinkMessage(caller: Caller, { id, pending }: Run): Promise<ChatMessage> {
  const expiresInMs = pending && Math.min(Date.parse(pending.expiresAt) - Date.now(), WATCH.linkMs);
  return messages.createControlMessage((await createLink(caller, id, { mode: "interact", expiresInMs })).url);
}

async function createMessage(
  caller: Caller,
  adapter: ChatAdapter,
  notification: ChatNotification,
  run: Run,
): Promise<ChatMessage | undefined> {
  const { id, status, pending } = run;
  if (notification.about === "ending") return messages.createOutcomeMessage(adapter, run);
  if (notification.about === "pause")
    return pending && pending.id === notification.pendingId
      ? messages.createPauseMessage(adapter, id, pending, notification.hasLinks)
      : undefined;
  if (hasEnded(status) || pending) return undefined;
  const link = notification.isLinkPublic ? await createPublicLink(caller, id) : undefined;
  return messages.createWorkingMessage(link?.url);
}

export const createChatChannel = (name: string, adapter: ChatAdapter): DeliveryChannel<ChatNotification> => ({
  retryDelaysMs: RETRY_DELAYS_SECONDS.map((seconds) => seconds * 1000),

  createNotification({ id, status, pending }, run, { watch, profile, hasSecrets }) {
    const notification = { runId: run.id, pendingId: pending?.id, hasLinks: watch !== "none" };
    if (hasEnded(status)) return { body: { ...notification, about: "ending" } };
    if (pending) return { body: { ...notification, about: "pause" } };
    const isLinkPublic = notification.hasLinks && !profile && !hasSecrets;
    if (id !== 1) return undefined;
    return { body: { ...notification, about: "working", isLinkPublic }, delayMs: WORKING_MESSAGE_DELAY_MS };
  },

  async deliver({ address, body: notification }, caller) {
    const context = createChatContext(caller.env, name, adapter);
    if (!context) throw new DeliveryError(`${adapter.secretSetting} is no longer set.`);
    const { settings, store } = context;
    const [run, renewedTarget] = await Promise.all([
      waitForRun(caller, notification.runId),
      store.get(`reply ${notification.runId}`),
    ]);
    const message = await createMessage(caller, adapter, notification, run);
    if (!message) return undefined;
    const reply = await decrypt(settings, renewedTarget ?? address);
    const threadKey = await adapter.send(reply, message, settings);

    // The message has been sent. A failure from here on must not fail the attempt, or a retry would duplicate it.
    const runFollowUps = async (): Promise<void> => {
      if (threadKey) await store.put(`thread ${threadKey}`, run.id);
      if (!notification.hasLinks) return;
      // Private messages come second: Discord turns the first follow-up to a deferred response into the public reply.
      if (run.status === "needs_handoff")
        await adapter.send(reply, await issueControlLinkMessage(caller, run), settings);
      else if (notification.about === "working" && !notification.isLinkPublic) {
        const { url } = await createLink(caller, run.id, { mode: "view" });
        await adapter.send(reply, messages.createPrivateWatchMessage(url), settings);
      }
    };
    const summary = `Sent the ${notification.about} message.`;
    return runFollowUps().then(
      () => summary,
      (error) => `${summary} A follow-up failed: ${getErrorMessage(error)}`,
    );
  },
});
