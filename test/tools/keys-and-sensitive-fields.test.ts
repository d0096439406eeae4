import * as fc from "fast-check";
import { expect, test } from "vitest";
import { getCharacterChord, parseKeys } from "../../src/browser/input/keys.ts";
import { classifySensitiveField } from "../../src/policy/sensitive-fields.ts";

test.each([
  [{ type: "password", words: [] }, "login"],
  [{ autocomplete: "billing CC-NUMBER", words: [] }, "payment"],
  [{ type: "password", words: ["CVV"] }, "payment"],
  [{ words: ["Enter the 6-digit code"] }, "otp"],
  [{ words: ["Driver's license"] }, "identity"],
  [{ words: ["user[password_confirmation]"] }, "login"],
  [{ words: ["Name on card", "Postal code", "Promo code", "Shipping", "PIN code", "API key name"] }, undefined],
  [{ type: "search", words: ["Search for password help"] }, undefined],
])("classifies the field %j as %s", (signals, kind) => expect(classifySensitiveField(signals)).toBe(kind));

test("recognizes a sensitive field name in snake, kebab and Pascal case", () => {
  const names = fc.constantFrom("card number", "api key", "social security", "one time code", "routing number");
  const joins = fc.constantFrom(
    (words) => words.join("_").toUpperCase(),
    (words) => `${words.join("-")}:`,
    (words) => words.map((word) => word[0].toUpperCase() + word.slice(1)).join(""),
  );
  const property = fc.property(names, joins, (name, join) => {
    expect(classifySensitiveField({ words: [join(["your", ...name.split(" ")])] })).toBeDefined();
  });
  fc.assert(property, { seed: 4 });
});

test("maps each printable character to a chord that types it", () => {
  const characters = fc
    .integer({ min: 33, max: 0x2ff })
    .map((code) => String.fromCodePoint(code))
    .filter((each) => /\S/.test(each));
  const property = fc.property(characters, (character) => {
    expect(parseKeys(character)).toEqual([getCharacterChord(character)]);
    expect(getCharacterChord(character).text).toBe(character);
  });
  fc.assert(property, { seed: 4 });
});

test("parses chords case-insensitively, with common key aliases", () => {
  expect(parseKeys(" CTRL + Shift+z  esc Control++")).toMatchObject([
    { key: "Z", modifierKeys: [{ key: "Control" }, { key: "Shift" }], text: undefined },
    { key: "Escape" },
    { key: "+", modifierKeys: [{ key: "Control" }] },
  ]);
});
