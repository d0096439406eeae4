import { quoteForMessage, rejectField } from "../contract/errors.ts";

export type JsonPath = PropertyKey[];
type FieldKey = PropertyKey | undefined;
type StringTransform = (text: string, path: JsonPath) => unknown;

// A backslash before the braces escapes them.
const TEMPLATE = /\\\{\{|\{\{([^{}]{0,200})\}\}/g;
const SINGLE_TEMPLATE = /^\{\{([^{}]{0,200})\}\}$/;
const NAME = /^[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*$/u;

export const escapeTemplates = (text: string): string => text.replaceAll("{{", "\\{{");

/** Returns the variable names in the templates of `text`, such as "item.amount". */
export const findVariableNames = (text: string): string[] =>
  [...text.matchAll(TEMPLATE)].flatMap(([, name]) => name?.trim() ?? []);

/** Returns the variable name if `text` consists of exactly one template. */
export const getSoleVariableName = (text: string): string | undefined => SINGLE_TEMPLATE.exec(text)?.[1]?.trim();

export const getRootName = (name: string): string => name.split(".")[0] ?? "";

/** Reads own properties only, so that no path reaches a prototype. */
const getOwnProperty = (parent: unknown, key: PropertyKey): unknown =>
  parent && typeof parent === "object" && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;

export const getValueAtPath = (value: unknown, path: JsonPath): unknown => path.reduce(getOwnProperty, value);

/** Returns a copy of a JSON value with `transform` applied to each string value. Keys are unchanged. */
export function mapStrings(value: unknown, transform: StringTransform, path: JsonPath = []): unknown {
  if (typeof value === "string") return transform(value, path);
  if (Array.isArray(value)) return value.map((each, index) => mapStrings(each, transform, [...path, index]));
  if (!value || typeof value !== "object") return value;
  const entries = Object.entries(value).map(([key, each]) => [key, mapStrings(each, transform, [...path, key])]);
  return Object.fromEntries(entries);
}

export function listStrings(value: unknown): { text: string; path: JsonPath }[] {
  const found: { text: string; path: JsonPath }[] = [];
  mapStrings(value, (text, path) => found.push({ text, path }));
  return found;
}

/** A selector may have a template only in a quoted string, an id, a class or an attribute value. */
function hasTemplateOutsideValue(selector: string): boolean {
  const unquoted = selector.replace(/\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/gs, (token) =>
    token.startsWith("\\") ? token : '""',
  );
  return /(?:^|[\s>+~,:([])[\w-]*\{\{/.test(unquoted);
}

/** Returns an error message if the templates in `text` are not allowed in `field`. */
export function validateTemplates(text: string, field: FieldKey): string | undefined {
  const names = findVariableNames(text);
  if (names.length === 0) return undefined;
  if (field === "script" || field === "secret")
    return `a template cannot fill a ${field}; use a literal value, or \\{{ for braces`;
  const invalidName = names.find((name) => !NAME.test(name));
  if (invalidName !== undefined)
    return `${quoteForMessage(invalidName)} is not a variable name; write {{field}} or {{item.field}}, or \\{{ for braces`;
  if (field === "selector" && hasTemplateOutsideValue(text))
    return 'a template fills only a value, as in [data-id="{{id}}"]';
  if (field === "url" && text.startsWith("{{") && !SINGLE_TEMPLATE.test(text))
    return "the origin must be literal text that precedes any template";
  return undefined;
}

function escapeUrlComponent(value: string, name: string): string {
  // URL parsers treat these as dot segments even when they are percent-encoded.
  if (/^\.\.?$/.test(value))
    rejectField(name, `${quoteForMessage(value)} is not allowed in a URL, where it is a dot segment.`);
  return encodeURIComponent(value.toWellFormed());
}

/** Escape functions for fields that have their own syntax, so that a value cannot inject into it. */
const ESCAPES = new Map<FieldKey, (value: string, name: string) => string>([
  ["url", escapeUrlComponent],
  ["pattern", (value) => RegExp.escape(value)],
  ["selector", (value) => value.replace(/[^A-Za-z\u0080-\uffff]/g, (each) => `\\${each.charCodeAt(0).toString(16)} `)],
]);

/** Renders in a single pass, so that braces inside a value are never parsed as a template. */
export function renderTemplate(text: string, field: FieldKey, resolveVariable: (name: string) => string): string {
  const escapeValue = field === "url" && SINGLE_TEMPLATE.test(text) ? undefined : ESCAPES.get(field);
  return text.replace(TEMPLATE, (_, rawName?: string) => {
    const name = rawName?.trim();
    return name === undefined ? "{{" : (escapeValue?.(resolveVariable(name), name) ?? resolveVariable(name));
  });
}
