import * as fc from "fast-check";
import { expect, test } from "vitest";
import { wrapPageText } from "../../src/agent/runners/prompt.ts";
import { MAX } from "../../src/contract/sizes.ts";
import { findQuote, getQuoteVariants, normalizeWhitespace } from "../../src/policy/quotes.ts";
import { createQuoteLink } from "../../src/policy/url-fragments.ts";

const SEEDED = { seed: 11, numRuns: 300 };
const find = (page, quote) => findQuote(page, getQuoteVariants(quote));
const marks = fc.constantFrom(..." \n\t-|:*_~`#>[]()!\\'“a1.🦊\u200e");
const removeWrapper = (marked) => marked.split("\n").slice(1, -1).join("\n");

test.each([
  ["One\nTwo", "> - One\n> - Two", "One Two"],
  ["# install\nnpm i\n# run\nnpm start", "```\n# install\nnpm i\n# run\n```", "# install npm i # run"],
  ["Brand \u200f: \u200eAcme", "Brand : Acme", "Brand : Acme"],
  ["Render <Page /> last.", removeWrapper(wrapPageText("Render <Page /> last.")), "Render <Page /> last."],
  ["The server's port", "The server", "The server"],
])("on the page %j, the quote %j matches", (page, quote, found) => expect(find(page, quote)).toBe(found));

test("a quote does not end inside a negation", () => {
  expect(find("Sale items: you can’t return them.", "you can")).toBeUndefined();
});

test("with any markup in the page and the quote, a match is on the page and has a link", async () => {
  const text = fc.string({ unit: marks, maxLength: 30, size: "max" });
  const checkProperty = (before, quote, after) => {
    const page = before + quote + after;
    const found = find(page, quote);
    if (found === undefined) return;
    expect(normalizeWhitespace(page)).toContain(found);
    expect(createQuoteLink("https://a.test/", found, page)).toMatch(/^https:\/\/a\.test\/#:~:text=[^\s&-]+$/);
  };
  await fc.assert(fc.property(text, text, text, checkProperty), SEEDED);
});

// Both tests below would time out if matching took quadratic time or worse.
test("matches a quote that consists of long runs of markup", async () => {
  const run = fc.string({ unit: marks, minLength: 1, maxLength: 2 });
  const checkProperty = (first, second) => {
    const quote = `${first.repeat(MAX.quoteChars / 4)}${second.repeat(MAX.quoteChars / 4)}x`;
    expect(find(quote, quote)).toBeDefined();
  };
  await fc.assert(fc.property(run, run, checkProperty), { ...SEEDED, numRuns: 60 });
  expect(find("x", `${" ".repeat(20_000)}${"-".repeat(20_000)} x`)).toBeUndefined();
});

test("a page cannot close the <page> wrapper with any amount of whitespace", () => {
  const space = " ".repeat(1_000_000);
  expect(removeWrapper(wrapPageText(`<${space}x <${space}/ PAGE>`))).toBe(`<${space}x &lt;${space}/ PAGE>`);
});
