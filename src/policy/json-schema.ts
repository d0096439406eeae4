import { type SchemaObject, Validator } from "@cfworker/json-schema";
import { RegExpValidator } from "@eslint-community/regexpp";
import { z } from "zod";
import { createInvalidRequestError, getErrorMessage, quoteForMessage } from "../contract/errors.ts";
import type { JsonObject } from "../contract/request.ts";
import { MAX } from "../contract/sizes.ts";
import { compileLinearRegExp, type SpendSteps } from "./linear-regexp.ts";
import { META_SCHEMA, SUBSCHEMA_KEYWORDS } from "./meta-schema.ts";

const MAX_REPORTED_ERRORS = 5;
/** Includes the errors of enclosing keywords, which are not reported. */
const MAX_COLLECTED_ERRORS = 500;
/** About one second of CPU time. Validation is synchronous, so it blocks every other request in the isolate. */
const MAX_STEPS = 50_000_000;
const STEPS_PER_PROPERTY_READ = 5;

class StepLimitError extends Error {
  override readonly message =
    `Validation takes more than ${MAX_STEPS} steps. Use fewer references, smaller repetition counts, or less data.`;
}

function createStepCounter(): SpendSteps {
  let total = 0;
  return (steps) => {
    total += steps;
    if (total > MAX_STEPS) throw new StepLimitError();
  };
}

/**
 * Wraps JSON values in proxies that count property reads. Unlike the library's `maxEvaluations`, this also covers the
 * work inside one evaluation: `uniqueItems`, a long `enum`, or an object with many keys.
 */
function createMeteringWrapper(spend: SpendSteps): <Value>(value: Value) => Value {
  const proxies = new Map<object, object>();
  const handler: ProxyHandler<object> = {
    get(target, key) {
      const value = Reflect.get(target, key);
      spend(STEPS_PER_PROPERTY_READ + (typeof value === "string" ? value.length : 0));
      return wrapWithMeter(value);
    },
    ownKeys(target) {
      const keys = Reflect.ownKeys(target);
      for (const key of keys) spend(4 * STEPS_PER_PROPERTY_READ + String(key).length);
      return keys;
    },
  };
  const wrapWithMeter = <Value>(value: Value): Value =>
    value && typeof value === "object"
      ? (proxies.getOrInsertComputed(value, () => new Proxy(value, handler)) as Value)
      : value;
  return wrapWithMeter;
}

interface Subschema {
  node: SchemaObject;
  path: PropertyKey[];
}

function* walkSubschemas(node: unknown, path: PropertyKey[] = []): Generator<Subschema> {
  if (!node || typeof node !== "object") return;
  yield { node, path };
  for (const [keyword, value] of Object.entries(node)) {
    const [single, list, map] = Object.values(SUBSCHEMA_KEYWORDS).map((names) => names.split(" ").includes(keyword));
    if (single) yield* walkSubschemas(value, [...path, keyword]);
    if (!list && !map) continue;
    for (const [key, child] of Object.entries(value))
      yield* walkSubschemas(child, [...path, keyword, list ? +key : key]);
  }
}

/** The library's own check calls `new RegExp`, which builds a table for every Unicode property escape. */
function isRegExpSource(source: string): boolean {
  try {
    new RegExpValidator().validatePattern(source, 0, source.length, { unicode: true });
    return true;
  } catch {
    return false;
  }
}

/** All calls on the result share one budget of `MAX_STEPS`. */
function createValidator(schema: unknown) {
  const spend = createStepCounter();
  const meter = createMeteringWrapper(spend);
  const root = JSON.parse(JSON.stringify(schema)) as SchemaObject;
  const subschemas = [...walkSubschemas(root)];
  for (const { node } of subschemas) {
    // Every schema is read as draft 2020-12.
    delete node.$schema;
    // These keywords scan the string. An empty pattern always matches, and charges for that scan.
    if ("format" in node || "minLength" in node || "maxLength" in node) node.pattern ??= "";
  }
  const patterns = new Map<string, Pick<RegExp, "test">>();
  const getRegExp = (pattern: string): Pick<RegExp, "test"> =>
    patterns.getOrInsertComputed(pattern, () => compileLinearRegExp(pattern, spend));
  const formats = { regex: isRegExpSource };
  const options = { shortCircuit: false, maxErrors: MAX_COLLECTED_ERRORS, regExp: getRegExp, formats };
  return { validator: new Validator(meter(root), options), subschemas, meter, regExp: getRegExp };
}

/** Describes where `value` violates `schema`, or why it could not be checked. Returns undefined if it is valid. */
export function describeSchemaViolations(schema: object | boolean, value: unknown): string | undefined {
  try {
    const { validator, meter } = createValidator(schema);
    const { valid, errors } = validator.validate(meter(value ?? null));
    if (valid) return undefined;
    // Errors are in depth-first order, so an enclosing keyword's error directly precedes its causes.
    const leaves = errors.filter(
      ({ keywordLocation }, index) => !errors[index + 1]?.keywordLocation.startsWith(`${keywordLocation}/`),
    );
    const messages = leaves.map(({ instanceLocation, error, keyword }) => {
      return `${instanceLocation.slice(1) || "/"}: ${keyword === "false" ? "This is not allowed here." : error}`;
    });
    return [...new Set(messages)].slice(0, MAX_REPORTED_ERRORS).join(" ");
  } catch (error) {
    return describeValidatorError(error);
  }
}

const describeValidatorError = (error: unknown): string =>
  error instanceof RangeError ? "A $ref is cyclic." : (getErrorMessage(error).split("\n")[0] ?? "");

/** Rejects a schema that cannot be enforced exactly as written, or not in bounded time. */
export function assertEnforceable(schema: JsonObject, field: string): void {
  const createError = (problem: string): Error => createInvalidRequestError(`${field}: cannot be enforced. ${problem}`);
  if (JSON.stringify(schema).length > MAX.schemaChars)
    throw createError(`Keep it under ${MAX.schemaChars} characters.`);
  const violations = describeSchemaViolations(META_SCHEMA, schema);
  if (violations)
    throw createError(`Use the keywords of JSON Schema 2020-12, and $ref only within the schema. ${violations}`);
  let location = "";
  try {
    const { validator, subschemas, meter, regExp } = createValidator(schema);
    const targets = new Set<unknown>([true, false, ...subschemas.map(({ node }) => meter(node))]);
    for (const { node, path } of subschemas) {
      const patterns = Object.keys(node.patternProperties ?? {}).map((key) => ["patternProperties", key] as const);
      for (const [keyword, pattern] of [...patterns, ["pattern", node.pattern ?? ""] as const]) {
        location = `Invalid pattern ${quoteForMessage(pattern)} at ${z.core.toDotPath([...path, keyword])}: `;
        regExp(pattern);
      }
      if (!node.$ref) continue;
      location = `Invalid $ref ${quoteForMessage(node.$ref)} at ${z.core.toDotPath([...path, "$ref"])}: `;
      if (!targets.has(validator.resolve(node.$ref, meter(node)))) throw new Error("It does not point to a subschema.");
      // A cyclic or exponential reference throws when it is followed.
      for (const sample of [{}, [], "", 0, true, null]) validator.validateAt(sample, meter(node));
    }
  } catch (error) {
    throw createError(`${location}${describeValidatorError(error)}`);
  }
}
