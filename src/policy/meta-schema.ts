import type { Schema } from "@cfworker/json-schema";

/** Keywords whose value is a subschema, a list of subschemas, or a map from names to subschemas. */
export const SUBSCHEMA_KEYWORDS = {
  single: "not if then else items contains propertyNames additionalProperties unevaluatedItems unevaluatedProperties",
  list: "allOf anyOf oneOf prefixItems",
  map: "properties patternProperties dependentSchemas $defs definitions",
};

/** The formats that @cfworker/json-schema checks. It ignores any other. */
const FORMATS =
  `date time date-time duration uri uri-reference iri iri-reference uri-template url email idn-email hostname
  idn-hostname ipv4 ipv6 regex uuid json-pointer json-pointer-uri-fragment relative-json-pointer`.split(/\s+/);

const mapKeywords = (keywords: string, rule: Schema): Record<string, Schema> =>
  Object.fromEntries(keywords.split(" ").map((keyword) => [keyword, rule]));

const subschema = { $ref: "#" };
const stringType: Schema = { type: "string" };
const count: Schema = { type: "integer", minimum: 0 };
const stringList: Schema = { type: "array", items: { type: "string" } };
const typeName = { enum: ["array", "boolean", "integer", "null", "number", "object", "string"] };

/** Stricter than the standard meta-schema, which accepts a misspelt keyword and then checks nothing. */
export const META_SCHEMA: Schema = {
  type: ["object", "boolean"],
  additionalProperties: false,
  patternProperties: { "^x-": true },
  properties: {
    ...mapKeywords("$schema $id $comment title description contentEncoding contentMediaType pattern", stringType),
    ...mapKeywords("default const examples", true),
    ...mapKeywords("deprecated readOnly writeOnly uniqueItems", { type: "boolean" }),
    ...mapKeywords("minimum maximum exclusiveMinimum exclusiveMaximum", { type: "number" }),
    ...mapKeywords("minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties", count),
    ...mapKeywords(SUBSCHEMA_KEYWORDS.single, subschema),
    ...mapKeywords(SUBSCHEMA_KEYWORDS.list, { type: "array", minItems: 1, items: subschema }),
    ...mapKeywords(SUBSCHEMA_KEYWORDS.map, { type: "object", additionalProperties: subschema }),
    dependentRequired: { type: "object", additionalProperties: stringList },
    type: { anyOf: [typeName, { type: "array", minItems: 1, items: typeName }] },
    enum: { type: "array", minItems: 1 },
    multipleOf: { type: "number", exclusiveMinimum: 0 },
    format: { enum: FORMATS },
    $ref: { type: "string", pattern: "^#" },
    required: stringList,
  },
};
