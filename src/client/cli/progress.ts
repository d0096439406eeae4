import type { RunEvent } from "../../contract/events.ts";
import type { Usage } from "../../contract/run.ts";
import { toTimelineStep } from "../../contract/timeline.ts";
import { formatCount } from "../../util/strings.ts";
import { collapseWhitespace, formatDollars, formatSeconds, printStderr } from "./terminal.ts";

export const describeUsage = ({ pages, costMicros }: Usage, elapsedMs: number): string =>
  `${formatCount(pages, "page")}, ${formatDollars(costMicros)}, ${formatSeconds(elapsedMs)}`;

/** Returns a progress line, or undefined for an event that is not shown. */
export function describeEvent(event: RunEvent): string | undefined {
  if (event.type === "model_call") return `Asking ${event.model}`;
  if (event.type === "refused") return `Refused ${event.origin}`;
  if (event.type === "status" && event.status === "queued") return "Waiting for a browser";
  // The input of these tools is the result, which is printed afterwards.
  if (event.type === "tool_call" && ["answer", "give_up"].includes(event.tool)) return undefined;
  const step = toTimelineStep(event);
  if (!step || step.state === "done") return undefined;
  return collapseWhitespace([step.title, step.error && "failed:", step.error ?? step.detail].filter(Boolean).join(" "));
}

export function showProgress(event: RunEvent, createdAt: string, verbose = false): void {
  const { id, at, usage, ...body } = event;
  const line = verbose ? JSON.stringify(body) : describeEvent(event);
  // Excludes the budget reserved for a model call, which far exceeds its actual cost.
  const costMicros = usage.costMicros - (event.type === "model_call" ? event.reservedMicros : 0);
  if (line)
    printStderr(`[${describeUsage({ ...usage, costMicros }, Date.parse(at) - Date.parse(createdAt))}] ${line}`, "dim");
}
