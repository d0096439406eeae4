// Runs in the main world of every document and worker, because CDP cannot intercept WebSocket messages.

const MAX_REPORTED_BYTES = 8 * 1024 * 1024;

interface QueuedMessage {
  socket: WebSocket;
  /** Base64 if `isBinary`. */
  data: string;
  isBinary: boolean;
}

/**
 * Queues each WebSocket message and reports it with `console.trace`, which includes the asynchronous call stack.
 * The global function `releaseName` sends or drops a queued message, for a caller that knows `key`.
 */
export function main(key: string, releaseName: string): void {
  // Captured now, so that later scripts can neither observe `key` nor alter a queued message.
  const { send, close } = WebSocket.prototype;
  const { apply } = Reflect;
  const { trace } = console;
  const { fromBase64 } = Uint8Array;
  const queued: Record<number, QueuedMessage | undefined> = Object.create(null);
  const states = new WeakMap<WebSocket, { queuedCount: number; closeArgs?: unknown[]; reported?: Promise<void> }>();
  let lastId = 0;

  function queueMessage(socket: WebSocket, value: unknown): void {
    const state = states.get(socket) ?? { queuedCount: 0 };
    states.set(socket, state);
    const { event } = globalThis;
    const isFromInput =
      event instanceof Event && event.isTrusted && event.target !== null && "nodeType" in event.target;
    const report = (payload: string | Uint8Array): void => {
      const isBinary = typeof payload !== "string";
      const data = isBinary ? payload.toBase64() : payload;
      queued[++lastId] = { socket, data, isBinary };
      trace(key, lastId, socket.url, payload.length > MAX_REPORTED_BYTES ? undefined : data, isBinary, isFromInput);
    };
    const payload = copyPayload(value);
    state.queuedCount += 1;
    if (!(payload instanceof Blob) && !state.reported) {
      report(payload);
      return;
    }
    // A Blob is read asynchronously, and later messages must not overtake it.
    const reported = Promise.all([payload instanceof Blob ? payload.bytes() : payload, state.reported]).then(
      ([data]) => {
        if (state.reported === reported) state.reported = undefined;
        report(data);
      },
    );
    state.reported = reported;
  }

  WebSocket.prototype.send = new Proxy(send, {
    apply(_, socket: WebSocket, [value]) {
      // Before the socket opens this throws, and after it closes it does nothing.
      if (socket.readyState !== WebSocket.OPEN) return apply(send, socket, [""]);
      queueMessage(socket, value);
    },
  });
  WebSocket.prototype.close = new Proxy(close, {
    apply(_, socket: WebSocket, closeArgs) {
      const state = states.get(socket);
      if (state?.queuedCount) state.closeArgs = closeArgs;
      else apply(close, socket, closeArgs);
    },
  });

  function releaseMessage(providedKey: string, id: number, shouldSend: boolean): boolean {
    const message = providedKey === key ? queued[id] : undefined;
    if (!message) return false;
    delete queued[id];
    const { socket, data, isBinary } = message;
    const isSent = shouldSend && socket.readyState === WebSocket.OPEN;
    if (isSent) apply(send, socket, [isBinary ? fromBase64(data) : data]);
    const state = states.get(socket);
    if (state && --state.queuedCount === 0 && state.closeArgs) apply(close, socket, state.closeArgs);
    return isSent;
  }

  Object.defineProperty(globalThis, releaseName, { value: releaseMessage });
  // These transports could send messages that are never reported.
  for (const name of ["WebSocketStream", "WebTransport"])
    Object.defineProperty(globalThis, name, { value: undefined, writable: false, configurable: false });
}

/** `send` takes its data at the time of the call, so a buffer is copied. */
function copyPayload(value: unknown): string | Uint8Array | Blob {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
  if (value instanceof ArrayBuffer) return new Uint8Array(value.slice());
  return value instanceof Blob ? value : `${value}`;
}
