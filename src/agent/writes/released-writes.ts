import { RESPONSE_TIMEOUT_MS } from "../../browser/writes/http-write-interceptor.ts";
import type { Write, WriteResult } from "../../browser/writes/write.ts";
import { ChangeNotifier } from "../../util/async.ts";
import { logWrite, type WriteDependencies } from "./write-log.ts";

/** Tracks each released write until the site responds. */
export class ReleasedWrites {
  readonly #dependencies: WriteDependencies;
  readonly #changes = new ChangeNotifier();
  /** The response deadline of each unanswered write, by write id. A lost write has 0. */
  readonly #deadlines = new Map<string, number>();

  constructor(dependencies: WriteDependencies) {
    this.#dependencies = dependencies;
  }

  /** Call just before the write is sent. Returns the function that records its result. */
  add(write: Write): (result: WriteResult) => void {
    const writeId = crypto.randomUUID();
    // Stored first: after a restart, a write without a response may have arrived.
    logWrite(this.#dependencies, "released", write, writeId);
    this.#deadlines.set(writeId, Date.now() + RESPONSE_TIMEOUT_MS);
    return ({ state, httpStatus }) => {
      if (!this.#dependencies.signal.aborted) logWrite(this.#dependencies, state, write, writeId, httpStatus);
      if (state === "lost") this.#deadlines.set(writeId, 0);
      else this.#deadlines.delete(writeId);
      this.#changes.notify();
    };
  }

  /** Waits for the writes in flight, and returns whether all were answered. */
  async waitForResponses(): Promise<boolean> {
    const writeIds = [...this.#deadlines.keys()];
    const getLatestDeadline = (): number => Math.max(...writeIds.map((id) => this.#deadlines.get(id) ?? 0));
    await this.#changes.waitUntil(() => getLatestDeadline() <= Date.now(), getLatestDeadline() - Date.now());
    return !writeIds.some((id) => this.#deadlines.has(id));
  }
}
