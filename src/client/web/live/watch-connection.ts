import { CLOSE } from "../../../contract/sizes.ts";
import type { ViewerMessageInput, WatchMessage } from "../../../contract/watch.ts";
import { getBackoffMs } from "../../../util/backoff.ts";

const PING_INTERVAL_MS = 15_000;
const INITIAL_RETRY_MS = 300;
const MAX_RETRY_MS = 5000;

export type ConnectionPhase = "connecting" | "live" | "reconnecting" | "ended" | "dead";

interface ConnectionListener {
  onPhase(phase: ConnectionPhase): void;
  onMessage(message: WatchMessage): void;
  /** Resolves once the frame has been drawn. */
  onFrame(frame: Blob): Promise<void>;
}

/** A watch link's WebSocket. Reconnects after any failure, until the run ends or the link becomes invalid. */
export class WatchConnection {
  readonly #url: string;
  readonly #listener: ConnectionListener;
  #socket?: WebSocket;
  #timer?: number;
  #failures = 0;
  #hasControl = false;
  #isClosed = false;
  #renderQueue: Promise<void> = Promise.resolve();

  constructor(linkPath: string, listener: ConnectionListener) {
    this.#url = `${location.origin}${linkPath}/socket`;
    this.#listener = listener;
    this.#open();
  }

  send(message: ViewerMessageInput): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close(): void {
    this.#isClosed = true;
    this.#closeSocket();
  }

  #open(): void {
    const socket = new WebSocket(this.#url.replace(/^http/, "ws"));
    let isAwaitingPong = false;
    this.#socket = socket;
    this.#timer = window.setInterval(() => {
      // A lost network fires no close event, so an unanswered ping triggers the reconnection.
      if (isAwaitingPong) return void this.#retry();
      isAwaitingPong = true;
      if (socket.readyState === WebSocket.OPEN) socket.send("ping");
    }, PING_INTERVAL_MS);
    socket.onopen = () => {
      this.#failures = 0;
      // The initial ack tells the server that this client acknowledges frames.
      this.send({ type: "ack" });
      if (this.#hasControl) this.send({ type: "take" });
      this.#listener.onPhase("live");
    };
    socket.onmessage = ({ data }) => {
      isAwaitingPong = false;
      if (data instanceof Blob) this.#draw(data);
      else if (data !== "pong") this.#receive(JSON.parse(data));
    };
    socket.onclose = ({ code }) => (code === CLOSE.linkDead ? this.#finish("dead") : this.#retry());
  }

  #draw(frame: Blob): void {
    const acknowledge = (): void => this.send({ type: "ack" });
    this.#renderQueue = this.#renderQueue.then(() => this.#listener.onFrame(frame)).then(acknowledge, acknowledge);
  }

  #receive(message: WatchMessage): void {
    if (message.type === "state") this.#hasControl = message.driver === "you" || message.driver === "waiting";
    this.#listener.onMessage(message);
    if (message.type === "result") this.#finish("ended");
  }

  async #retry(): Promise<void> {
    this.#closeSocket();
    this.#listener.onPhase("reconnecting");
    // The WebSocket API hides the status of a failed handshake, so it is fetched separately.
    const response = await fetch(this.#url, { signal: AbortSignal.timeout(PING_INTERVAL_MS) }).catch(() => undefined);
    if (this.#isClosed) return;
    if (response?.status === 404) return this.#finish("dead");
    const delayMs = getBackoffMs(this.#failures++, INITIAL_RETRY_MS, MAX_RETRY_MS);
    this.#timer = window.setTimeout(() => this.#open(), delayMs);
  }

  #finish(phase: ConnectionPhase): void {
    this.close();
    this.#listener.onPhase(phase);
  }

  #closeSocket(): void {
    clearInterval(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
  }
}
