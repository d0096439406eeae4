import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRedactionPattern, redact } from "../../src/policy/redaction.ts";
import { classifySensitiveField } from "../../src/policy/sensitive-fields.ts";
import { matchesWriteRule, normalizeWriteRules } from "../../src/policy/writes/write-rules.ts";

const redactValue = (value, text) => redact(text, createRedactionPattern([value]));

describe("a protected value", () => {
  const ENCODINGS = {
    plain: (value) => value,
    url: encodeURIComponent,
    "url, twice": (value) => encodeURIComponent(encodeURIComponent(value)),
    form: (value) => new URLSearchParams({ v: value }).toString().slice(2),
    json: (value) => JSON.stringify(value).slice(1, -1),
    html: (value) =>
      value.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;").replaceAll("'", "&#39;"),
    hex: (value) => Buffer.from(value).toString("hex"),
  };
  const values = fc.stringMatching(/^Q[a-z0-9 &"'<>/|+=é🦊.*$]{8,20}Z$/u);

  test.each(Object.entries(ENCODINGS))(
    "is redacted in the %s encoding, and other text is unchanged",
    async (_, encode) => {
      const check = (value) => redactValue(value, `before ${encode(value)} after`) === "before [protected] after";
      await fc.assert(fc.property(values, check), { seed: 11, numRuns: 100 });
    },
  );

  const CASINGS = {
    uppercase: (value) => value.toUpperCase(),
    lowercase: (value) => value.toLowerCase(),
    "Turkish uppercase": (value) => value.toLocaleUpperCase("tr"),
    "Turkish lowercase": (value) => value.toLocaleLowerCase("tr"),
    NFD: (value) => value.normalize("NFD"),
    "uppercase NFD": (value) => value.toUpperCase().normalize("NFD"),
  };

  test.each(Object.entries(CASINGS))("is removed in %s, in every encoding", async (_, convertCase) => {
    const unicodeValues = fc.stringMatching(/^[üßiIİıéЖжΣσǆﬁ한]{8,12}$/u);
    const check = (value, encode) => redactValue(value, `(${encode(convertCase(value))})`) === "([protected])";
    await fc.assert(fc.property(unicodeValues, fc.constantFrom(...Object.values(ENCODINGS)), check), {
      seed: 11,
      numRuns: 40,
    });
  });

  test.each([
    ["tr0ub4dor&3!", "t r 0 u b 4 d o r & 3 !"],
    ["tr0ub4dor&3", "T | R | 0 | U | B | 4 | D | O | R | & | 3"],
    ["grüne-wiese-42", "g\u200br\u200bü\u200bn\u200be wiese 42"],
    ["4111 1111 1111 1111", "4111-1111-1111-1111"],
    ["4111111111111111", "4111 1111 1111 1111"],
    ["492817", "492 817"],
    ["1234", "1 2 3 4"],
  ])("%j is removed with separators, as %j", (value, text) => {
    expect(redactValue(value, `Echo ${text} end`)).toBe("Echo [protected] end");
  });

  test("that is short does not match a price or a range", () => {
    expect(redactValue("1234", "$12.34, 1,234 or 12-34")).toBe("$12.34, 1,234 or 12-34");
  });

  test("is redacted in base64 at any alignment", () => {
    for (const user of ["a:", "ab:", "abc:"]) {
      const redacted = redactValue("correct horse battery", btoa(`${user}correct horse battery`));
      expect(redacted).toMatch(/^.{0,7}\[protected\].{0,3}$/);
    }
  });

  test("that is short is not redacted inside longer words and numbers", () => {
    expect(redactValue("1234", "PIN 1234, order 912345, ?pin=1234&x")).toBe(
      "PIN [protected], order 912345, ?pin=[protected]&x",
    );
  });
});

test.each([
  ["POST https://a.test/graphql", "POST", "https://a.test/graphql?op=1", true],
  [" post  HTTPS://A.test:443/graphql ", "POST", "https://a.test/graphql", true],
  ["POST https://a.test/graphql", "PUT", "https://a.test/graphql", false],
  ["POST https://a.test/graphql", "POST", "https://a.test/graphql2", false],
  ["POST https://a.test/api?op=read", "POST", "https://a.test/api?op=delete", false],
  ["POST https://a.test/api/*", "POST", "https://a.test/api/items/1", true],
  ["POST https://a.test/api/*", "POST", "https://a.test/api/../admin", false],
  ["POST https://a.test*", "POST", "https://a.test.other.test/", false],
  ["all", "DELETE", "https://a.test/", true],
])("the rule %j and %s %s: %s", (rule, method, url, covered) => {
  expect(matchesWriteRule(normalizeWriteRules([rule]), method, url)).toBe(covered);
});

test.each(["POST", "https://a.test/", "POST /api", "POST https://*.a.test/", "POST https://a.test/*/x"])(
  "%j is not a rule",
  (rule) => {
    expect(() => normalizeWriteRules([rule])).toThrow(/^allowWrites: /);
  },
);

test.each([
  [
    "login",
    [
      "Contrasena",
      "Neues Benutzerpasswort",
      "Hasło",
      "ŞİFRE",
      "Введите пароль",
      "请输入密码",
      "비밀번호를 입력",
      "パスワード",
      "كلمة المرور",
      "पासवर्ड",
    ],
  ],
  [
    "otp",
    [
      "Bestätigungscode",
      "Code de vérification",
      "Код подтверждения",
      "短信验证码",
      "ワンタイムパスワード",
      "رمز التحقق",
    ],
  ],
  [
    "payment",
    ["Número do cartão", "Kreditkartennummer", "Номер карты", "カード番号", "카드 번호", "0000 0000 0000 0000"],
  ],
  ["identity", ["Numéro de passeport", "Codice fiscale", "身份证号", "주민등록번호", "Серия и номер паспорта"]],
  [
    undefined,
    ["Postleitzahl", "Code postal", "Código promocional", "Почтовый индекс", "邮政编码", "Parole chiave", "Passagiere"],
  ],
])("fields of the kind %s are recognized in many languages", (kind, labels) => {
  const misclassified = labels.filter((label) => classifySensitiveField({ words: [label] }) !== kind);
  expect(misclassified).toEqual([]);
});

test.each([
  [{ words: ["Nenosiri"], isMasked: true }, "login"],
  [{ words: ["Msimbo", "code"], inputMode: "numeric", maxLength: 6 }, "otp"],
  [{ words: ["Postal code", "code"], inputMode: "numeric", maxLength: 5 }, undefined],
])("the field %j is of the kind %s by its structure", (signs, kind) =>
  expect(classifySensitiveField(signs)).toBe(kind),
);
