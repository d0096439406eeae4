import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createQuotePattern } from "../../src/agent/runners/strategy/draft-steps.ts";
import { escapeTemplates, findVariableNames, getValueAtPath, renderTemplate } from "../../src/policy/templates.ts";

const SEEDED = { seed: 1, numRuns: 300 };
const anyText = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.string({ unit: fc.constantFrom(..."{}\\\"'/?#&.*[]( a1") }),
);

test("escapes template values in text, URLs and patterns", async () => {
  const checkProperty = (value) => {
    const fill = (text, field) => renderTemplate(text, field, () => value);
    expect(fill("<{{a}}>", "text")).toBe(`<${value}>`);
    expect(new RegExp(fill("^{{a}}$", "pattern")).exec(value)?.[0]).toBe(value);
    const url = new URL(fill("https://example.com/a/{{a}}/b?q={{a}}&r=1", "url"));
    expect(url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "a", value, "b"]);
    expect([...url.searchParams].flat()).toEqual(["q", value, "r", "1"]);
  };
  await fc.assert(
    fc.property(
      anyText.filter((value) => !/^\.\.?$/.test(value)),
      checkProperty,
    ),
    SEEDED,
  );
  expect(() => renderTemplate("https://example.com/a/{{a}}/b", "url", () => "..")).toThrow("is not allowed in a URL");
});

test("renders escaped text unchanged", async () => {
  const checkProperty = (text) => {
    expect(findVariableNames(escapeTemplates(text))).toEqual([]);
    expect(renderTemplate(escapeTemplates(text), "text", () => "?")).toBe(text);
  };
  await fc.assert(fc.property(anyText, checkProperty), SEEDED);
});

test("does not resolve variables from a prototype", () => {
  expect(getValueAtPath({ a: {} }, ["a", "constructor"])).toBeUndefined();
});

test("generates a pattern that matches its quote with any numbers", async () => {
  await fc.assert(
    fc.property(anyText, (quote) => new RegExp(`^${createQuotePattern(quote)}$`).test(quote)),
    SEEDED,
  );
  const pattern = new RegExp(createQuotePattern("Claim C-1001 (x7k2) is for $12.50."));
  expect("Claim C-20 (QRST)\nis for $1,200.").toMatch(pattern);
  expect("Claim C-20 (QRST) is not for $1,200.").not.toMatch(pattern);
  expect("2028").not.toMatch(new RegExp(createQuotePattern("1001")));
});
