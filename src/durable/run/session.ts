import { dispatch } from "../../agent/core/dispatch.ts";
import { AmbitError } from "../../contract/errors.ts";
import type { ToolResult } from "../../contract/tool-result.ts";
import { createRandomId } from "../../storage/crypto.ts";
import type { RunDependencies } from "./run-dependencies.ts";

type SessionDependencies = RunDependencies<"context" | "journal" | "lifecycle" | "secretsLoaded" | "scheduleAlarm">;

/** A run whose API caller chooses the tool calls. They execute one at a time, in order of arrival. */
export class Session {
  readonly #dependencies: SessionDependencies;
  #queue: Promise<unknown> = Promise.resolve();
  #pendingCallCount = 0;
  #lastActiveAt: number;

  constructor(dependencies: SessionDependencies) {
    this.#dependencies = dependencies;
    this.#lastActiveAt = dependencies.journal.lastEntry.at;
  }

  /** Undefined while a call is in progress. */
  get idleSince(): number | undefined {
    return this.#pendingCallCount > 0 ? undefined : this.#lastActiveAt;
  }

  callTool(tool: string, input: unknown): Promise<ToolResult> {
    this.#pendingCallCount += 1;
    const result = this.#queue
      .then(() => this.#dispatch(tool, input))
      .finally(() => {
        this.#pendingCallCount -= 1;
        this.resetIdleTimer();
      });
    this.#queue = result.catch(() => undefined);
    return result;
  }

  resetIdleTimer(): void {
    this.#lastActiveAt = Date.now();
    this.#dependencies.scheduleAlarm();
  }

  async #dispatch(tool: string, input: unknown): Promise<ToolResult> {
    const { context, lifecycle, secretsLoaded } = this.#dependencies;
    try {
      await secretsLoaded;
      lifecycle.signal.throwIfAborted();
      const callId = createRandomId("call");
      const { result, outcome } = await dispatch(context, { callId, tool, input, by: "caller" });
      // Reaching one limit does not end a session: tools that the other limits allow still work.
      if (outcome && outcome.reason !== "limit_exceeded") lifecycle.end(outcome);
      return result;
    } catch (error) {
      if (!lifecycle.signal.aborted) throw error;
      throw new AmbitError("conflict", `The session has ended. ${lifecycle.ended?.outcome.message}`);
    }
  }
}
