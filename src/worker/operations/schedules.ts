import { createInvalidRequestError } from "../../contract/errors.ts";
import type { Schedule } from "../../contract/schedule.ts";
import type { Env } from "../../durable/env.ts";
import { unwrapRpcResult } from "../../durable/rpc.ts";
import { getScheduleStub, type StartScheduledRun } from "../../durable/schedule/schedule-object.ts";
import type { StoredSchedule } from "../../durable/schedule/stored-types.ts";
import { assertValidCron } from "../../policy/cron.ts";
import { getSettings } from "../../policy/settings.ts";
import { decryptRequest, encryptRequest } from "../../storage/saved-request.ts";
import { authenticate, type Caller } from "../auth/caller.ts";
import { normalizeRequest } from "./presets.ts";
import { createProbeOptions } from "./profiles.ts";
import type { StartRunOptions } from "./run-draft.ts";
import { admitRunRequest } from "./start-run.ts";
import { startRunOnce } from "./start-run-once.ts";

function createStartOptions({ request, probe, callbackUrl }: Schedule): StartRunOptions {
  if (probe) return createProbeOptions(probe, { callbackUrl });
  return { kind: "question", request: { callbackUrl, ...request } };
}

/** Validates the schedule and its run request, so that errors are reported on save instead of when it is due. */
export async function admitSchedule(caller: Caller, schedule: Schedule): Promise<StoredSchedule> {
  const { env, owner, serviceOrigin } = caller;
  assertValidCron(schedule, Date.now());
  if (schedule.callbackUrl && schedule.request?.callbackUrl)
    throw createInvalidRequestError("callbackUrl: set either callbackUrl or request.callbackUrl, not both.");
  await admitRunRequest(caller, createStartOptions(schedule));
  const request = schedule.request && (await encryptRequest(getSettings(env), normalizeRequest(schedule.request)));
  return { ...schedule, request, from: { owner, serviceOrigin } };
}

export function getScheduleStore({ env, owner }: Caller) {
  const schedules = getScheduleStub(env, owner);
  return {
    put: (name: string, schedule: StoredSchedule) => unwrapRpcResult(schedules.put(name, schedule)),
    get: (name: string) => unwrapRpcResult(schedules.get(name)),
    list: () => schedules.list(),
    delete: (name: string) => unwrapRpcResult(schedules.delete(name)),
  };
}

export const startScheduled: StartScheduledRun = async ({ owner, ...service }, schedule, dueAt) => {
  const caller = await authenticate(service, { type: "schedule", owner });
  const request = schedule.request && (await decryptRequest(getSettings(caller.env), schedule.request));
  const startOptions = createStartOptions({ ...schedule, request });
  startOptions.request.labels = { ...startOptions.request.labels, schedule: schedule.name, dueAt };
  return startRunOnce(caller, `schedule ${schedule.name} ${dueAt}`, startOptions);
};

export async function armSchedules(env: Env): Promise<void> {
  const owners = new Set(getSettings(env).API_KEYS.map(({ owner }) => owner));
  await Promise.all(Array.from(owners, (owner) => getScheduleStub(env, owner).scheduleAlarm()));
}
