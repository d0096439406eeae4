import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isReformatted } from "../../src/policy/reformatting.ts";

test.each([
  ["5551234567", "(555) 123-4567"],
  ["0123456789", "01.23.45.67.89"],
  ["4111111111111111", "4111 1111 1111 1111"],
  ["ab-123", "AB123"],
  ["1234", "1,234"],
  ["1234", "$1,234.00"],
  ["1234.5", "1.234,50 €"],
  ["12,5", "12,50"],
  ["1.234", "1.2340"],
  ["-5", "-$5.00"],
  ["05032031", "05.03.2031"],
])("%s is reformatted as %s", (input, now) => expect(isReformatted(now, input)).toBe(true));

test.each([
  ["12,50", "1250"],
  ["$12.50", "1250"],
  ["1250", "$12.50"],
  ["1.234", "1234"],
  ["0,125", "0125"],
  ["-5", "$5"],
  ["12.5 kg", "12.5 lb"],
  ["--", ""],
])("%s is not reformatted as %s", (input, now) => expect(isReformatted(now, input)).toBe(false));

test("an amount matches itself in any common currency format, and no other amount", async () => {
  const cents = fc.integer({ min: -1e9, max: 1e9 }).filter((each) => each !== 0);
  const locale = fc.constantFrom("en-US", "de-DE", "fr-FR", "pt-BR");
  const property = fc.property(cents, locale, (amount, tag) => {
    const formatAmount = (each) => (each / 100).toLocaleString(tag, { style: "currency", currency: "EUR" });
    const input = (amount / 100).toFixed(2);
    expect([amount, amount * 100, -amount].map((each) => isReformatted(formatAmount(each), input))).toEqual([
      true,
      false,
      false,
    ]);
  });
  await fc.assert(property, { seed: 1 });
});
