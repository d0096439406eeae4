// Exactly three digits after the last separator are a thousands group. Any other count is a decimal fraction.
const AMOUNT = /^(\D*?)([1-9]\d{0,2}(?:[\s,.']\d{3})+|\d*)(?:[.,](\d+))?\D*$/;

function parseAmount(text: string): { value: number; isPositiveInteger: boolean } | undefined {
  const [, before = "", integerPart, fraction] = (text.length < 100 && /\d/.test(text) && AMOUNT.exec(text)) || [];
  if (integerPart === undefined) return undefined;
  const sign = /^\P{L}*[-−]/u.test(before) ? "-" : "";
  const value = Number(`${sign}0${integerPart.replace(/\D/g, "")}.${fraction ?? 0}`);
  return { value, isPositiveInteger: !sign && !fraction };
}

const extractAlphanumerics = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/**
 * Whether a field's current value is a reformatted version of the input. An input mask may change punctuation and
 * case, or add decimals, but "1250" is not a version of "12,50".
 */
export function isReformatted(currentValue: string, input: string): boolean {
  const isPlainDecimal = /^\s*-?\d*\.\d+\s*$/.test(input);
  if (isPlainDecimal && currentValue.includes(".") && Number(currentValue.replace(/[^\d.-]/g, "")) === Number(input))
    return true;
  const [actual, expected] = [parseAmount(currentValue), parseAmount(input)];
  if (actual && expected && !(actual.isPositiveInteger && expected.isPositiveInteger)) {
    if (actual.value !== expected.value) return false;
    if (!/\p{L}/u.test(input)) return true;
  }
  const alphanumerics = extractAlphanumerics(input);
  return !isPlainDecimal && alphanumerics !== "" && extractAlphanumerics(currentValue) === alphanumerics;
}
