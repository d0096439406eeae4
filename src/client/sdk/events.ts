import { createParser } from "eventsource-parser";
import type { RunEvent } from "../../contract/events.ts";
import type { Run } from "../../contract/run.ts";
import { type CallOptions, encodePath, type Transport } from "./transport.ts";

export interface EventOptions extends CallOptions {
  /** Returns only events whose id is greater than this. */
  after?: number;
}

/** Yields the events of each chunk. A keep-alive yields an empty array, which shows that the connection works. */
async function* readEventBatches({ body }: Response): AsyncGenerator<RunEvent[]> {
  if (!body) return;
  const events: RunEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  // Safari cannot iterate over a stream.
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      parser.feed(chunk.value);
      yield events.splice(0);
    }
  } finally {
    // If the stream failed, read() has already thrown its error.
    await reader.cancel().catch(() => undefined);
  }
}

export async function listEvents(transport: Transport, id: string, options: EventOptions): Promise<RunEvent[]> {
  const { after, signal } = options;
  const route = encodePath`/v1/runs/${id}/events`;
  return (await transport.requestJson<{ events: RunEvent[] }>("GET", route, { query: { after }, signal })).events;
}

/** Yields each event once and in order until the run ends, reconnecting as needed. */
export async function* followEvents(transport: Transport, id: string, options: EventOptions): AsyncGenerator<RunEvent> {
  let { after = 0, signal } = options;
  const route = encodePath`/v1/runs/${id}/events`;
  let hasEnded = false;
  for (let failures = 0; ; failures += 1) {
    const headers = { accept: "text/event-stream", "last-event-id": `${after}` };
    const response = await transport.send("GET", route, { headers, signal }, (unread) => unread);
    let cause: unknown;
    try {
      for await (const events of readEventBatches(response)) {
        failures = 0;
        for (const event of events) {
          after = event.id;
          hasEnded ||= event.type === "status" && event.reason !== undefined;
          yield event;
        }
      }
      if (hasEnded) return;
    } catch (error) {
      cause = error;
    }
    // A proxy can close a stream early without an error, and `after` may be past the last event. Check the run itself.
    const { endedAt } = await transport.requestJson<Run>("GET", encodePath`/v1/runs/${id}`, { signal });
    if (endedAt) return yield* await listEvents(transport, id, { after, signal });
    await transport.waitBeforeRetry(cause, failures, { signal, repeatable: true });
  }
}
