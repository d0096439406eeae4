import type { RunInfo, RunStorage } from "../../../agent/core/run-services.ts";
import { AmbitError } from "../../../contract/errors.ts";
import type { RunEvent } from "../../../contract/events.ts";
import { CLOSE, WATCH } from "../../../contract/sizes.ts";
import { type TimelineStep, toTimelineStep } from "../../../contract/timeline.ts";
import type { LinkRequest, WatchedRun } from "../../../contract/watch.ts";
import type { RunDependencies } from "../run-dependencies.ts";
import type { RunHook } from "../run-hook.ts";
import { EVENTS_PER_PAGE } from "../run-journal.ts";
import type { StoredLink, ViewerAttachment } from "../stored-types.ts";
import { ControlArbiter, type ControlArbiterDependencies } from "./control-arbiter.ts";
import { type CreatedLink, createInvalidLinkError, LinkStore } from "./link-store.ts";
import { LiveView } from "./live-view.ts";
import { Viewer } from "./viewer.ts";

/** Passes a token's hash from the Worker to the object, which never sees the token. */
export const LINK_HASH_HEADER = "ambit-link-hash";
export const FILE_HEADER = "ambit-file-id";

const UPDATE_DELAY_MS = 30;
const MAX_REPLAYED_EVENTS = 400;
// A browser throttles a background tab's timers to one per minute.
const PING_TIMEOUT_MS = 150_000;

interface WatchHookDependencies
  extends ControlArbiterDependencies,
    RunDependencies<"kv" | "journal" | "lifecycle" | "scheduleAlarm"> {
  context: ControlArbiterDependencies["context"] & RunInfo & RunStorage;
  ctx: DurableObjectState;
}

/** A run's watch links and viewers. The screencast runs only while a viewer is connected. */
export class WatchHook implements RunHook {
  readonly #dependencies: WatchHookDependencies;
  readonly #links: LinkStore;
  readonly #control: ControlArbiter;
  readonly #viewers = new Map<WebSocket, Viewer>();
  #liveView?: LiveView;
  #isUpdateScheduled = false;

