import { z } from "zod";
import { createAmbit, defineTool } from "../../src/worker/index.ts";

const badge = defineTool({
  name: "badge",
  description: "Makes a badge number.",
  input: z.strictObject({ prefix: z.string(), count: z.number() }),
  permission: "read",
  execute: async ({ prefix, count }) => ({ text: "Made.", data: { number: `${prefix}/${count + 1}` } }),
});
const ambit = createAmbit({ tools: [badge] });

export const { RunObject, GateObject, ProfileObject, ScheduleObject } = ambit;
export default { fetch: ambit.fetch };
