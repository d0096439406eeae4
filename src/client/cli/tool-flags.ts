import { type Command, Option } from "commander";
import { z } from "zod";
import type { JsonObject } from "../../contract/request.ts";
import { parseJson } from "./user-files.ts";

type FieldSchema = z.core.JSONSchema.JSONSchema;

// Candidates for the positional argument of a tool that has no required field.
const DEFAULT_POSITIONAL_FIELDS = ["ref", "focus", "text"];

const toKebabCase = (name: string): string => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

function createOptions(name: string, field: FieldSchema, isRequired: boolean): Option[] {
  const { type = "value", description, enum: choices } = field;
  const flag = `--${toKebabCase(name)}`;
  if (type === "boolean")
    return [new Option(flag, description), new Option(`--no-${toKebabCase(name)}`).hideHelp(!isRequired)];
  const placeholder = choices?.join("|") ?? (type === "array" || type === "object" ? "json" : type);
  const parse = (value: string): unknown => {
    // A union-typed field, such as a margin, accepts a number or a string.
    if (type === "value") return /^\d*\.?\d+$/.test(value) ? Number(value) : value;
    if (type === "string") return value;
    return type === "array" && !/^\s*\[/.test(value) ? value.split(",") : parseJson(value, flag);
  };
  return [new Option(`${flag} <${placeholder}>`, description).argParser(parse)];
}

/** Adds an option for each input field of a tool. Returns a function that builds the input from the options. */
export function addToolFlags(command: Command, schema: z.ZodType): () => JsonObject {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const fields = properties as Record<string, FieldSchema>;
  const isStringField = (name: string): boolean => name in fields && (fields[name]?.type ?? "string") === "string";
  const positionalField = (required.length > 0 ? required : DEFAULT_POSITIONAL_FIELDS).find(isStringField);
  if (positionalField) command.argument(`[${positionalField}]`, `the same as --${toKebabCase(positionalField)}`);
  for (const [name, field] of Object.entries(fields))
    for (const option of createOptions(name, field, required.includes(name))) command.addOption(option);
  return () => {
    const optionEntries = Object.keys(fields).map((name) => [name, command.getOptionValue(name)]);
    const positional = positionalField ? [[positionalField, command.args[0]]] : [];
    return Object.fromEntries([...optionEntries, ...positional].filter(([, value]) => value !== undefined));
  };
}
