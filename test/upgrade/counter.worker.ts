// A user's Worker. It imports only the package's public entry point, so it builds against any version.
import { createAmbit, defineTool } from "ambit/worker";
import { z } from "zod";

const count = defineTool({
  name: "count",
  description: "Increments a counter in the run's memory.",
  input: z.strictObject({}),
  permission: "read",
  async execute(_, run) {
    const counter = { value: (run.memory.get("counter")?.value ?? 0) + 1 };
    run.memory.put("counter", counter);
    return { text: "Counted.", data: counter };
  },
});
const ambit = createAmbit({ tools: [count] });

export const { RunObject, GateObject, ProfileObject, ScheduleObject } = ambit;
export default { fetch: ambit.fetch, scheduled: ambit.scheduled };
