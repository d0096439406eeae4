import { z } from "zod";
import { Failure } from "./errors.ts";
import { Name, RedactedRequest, RunRequest, TimeZone, UrlInput } from "./request.ts";

const fields = {
  cron: z.string().trim().min(1).max(200).describe('Five fields, such as "0 9 1 * *", or six with seconds first.'),
  timezone: TimeZone.optional().describe("Default: UTC."),
  request: RunRequest.optional().describe("The run to start at each due time."),
  probe: Name.optional().describe("The profile whose login is checked at each due time."),
  callbackUrl: UrlInput.optional().describe(
    "Receives callbacks for failed probes, for the runs, and for runs that could not start.",
  ),
  paused: z.boolean().optional(),
};

export const Schedule = z
  .strictObject(fields)
  .refine(({ request, probe }) => !request !== !probe, 'give either "request" or "probe"')
  .meta({ id: "Schedule" });
export type Schedule = z.infer<typeof Schedule>;

export const ScheduleExecution = z.object({
  dueAt: z.string(),
  runId: z.string().optional(),
  error: Failure.optional().describe("Why no run started."),
});
export type ScheduleExecution = z.infer<typeof ScheduleExecution>;

export const SavedSchedule = z
  .object({
    name: Name,
    ...fields,
    request: RedactedRequest.optional(),
    nextAt: z.string().optional().describe("The next due time. A paused schedule has none."),
    last: ScheduleExecution.optional().describe("The result of the latest execution."),
  })
  .meta({ id: "SavedSchedule" });
export type SavedSchedule = z.infer<typeof SavedSchedule>;
