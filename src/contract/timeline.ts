import { formatCode, truncateToChars } from "../util/strings.ts";
import type { EventOf, RunEvent } from "./events.ts";

/** One entry of a run's timeline, for display. A later entry with the same key updates the earlier one. */
export interface TimelineStep {
  key: string;
  /** Absent from an update. */
  at?: string;
  title: string;
  detail?: string;
  state: "running" | "done" | "failed" | "note";
  error?: string;
}

const MAX_DETAIL_CHARS = 300;
// The input fields that identify a call's target. Typed text, scripts and results are never displayed.
const TARGET_FIELDS = ["url", "query", "focus", "goal", "instruction", "name", "selector", "ref", "message"];

const WRITE_TITLES: Record<EventOf<"write">["state"], [title: string, state: TimelineStep["state"]]> = {
  released: ["Write sent", "running"],
  answered: ["Write sent", "done"],
  lost: ["Write unconfirmed", "failed"],
  refused: ["Write refused", "failed"],
  denied: ["Write denied", "failed"],
  voided: ["Write not sent", "failed"],
};

const truncateDetail = (text: string): string => truncateToChars(text, MAX_DETAIL_CHARS);

const formatToolTitle = (tool: string): string => truncateDetail(formatCode(tool));

function getCallTarget(input: unknown): string | undefined {
  const target = TARGET_FIELDS.map((field) => Object(input)[field]).find((value) => typeof value === "string");
  return target && truncateDetail(target);
}

export function toTimelineStep(event: RunEvent): TimelineStep | undefined {
  const { id, at } = event;
  const createNote = (title: string, detail?: string): TimelineStep => {
    return { key: `${id}`, at, title, detail: detail && truncateDetail(detail), state: "note" };
  };
  switch (event.type) {
    case "tool_call": {
      const detail = getCallTarget(event.input);
      return { key: event.callId, at, title: formatToolTitle(event.tool), detail, state: "running" };
    }
    case "tool_result": {
      const step = { key: event.callId, title: formatToolTitle(event.tool) };
      if (event.result.ok) return { ...step, state: "done" };
      const { code, message } = event.result.error;
      // A script's exception can contain any data that the script read.
      return { ...step, state: "failed", error: event.tool === "evaluate" ? code : truncateDetail(message) };
    }
    case "write": {
      const [title, state] = WRITE_TITLES[event.state];
      return { key: event.writeId, at, title, detail: truncateDetail(`${event.method} ${event.url}`), state };
    }
    case "status": {
      const title = event.pending?.kind === "write" ? "Asked for approval" : "Asked for a person";
      return event.pending && createNote(title, event.pending.message);
    }
    case "browser":
      return event.state === "lost" ? createNote("The browser was lost") : undefined;
    case "model_failure":
      return { ...createNote("The model did not answer"), state: "failed" };
    case "file":
      return createNote("Saved a file", event.file.name);
    case "progress":
      return createNote(truncateDetail(event.message));
    default:
      return undefined;
  }
}
