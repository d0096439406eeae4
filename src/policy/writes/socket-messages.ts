import { parseJson } from "../../util/strings.ts";
import { isConsequentialLabel } from "./control-words.ts";
import type { ActivatedControl } from "./get-requests.ts";
import { isGraphqlQuery } from "./graphql-queries.ts";

export interface SocketMessage {
  text: string;
  /** A handler of a click, key press or other input event sent it. */
  isFromInput: boolean;
}

const MAX_CONTROL_CHARS = 4096;
const OPERATION_KEY = /"(?:type|op|action|event|method|command|cmd|kind|msg|msg_type)"\s*:\s*"([^"]*)"/g;
const HEARTBEAT = /^(?:ping|pong|heart ?beat|keep ?alive|beat|hb|ka|tick|ack|noop)(?: \d+)*$/;
const SUBSCRIPTION =
  /^(?:(?:un)?sub(?:scribe)?|get)\b|^(?:phx join|phx leave|connection init|connect|\w+ (?:info|status) request)$/;
// Engine.IO ping, pong, probe and upgrade; Socket.IO connect; SignalR ping and handshake; STOMP and MQTT heartbeats.
const PROTOCOL_FRAME =
  /^(?:[23](?:probe)?|5|40(?:\/[\w-]+,)?|\{"type":6\}\p{Cc}|\{"protocol":"\w+","version":\d\}\p{Cc}|\n?|\{\}|\ufffd\0)$/u;

const toWords = (identifier: string): string =>
  identifier
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim()
    .toLowerCase();

/** The operation names in a message: the event name of an array, its type fields, its only key, or its first line. */
function getOperationNames(text: string): string[] {
  // Socket.IO prefixes its arrays with a packet number.
  const parsed = parseJson(text.replace(/^\d+(?=\[)/, ""));
  // Phoenix sends [joinRef, ref, topic, event, payload].
  if (Array.isArray(parsed)) return [String(parsed[parsed.length === 5 ? 3 : 0])];
  const typeFields = [...text.matchAll(OPERATION_KEY)].map(([, name = ""]) => name);
  if (typeFields.length > 0) return typeFields;
  return typeof parsed === "object" && parsed ? Object.keys(parsed) : text.split("\n", 1);
}

/**
 * Whether a WebSocket message is a heartbeat or a subscription, and so needs no approval. `control` is the one that
 * the current action activated, if any. An unrecognized message is a write.
 */
export function isSocketControlMessage({ text, isFromInput }: SocketMessage, control?: ActivatedControl): boolean {
  if (text.length > MAX_CONTROL_CHARS) return false;
  const { payload } = Object(parseJson(text));
  // GraphQL sends mutations in messages of type "subscribe" too.
  if (typeof payload?.query === "string") return isGraphqlQuery(payload);
  const names = getOperationNames(text).map(toWords);
  const matchesAll = (pattern: RegExp): boolean => names.length > 0 && names.every((name) => pattern.test(name));
  // Typed text and a Subscribe button can look like protocol messages.
  if (!isFromInput && (PROTOCOL_FRAME.test(text) || matchesAll(HEARTBEAT))) return true;
  if (control && isConsequentialLabel(control.name)) return false;
  return matchesAll(SUBSCRIPTION) && (!isFromInput || control?.kind === "navigation" || control?.kind === "link");
}
