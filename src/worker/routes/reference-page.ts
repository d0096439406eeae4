import { html, raw } from "hono/html";
import STYLE from "../generated/reference.txt";
import type { Html, OpenApiSchema } from "./reference-schema.ts";
import { renderDescription, renderFieldList, renderFields, renderType } from "./reference-schema.ts";

interface OpenApiBody {
  description?: string;
  content?: Record<string, { schema?: OpenApiSchema }>;
}

interface OpenApiOperation {
  tags?: string[];
  summary?: string;
  description?: string;
  parameters?: { name: string; in: string; required?: boolean; schema: OpenApiSchema }[];
  requestBody?: OpenApiBody;
  responses: Record<string, OpenApiBody>;
}

export interface ApiDocument {
  paths: Record<string, Record<string, OpenApiOperation>>;
  components: { schemas: Record<string, OpenApiSchema> };
}

type OpenApiRoute = OpenApiOperation & { method: string; path: string };

function renderBody({ description, content = {} }: OpenApiBody): Html {
  const mediaTypes = Object.entries(content).map(
    ([mediaType, { schema = {} }]) =>
      html`<p>${renderType(schema)} <small>${mediaType}</small></p>${renderFields(schema)}`,
  );
  return html`${description && html`<p>${renderDescription(description)}</p>`}${mediaTypes}`;
}

function renderRoute(route: OpenApiRoute): Html {
  const { method, path, summary, description, parameters = [], requestBody, responses } = route;
  const fields = parameters.map(({ name, schema, required, in: location }) => {
    // A coerced number is described as nullable, although a parameter cannot be null.
    const type = schema.type && [schema.type].flat().filter((each) => each !== "null");
    const note = required && location !== "path" ? `${location}, required` : location;
    return { name, schema: { ...schema, type }, note };
  });
  const responseRows = Object.entries(responses).map(
    ([status, body]) => html`<div><dt><code>${status}</code></dt><dd>${renderBody(body)}</dd></div>`,
  );
  return html`<details class="route">
<summary><b class="${method}">${method.toUpperCase()}</b> <code>${path}</code> <span>${renderDescription(summary)}</span></summary>
${description && html`<p>${renderDescription(description)}</p>`}
${fields.length > 0 && html`<h3>Parameters</h3>${renderFieldList(fields)}`}
${requestBody && html`<h3>Body</h3>${renderBody(requestBody)}`}
<h3>Responses</h3><dl>${responseRows}</dl></details>`;
}

export function renderReferencePage({ paths, components }: ApiDocument, origin: string, nonce?: string): Html {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
  );
  const groups = [...Map.groupBy(routes, ({ tags }) => tags?.[0] ?? "Other")];
  const schemas = Object.entries(components.schemas).sort(([a], [b]) => a.localeCompare(b));
  const toAnchor = (tag: string): string => tag.toLowerCase().replaceAll(" ", "-");
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ambit API reference</title>
<link rel="icon" href="data:,">
<style nonce="${nonce}">${raw(STYLE)}</style>
<nav aria-label="Contents">
<b>Routes</b>${groups.map(([tag]) => html`<a href="#${toAnchor(tag)}">${tag}</a>`)}
<b>Schemas</b>${schemas.map(([name]) => html`<a href="#${name}">${name}</a>`)}
</nav>
<main>
<h1>ambit API reference</h1>
<p>Every route here takes a key from <code>API_KEYS</code> as a bearer token. The same description, for programs, is
<a href="/openapi.json">/openapi.json</a>.</p>
<pre>curl '${origin}/v1/runs?wait=60' -H "Authorization: Bearer $AMBIT_API_KEY" \\
  -d '{"question": "What is this site for?", "origins": ["https://example.com"]}'</pre>
${groups.map(([tag, members]) => html`<h2 id="${toAnchor(tag)}">${tag}</h2>${members.map(renderRoute)}`)}
<h2>Schemas</h2>
${schemas.map(([name, schema]) => html`<section id="${name}"><h3>${name}</h3>${renderBody(schema)}${renderFields(schema)}</section>`)}
</main>`;
}
