import { ToolError } from "../../../contract/errors.ts";
import { modelInputs } from "../../../contract/tools/reading.ts";
import { snapshot } from "../page/snapshot.ts";
import { defineTool } from "../tool.ts";
import { queryModel, requireModel } from "./query-model.ts";
import { readAllParts } from "./read-all-parts.ts";

interface ElementChoice {
  ref: string;
  tool?: string;
  description?: string;
}

const CHOICE_PROPERTIES = {
  ref: { type: "string" },
  tool: { enum: ["click", "fill", "select", "hover", "scroll", "upload"] },
  description: { type: "string", maxLength: 300 },
};
const CHOICE = { type: "object", required: ["ref"], properties: CHOICE_PROPERTIES };
const CHOICE_LIST = { type: "array", maxItems: 50, items: CHOICE };
const CHOICES = { type: "object", required: ["elements"], properties: { elements: CHOICE_LIST } };

const ELEMENT_LINE = /^\s*- (?<role>[\w-]+)(?: "(?<name>(?:[^"\\\n]|\\.)*)")?[^"\n]*?\[ref=(?<ref>\w+)\]/gm;

/** Parses the elements of a snapshot, so that the model can select an element but not invent one. */
function parseElements(page: string): Map<string, { role: string; name: string }> {
  const lines = [...page.matchAll(ELEMENT_LINE)].map(({ groups: { ref = "", role = "", name = "" } = {} }) => {
    return [ref, { role, name: name.replace(/\\(["\\])/g, "$1") }] as const;
  });
  return new Map(lines);
}

export const observe = defineTool({
  name: "observe",
  description: "Have a model find the elements that fit an instruction, best first. It changes nothing.",
  input: modelInputs.observe,
  permission: "read",
  usesModel: true,
  async execute({ instruction }, run, call) {
    const model = requireModel(run, "observe");
    const { parts, isPartial } = await readAllParts((cursor) => snapshot.execute({ cursor }, run, call));
    const page = parts.map(({ text }) => text).join("\n");
    const known = parseElements(page);
    const getChoices = (value: unknown): ElementChoice[] => (value as { elements: ElementChoice[] }).elements;
    const check = (value: unknown): string | undefined => {
      const unknown = getChoices(value).find(({ ref }) => !known.has(ref));
      return unknown && `The page has no ref ${JSON.stringify(unknown.ref.slice(0, 40))}.`;
    };
    const task = `List the elements that fit, best first, each with the tool that operates it: ${instruction}`;
    const choices = await queryModel(run, model, call, { task, page, schema: CHOICES, check }).then(
      getChoices,
      (error) => (error instanceof ToolError && error.code === "not_found" ? [] : Promise.reject(error)),
    );
    const elements = choices.map(({ ref, tool, description }) => ({ ref, ...known.get(ref), tool, description }));
    const lines = elements.map(({ ref, role, name, description }) => {
      return `- ${role} ${JSON.stringify(name)} [ref=${ref}]${description ? `: ${description}` : ""}`;
    });
    const notice = isPartial ? "[The page is long, so only its start was seen.]\n" : "";
    const text = notice + (lines.join("\n") || "No element matches.");
    return { text, data: { elements, partial: isPartial || undefined } };
  },
});
