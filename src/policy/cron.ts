import { Cron } from "croner";
import { getErrorMessage, quoteForMessage, rejectField } from "../contract/errors.ts";
import type { Schedule } from "../contract/schedule.ts";

type CronTiming = Pick<Schedule, "cron" | "timezone">;

/** Returns the first due time after `after`, or undefined if there is none. */
export function getNextDueTime({ cron, timezone = "UTC" }: CronTiming, after: number): number | undefined {
  // With this rule, "30 2,14 * * *" fires once for 02:30 even when daylight saving time repeats or skips it.
  const times = new Cron(cron, { timezone, mode: "5-or-6-parts", fixedTimeRule: "no-wildcard" });
  return times.nextRun(new Date(after))?.getTime();
}

export function assertValidCron(timing: CronTiming, now: number): void {
  const advice = 'Write minute, hour, day, month and weekday, such as "0 9 * * MON-FRI".';
  const reject = (problem: string): never =>
    rejectField("cron", `${quoteForMessage(timing.cron)} ${problem}. ${advice}`);
  let next: number | undefined;
  try {
    next = getNextDueTime(timing, now);
  } catch (error) {
    reject(`is not a valid cron expression (${getErrorMessage(error).replace(/^Cron\w*: |\.$/g, "")})`);
  }
  if (next === undefined) reject("is never due");
}
