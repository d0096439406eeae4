import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describePause } from "../../src/client/cli/prompts.ts";
import { decodeFormBody, shortenBodyValues } from "../../src/contract/request-preview.ts";
import { isOperationUrl, isWritingGet } from "../../src/policy/writes/get-requests.ts";
import { isGraphqlQueryRequest } from "../../src/policy/writes/graphql-queries.ts";
import { isSocketControlMessage } from "../../src/policy/writes/socket-messages.ts";
import { createPauseMessage } from "../../src/worker/chat/messages.ts";

const ORIGIN = "https://example.com";

describe("an approval's preview", () => {
  test("decodes a form to one field per line", () => {
    const body = `${new URLSearchParams({ name: "Nørdby & Co", note: "2 × $29\r\namount=1" })}&pw=[protected]`;
    const preview = describePause({ kind: "write", message: "Send?", method: "POST", url: ORIGIN, body });
    expect(preview.split("\n").slice(2)).toEqual([
      "  | name=Nørdby & Co",
      "  | note=2 × $29",
      "  |     amount=1",
      "  | pw=[protected]",
    ]);
  });

  test.each(['{"sum":"a=1+1&b=2"}', "a = 1+1", "name=N%F8rdby", "to=%E2%80%AEtxt%1B", ""])(
    "leaves JSON, text, other character sets and invisible characters encoded: %j",
    (body) => expect(decodeFormBody(body)).toBe(body),
  );

  test("keeps every short field of a form or JSON body, however long the others are", async () => {
    const value = fc.tuple(fc.string({ unit: "grapheme", minLength: 1 }), fc.nat(3000));
    const property = fc.property(fc.array(value, { minLength: 1, maxLength: 8 }), (values) => {
      const fields = values.flatMap(([text, count], index) => [
        [`long${index}`, text.repeat(count)],
        [`short${index}`, `acct-${index}`],
      ]);
      const form = shortenBodyValues(String(new URLSearchParams(fields)), 2000);
      const json = shortenBodyValues(JSON.stringify(Object.fromEntries(fields)), 2000);
      expect(Math.max(form.length, json.length)).toBeLessThanOrEqual(2000);
      for (const index of values.keys()) {
        expect(decodeFormBody(form).split("\n")).toContain(`short${index}=acct-${index}`);
        expect(json).toContain(`"short${index}":"acct-${index}"`);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test("in a chat message has an Approve button only if every field fits", () => {
    const adapter = { canFit: (blocks) => JSON.stringify(blocks).length < 2000 };
    const createMessage = (body) => {
      const pending = { id: "p", kind: "write", message: "Send?", requests: [{ method: "POST", url: ORIGIN, body }] };
      return createPauseMessage(adapter, "run", { ...pending, expiresAt: new Date().toISOString() }, true);
    };
    const getLabels = ({ buttons }) => buttons.map(({ label }) => label);
    const shortened = createMessage(`note=${"x".repeat(9000)}&recipient=acct-7731`);
    expect(shortened.blocks[1].text).toMatch(/characters omitted.*\nrecipient=acct-7731$/);
    expect(getLabels(shortened)).toEqual(["Approve", "Deny", "Send me the link"]);
    expect(getLabels(createMessage("field=1&".repeat(900).slice(0, -1)))).toEqual(["Send me the link", "Deny"]);
  });
});

test.each([
  ["/items/7/delete", true],
  ["/cart/add/7", true],
  ["/deleteItem.php?id=7", true],
  ["/index.php?do=Delete&id=7", true],
  ["/order?delete=1", true],
  ["/graphql?query=mutation%7Bpay%7D", true],
  ["/questions/12345/delete-a-file", false],
  ["/blog/2026/save-money", false],
  ["/docs/sql/delete", false],
  ["/icons/delete.svg?v=3", false],
  ["/search?q=delete", false],
  ["/addresses?page=2", false],
])("isOperationUrl(%s) is %s", (path, expected) => expect(isOperationUrl(ORIGIN + path)).toBe(expected));

test.each([
  ["form", "Weiter", "de", "document", "/entry?id=7", true],
  ["form", "Suchen", "de", "document", "/entry?ort=Kiel", false],
  ["form", "Go", "", "document", "/?q=kiln", false],
  ["search", "Sil", "tr", "document", "/entry?id=7", true],
  ["link", "Удалить", "en", "document", "/entry?id=7", true],
  ["link", "Weg", "de", "document", "/entry?id=7&_wpnonce=a1", true],
  ["link", "Senders", "en", "document", "/entry?id=7", false],
  ["button", "Plus", "fr", "script", "/entry", false],
  ["button", "Plus", "en", "script", "/entry", true],
  ["button", "OK", "en", "script", "/dialog.html", false],
  ["button", "OK", "en", "document", "/next", false],
])("a %s named %s (lang=%s) that requests the %s %s writes: %s", (kind, name, language, type, path, expected) =>
  expect(isWritingGet({ url: ORIGIN + path, type }, { kind, name, language })).toBe(expected),
);

test.each([
  ['{"query":"{ orders { id } }"}', true],
  ['[{"query":"query A { a }"},{"query":"fragment F on T { mutation } query B { ...F }","variables":{}}]', true],
  ['[{"query":"{ a }"},{"query":"mutation { pay }"}]', false],
  ['{"query":"query A { a } mutation B { pay }","operationName":"A"}', false],
  ['{"query":"mutation { pay }","query":"{ a }"}', false],
  ['{"query":"{ a }","id":"persisted-7"}', false],
  ['{"extensions":{"persistedQuery":{"sha256Hash":"ab"}}}', false],
  ['{"query":"DROP TABLE orders"}', false],
])("the GraphQL request %s is a read: %s", (body, expected) =>
  expect(isGraphqlQueryRequest(`${ORIGIN}/graphql`, "application/json", body)).toBe(expected),
);

test.each([
  ["2", true],
  ['{"type":6}\x1e', true],
  ['[null,"9","phoenix","heartbeat",{}]', true],
  ['{"command":"subscribe","identifier":"Chat"}', true],
  ['{"type":"subscribe","payload":{"query":"subscription { prices }"}}', true],
  ['{"type":"subscribe","payload":{"query":"mutation { pay }"}}', false],
  ['42["order",7]', false],
  ['{"type":"ping","action":"order"}', false],
  ['{"msg_type":"execute_request"}', false],
  ["ping the customer", false],
])("the WebSocket message %j needs no approval: %s", (text, expected) =>
  expect(isSocketControlMessage({ text, isFromInput: false })).toBe(expected),
);
