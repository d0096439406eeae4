import { FileStore } from "../../storage/file-store.ts";
import { logFailure } from "../log.ts";
import type { BrowserManager } from "./browser-manager.ts";
import type { RunDependencies } from "./run-dependencies.ts";
import type { RunIndexWriter } from "./run-index-writer.ts";

interface RunCleanupDependencies extends RunDependencies<"env" | "record" | "lifecycle" | "hooks"> {
  browserManager: BrowserManager;
  indexWriter: RunIndexWriter;
}

/** Releases what an ended run holds outside its own object. */
export class RunCleanup {
  readonly #dependencies: RunCleanupDependencies;
  #currentAttempt?: Promise<void>;

  constructor(dependencies: RunCleanupDependencies) {
    this.#dependencies = dependencies;
  }

  /** Calls the `onEnd` hooks, closes the browser and updates the index. Never rejects: the next alarm retries. */
  releaseResources(): Promise<void> {
    this.#currentAttempt ??= this.#releaseOnce()
      .catch(logFailure("cleaning up a run", this.#dependencies.record.id))
      .finally(() => {
        this.#currentAttempt = undefined;
      });
    return this.#currentAttempt;
  }

  /** Deletes the run's files from R2 and its row from D1. */
  async deleteExternalData(): Promise<void> {
    const { env, record, lifecycle, indexWriter } = this.#dependencies;
    await this.releaseResources();
    await new FileStore(env, record.owner).delete(lifecycle.toRun().files.map(({ id }) => id));
    await indexWriter.remove();
  }

  async #releaseOnce(): Promise<void> {
    const { lifecycle, hooks, browserManager, indexWriter } = this.#dependencies;
    if (!lifecycle.ended || lifecycle.ended.isClean) return;
    const results = await Promise.allSettled(hooks.map(async (hook) => hook.onEnd?.(browserManager.browser)));
    await Promise.all([browserManager.close(), indexWriter.update()]);
    for (const result of results) if (result.status === "rejected") throw result.reason;
    lifecycle.markCleanedUp();
  }
}
