import { z } from "zod";
import { createAmbit, defineTool } from "../../src/worker/index.ts";

let quotes = 0;

const quote = defineTool({
  name: "quote",
  description: "Get a shipping quote.",
  input: z.strictObject({ kilos: z.number() }),
  permission: "act",
  costMicros: 40_000,
  async execute({ kilos }) {
    if (kilos === 0) throw new Error("Nothing to ship.");
    return { text: `Quote number ${++quotes}.` };
  },
});

const swap = defineTool({
  name: "swap",
  description: "Store a value under each key, and return the previous values.",
  input: z.strictObject({ keys: z.array(z.string()), value: z.string().optional() }),
  permission: "read",
  async execute({ keys, value }, { memory }) {
    const data = keys.map((key) => memory.get(key) ?? null);
    for (const key of keys) value === undefined ? memory.delete(key) : memory.put(key, value);
    return { text: "Stored.", data };
  },
});

const heard = [];

const ambit = createAmbit({
  tools: [quote, swap],
  async onEvent(event, { id, owner }) {
    heard.push({ id, owner, event });
    if (event.type === "tool_call") throw new Error("The listener broke.");
  },
});

export const { RunObject, GateObject, ProfileObject, ScheduleObject } = ambit;
export default {
  fetch: (request, env, ctx) =>
    request.url.endsWith("/heard") ? Response.json({ heard, quotes }) : ambit.fetch(request, env, ctx),
};
