import { type Cdp, ignoreToolError } from "../cdp.ts";
import type { Tab } from "../tab.ts";

const IMAGE_FORMAT = { format: "jpeg", quality: 65 } as const;
const MAX_FRAME_SIZE = { maxWidth: 1920, maxHeight: 1200 };
// Chromium sends one frame per acknowledgement, so this sets the frame rate.
const FRAME_INTERVAL_MS = 40;
// With this many frames unacknowledged, Chromium drops frames, which may include a page's final state.
const MAX_UNACKNOWLEDGED_FRAMES = 2;
const IDLE_DELAY_MS = 200;
const SCREENSHOT_TIMEOUT_MS = 5000;

/** Streams JPEG frames of one tab: an initial frame, and then one for each change. */
export class Screencast {
  readonly tab: Tab;
  latestFrame?: Uint8Array;
  readonly #cdp: Cdp;
  readonly #onFrame: () => void;
  readonly #unsubscribe: () => void;
  #unacknowledgedCount = 0;
  #nextAckAt = 0;
  /** A page that is frozen when the screencast starts sends nothing. */
  #mayBeStale = true;
  #idleTimer?: ReturnType<typeof setTimeout>;
  #isStopped = false;

  constructor(cdp: Cdp, tab: Tab, onFrame: () => void) {
    this.tab = tab;
    this.#cdp = cdp;
    this.#onFrame = onFrame;
    this.#unsubscribe = cdp.on("Page.screencastFrame", ({ data, sessionId: frameId }, sessionId) => {
      if (sessionId !== tab.sessionId) return;
      if (!this.latestFrame) this.#mayBeStale = false;
      this.#acknowledge(frameId);
      this.#emitFrame(data);
      this.#scheduleScreenshot();
    });
    cdp.post("Page.startScreencast", { ...IMAGE_FORMAT, ...MAX_FRAME_SIZE }, tab.sessionId);
    this.#scheduleScreenshot();
  }

  stop(): void {
    this.#isStopped = true;
    this.#unsubscribe();
    clearTimeout(this.#idleTimer);
    this.#cdp.post("Page.stopScreencast", undefined, this.tab.sessionId);
  }

  #emitFrame(base64: string): void {
    this.latestFrame = Uint8Array.fromBase64(base64);
    this.#onFrame();
  }

  #acknowledge(frameId: number): void {
    const ackAt = Math.max(Date.now(), this.#nextAckAt);
    this.#nextAckAt = ackAt + FRAME_INTERVAL_MS;
    this.#unacknowledgedCount += 1;
    if (this.#unacknowledgedCount >= MAX_UNACKNOWLEDGED_FRAMES) this.#mayBeStale = true;
    setTimeout(() => {
      this.#unacknowledgedCount -= 1;
      this.#cdp.post("Page.screencastFrameAck", { sessionId: frameId }, this.tab.sessionId);
    }, ackAt - Date.now());
  }

  #scheduleScreenshot(): void {
    clearTimeout(this.#idleTimer);
    if (this.#mayBeStale) this.#idleTimer = setTimeout(() => void this.#captureScreenshot(), IDLE_DELAY_MS);
  }

  async #captureScreenshot(): Promise<void> {
    const previousFrame = this.latestFrame;
    this.#mayBeStale = false;
    const reply = this.tab.send("Page.captureScreenshot", IMAGE_FORMAT, SCREENSHOT_TIMEOUT_MS);
    const screenshot = await reply.catch(ignoreToolError);
    if (screenshot && !this.#isStopped && this.latestFrame === previousFrame) this.#emitFrame(screenshot.data);
  }
}
