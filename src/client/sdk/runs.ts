import type { RunEvent } from "../../contract/events.ts";
import type { ResumeRequest } from "../../contract/request.ts";
import type { Run, RunFilter, RunPage } from "../../contract/run.ts";
import type { Recheck, Strategy } from "../../contract/strategy.ts";
import type { Link, LinkRequest } from "../../contract/watch.ts";
import { type EventOptions, followEvents, listEvents } from "./events.ts";
import { parseRunData, type TypedRequest, type TypedRun, toWireRequest } from "./output-schema.ts";
import { type CallOptions, encodePath, type RequestOptions, Resource } from "./transport.ts";

export interface StartOptions extends CallOptions {
  /** Calls with the same key start only one run. Default: a random key, which covers this call's own retries. */
  idempotencyKey?: string;
}

export interface AskOptions extends StartOptions {
  onEvent?(event: RunEvent): void;
  /** Decides how a paused run resumes. If it is absent or returns undefined, `ask` returns the paused run. */
  onPause?(run: Run): ResumeRequest | undefined | Promise<ResumeRequest | undefined>;
}

// Below the 60 s idle timeout of typical proxies.
const WAIT_SECONDS = 50;

const isInProgress = ({ status }: Run): boolean => status === "queued" || status === "running";

export function createStartRequestOptions(request: TypedRequest<unknown>, options: StartOptions = {}): RequestOptions {
  // Pages that are not served over https have no `crypto.randomUUID`.
  const key = options.idempotencyKey ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  const headers = { "idempotency-key": key };
  return { json: toWireRequest(request), headers, repeatable: true, signal: options.signal };
}

export class Runs extends Resource {
  /** Starts a run and returns immediately. */
  start(request: TypedRequest<unknown>, options?: StartOptions): Promise<Run> {
    return this.transport.requestJson("POST", "/v1/runs", createStartRequestOptions(request, options));
  }

  /** Starts a run and returns it when it ends, or when it pauses and `onPause` does not resume it. */
  async ask<Data = unknown>(request: TypedRequest<Data>, options: AskOptions = {}): Promise<TypedRun<Data>> {
    const { onEvent, onPause, signal } = options;
    const startOptions = createStartRequestOptions(request, options);
    const query = { wait: onEvent ? undefined : WAIT_SECONDS };
    let run = await this.transport.requestJson<Run>("POST", "/v1/runs", { ...startOptions, query });
    const { id, watchUrl } = run;
    let after = 0;
    for (;;) {
      if (onEvent) {
        for await (const event of this.events(id, { after, signal })) {
          after = event.id;
          onEvent(event);
          if (event.type === "status" && event.pending) break;
        }
        run = await this.get(id, { signal });
        if (isInProgress(run)) continue;
      }
      run = { ...(isInProgress(run) ? await this.wait(id, { signal }) : run), ...(watchUrl && { watchUrl }) };
      const decision = run.pending && (await onPause?.(run));
      if (!decision) return parseRunData(run, request.outputSchema);
      run = await this.resume(id, { pendingId: run.pending?.id, ...decision }, { signal }).catch((error) => {
        // The pause expired, or another client resumed it first.
        if (error.code === "conflict") return this.get(id, { signal });
        throw error;
      });
    }
  }

  get(id: string, options?: CallOptions): Promise<Run> {
    return this.transport.requestJson("GET", encodePath`/v1/runs/${id}`, options);
  }

  /** Waits, with no timeout, until the run ends or pauses. */
  async wait(id: string, options?: CallOptions): Promise<Run> {
    const waitOptions = { ...options, query: { wait: WAIT_SECONDS } };
    for (;;) {
      const run = await this.transport.requestJson<Run>("GET", encodePath`/v1/runs/${id}`, waitOptions);
      if (!isInProgress(run)) return run;
    }
  }

  /** One page of runs, newest first. */
  list(filter: RunFilter = {}, options?: CallOptions): Promise<RunPage> {
    return this.transport.requestJson("GET", "/v1/runs", { ...options, query: filter });
  }

  /** Yields every matching run, fetching one page at a time. */
  async *all(filter: RunFilter = {}, options?: CallOptions): AsyncGenerator<Run> {
    let { cursor } = filter;
    do {
      const page = await this.list({ ...filter, cursor }, options);
      yield* page.runs;
      cursor = page.cursor ?? undefined;
    } while (cursor);
  }

  /** Streams the events until the run ends. Reconnects from the last event received. */
  events(id: string, options: EventOptions = {}): AsyncGenerator<RunEvent> {
    return followEvents(this.transport, id, options);
  }

  /** Returns the events recorded so far. */
  log(id: string, options: EventOptions = {}): Promise<RunEvent[]> {
    return listEvents(this.transport, id, options);
  }

  /** Never retried: a duplicate approval could apply to a later pause. */
  resume(id: string, request: ResumeRequest = {}, options?: CallOptions): Promise<Run> {
    return this.transport.requestJson("POST", encodePath`/v1/runs/${id}/resume`, { ...options, json: request });
  }

  cancel(id: string, options?: CallOptions): Promise<Run> {
    return this.transport.requestJson("POST", encodePath`/v1/runs/${id}/cancel`, { ...options, repeatable: true });
  }

  /** Verifies each of the run's quotes against its page again, without a model. */
  recheck(id: string, options?: CallOptions): Promise<Recheck> {
    return this.transport.requestJson("POST", encodePath`/v1/runs/${id}/recheck`, options);
  }

  /** Generates a strategy from a completed run's tool calls, without saving it. */
  draftStrategy(id: string, options?: CallOptions): Promise<Strategy> {
    return this.transport.requestJson("POST", encodePath`/v1/runs/${id}/strategy`, { ...options, repeatable: true });
  }

  /** Deletes the run and its files. */
  delete(id: string, options?: CallOptions): Promise<void> {
    return this.transport.requestJson("DELETE", encodePath`/v1/runs/${id}`, options);
  }
}

/** Links through which a user can watch a run or control its browser. */
export class Links extends Resource {
  create(runId: string, request: LinkRequest, options?: CallOptions): Promise<Link> {
    return this.transport.requestJson("POST", encodePath`/v1/runs/${runId}/links`, { ...options, json: request });
  }

  revoke(runId: string, linkId: string, options?: CallOptions): Promise<void> {
    return this.transport.requestJson("DELETE", encodePath`/v1/runs/${runId}/links/${linkId}`, options);
  }
}
