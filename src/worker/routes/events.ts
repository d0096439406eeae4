import { stream, streamSSE } from "hono/streaming";
import { z } from "zod";
import { RunEvent } from "../../contract/events.ts";
import type { EventPage } from "../../durable/run/run-object.ts";
import { ApiRouter, IdParams } from "../http/routing.ts";
import { listEvents } from "../operations/runs.ts";

// Shorter than the 60-second idle timeout of common proxies.
const KEEP_ALIVE_MS = 15_000;

const EventId = z.coerce.number({ error: "expected an event id" }).int().min(0).optional();

export const eventRoutes = new ApiRouter("Runs").addOperation("get", "/v1/runs/{id}/events", {
  summary: "Get a run's events: streamed as server-sent events, or the log to date as JSON",
  request: {
    params: IdParams,
    query: z.strictObject({ after: EventId }),
    headers: z.object({ "last-event-id": EventId }),
  },
  responses: {
    200: {
      description: "The stream ends when the run does.",
      content: {
        "text/event-stream": { schema: z.string() },
        "application/json": { schema: z.object({ events: z.array(RunEvent) }) },
      },
    },
  },
  async handle(c) {
    let after = c.req.valid("header")["last-event-id"] ?? c.req.valid("query").after ?? 0;
    const fetchNextPage = async (waitMs: number): Promise<EventPage> => {
      const page = await listEvents(c.var.caller, c.req.valid("param").id, after, waitMs);
      after = page.events.at(-1)?.id ?? after;
      return page;
    };
    let page = await fetchNextPage(0);
    const accepted = c.req.header("accept")?.toLowerCase() ?? "";
    if (accepted.includes("application/json") && !accepted.includes("text/event-stream")) {
      c.header("content-type", "application/json");
      // Streamed, because a long session's log may not fit in the Worker's memory.
      return stream(c, async (out) => {
        await out.write('{"events":[');
        for (let comma = ""; page.events.length > 0; comma = ",") {
          await out.write(comma + JSON.stringify(page.events).slice(1, -1));
          page = await fetchNextPage(0);
        }
        await out.write("]}");
      });
    }
    return streamSSE(c, async (out) => {
      for (; !out.aborted; page = await fetchNextPage(KEEP_ALIVE_MS)) {
        for (const event of page.events)
          await out.writeSSE({ id: `${event.id}`, event: event.type, data: JSON.stringify(event) });
        if (page.isLast) return;
        if (page.events.length === 0) await out.write(":\n\n");
      }
    });
  },
});
