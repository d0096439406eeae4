import { AmbitError } from "../../../contract/errors.ts";
import type { RunEvent } from "../../../contract/events.ts";
import type { BrowserInput, Driver, ViewerMessage } from "../../../contract/watch.ts";
import { type RemoteInputDependencies, RemoteInputHandler } from "./remote-input-handler.ts";
import type { Viewer } from "./viewer.ts";

// Long enough for a phone user to switch to an authenticator app and back.
const RECONNECT_TIMEOUT_MS = 60_000;

export interface ControlArbiterDependencies extends RemoteInputDependencies {
  onControlReleased(): void;
}

/** Decides who controls the browser: the agent, or one viewer. */
export class ControlArbiter {
  controller?: Viewer;
  /** Set while the controller is disconnected: when control returns to the agent. */
  reconnectDeadline?: number;
  readonly #dependencies: ControlArbiterDependencies;
  /** Set once control is granted. Until then the controller is waiting. */
  #inputHandler?: RemoteInputHandler;
  #isAgentActing = false;

  constructor(dependencies: ControlArbiterDependencies) {
    this.#dependencies = dependencies;
  }

  getDriver(viewer: Viewer): Driver {
    if (viewer === this.controller) return this.#inputHandler ? "you" : "waiting";
    return this.#inputHandler ? "other" : "agent";
  }

  requestControl(viewer: Viewer): void {
    this.controller?.updateAttachment({ wantsControl: false });
    viewer.updateAttachment({ wantsControl: true });
    this.controller = viewer;
    this.reconnectDeadline = undefined;
    this.#tryGrant();
  }

  async handleMessage(viewer: Viewer, message: Exclude<ViewerMessage, { type: "ack" }>): Promise<void> {
    if (message.type === "take") return this.requestControl(viewer);
    if (message.type !== "resume" && message.type !== "release") return this.#forwardInput(viewer, message);
    if (this.getDriver(viewer) === "other") throw new AmbitError("conflict", "Someone else has control.");
    await this.#inputHandler?.flush();
    if (message.type === "release") return viewer === this.controller ? this.release() : undefined;
    const { type: _, ...request } = message;
    await this.#dependencies.pauseManager.resume(request);
  }

  onEvent(event: RunEvent): void {
    if (event.type === "tool_call" || event.type === "tool_result") this.#isAgentActing = event.type === "tool_call";
    // Resuming the run returns control to the agent.
    if (this.#inputHandler && !this.#dependencies.pauseManager.isUserInControl) this.release();
    this.#tryGrant();
  }

  onDisconnect(viewer: Viewer): void {
    if (viewer !== this.controller) return;
    if (this.#inputHandler) this.reconnectDeadline ??= Date.now() + RECONNECT_TIMEOUT_MS;
    else this.release();
  }

  release(): void {
    this.controller?.updateAttachment({ wantsControl: false });
    const inputHandler = this.#inputHandler;
    this.controller = this.#inputHandler = this.reconnectDeadline = undefined;
    if (!inputHandler) return;
    inputHandler.stop();
    this.#dependencies.pauseManager.setUserInControl(false);
    this.#dependencies.onControlReleased();
  }

  /** A user's writes need no approval, so control is not granted while a tool call could still send a write. */
  #tryGrant(): void {
    const { pauseManager, context } = this.#dependencies;
    const isAgentIdle = pauseManager.pending ? pauseManager.pending.kind !== "write" : !this.#isAgentActing;
    if (!this.controller || this.#inputHandler || !isAgentIdle || context.signal.aborted) return;
    pauseManager.setUserInControl(true);
    this.#inputHandler = new RemoteInputHandler(this.#dependencies, (message) =>
      this.controller?.sendNotice(context.secrets.redact(message)),
    );
  }

  #forwardInput(viewer: Viewer, input: BrowserInput): void {
    if (viewer !== this.controller || !this.#inputHandler) throw new AmbitError("conflict", "Take control first.");
    this.#inputHandler.enqueueInput(input);
  }
}
