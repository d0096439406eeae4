import { Preset, SavedPreset } from "../../contract/request.ts";
import { SavedSchedule, Schedule } from "../../contract/schedule.ts";
import { admitPreset } from "../operations/presets.ts";
import { admitSchedule, getScheduleStore } from "../operations/schedules.ts";
import { createCollectionRoutes } from "./collection-routes.ts";

export const presetRoutes = createCollectionRoutes({
  kind: "preset",
  plural: "presets",
  bodySchema: Preset,
  responseSchema: SavedPreset,
  admit: admitPreset,
  toResponse: ({ shown }) => shown,
});

export const scheduleRoutes = createCollectionRoutes({
  kind: "schedule",
  plural: "schedules",
  bodySchema: Schedule,
  responseSchema: SavedSchedule,
  admit: admitSchedule,
  toResponse: ({ from, request, ...schedule }) => ({ ...schedule, request: request?.shown }),
  getStore: getScheduleStore,
});
