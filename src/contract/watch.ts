import { z } from "zod";
import { ResumeRequest, UrlInput } from "./request.ts";
import type { Run } from "./run.ts";
import { WATCH } from "./sizes.ts";
import type { TimelineStep } from "./timeline.ts";

export const LinkMode = z.enum(["view", "interact"], { error: 'use "view" or "interact"' });
export type LinkMode = z.infer<typeof LinkMode>;

export const LinkRequest = z
  .strictObject({
    mode: LinkMode,
    expiresInMs: z
      .int()
      .min(1)
      .max(WATCH.linkMs)
      .optional()
      .describe("Default: one hour. A link also expires when its run ends."),
  })
  .meta({ id: "LinkRequest" });
export type LinkRequest = z.infer<typeof LinkRequest>;

export const Link = z
  .object({
    id: z.string(),
    url: z.string().describe("Returned only once. Anyone who has the URL can use it."),
    expiresAt: z.string(),
  })
  .meta({ id: "Link" });
export type Link = z.infer<typeof Link>;

const point = { x: z.number().min(0).max(10_000), y: z.number().min(0).max(10_000) };
const distance = z.number().min(-100_000).max(100_000).default(0);
const modifiers = z.int().min(0).max(15).default(0).describe("The sum of Alt 1, Control 2, Meta 4 and Shift 8.");
const text = z.string().max(WATCH.textChars);

/** A viewer's input to the page. Coordinates are in CSS pixels. */
export const PageInput = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("mouse"),
    action: z.enum(["click", "down", "up", "move"]),
    ...point,
    button: z.enum(["left", "right"]).optional(),
    clicks: z.int().min(1).max(3).default(1),
    modifiers,
  }),
  z.strictObject({ type: z.literal("scroll"), ...point, deltaX: distance, deltaY: distance }),
  z.strictObject({ type: z.literal("key"), key: z.string().min(1).max(32), modifiers }),
  z.strictObject({ type: z.literal("text"), text }),
]);
export type PageInput = z.infer<typeof PageInput>;

export const BrowserInput = z.discriminatedUnion("type", [
  ...PageInput.options,
  z.strictObject({ type: z.literal("navigate"), url: UrlInput }),
  z.strictObject({ type: z.literal("back") }),
  z.strictObject({ type: z.literal("tab"), id: z.string().max(100), close: z.boolean().optional() }),
  z.strictObject({ type: z.literal("dialog"), accept: z.boolean(), text: text.optional() }),
]);
export type BrowserInput = z.infer<typeof BrowserInput>;

/** The messages that a viewer may send. On a `view` link, only `ack` has an effect. */
export const ViewerMessage = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("ack") }),
  z.strictObject({ type: z.literal("take") }),
  z.strictObject({ type: z.literal("release") }),
  ResumeRequest.omit({ secrets: true })
    .required({ pendingId: true })
    .extend({ type: z.literal("resume") }),
  ...BrowserInput.options,
]);
export type ViewerMessage = z.infer<typeof ViewerMessage>;
export type ViewerMessageInput = z.input<typeof ViewerMessage>;

/** A run without the fields that only its owner may see. */
export type WatchedRun = Omit<Run, "id" | "labels" | "files" | "profile" | "startUrl" | "watchUrl">;

export interface WatchedPage {
  /** The id of the tab that is shown. */
  id: string;
  url: string;
  width: number;
  height: number;
  tabs: { id: string; url: string }[];
  dialog?: { type: "confirm" | "prompt"; message: string; defaultText?: string };
}

/** Who controls the browser. `waiting` means that this viewer gets control when the agent finishes its step. */
export type Driver = "agent" | "waiting" | "you" | "other";

export interface WatchState {
  mode: LinkMode;
  driver: Driver;
  run: WatchedRun;
  page?: WatchedPage;
}

/** The text messages that a viewer receives. Binary messages are JPEG frames. */
export type WatchMessage =
  | ({ type: "state" } & WatchState)
  | { type: "steps"; steps: TimelineStep[] }
  | { type: "notice"; message: string }
  | { type: "result"; run: WatchedRun };
