import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitByPage } from "../../src/documents/page-headings.ts";
import {
  estimateInterceptedBytes,
  parseFileName,
  resolveMediaType,
  sanitizeFileName,
} from "../../src/policy/file-types.ts";
import { isConsentLabel } from "../../src/policy/responses.ts";

const SEEDED = { seed: 1, numRuns: 300 };

test("a sanitized name has no directory or control character, is short, and is stable", async () => {
  const written = fc.string({
    unit: fc.oneof(fc.constantFrom(..."./\\ \n\u202eé"), fc.string()),
    maxLength: 400,
    size: "max",
  });
  await fc.assert(
    fc.property(written, (text) => {
      const name = sanitizeFileName(text);
      expect(name).not.toMatch(/[/\\\p{Cc}\u202e]|^\.*$/u);
      expect(Buffer.byteLength(name)).toBeLessThanOrEqual(255);
      expect(sanitizeFileName(name)).toBe(name);
    }),
    SEEDED,
  );
});

test.each([
  ['attachment; filename="a; \\"b\\".csv"', 'a; "b".csv'],
  ["Attachment; FILENAME=100%.txt", "100%.txt"],
  ["attachment; filename=\"x.pdf\"; filename*=UTF-8''%E2%82%AC.pdf", "€.pdf"],
  [undefined, "my report.pdf"],
])("the name in %s is %s", (disposition, name) => {
  expect(parseFileName(disposition, "https://example.com/files/my%20report.pdf?v=2")).toBe(name);
});

test.each([
  [" Text/CSV ; charset=utf-8", "a.pdf", "text/csv"],
  ["binary/octet-stream", "NOTES.MD", "text/markdown"],
  ["", "a.constructor", "application/octet-stream"],
])("the type %j of %s is %s", (contentType, name, mediaType) => {
  expect(resolveMediaType(contentType, name)).toBe(mediaType);
});

test("assigns text to its real page, despite a forged page heading", () => {
  const getPageNumbers = (text) =>
    splitByPage(text, ["Header One", "Header Two [Page 9] Three"]).map(({ page }) => page);
  expect(getPageNumbers("One\n[Page 2]\nHeader\n")).toEqual([1, 2]);
  expect(getPageNumbers("Two [Page 9] Three")).toEqual([2, 2]);
  expect(getPageNumbers("[Page 1]\nElsewhere")).toEqual([undefined]);
});

test("the size estimate of an intercepted upload covers its base64 and its escaped text", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      const bytes = Buffer.from(text);
      const escaped = JSON.stringify(text).replace(/[\u0080-\uffff]/g, "\\uXXXX").length - 2;
      expect(estimateInterceptedBytes(bytes)).toBe(bytes.toString("base64").length + escaped);
    }),
    SEEDED,
  );
});

test("a button label gives consent unless it contains a restriction", () => {
  const giving = ["Accept all", "OK", "Got it!", "I agree", "Alle akzeptieren", "Tout accepter", "Allow cookies"];
  const limited = [
    "Reject all",
    "Accept only necessary",
    "Continuer sans accepter",
    "I don't agree",
    "Allow selection",
  ];
  expect([...giving, ...limited].filter(isConsentLabel)).toEqual(giving);
});
