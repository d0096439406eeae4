import { z } from "zod";
import { ToolErrorCode } from "./errors.ts";
import { StoredFile } from "./run.ts";

export const ToolResult = z
  .discriminatedUnion("ok", [
    z.object({
      ok: z.literal(true),
      text: z.string(),
      url: z.string(),
      title: z.string(),
      data: z.record(z.string(), z.unknown()).optional(),
      image: StoredFile.optional().describe("An image that is part of the result, such as a screenshot."),
    }),
    z.object({ ok: z.literal(false), error: z.object({ code: ToolErrorCode, message: z.string() }) }),
  ])
  .meta({ id: "ToolResult" });
export type ToolResult = z.infer<typeof ToolResult>;
