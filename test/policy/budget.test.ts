import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseRetryAfterMs } from "../../src/contract/http.ts";
import { findLargestReservation } from "../../src/policy/budget.ts";
import { classifyProgress } from "../../src/policy/loop-detection.ts";

test("a reservation is within the budget, and covers any usage within its bounds", async () => {
  const rate = fc.double({ min: 0, max: 80, noNaN: true });
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  const check = ([plain, written, out], bound, money, [input, cached, output]) => {
    const price = (tokens) =>
      Math.ceil((tokens.input - tokens.cacheWrite) * plain + tokens.cacheWrite * written + tokens.output * out - 1e-6);
    const reservation = findLargestReservation(price, bound, money);
    if (!reservation) return true;
    const used = Math.floor(bound * input);
    const cost = price({
      input: used,
      cacheRead: 0,
      cacheWrite: Math.floor(used * cached),
      output: Math.floor(reservation.outputTokens * output),
    });
    return cost <= reservation.micros && reservation.micros <= money && reservation.outputTokens <= 4096;
  };
  await fc.assert(
    fc.property(fc.tuple(rate, rate, rate), fc.nat(100_000), fc.nat(5_000_000), fc.tuple(share, share, share), check),
    { seed: 3, numRuns: 1000 },
  );
});

test.each([
  ["aaaaa", "loop_detected"],
  ["ababababa", "loop_detected"],
  ["aaa", "stuck"],
  ["xaxbxcxdxex", "fine"],
  ["abcdef", "fine"],
  ["ABCDEF", "too_many_failures"],
  ["ABCDEfG", "fine"],
])("classifies the steps %s (uppercase ones failed) as %s", (steps, expected) => {
  expect(classifyProgress([...steps].map((signature) => ({ signature, failed: signature < "a" })))).toBe(expected);
});

test.each([
  [{ "retry-after": "2" }, 2000],
  [{ "retry-after": "2", "retry-after-ms": "150" }, 150],
  [{ "retry-after": new Date(5000).toUTCString() }, 5000],
  [{ "retry-after": "soon" }, undefined],
  [{}, undefined],
])("parses %j as a delay of %s ms", (headers, ms) => expect(parseRetryAfterMs(headers, 0)).toBe(ms));
