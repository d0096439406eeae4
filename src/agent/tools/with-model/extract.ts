import { AmbitError, ToolError } from "../../../contract/errors.ts";
import type { JsonObject } from "../../../contract/request.ts";
import { modelInputs } from "../../../contract/tools/reading.ts";
import { assertEnforceable } from "../../../policy/json-schema.ts";
import { truncateWithEllipsis } from "../../../policy/text.ts";
import { findUnverifiedValues } from "../../../policy/unverified-data.ts";
import { getTextBudgetBytes } from "../page-text.ts";
import { read } from "../read.ts";
import { defineTool } from "../tool.ts";
import { queryModel, requireModel } from "./query-model.ts";
import { readAllParts } from "./read-all-parts.ts";

const PARTIAL_NOTICE = "[The page is long, so only its start and the passages that match the instruction were read.]";

function assertUsable(schema: JsonObject): void {
  try {
    assertEnforceable(schema, "extract: schema");
  } catch (error) {
    throw error instanceof AmbitError ? new ToolError("invalid_input", error.message) : error;
  }
}

export const extract = defineTool({
  name: "extract",
  description: "Have a model take data from this page. data.value fits the schema, or is text if there is none.",
  input: modelInputs.extract,
  permission: "read",
  usesModel: true,
  async execute({ instruction, schema = { type: "string" } }, run, call) {
    const model = requireModel(run, "extract");
    assertUsable(schema);
    const { parts, isPartial } = await readAllParts((cursor) => read.execute({ cursor }, run, call));
    if (isPartial) parts.push(await read.execute({ focus: instruction }, run, call));
    const { title, url } = run.openBrowser?.currentTab ?? {};
    const page = [`${title} ${url}`, ...parts.map(({ text }) => text)].join("\n\n");
    const value = await queryModel(run, model, call, { task: instruction, page, schema });
    const pageTexts = parts.flatMap((part) => part.shown ?? []);
    const unverifiedData = findUnverifiedValues(value, [title ?? "", ...pageTexts.map(({ text }) => text)]);
    const serialized = typeof value === "string" ? value : JSON.stringify(value);
    const text = truncateWithEllipsis(serialized, getTextBudgetBytes(run));
    const data = { value, unverifiedData, partial: isPartial || undefined };
    return { text: isPartial ? `${PARTIAL_NOTICE}\n${text}` : text, data };
  },
});
