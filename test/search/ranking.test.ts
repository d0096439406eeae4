import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createPassage } from "../../src/search/passages.ts";
import { parseQuery } from "../../src/search/query.ts";
import { rankByTerms } from "../../src/search/rank-by-terms.ts";
import { mayHaveSideEffects } from "../../src/search/safe-links.ts";
import { PassageSelection } from "../../src/search/selection.ts";
import { parseSphinxIndex } from "../../src/search/sphinx-index.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 200 };
const rank = (query, ...texts) => rankByTerms(texts, (text) => text, query);

describe("a query matches", () => {
  test.each([
    ["other forms of a word", "copying policies", "Our policy on a copy", "A copper pole"],
    ["the words of an identifier", "keep alive timeout", "server.keepAliveTimeout", "A timeout"],
    ["an identifier before its words", "max_workers", "Set max_workers.", "The max of workers"],
    ["a flag in its own case", "What does -B do?", "-B Use bcrypt", "-b Use batch mode"],
    ["a format code", "%j", "%j Day of the year", "j is a letter"],
    ["words regardless of accents and case", "CAFE creme", "Un café crème", "Un thé"],
    [
      "German inflections and compounds",
      "Wie lange dauert die Lieferung?",
      "Lieferungen dauern zwei Tage",
      "Wie die Preise",
    ],
    ["text without spaces", "送料はいくらですか", "全国の送料は500円です", "返品はできますか"],
    ["a synonym", "folder", "The directory", "The file"],
    ["a phrase before its scattered words", "red wine", "Good red wine", "Red apples go badly with this wine"],
    ["a whole number", "error 13", "Error 13", "Error 130"],
  ])("%s", (_, query, expected, other) => {
    expect(rank(query, other, expected)[0]).toBe(expected);
  });

  test("the same terms regardless of whitespace", () => {
    expect(parseQuery("\ufeff  kettle\r\n\twarranty ")).toEqual(parseQuery("kettle warranty"));
  });

  test("any text that contains one of its words, regardless of the surrounding text", async () => {
    const noise = fc.string({ unit: "binary", maxLength: 30 });
    await fc.assert(
      fc.property(noise, noise, noise, (extraWords, before, after) => {
        expect(rank(`kettle ${extraWords}`, `${before} kettle ${after}`)).toHaveLength(1);
      }),
      PROPERTY_OPTIONS,
    );
  });
});

test("a selection fits in maxBytes and contains only contiguous page text", async () => {
  const texts = fc.array(fc.string({ unit: "grapheme", minLength: 1, maxLength: 60 }), { minLength: 1 });
  await fc.assert(
    fc.property(texts, fc.array(fc.nat()), fc.integer({ min: 20, max: 600 }), (blocks, picks, maxBytes) => {
      const chunks = blocks.map((text, index) => ({ index, text, kind: "paragraph" }));
      const selection = new PassageSelection();
      let remainingBytes = maxBytes;
      for (const pick of picks)
        remainingBytes -= selection.add(createPassage(chunks[pick % chunks.length], chunks), remainingBytes);
      const { markdown, shown } = selection.format();
      expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(maxBytes);
      expect(markdown.isWellFormed()).toBe(true);
      for (const run of shown) expect(blocks.join("\n")).toContain(run);
    }),
    PROPERTY_OPTIONS,
  );
});

test.each([
  // The path, the label, and whether the link is excluded when signed out and when signed in.
  ["/logout", "", true, true],
  ["/users/sign_out", "Leave", true, true],
  ["/session/end", "Log out", true, true],
  ["/konto", "Abmelden", true, true],
  ["/items/7/delete", "", true, true],
  ["/deleteItem.php", "", true, true],
  ["/item.php?do=remove&id=7", "", true, true],
  ["/x?_wpnonce=abc", "", true, true],
  ["/cart?add-to-cart=7", "", true, true],
  ["/u/8f3a", "Unsubscribe", true, true],
  ["/#/orders/7/cancel", "", true, true],
  ["/help/delete-your-account", "Delete your account", false, true],
  ["/hc/articles/4120", "Cancel your subscription", false, true],
  ["/sql-delete.html", "DELETE", false, true],
  ["/pricing?currency=eur", "Pricing", false, false],
  ["/catalog-outlet", "Marketing", false, false],
])("detects whether the link %s %j may have side effects", (path, label, signedOut, signedIn) => {
  const url = new URL(path, "https://shop.test");
  expect([false, true].map((login) => mayHaveSideEffects(url, label, login))).toEqual([signedOut, signedIn]);
});

test("scores documents from a Sphinx index, and returns no links for an unparseable index", () => {
  const index = { docnames: ["intro", "care/index"], titles: ["Intro", "<em>Care</em>"], terms: { kettl: 1 } };
  const read = (text, url) => parseSphinxIndex(`Search.setIndex(${text})`, url, parseQuery("kettles"));
  expect(read(JSON.stringify(index), "https://docs.test/searchindex.js#/")).toMatchObject([
    { href: "./intro/", indexScores: [0] },
    { href: "./care/", label: "Care", indexScores: [expect.toSatisfy((strength) => strength > 0)] },
  ]);
  expect(read("{docnames:[]}", "https://docs.test/searchindex.js")).toEqual([]);
});
