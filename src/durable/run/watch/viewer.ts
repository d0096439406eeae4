import { describeIssues } from "../../../contract/errors.ts";
import { CLOSE, WATCH } from "../../../contract/sizes.ts";
import { ViewerMessage, type WatchMessage, type WatchState } from "../../../contract/watch.ts";
import { parseJson } from "../../../util/strings.ts";
import type { ViewerAttachment } from "../stored-types.ts";
import { TokenBucket } from "./token-bucket.ts";

const MAX_FRAMES_IN_FLIGHT = 4;
// The runtime does not expose a socket's buffered amount, so a viewer that sends no acks is rate limited.
const UNACKNOWLEDGED_BURST_BYTES = 32 * 1024 * 1024;
const UNACKNOWLEDGED_BYTES_PER_SECOND = 256 * 1024;

/** One viewer's WebSocket: validates its messages, and applies flow control to frames. */
export class Viewer {
  readonly socket: WebSocket;
  attachment: ViewerAttachment;
  readonly #messageLimiter = new TokenBucket(WATCH.messageBurst, WATCH.messagesPerSecond);
  readonly #byteLimiter = new TokenBucket(UNACKNOWLEDGED_BURST_BYTES, UNACKNOWLEDGED_BYTES_PER_SECOND);
  #framesInFlight = 0;
  #nextFrame?: Uint8Array;
  #retryTimer?: ReturnType<typeof setTimeout>;
  #lastState = "";

  constructor(socket: WebSocket) {
    this.socket = socket;
    this.attachment = socket.deserializeAttachment();
  }

  get isOpen(): boolean {
    return this.socket.readyState === WebSocket.OPEN;
  }

  updateAttachment(change: Partial<ViewerAttachment>): void {
    this.attachment = { ...this.attachment, ...change };
    if (this.isOpen) this.socket.serializeAttachment(this.attachment);
  }

  send(message: WatchMessage): void {
    this.#sendRaw(JSON.stringify(message));
  }

  sendNotice(message: string): void {
    this.send({ type: "notice", message });
  }

  sendState(state: WatchState): void {
    const text = JSON.stringify({ type: "state", ...state } satisfies WatchMessage);
    if (text !== this.#lastState) this.#sendRaw(text);
    this.#lastState = text;
  }

  /** A slow viewer skips to the newest frame. */
  sendFrame(frame: Uint8Array): void {
    this.#nextFrame = frame;
    this.#flushFrame();
  }

  /** Returns undefined for an ack or an invalid message. Closes the socket if the size or rate limit is exceeded. */
  parseMessage(data: string | ArrayBuffer): Exclude<ViewerMessage, { type: "ack" }> | undefined {
    if ((typeof data === "string" ? data.length : data.byteLength) > WATCH.messageChars) {
      return this.close(CLOSE.tooLarge, `Keep a message to ${WATCH.messageChars} characters.`);
    }
    if (this.#messageLimiter.tryConsume(1) > 0) {
      return this.close(CLOSE.tooFast, `Send at most ${WATCH.messagesPerSecond} messages a second.`);
    }
    const { data: message, error } = ViewerMessage.safeParse(typeof data === "string" ? parseJson(data) : undefined);
    if (error) this.sendNotice(`That message was ignored. ${describeIssues(error)}`);
    if (message?.type !== "ack") return message;
    if (!this.attachment.acknowledges) this.updateAttachment({ acknowledges: true });
    this.#framesInFlight = Math.max(0, this.#framesInFlight - 1);
    this.#flushFrame();
    return undefined;
  }

  close(code: number, reason: string): undefined {
    clearTimeout(this.#retryTimer);
    if (this.socket.readyState !== WebSocket.CLOSED) this.socket.close(code, reason);
  }

  #flushFrame(): void {
    const frame = this.#nextFrame;
    const { acknowledges } = this.attachment;
    clearTimeout(this.#retryTimer);
    if (!frame || !this.isOpen || (acknowledges && this.#framesInFlight >= MAX_FRAMES_IN_FLIGHT)) return;
    const waitMs = acknowledges ? 0 : this.#byteLimiter.tryConsume(frame.length);
    if (waitMs > 0) {
      this.#retryTimer = setTimeout(() => this.#flushFrame(), waitMs);
      return;
    }
    this.#nextFrame = undefined;
    this.#framesInFlight = Math.min(MAX_FRAMES_IN_FLIGHT, this.#framesInFlight + 1);
    this.#sendRaw(frame);
  }

  #sendRaw(data: string | Uint8Array): void {
    try {
      this.socket.send(data);
    } catch {
      // The socket is closed and its close event follows. A disconnected viewer must not fail the run.
    }
  }
}