  constructor(dependencies: WatchHookDependencies) {
    this.#dependencies = dependencies;
    this.#links = new LinkStore(dependencies.kv, dependencies.context.id);
    this.#control = new ControlArbiter(dependencies);
    for (const socket of dependencies.ctx.getWebSockets()) this.#viewers.set(socket, new Viewer(socket));
    const controller = [...this.#viewers.values()].find(({ attachment }) => attachment.wantsControl);
    if (controller) this.#control.requestControl(controller);
  }

  /** Creates the link that the run request's `watch` field specifies, with the maximum lifetime. */
  async createInitialLink(): Promise<CreatedLink | undefined> {
    const mode = this.#dependencies.context.spec.watch;
    return mode === "none" ? undefined : this.#links.create({ mode, expiresInMs: WATCH.linkMs });
  }

  createLink(request: LinkRequest): Promise<CreatedLink> {
    if (this.#dependencies.lifecycle.signal.aborted)
      throw new AmbitError("conflict", "The run has ended, so there is nothing to watch.");
    return this.#links.create(request);
  }

  revokeLink(id: string): void {
    this.#links.revoke(id);
    this.#disconnectViewers((attachment) => attachment.id === id);
  }

  /** Accepts a WebSocket upgrade. For any other request, responds 204 if the link is valid. */
  async acceptViewer(request: Request): Promise<Response> {
    const { ctx, secretsLoaded } = this.#dependencies;
    await secretsLoaded;
    const { hash: _, ...attachment } = this.#requireLink(request);
    const fileId = request.headers.get(FILE_HEADER);
    if (fileId) return this.#serveRequestBody(fileId, attachment);
    if (!request.headers.has("upgrade")) return new Response(null, { status: 204 });
    if (this.#viewers.size >= WATCH.viewers)
      throw new AmbitError("queue_full", `This run has ${WATCH.viewers} viewers. Try again when one has left.`);
    const { 0: client, 1: socket } = new WebSocketPair();
    ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair("ping", "pong"));
    ctx.acceptWebSocket(socket);
    socket.serializeAttachment(attachment satisfies ViewerAttachment);
    const viewer = new Viewer(socket);
    this.#viewers.set(socket, viewer);
    this.#update();
    viewer.send({ type: "steps", steps: this.#listRecentSteps() });
    if (this.#liveView?.frame) viewer.sendFrame(this.#liveView.frame);
    this.#dependencies.scheduleAlarm();
    return new Response(null, { status: 101, webSocket: client });
  }

  /** A viewer who can approve the pending requests can read their complete bodies, and no other file. */
  async #serveRequestBody(fileId: string, { mode }: ViewerAttachment): Promise<Response> {
    const isPending = this.#getWatchedRun().pending?.requests?.some(({ bodyFile }) => bodyFile?.id === fileId);
    const file = mode === "interact" && isPending ? await this.#dependencies.context.files.load(fileId) : undefined;
    if (!file) throw createInvalidLinkError();
    return new Response(file.bytes);
  }

  async onMessage(socket: WebSocket, data: string | ArrayBuffer): Promise<void> {
    await this.#dependencies.secretsLoaded;
    this.#disconnectExpired();
    const viewer = this.#viewers.get(socket);
    const message = viewer?.parseMessage(data);
    if (viewer && !viewer.isOpen) this.onClose(socket);
    if (!viewer || !message) return;
    if (viewer.attachment.mode !== "interact") return viewer.sendNotice("This link can only watch.");
    const driver = this.#control.getDriver(viewer);
    try {
      await this.#control.handleMessage(viewer, message);
    } catch (error) {
      if (!(error instanceof AmbitError)) throw error;
      viewer.sendNotice(error.message);
    }
    if (this.#control.getDriver(viewer) !== driver) this.#update();
  }

  onClose(socket: WebSocket): void {
    const viewer = this.#viewers.get(socket);
    if (!viewer) return;
    this.#viewers.delete(socket);
    viewer.close(CLOSE.goingAway, "");
    this.#control.onDisconnect(viewer);
    this.#update();
    this.#dependencies.scheduleAlarm();
  }

  onEvent(event: RunEvent): void {
    this.#control.onEvent(event);
    if (this.#viewers.size === 0) return;
    const step = this.#toRedactedStep(event);
    if (step) for (const viewer of this.#viewers.values()) viewer.send({ type: "steps", steps: [step] });
    this.#scheduleUpdate();
  }

  onEnd(): void {
    this.#links.revokeAll();
    for (const viewer of this.#viewers.values()) {
      viewer.send({ type: "result", run: this.#getWatchedRun() });
      viewer.close(CLOSE.runEnded, "The run has ended.");
    }
    this.#viewers.clear();
    this.#control.release();
    this.#update();
  }

  getDueAt(): number {
    const { reconnectDeadline = Infinity, controller } = this.#control;
    const viewers = [...this.#viewers.values(), ...(controller ? [controller] : [])];
    return Math.min(reconnectDeadline, ...viewers.map(({ attachment }) => attachment.expiresAt));
  }

  onAlarm(): void {
    this.#disconnectExpired();
    for (const socket of this.#viewers.keys()) {
      const lastPingAt = this.#dependencies.ctx.getWebSocketAutoResponseTimestamp(socket);
      if (lastPingAt && Date.now() - lastPingAt.getTime() > PING_TIMEOUT_MS) this.onClose(socket);
    }
    if ((this.#control.reconnectDeadline ?? Infinity) <= Date.now()) this.#control.release();
    this.#scheduleUpdate();
  }

  #requireLink({ headers }: Request): StoredLink {
    const link = this.#links.listActive().find(({ hash }) => hash === headers.get(LINK_HASH_HEADER));
    if (!link || this.#dependencies.lifecycle.signal.aborted) throw createInvalidLinkError();
    return link;
  }

  #disconnectExpired(): void {
    this.#disconnectViewers(({ expiresAt }) => expiresAt <= Date.now());
  }

  #disconnectViewers(isInvalid: (attachment: ViewerAttachment) => boolean): void {
    const { controller } = this.#control;
    if (controller && isInvalid(controller.attachment)) {
      this.#control.release();
      this.#scheduleUpdate();
    }
    for (const viewer of this.#viewers.values()) {
      if (!isInvalid(viewer.attachment)) continue;
      viewer.close(CLOSE.linkDead, "This link has expired or was revoked.");
      this.onClose(viewer.socket);
    }
  }

  /** Redacted again, since a value may have become protected after the event. */
  #toRedactedStep(event: RunEvent): TimelineStep | undefined {
    const step = toTimelineStep(event);
    if (!step) return undefined;
    return { ...step, ...this.#dependencies.context.secrets.redact({ detail: step.detail, error: step.error }) };
  }

  #listRecentSteps(): TimelineStep[] {
    const { journal } = this.#dependencies;
    const steps: TimelineStep[] = [];
    const lastId = journal.lastEntry.id;
    for (let afterId = Math.max(0, lastId - MAX_REPLAYED_EVENTS); afterId < lastId; afterId += EVENTS_PER_PAGE) {
      steps.push(...journal.listEventsAfter(afterId).flatMap((event) => this.#toRedactedStep(event) ?? []));
    }
    return steps;
  }

  #getWatchedRun(): WatchedRun {
    const { id, labels, files, profile, startUrl, watchUrl, ...watchedRun } = this.#dependencies.lifecycle.toRun();
    return watchedRun;
  }

  #scheduleUpdate(): void {
    if (this.#isUpdateScheduled || this.#viewers.size === 0) return;
    this.#isUpdateScheduled = true;
    setTimeout(() => {
      this.#isUpdateScheduled = false;
      this.#update();
    }, UPDATE_DELAY_MS);
  }

  /** Starts, switches or stops the screencast, and sends each viewer its state if that has changed. */
  #update(): void {
    const viewers = [...this.#viewers.values()];
    const browser = viewers.length > 0 ? this.#dependencies.context.openBrowser : undefined;
    if (this.#liveView?.browser !== browser) {
      this.#liveView?.stop();
      const onFrame = (frame: Uint8Array): void => {
        for (const viewer of this.#viewers.values()) viewer.sendFrame(frame);
      };
      this.#liveView = browser && new LiveView(browser, onFrame, () => this.#scheduleUpdate());
    }
    if (viewers.length === 0) return;
    const page = this.#liveView?.update(this.#dependencies.context.secrets);
    const run = this.#getWatchedRun();
    // A request body can contain data that the page never displayed, so only viewers who can approve it receive it.
    const requests = run.pending?.requests?.map(({ method, url, cause }) => ({ method, url, cause }));
    const withoutBody = { ...run, pending: run.pending && { ...run.pending, body: undefined, requests } };
    for (const viewer of viewers) {
      const { mode } = viewer.attachment;
      const driver = this.#control.getDriver(viewer);
      viewer.sendState({ mode, driver, run: mode === "interact" ? run : withoutBody, page });
    }
  }
}
