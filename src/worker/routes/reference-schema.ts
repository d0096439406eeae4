import { html } from "hono/html";

export type Html = ReturnType<typeof html>;

/** The subset of JSON Schema that the reference page renders. */
export interface OpenApiSchema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  pattern?: string;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  items?: OpenApiSchema;
  properties?: Record<string, OpenApiSchema>;
  required?: string[];
  additionalProperties?: OpenApiSchema | boolean;
  anyOf?: OpenApiSchema[];
  oneOf?: OpenApiSchema[];
  allOf?: OpenApiSchema[];
}

export interface SchemaField {
  name: string;
  schema: OpenApiSchema;
  /** For example "required", or a parameter's location. */
  note?: string;
}

const joinHtml = (parts: Html[], separator: string): Html =>
  html`${parts.map((part, index) => html`${index > 0 && separator}${part}`)}`;

/** Renders text in which backticks delimit code. */
export const renderDescription = (text = ""): Html =>
  html`${text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}`;

const getVariants = ({ anyOf, oneOf }: OpenApiSchema): OpenApiSchema[] | undefined => anyOf ?? oneOf;
const getMapValueSchema = ({ additionalProperties: values }: OpenApiSchema): OpenApiSchema | undefined =>
  typeof values === "object" && Object.keys(values).length > 0 ? values : undefined;

export function renderType(schema: OpenApiSchema): Html {
  const [variants, values] = [getVariants(schema), getMapValueSchema(schema)];
  const name = schema.$ref?.split("/").at(-1);
  if (name) return html`<a href="#${name}">${name}</a>`;
  const literals = schema.enum?.map((value) => html`<code>${JSON.stringify(value)}</code>`);
  if (literals) return joinHtml(literals, " ");
  if (variants)
    return variants.every(({ properties }) => properties) ? html`object` : joinHtml(variants.map(renderType), " or ");
  if (schema.allOf) return renderType(schema.allOf[0] ?? {});
  if (schema.items) return html`list of ${renderType(schema.items)}`;
  if (values) return html`map of ${renderType(values)}`;
  return html`${schema.format ?? [schema.type ?? "any"].flat().join(" or ")}`;
}

function renderConstraints({ minimum, maximum, maxLength, maxItems, pattern, default: fallback }: OpenApiSchema): Html {
  const formatNumber = (value: number): string => value.toLocaleString("en");
  const bounds = [
    minimum !== undefined && `at least ${formatNumber(minimum)}`,
    maximum !== undefined && `at most ${formatNumber(maximum)}`,
    maxLength !== undefined && `up to ${formatNumber(maxLength)} characters`,
    maxItems !== undefined && `up to ${formatNumber(maxItems)} items`,
    pattern && `matches ${pattern}`,
    fallback !== undefined && `default ${JSON.stringify(fallback)}`,
  ];
  return html`<small>${bounds.filter(Boolean).join(", ")}</small>`;
}

export function renderFieldList(fields: SchemaField[]): Html {
  const renderRow = ({ name, schema, note }: SchemaField): Html => html`<div>
<dt><code>${name}</code> <small>${note}</small></dt>
<dd>${renderType(schema)} ${renderConstraints(schema)}${schema.description && html`<p>${renderDescription(schema.description)}</p>`}</dd>
<dd>${renderFields(schema)}</dd></div>`;
  return html`${fields.length > 0 && html`<dl>${fields.map(renderRow)}</dl>`}`;
}

/** Renders one member of a union, labelled by its discriminator field. */
function renderVariant(schema: OpenApiSchema): Html {
  const fields = Object.entries(schema.properties ?? {});
  const tag = fields.find(([, field]) => field.enum?.length === 1);
  const label = tag ? `${tag[0]}: ${JSON.stringify(tag[1].enum?.[0])}` : (schema.required?.join(", ") ?? "object");
  return html`<details><summary>With <code>${label}</code></summary>${renderFields(schema)}</details>`;
}

/** Renders nested fields. A `$ref` is rendered as a link, so recursive schemas terminate. */
export function renderFields(schema: OpenApiSchema): Html {
  const { properties = {}, required = [], allOf = [] } = schema;
  const variants = getVariants(schema) ?? [];
  const inner = [schema.items ?? getMapValueSchema(schema) ?? [], allOf].flat();
  const fields = Object.entries(properties).map(([name, field]) => {
    return { name, schema: field, note: required.includes(name) ? "required" : undefined };
  });
  return html`${renderFieldList(fields)}${inner.map(renderFields)}${variants.map((each) => (each.properties ? renderVariant(each) : renderFields(each)))}`;
}
