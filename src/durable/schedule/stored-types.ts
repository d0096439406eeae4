import type { Schedule, ScheduleExecution } from "../../contract/schedule.ts";
import type { SavedRequest } from "../../storage/saved-request.ts";
import type { Migration } from "../object-storage.ts";
import type { DeliverySender } from "../outbox/delivery-channel.ts";

// Everything that a ScheduleObject stores, apart from its outbox. Renaming a column or field here needs a migration.

/** `body` holds a NamedSchedule as JSON. `wake_at` is its due time, or the time of a retry. */
export const SCHEDULE_MIGRATIONS: Migration[] = [
  `CREATE TABLE schedules (name TEXT PRIMARY KEY, wake_at INTEGER, body TEXT);
   CREATE INDEX schedules_by_wake_at ON schedules (wake_at);`,
];

export interface StoredSchedule extends Omit<Schedule, "request"> {
  request?: SavedRequest;
  from: Pick<DeliverySender, "owner" | "serviceOrigin">;
  nextAt?: string;
  last?: ScheduleExecution;
}

export type NamedSchedule = StoredSchedule & { name: string };
