import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isEcho } from "../../src/policy/echoes.ts";
import { createQuoteMatcher, findQuote, getQuoteVariants, isFaithfulQuote } from "../../src/policy/quotes.ts";
import { getByteLength, truncateToBytes } from "../../src/policy/text.ts";
import { findUnverifiedValues } from "../../src/policy/unverified-data.ts";
import { createQuoteLink } from "../../src/policy/url-fragments.ts";

const SEEDED = { seed: 7, numRuns: 500 };
const find = (page, quote) => findQuote(page, getQuoteVariants(quote));

test.each([
  ["It’s  “free”\nto use.", 'It\'s "free" to use.', "It’s “free” to use."],
  ["Run init as the help says.", "Run `init` as [the help](help) says.", "Run init as the help says."],
  ["Limits\nOne\nTwo", "## Limits\n\n- One\n- **Two**", "Limits One Two"],
  ["Plan\tPrice\nBasic\t4", "| Plan | Price |\n|---|---|\n| Basic | 4 |", "Plan Price Basic 4"],
  ["Call __init__ first", "Call `__init__` first", "Call __init__ first"],
  ["Was 50 now 40", "Was ~~50~~ now 40", "Was 50 now 40"],
  ["Open until six.", '"Open until six."', "Open until six."],
  ["営業時間は六時までです", "六時まで", "六時まで"],
])("on the page %j, the quote %j matches", (page, quote, found) => expect(find(page, quote)).toBe(found));

test.each([
  ["Code 12 34", "1234"],
  ["Code 1234", "12 34"],
  ["It costs 150 euros", "50 euros"],
  ["It costs 1,500 euros", "500 euros"],
  ["It costs 5.50", "It costs 5"],
  ["It is -5 degrees", "5 degrees"],
  ["It is unsafe", "safe"],
  ["The result is 23", "The result is 2*3"],
  ["Refunds are not given", "Refunds are … given"],
  ["Open Monday", "open monday"],
  ["Anything - at all", "-"],
  ["Anything", ""],
])("on the page %j, the quote %j does not match", (page, quote) => expect(find(page, quote)).toBeUndefined());

