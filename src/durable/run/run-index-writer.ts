import type { Run } from "../../contract/run.ts";
import { deleteRunRow, upsertRunRow } from "../../storage/run-index.ts";
import type { Env } from "../env.ts";

interface RunIndexWriterDependencies {
  env: Env;
  owner: string;
  getRun(): Run;
}

/** Copies a run to the D1 index. Writes are serialized, and each reads the run's state when it starts. */
export class RunIndexWriter {
  /** Resolves once every queued write has succeeded or failed. */
  settled: Promise<unknown> = Promise.resolve();
  readonly #dependencies: RunIndexWriterDependencies;

  constructor(dependencies: RunIndexWriterDependencies) {
    this.#dependencies = dependencies;
  }

  update(): Promise<void> {
    return this.#enqueue(upsertRunRow);
  }

  remove(): Promise<void> {
    return this.#enqueue(deleteRunRow);
  }

  #enqueue(write: typeof upsertRunRow): Promise<void> {
    const { env, owner, getRun } = this.#dependencies;
    const result = this.settled.then(() => write(env, owner, getRun()));
    this.settled = result.catch(() => undefined);
    return result;
  }
}
