import { createAmbit } from "./index.ts";

const ambit = createAmbit();

export const { RunObject, GateObject, ProfileObject, ScheduleObject } = ambit;
export default { fetch: ambit.fetch, scheduled: ambit.scheduled };