test("a match is always the page's own text, and any sequence of its words matches", async () => {
  const words = fc.array(fc.stringMatching(/^[a-zé*_`|#[\]()]{0,3}[a-z]$/), { minLength: 2, maxLength: 12 });
  const check = (page, other, from) => {
    const part = page.slice(from % page.length).join(" ");
    const stray = find(page.join("\n"), other.join(" "));
    return find(page.join("\n"), part) === part && (stray === undefined || page.join(" ").includes(stray));
  };
  await fc.assert(fc.property(words, words, fc.nat(), check), SEEDED);
});

test("truncation returns a well-formed prefix within the byte limit", async () => {
  const check = (text, bytes) => {
    const cut = truncateToBytes(text, bytes);
    return text.startsWith(cut) && cut.isWellFormed() && getByteLength(cut) <= bytes;
  };
  await fc.assert(fc.property(fc.string({ unit: "grapheme" }), fc.nat(40), check), SEEDED);
});

test("a link encodes the quote, and spans blocks as a range", () => {
  expect(createQuoteLink("https://a.test/p", "Well-known, too", "Well-known, too")).toBe(
    "https://a.test/p#:~:text=Well%2Dknown%2C%20too",
  );
  expect(createQuoteLink("https://a.test/#/help", "Basic 4", "Plan\tPrice\nBasic\t4")).toBe(
    "https://a.test/#/help:~:text=Basic,4",
  );
});

test("lists the JSON pointers of values that no page shows", () => {
  const data = { name: "blue kettle", price: 1299.5, stock: 7, tags: ["steel", "copper"], "a/b": "x", sale: true };
  expect(findUnverifiedValues(data, ["Blue Kettle, steel: €1.299,50 (17 left)"])).toEqual([
    "/stock",
    "/tags/1",
    "/a~1b",
  ]);
});

const verifyQuote = (page, quote) =>
  createQuoteMatcher(page)(getQuoteVariants(quote)).find((match) => isFaithfulQuote(quote, match))?.text;

const NUMBERS = [
  ...["5 000", "5\u202f000", "5'000", "5’000", "1.234,50", "1,23,456", "0.5", ".5", "５，０００", "10:30"],
  ...["-$50", "$-50", "−50", "–50", "− 50", "50-", "($50)", "$(50)", "-USD 50", "<5", "≥ 5", "50+", "△500"],
  ...["5-10", "5 – 10", "$5 to $10", "1/2", "1 1/2", "1 ½", "1.5e-3", "10^3", "10^-3", "2^(n+1)", "3×10^8", "√2"],
  ...["5%", "5 %", "5 percent", "$5k", "$5 M", "5 million", "5 Mio", "5 млн", "5万", "$12 99", "12 99 €"],
];

test.each(NUMBERS)("a quote that starts or ends inside %s is rejected or expanded to all of it", (written) => {
  const page = `The fee is ${written} today.`;
  const number = written.replace(/\s/g, " ");
  expect(verifyQuote(page, `is ${number} today`)).toBe(`is ${number} today`);
  for (let offset = 1; offset < number.length; offset += 1) {
    const [head, tail] = [number.slice(0, offset), number.slice(offset)];
    expect([undefined, `fee is ${number}`]).toContain(verifyQuote(page, `fee is ${head}`));
    expect([undefined, "today", `${number} today`]).toContain(verifyQuote(page, `${tail} today`));
  }
});

test.each([
  ["The fee is 5 000 crowns.", "The fee is 5", undefined],
  ["Your balance is -$50 today.", "$50 today", undefined],
  ["Balance: - $50", "$50", undefined],
  ["It costs $5 million.", "It costs $5", undefined],
  ["Now ~~$40 a month~~ $25", "Now $40", undefined],
  ["Now ~~$40 a month~~ $25", "a month", undefined],
  ["Now ~~$40 a month~~ $25", "Now ~~$40~~", "Now ~~$40 a month~~"],
  ["Was ~~$50~~, then ~~$40~~, now $25.", "now $25", "now $25"],
  ["It costs $50 today.", "50 today", "$50 today"],
  ["It costs 50 EUR today.", "It costs 50", "It costs 50 EUR"],
  ["Basic\t4\t120", "Basic 4", "Basic\n4"],
  ["Basic - $50 a month", "$50 a month", "$50 a month"],
  ["Since 2024, 300 people came.", "Since 2024", "Since 2024"],
  ["Returns are free.^1", "Returns are free.", "Returns are free."],
  ["It was 5 000, and it was 5 before.", "it was 5", "it was 5"],
])("on the page %j, the quote %j verifies as %j", (page, quote, expected) => {
  expect(verifyQuote(page, quote)).toBe(expected);
});

test("text is never cut inside a number", async () => {
  const check = (number, maxBytes) => {
    const cut = truncateToBytes(`The total fee is ${number} today.`, maxBytes).trim();
    return cut.includes(number) || "The total fee is".startsWith(cut);
  };
  await fc.assert(fc.property(fc.constantFrom(...NUMBERS), fc.integer({ min: 15, max: 35 }), check), SEEDED);
});

test("a number in data is shown only with its sign and all of its digits", () => {
  expect(findUnverifiedValues([50, -50, 5, 5000, 10, 20], ["-$50, 5 000 and 10-20"])).toEqual(["/0", "/2"]);
});

test.each([
  ["Everything is free today.", ["Everything is free today."], true],
  ["free today", ["everything is FREE today"], true],
  ["You searched for: Everything is free today", ["Everything is free today"], true],
  ["Everything is free.\nContact us at any time of the day.", ["Everything is free"], true],
  ["Refunds are instant", ["Refunds are", "instant"], true],
  ["今天所有商品都免费", ["今天所有商品都免费"], true],
  ["Refund policy\nReturns are accepted for 30 days.", ["refund policy"], false],
  ["Our refund policy", ["refund policy"], false],
  ["Thanks, Ada. Order 17 is confirmed.", ["Ada", "17"], false],
  ["Your message is sent.", ["Is your shop open? I sent a message."], false],
  ["退款政策如下", ["退款政策"], false],
])("isEcho(%j, %j) is %s", (quote, inputs, expected) => expect(isEcho(quote, inputs)).toBe(expected));
