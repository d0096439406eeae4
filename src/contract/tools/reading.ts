import { z } from "zod";
import { JsonObject, UrlInput } from "../request.ts";
import { HandoffKind } from "../run.ts";
import { MAX } from "../sizes.ts";

export const QueryText = z.string().trim().min(1).max(MAX.questionChars);

export const readingInputs = {
  goto: z.strictObject({ url: UrlInput, focus: QueryText.optional(), newTab: z.boolean().optional() }),
  back: z.strictObject({}),
  read: z.strictObject({ focus: QueryText.optional(), cursor: z.string().max(100).optional() }),
  search: z.strictObject({ query: QueryText }),
};

/** The tools that end or pause a run. Only a model or the reader may call them. */
export const terminalInputs = {
  answer: z.strictObject({
    answer: z.string().trim().min(1).max(MAX.answerChars),
    sources: z.array(z.strictObject({ url: UrlInput, quote: z.string().max(MAX.quoteChars) })).max(MAX.sources),
    data: z.unknown().optional(),
  }),
  give_up: z.strictObject({
    reason: z.enum([
      "not_found",
      "missing_input",
      "permission_denied",
      "site_blocked",
      "site_unreachable",
      "needs_reauth",
    ]),
    message: z.string().max(MAX.quoteChars),
  }),
  handoff: z.strictObject({ kind: HandoffKind, message: z.string().max(MAX.quoteChars) }),
};

export const modelInputs = {
  extract: z.strictObject({
    instruction: QueryText,
    schema: JsonObject.optional().describe("JSON Schema for data.value"),
  }),
  observe: z.strictObject({ instruction: QueryText }),
  act: z.strictObject({ goal: QueryText }),
};
