import { z } from "zod";
import { createTargetedSchema } from "./page.ts";

/** The maximum file size. Its base64 fits one CDP message, which is required when a form submits it. */
export const MAX_FILE_BYTES = 25_000_000;

const MAX_FILES_PER_UPLOAD = 20;
const MAX_SCRIPT_CHARS = 100_000;

export const Paper = z.enum(["a3", "a4", "a5", "letter", "legal", "tabloid"]);
export type Paper = z.infer<typeof Paper>;

const toLowerCaseIfString = (value: unknown): unknown =>
  typeof value === "string" ? value.trim().toLowerCase() : value;

const FileId = z.string().trim().min(1).max(200);

export const fileInputs = {
  upload: createTargetedSchema({ file: z.union([FileId, z.array(FileId).min(1).max(MAX_FILES_PER_UPLOAD)]) }),
  screenshot: z.strictObject({ fullPage: z.boolean().optional() }),
  pdf: z.strictObject({
    paper: z.preprocess(toLowerCaseIfString, Paper).optional(),
    landscape: z.boolean().optional(),
    scale: z.number().min(0.1).max(2).optional(),
    margin: z
      .union([z.number().min(0), z.string().max(20)])
      .optional()
      .describe('Millimetres, or such as "0.5in"'),
  }),
  evaluate: z.strictObject({ script: z.string().trim().min(1).max(MAX_SCRIPT_CHARS) }),
};

const MAX_SCREENSHOT_WIDTH = 1280;

/** Returns screenshot pixels per CSS pixel. The x and y of `click` are in screenshot pixels. */
export const getScreenshotScale = ({ width }: { width: number }): number => Math.min(1, MAX_SCREENSHOT_WIDTH / width);
