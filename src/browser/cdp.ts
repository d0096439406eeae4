import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { ToolError } from "../contract/errors.ts";

/** Commands that are newer than the protocol types that ship with Puppeteer. */
interface NewerCommands {
  "Network.emulateNetworkConditionsByRule": {
    paramsType: [{ offline?: boolean; matchedNetworkConditions: object[] }];
    returnType: unknown;
  };
}

type Commands = ProtocolMapping.Commands & NewerCommands;
type Events = ProtocolMapping.Events;
export type CdpCommand = keyof Commands;
export type CdpParams<Name extends CdpCommand> = Commands[Name]["paramsType"][0];
export type CdpResult<Name extends CdpCommand> = Commands[Name]["returnType"];
export type EventParams<Name extends keyof Events> = Events[Name][0];

const DEFAULT_TIMEOUT_MS = 30_000;

/** The browser rejected a command. */
export class CdpError extends ToolError {
  constructor(method: string, message: string) {
    super("browser_error", `The browser rejected ${method}: ${message}`);
  }
}

export class BrowserLostError extends ToolError {
  constructor() {
    super("browser_error", "The browser was lost. The next call opens a new one.");
  }
}

/** A `catch` handler for commands that become unnecessary if their target has closed. */
export function ignoreToolError(error: unknown): undefined {
  if (!(error instanceof ToolError)) throw error;
}

/** A `catch` handler for a command that the browser may reject. Timeouts and a lost browser still propagate. */
export function ignoreCdpError(error: unknown): undefined {
  if (!(error instanceof CdpError)) throw error;
}

interface PendingCommand {
  method: string;
  sessionId?: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
  timer: ReturnType<typeof setTimeout>;
}

type Listener = (params: never, sessionId: string | undefined) => void;

/** A CDP connection. Commands are sent immediately, so concurrent commands share a round trip. */
export class Cdp {
  readonly #socket: WebSocket;
  readonly #pendingCommands = new Map<number, PendingCommand>();
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #closing = new AbortController();
  #lastId = 0;

  constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.addEventListener("message", ({ data }) => this.#receive(data as string));
    socket.addEventListener("close", () => this.close());
    socket.addEventListener("error", () => this.close());
    this.on("Target.detachedFromTarget", ({ sessionId }) =>
      this.rejectSessionCommands(sessionId, "the target was closed"),
    );
  }

  /** Aborted when the connection closes, for any reason. */
  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  send<Name extends CdpCommand>(
    method: Name,
    params?: CdpParams<Name>,
    sessionId?: string,
    timeoutMs = DEFAULT_TIMEOUT_MS,
  ): Promise<CdpResult<Name>> {
    if (this.closed.aborted) return Promise.reject(new BrowserLostError());
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        const message = `The browser did not respond to ${method} within ${timeoutMs} ms.`;
        this.#takeCommand(id)?.reject(new ToolError("timeout", message));
      }, timeoutMs);
      this.#pendingCommands.set(id, { method, sessionId, resolve, reject, timer });
      try {
        this.#socket.send(JSON.stringify({ id, method, params, sessionId }));
      } catch {
        this.close();
      }
    });
  }

  /** Sends a command and ignores its result. */
  post<Name extends CdpCommand>(method: Name, params?: CdpParams<Name>, sessionId?: string): void {
    this.send(method, params, sessionId).catch(ignoreToolError);
  }

  /** Adds an event listener, and returns a function that removes it. */
  on<Name extends keyof Events>(
    event: Name,
    listener: (params: EventParams<Name>, sessionId: string | undefined) => void,
  ): () => void {
    const listeners = this.#listeners.getOrInsert(event, new Set()).add(listener);
    return () => void listeners.delete(listener);
  }

  /** Rejects the pending commands of a session that can no longer respond. */
  rejectSessionCommands(sessionId: string, cause: string): void {
    for (const [id, command] of this.#pendingCommands) {
      if (command.sessionId === sessionId) this.#takeCommand(id)?.reject(new CdpError(command.method, cause));
    }
  }

  close(): void {
    if (this.closed.aborted) return;
    this.#closing.abort(new BrowserLostError());
    for (const id of [...this.#pendingCommands.keys()]) this.#takeCommand(id)?.reject(new BrowserLostError());
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.close(1000);
  }

  #takeCommand(id: number): PendingCommand | undefined {
    const command = this.#pendingCommands.get(id);
    this.#pendingCommands.delete(id);
    if (command) clearTimeout(command.timer);
    return command;
  }

  #receive(data: string): void {
    const { id, method, params, sessionId, result, error } = JSON.parse(data);
    if (id === undefined) {
      for (const listener of this.#listeners.get(method) ?? []) listener(params as never, sessionId);
      return;
    }
    const command = this.#takeCommand(id);
    if (error) command?.reject(new CdpError(command.method, error.message));
    else command?.resolve(result);
  }
}
