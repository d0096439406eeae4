import { AmbitError } from "../../contract/errors.ts";
import { Name } from "../../contract/request.ts";
import type { Run } from "../../contract/run.ts";
import { MAX } from "../../contract/sizes.ts";
import { encrypt } from "../../storage/crypto.ts";
import type { Caller } from "../auth/caller.ts";
import { cancelRun, findRun, resumeRun } from "../operations/runs.ts";
import { findStartedRunId, startRunOnce } from "../operations/start-run-once.ts";
import { type ButtonAction, decodeButtonPayload } from "./buttons.ts";
import type { ButtonClick, ChatQuestion, WebhookRequest } from "./chat-adapter.ts";
import { issueControlLinkMessage } from "./chat-channel.ts";
import { type ChatContext, sendWithRetry } from "./chat-context.ts";
import { createNoticeMessage } from "./messages.ts";

/** The context of one webhook request. */
export interface ChatRequestContext extends Pick<WebhookRequest, "waitUntil"> {
  caller: Caller;
  context: ChatContext;
  preset?: string;
}

/** Feedback for the user: why the event was rejected, or what a click did. */
export interface ChatEventResult {
  rejection?: string;
  confirmation?: string;
}

const CONFIRMATIONS: Record<Exclude<ButtonAction, "link">, string> = {
  approve: "Approved.",
  deny: "Denied.",
  continue: "Handed back.",
  cancel: "Cancelled.",
};
const STALE_BUTTON_NOTICE = "That is no longer waiting for an answer.";
const PRIVATE_MESSAGE_FAILED_NOTICE =
  "I could not write to you privately. Start a private chat with me, then press the button again.";

const isStartedBy = ({ labels }: Run, { name }: ChatContext, user: string): boolean =>
  labels.chat === name && labels.asker === user;

/** Starts one run for the question, or resumes the paused run that is waiting for this text. */
export async function handleQuestion(request: ChatRequestContext, question: ChatQuestion): Promise<ChatEventResult> {
  const { caller, context, preset } = request;
  const { name, settings, store } = context;
  const { id, user, parentThreadKey, threadKey } = question;
  const text = question.text.trim();
  const previous = await findRun(caller, parentThreadKey && (await store.get(`thread ${parentThreadKey}`)));
  const isSameAsker = previous && isStartedBy(previous, context, user);
  if (question.isUnaddressed && !isSameAsker) return {};
  if (!text) return { rejection: "Write your question after the command or the mention, and I will look it up." };
  if (text.length > MAX.questionChars)
    return { rejection: `The question is too long. The maximum is ${MAX.questionChars} characters.` };
  if (preset !== undefined && !Name.safeParse(preset).success)
    return { rejection: "The ?preset= in this webhook's URL is not a valid preset name." };
  if (!preset && settings.ALLOWED_ORIGINS.length === 0)
    return { rejection: "I have no sites to use. Add ?preset=NAME to this webhook's URL, or set ALLOWED_ORIGINS." };

  const deduplicationKey = `${name} ${id}`;
  if (isSameAsker && previous.pending) {
    // A redelivery of an earlier question must not be taken as the answer to the pause.
    if (await findStartedRunId(caller, deduplicationKey)) return {};
    if (previous.pending.kind !== "question")
      return { rejection: "I am still waiting for you. Use the buttons above." };
    const resumption = { message: text, pendingId: previous.pending.id };
    if (await store.claim(`handled ${id}`)) await resumeRun(caller, previous.id, resumption);
    return {};
  }
  if (previous && (await store.get(`handled ${id}`))) return {};

  const run = await startRunOnce(caller, deduplicationKey, {
    kind: "question",
    request: { question: text, preset, previousRun: previous?.id, labels: { chat: name, asker: user } },
    attachments: { [name]: await encrypt(settings, question.reply) },
  });
  if (run.isNew && threadKey) await store.put(`thread ${threadKey}`, run.id);
  return {};
}

export async function handleButtonClick(request: ChatRequestContext, click: ButtonClick): Promise<ChatEventResult> {
  const { caller, context, waitUntil } = request;
  const { value, user, reply } = click;
  const payload = decodeButtonPayload(value);
  const run = await findRun(caller, payload?.runId);
  if (!payload || !run) return { rejection: STALE_BUTTON_NOTICE };
  if (!isStartedBy(run, context, user)) return { rejection: "Only the person who asked can do that." };
  const { action, pendingId } = payload;
  if (run.pending?.id !== pendingId) return { rejection: STALE_BUTTON_NOTICE };
  if (action === "link") {
    const sent = sendWithRetry(context, reply, await issueControlLinkMessage(caller, run));
    waitUntil(sent.catch(() => sendWithRetry(context, reply, createNoticeMessage(PRIVATE_MESSAGE_FAILED_NOTICE))));
    return {};
  }
  const approve = action === "continue" ? undefined : action === "approve";
  try {
    if (action === "cancel") await cancelRun(caller, run.id);
    else await resumeRun(caller, run.id, { approve, pendingId });
  } catch (error) {
    if (error instanceof AmbitError && error.code === "conflict") return { rejection: STALE_BUTTON_NOTICE };
    throw error;
  }
  // Slack's and Discord's reply targets expire, and each click provides a new one.
  await context.store.put(`reply ${run.id}`, await encrypt(context.settings, reply));
  return { confirmation: CONFIRMATIONS[action] };
}
