import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { createRedactionPattern, redact } from "../../src/policy/redaction.ts";

const createToken = (seed, length) =>
  createHash("shake256", { outputLength: length }).update(`${seed}`).digest("base64url");
const getUnredactedText = (text, values) => redact(text, createRedactionPattern(values)).replaceAll("[protected]", "");

test.each([513, 2500, 4096])("redacts a value of %i characters, plain or URL-encoded", (length) => {
  const value = `${createToken(1, length).slice(0, length - 2)}&é`;
  expect(getUnredactedText(`é🦊 ${value} and ${encodeURIComponent(value)}.`, [value])).toBe("é🦊  and .");
});

test("redacts a value that spans indented lines, without backtracking on text with the same prefix", () => {
  const value = '{\r\n            "key": "a1b2c3"}';
  const other = `{${" ".repeat(40)}"name"}`;
  expect(getUnredactedText(`${other}${value}`, [value])).toBe(other);
});
