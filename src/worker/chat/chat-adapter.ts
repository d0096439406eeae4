import type { Buffer } from "node:buffer";
import { z } from "zod";
import { createInvalidRequestError, describeIssues } from "../../contract/errors.ts";
import { type Settings, splitList } from "../../policy/settings.ts";

/** `text` may come from a page or a model, so adapters must escape it. A link's `label` is trusted. */
export type ChatBlock =
  { kind: "text" | "quote" | "code"; text: string } | { kind: "link"; text: string; label: string; url: string };

export interface ChatButton {
  label: string;
  /** At most 64 ASCII characters. The chat service returns it in the click event. */
  value: string;
  style?: "primary" | "danger";
}

export interface ChatMessage {
  blocks: ChatBlock[];
  buttons?: ChatButton[];
  /** Visible only to the user in the reply target. */
  isPrivate?: boolean;
}

/** An HTTP request from a chat service to its webhook. */
export interface WebhookRequest {
  body: Buffer;
  getHeader(name: string): string;
  /** Keeps `promise` running after the response is sent. */
  waitUntil(promise: Promise<unknown>): void;
}

interface UserEvent<ReplyTarget> {
  /** Stable across redeliveries of the event. */
  id: string;
  user: string;
  /** Where replies to this user are sent. It may contain a token, so it is stored encrypted. */
  reply: ReplyTarget;
  /** Creates the webhook response. `confirmation` is the result of a click that makes its buttons obsolete. */
  acknowledge(confirmation?: string): Response;
  /** Creates a webhook response that shows `notice`. Absent if the service does not support that. */
  reject?(notice: string): Response;
}

export interface ChatQuestion<ReplyTarget = unknown> extends UserEvent<ReplyTarget> {
  text: string;
  /** The key of the thread that this question continues. */
  parentThreadKey?: string;
  /** The key under which later questions can continue this one. */
  threadKey?: string;
  /** The message does not mention ambit. It is handled only if the same user started the parent thread's run. */
  isUnaddressed?: boolean;
}

export interface ButtonClick<ReplyTarget = unknown> extends UserEvent<ReplyTarget> {
  value: string;
}

/** Everything that is specific to one chat service. */
export interface ChatAdapter<Variables = unknown, ReplyTarget = unknown> {
  /** The name of the setting that enables the webhook. */
  secretSetting: string;
  variables: z.ZodType<Variables>;
  isAuthentic(request: WebhookRequest, variables: Variables): Promise<boolean>;
  /** Returns a Response for anything other than a question or click from an authorized user. */
  parseRequest(
    request: WebhookRequest,
    settings: Settings & Variables,
  ): ChatQuestion<ReplyTarget> | ButtonClick<ReplyTarget> | Response;
  canFit(blocks: ChatBlock[]): boolean;
  /** Makes one attempt and throws a delivery error on failure. May return a thread key for replies to this message. */
  send(reply: ReplyTarget, message: ChatMessage, settings: Settings & Variables): Promise<string | undefined>;
}

const MAX_CLOCK_SKEW_SECONDS = 300;

export const isRecentTimestamp = (seconds: string): boolean =>
  /^\d+$/.test(seconds) && Math.abs(Date.now() / 1000 - Number(seconds)) <= MAX_CLOCK_SKEW_SECONDS;

export const createApiUrlSchema = (defaultUrl: string) =>
  z
    .string()
    .transform((url) => url.replace(/\/+$/, ""))
    .default(defaultUrl);

export const createIdListSchema = (errorMessage: string) =>
  z
    .string()
    .transform(splitList)
    .pipe(z.array(z.string().regex(/^-?\d+$/, errorMessage)))
    .default([]);

/** Validates a webhook payload, provided as JSON text or as form fields. */
export function parsePayload<Payload>(schema: z.ZodType<Payload>, payload: string | object): Payload {
  try {
    return schema.parse(typeof payload === "string" ? JSON.parse(payload) : payload);
  } catch (error) {
    const problem = error instanceof z.ZodError ? describeIssues(error) : "it is not JSON";
    throw createInvalidRequestError(`Invalid webhook payload: ${problem}.`);
  }
}

/** Escapes the three characters that both Slack's text and Telegram's HTML reserve. */
export const escapeMarkup = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
