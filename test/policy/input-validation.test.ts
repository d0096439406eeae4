import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseCursor } from "../../src/agent/tools/page-text.ts";
import { ViewerMessage } from "../../src/contract/watch.ts";
import { findVariableNames, renderTemplate, validateTemplates } from "../../src/policy/templates.ts";
import { matchesWriteRule, normalizeWriteRules } from "../../src/policy/writes/write-rules.ts";

const SEEDED = { seed: 5, numRuns: 500 };
const generateString = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });

/** Returns the result, or undefined for an error with `code`. Any other error fails the test. */
function tryParse(code, parse) {
  try {
    return parse();
  } catch (error) {
    expect(error.code).toBe(code);
  }
}

test("a write rule is rejected as invalid_request, or matches only its own method and origin", () => {
  const tail = generateString(..."/*?#@:.\\% a1é", "..", "%2e", ".other.test", ":8443");
  const checkProperty = (rulePath, star, requested, method) => {
    const rules = tryParse("invalid_request", () => normalizeWriteRules([`post https://Shop.test${rulePath}${star}`]));
    if (!rules) return;
    expect(normalizeWriteRules(rules)).toEqual(rules);
    const href = `https://shop.test${requested}`;
    if (!matchesWriteRule(rules, method, href)) return;
    expect(method).toBe("POST");
    expect(new URL(href).origin.replace(/\.(?=:|$)/, "")).toBe(new URL(rules[0].slice("POST ".length)).origin);
  };
  fc.assert(fc.property(tail, fc.constantFrom("", "*"), tail, fc.constantFrom("POST", "PUT"), checkProperty), SEEDED);
});

test("a write rule matches its own URL, and no path that traverses out of its directory", () => {
  const checkProperty = (name) => {
    const href = `https://shop.test/api/${name}`;
    expect(matchesWriteRule(normalizeWriteRules([`POST ${href}`]), "post", href)).toBe(true);
    expect(matchesWriteRule(normalizeWriteRules(["POST https://shop.test/api/*"]), "POST", `${href}/%2e%2e/../x`)).toBe(
      false,
    );
  };
  fc.assert(fc.property(generateString(..."aZ1é%~;=🦊"), checkProperty), SEEDED);
});

test("a cursor is rejected, or parses to non-negative safe integers", () => {
  const checkProperty = (parts) => {
    const cursor = tryParse("invalid_input", () => parseCursor(parts.join(".")));
    for (const number of cursor ? [...cursor.path, ...Object.values(cursor.position)] : []) {
      expect(Number.isSafeInteger(number) && number >= 0).toBe(true);
    }
  };
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.stringMatching(/^[0-9a-z]{1,7}$/), generateString(..."-+ eZ0"))), checkProperty),
    SEEDED,
  );
});

test("a valid template requests exactly its listed placeholders, and values are not expanded again", () => {
  const checkProperty = (text, field) => {
    if (validateTemplates(text, field)) return;
    const requested = [];
    renderTemplate(text, field, (name) => requested.push(name) && "{{other}}");
    expect([...new Set(requested)]).toEqual([...new Set(findVariableNames(text))]);
  };
  const text = generateString("{{", "}}", "{{a}}", "{{ b.c }}", ..."{}\\\"' #[=a.");
  fc.assert(fc.property(text, fc.constantFrom("text", "url", "selector", "pattern", "script"), checkProperty), SEEDED);
});

test("a viewer message is rejected, or contains no secrets and only numbers in range", () => {
  const arbitraryValue = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.double());
  const withNoise = (usual) => fc.oneof({ arbitrary: usual, weight: 4 }, { arbitrary: arbitraryValue, weight: 1 });
  const point = { x: withNoise(fc.nat(2000)), y: withNoise(fc.nat(2000)) };
  const message = fc.oneof(
    arbitraryValue,
    fc.record({
      type: fc.constant("mouse"),
      action: withNoise(fc.constant("click")),
      ...point,
      modifiers: withNoise(fc.nat(20)),
    }),
    fc.record({ type: fc.constant("scroll"), ...point, deltaY: withNoise(fc.integer()) }),
    fc.record(
      { type: fc.constant("resume"), pendingId: withNoise(fc.string()), secrets: fc.constant({}) },
      { requiredKeys: ["type"] },
    ),
  );
  const checkProperty = (sent) => {
    const { data } = ViewerMessage.safeParse(sent);
    if (!data) return;
    expect(data).not.toHaveProperty("secrets");
    if (data.type === "resume") expect(data.pendingId).toBeTypeOf("string");
    for (const value of Object.values(data))
      if (typeof value === "number") expect(Math.abs(value)).toBeLessThanOrEqual(1e5);
  };
  fc.assert(fc.property(message, checkProperty), SEEDED);
});
