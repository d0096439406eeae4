import * as fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { assertEnforceable, describeSchemaViolations } from "../../src/policy/json-schema.ts";

const createAdmissionCheck = (schema) => () => assertEnforceable(schema, "outputSchema");
const createRef = (name) => ({ $ref: `#/$defs/${name}` });

test("rejects references that double at each level", () => {
  const levels = Array.from({ length: 60 }, (_, n) => [n, { allOf: [createRef(n + 1), createRef(n + 1)] }]);
  expect(createAdmissionCheck({ ...createRef(0), $defs: { ...Object.fromEntries(levels), 60: {} } })).toThrow(
    /^outputSchema: .*fewer references/,
  );
});

test.each(["object", "number", "boolean", "null"])(
  "rejects a reference that is cyclic for a value of type %s",
  (type) => {
    expect(createAdmissionCheck({ if: { not: { type } }, else: { $ref: "#" } })).toThrow("is cyclic");
  },
);

test("rejects an unresolved reference", () => {
  expect(createAdmissionCheck({ properties: { price: createRef("money") } })).toThrow(/^outputSchema: .*money/);
});

test("accepts a recursive schema and reports the innermost violation", () => {
  const tree = { type: "object", properties: { name: { type: "string" }, parts: { items: { $ref: "#" } } } };
  expect(createAdmissionCheck(tree)).not.toThrow();
  expect(describeSchemaViolations(tree, { parts: [{ name: "a" }] })).toBeUndefined();
  expect(describeSchemaViolations(tree, { parts: Array(20_000).fill({ name: 1 }) })).toMatch(/^\/parts\/0\/name: /);
});

const SEEDED = { seed: 17, numRuns: 1500 };
const STEP_LIMIT = /more than \d+ steps/;
const isMatch = (pattern, text) => describeSchemaViolations({ pattern }, text) === undefined;

test.each([
  ["lookahead", ["(?=", "(?!"]],
  ["lookbehind", ["(?<=", "(?<!"]],
])("matches random patterns with %s as RegExp does", (_, lookarounds) => {
  const atom = fc.constantFrom(
    ...String.raw`a b 😀 . \d \W \s \S [^a\s] [a-c\b] [] [^] \p{Lu} \u{1F600} \/`.split(" "),
  );
  const { sequence } = fc.letrec((tie) => {
    const group = (...openings) => fc.tuple(fc.constantFrom(...openings), tie("sequence"), fc.constant(")"));
    const quantifier = fc.constantFrom("", "", "*", "+?", "?", "{2}", "{0}", "{1,3}", "{2,}");
    const term = fc.oneof(
      { maxDepth: 3 },
      { weight: 4, arbitrary: fc.tuple(atom, quantifier) },
      fc.constantFrom("^", "$", "\\b", "\\B", "|"),
      fc.tuple(group("(", "(?:"), quantifier),
      group(...lookarounds),
    );
    return { sequence: fc.array(term, { maxLength: 3 }).map((terms) => terms.flat(2).join("")) };
  });
  const text = fc.string({ unit: fc.constantFrom(..."aabA1 \n\r\u00a0\b/😀"), maxLength: 6 });
  const check = (pattern, input) => {
    // V8 also tries an empty match between the halves of a surrogate pair, which the standard does not.
    const expected = new RegExp(`^[^]*?(?:${pattern})`, "u").test(input);
    expect(isMatch(pattern, input)).toBe(expected);
  };
  return fc.assert(fc.property(sequence, text, check), SEEDED);
});

test.each([
  [z.email(), "ada@example.com", "ada..b@example.com"],
  [z.iso.datetime(), "2024-02-29T09:00:00Z", "2023-02-29T09:00:00Z"],
  [z.iso.duration(), "P1DT2H", "P1W2D"],
  [z.hostname(), "docs.example.com", `${"a.".repeat(130)}com`],
  [z.emoji(), "🇸🇪😀", "12"],
  [z.string().regex(/^(?=.*\d)(?=.*[a-z]).{8,}$/), "abcdefg1", "abcdefgh"],
  [z.string().regex(/^\p{Script=Greek}+$/u), "αβγ", "abc"],
  [z.string().regex(/^.{1500,2500}$/), "x".repeat(2500), "x".repeat(2501)],
  [z.string().regex(/^x{1500,}$/), "x".repeat(1500), "x".repeat(1499)],
  [z.string().regex(/^(?:[a-z]{1,63}\.){1,20}$/), "ab.".repeat(20), "ab.".repeat(21)],
])("enforces pattern %# emitted by zod", (type, valid, invalid) => {
  const { format: _, ...schema } = z.toJSONSchema(type);
  expect(createAdmissionCheck(schema)).not.toThrow();
  expect(describeSchemaViolations(schema, valid)).toBeUndefined();
  expect(describeSchemaViolations(schema, invalid)).toBe("/: String does not match pattern.");
});

test("terminates on input that makes a backtracking engine take exponential time", () => {
  const [pattern, text] = ["^(\\w+\\s?)*$", `${"word ".repeat(2000)}!`];
  expect(describeSchemaViolations({ pattern }, text)).toBe("/: String does not match pattern.");
  expect(describeSchemaViolations({ propertyNames: { pattern } }, { [text]: 1 })).toMatch("does not match pattern");
  expect(describeSchemaViolations({ patternProperties: { [pattern]: false } }, { [text]: 1 })).toBeUndefined();
  expect(describeSchemaViolations({ format: "url" }, `http://${"a".repeat(5000)}!`)).toMatch('format "url"');
});

test.each([
  [{ properties: { code: { pattern: "(a)\\1" } } }, /at properties\.code\.pattern: The backreference/],
  [{ anyOf: [{ patternProperties: { "(?<=a)(?=b)": true } }] }, /at anyOf\[0\]\.patternProperties: .*lookbehind/],
  [{ propertyNames: { pattern: "(" } }, /at propertyNames\.pattern: .*Unterminated group/],
  [{ items: { pattern: "((a{1000}){1000}){1000}" } }, /at items\.pattern: .*repetition counts/],
  [{ $ref: "#/x-hidden", "x-hidden": { pattern: "(a)\\1" } }, /Invalid \$ref "#\/x-hidden"/],
])("rejects %j and names the path", (schema, message) => {
  expect(createAdmissionCheck(schema)).toThrow(message);
});

test("stops at the step limit when the data multiplies the work", () => {
  const doubling = { format: "uri", properties: { next: { allOf: [{ $ref: "#" }, { $ref: "#" }] } } };
  const createNestedValue = (depth, leaf) => (depth === 0 ? leaf : { next: createNestedValue(depth - 1, leaf) });
  expect(createAdmissionCheck(doubling)).not.toThrow();
  expect(describeSchemaViolations(doubling, createNestedValue(30, 0))).toMatch(STEP_LIMIT);
  expect(describeSchemaViolations(doubling, createNestedValue(14, `a:${"b".repeat(500_000)}`))).toMatch(STEP_LIMIT);
  const rows = Array.from({ length: 50_000 }, (_, id) => ({ id }));
  expect(describeSchemaViolations({ uniqueItems: true }, rows)).toMatch(STEP_LIMIT);
});
