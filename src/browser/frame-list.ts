import type { Frame } from "./frame.ts";

/**
 * A tab's documents, by frame id. Events from different renderer processes are unordered, so a frame's initial blank
 * document can be reported after its replacement. Both are retained until one is destroyed.
 */
export class FrameList {
  #frames: Frame[] = [];

  get(id: string): Frame | undefined {
    return this.#frames.findLast((frame) => frame.id === id);
  }

  get all(): Frame[] {
    return [...new Map(this.#frames.map((frame) => [frame.id, frame])).values()];
  }

  add(frame: Frame): void {
    this.removeWhere(({ id, sessionId }) => id === frame.id && sessionId === frame.sessionId);
    this.#frames.push(frame);
  }

  removeWhere(predicate: (frame: Frame) => boolean): void {
    this.#frames = this.#frames.filter((frame) => !predicate(frame));
  }
}
