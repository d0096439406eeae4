import { z } from "zod";
import { Name } from "./request.ts";
import { Run } from "./run.ts";
import { ScheduleExecution } from "./schedule.ts";

/** The body that is posted to a `callbackUrl`, signed as Standard Webhooks. */
export const Callback = z
  .discriminatedUnion("type", [
    z.object({
      type: z.enum(["run.paused", "run.ended", "probe.failed"]),
      timestamp: z.string(),
      data: Run.describe("The state of the run when the event occurred."),
    }),
    z.object({
      type: z.literal("schedule.failed"),
      timestamp: z.string(),
      data: ScheduleExecution.extend({ schedule: Name }),
    }),
  ])
  .meta({ id: "Callback" });
export type Callback = z.infer<typeof Callback>;
