import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createNetworkRules, createProxyBypassList, getGuardrailHosts } from "../../src/policy/fence-rules.ts";
import { isOriginCovered, normalizeOrigin, normalizeOrigins } from "../../src/policy/origins.ts";
import { checkPageUrl, checkResourceUrl } from "../../src/policy/scope.ts";

const SEEDED = { seed: 20_270_103, numRuns: 500 };
const createScope = (origins, more = {}) => ({
  origins: normalizeOrigins(origins, "origins"),
  resourceOrigins: [],
  forbidden: [],
  ...more,
});
const canOpen = (origins, url, more) => checkPageUrl(createScope(origins, more), url).kind === "allow";

test.each([
  "https://shop.test.other.test/",
  "https://myshop.test/",
  "https://shop.testing/",
  "https://shop.test@other.test/",
  "https://shop.test:8443/",
  "http://shop.test/",
  "https://www.shop.test/",
  "https://shоp.test/",
  "https://shop.test../",
  "https://other.test\\@shop.test/",
  "blob:https://shop.test/1",
  "view-source:https://shop.test/",
])("https://shop.test does not allow %s", (url) => {
  expect(canOpen(["https://shop.test"], url)).toBe(false);
});

test.each([
  ["HTTPS://Shop.Test", "https://shop.test"],
  [" https://shop.test/ \r\n", "https://shop.test"],
  ["https://shop.test:443", "https://shop.test"],
  ["https://shop.test.", "https://shop.test"],
  ["shop.test", "https://shop.test"],
  ["shop.test:8443", "https://shop.test:8443"],
  ["https://bücher.example", "https://xn--bcher-kva.example"],
  ["HTTPS://*.Shop.Test/", "https://*.shop.test"],
  ["*.shop.test", "https://*.shop.test"],
  ["http://[0:0::1]:80", "http://[::1]"],
  ["ALL", "all"],
])("normalizes %j to %s", (entry, origin) => {
  expect(normalizeOrigin(entry, "origins")).toBe(origin);
});

test.each([
  "https://shop.test/any/path?x=1",
  "HTTPS://SHOP.TEST:443",
  "https://shop.test./",
  "https://BÜCHER.example/",
])("%s is on an allowed origin", (url) => expect(canOpen(["shop.test", "xn--bcher-kva.example"], url)).toBe(true));

test.each([
  ["https://shop.test/docs", /Allow "https:\/\/shop.test" and put the page in startUrl/],
  ["*.com", /public suffix/],
  ["*.co.uk", /public suffix/],
  ["https://*.github.io", /public suffix/],
  ["http://*.127.0.0.1", /not an origin|IP address/],
  ["https://a.*.shop.test", /not an origin/],
  ["https://*shop.test", /not an origin/],
  ["https://a.test,b.test", /not an origin/],
  ["https://a.test;*", /not an origin/],
  ["*", /not an origin/],
  ["", /not an origin/],
  ["file:///etc", /not an origin/],
  ["https://user:pass@shop.test", /user name/],
])("rejects the entry %j", (entry, message) => {
  expect(() => normalizeOrigin(entry, "origins")).toThrow(message);
});

test("a wildcard allows subdomains at any depth, but not the apex", () => {
  const urls = [
    "https://a.shop.test",
    "https://a.b.shop.test",
    "https://shop.test",
    "https://ashop.test",
    "https://a.shop.test:1",
  ];
  expect(urls.map((url) => canOpen(["*.shop.test"], url))).toEqual([true, true, false, false, false]);
});

describe('"all"', () => {
  test.each(["https://example.com", "http://example.org:8080", "http://93.184.216.34", "http://[2606:4700::1]"])(
    "admits %s",
    (url) => {
      expect(canOpen("all", url)).toBe(true);
    },
  );

  const hosts =
    "localhost LOCALHOST. a.localhost 127.0.0.1 127.1 2130706433 0x7f.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 [::1] [::] [::ffff:127.0.0.1] [::7f00:1] [fe80::1] [fd00::1] [64:ff9b::7f00:1] intranet printer.local db.internal";
  test.each(hosts.split(" "))("does not allow %s", (host) => expect(canOpen("all", `http://${host}/`)).toBe(false));

  test.each(["file:///etc/passwd", "chrome://version", "data:text/html,x", "javascript:1", "about:blank"])(
    "never opens %s",
    (url) => {
      expect(canOpen("all", url)).toBe(false);
    },
  );

  test("allows a private address that is also listed", () => {
    expect(canOpen(["all", "http://127.0.0.1:8080"], "http://127.0.0.1:8080/")).toBe(true);
  });
});

test("no entry or alternative host name allows the service's own origin", () => {
  const forbidden = ["https://ambit.example.com", "http://127.0.0.1:8787"];
  expect(canOpen("all", "https://ambit.example.com/v1/runs", { forbidden })).toBe(false);
  expect(canOpen(["*.example.com"], "https://AMBIT.example.com./", { forbidden })).toBe(false);
  expect(canOpen(["http://localhost:8787"], "http://localhost:8787/", { forbidden })).toBe(false);
});

describe("no fence layer allows more than the policy", () => {
  const host = fc
    .array(fc.constantFrom("a", "b", "ab", "shop"), { minLength: 1, maxLength: 3 })
    .map((labels) => `${labels.join(".")}.test`);
  const origin = (star) =>
    fc
      .tuple(fc.constantFrom("http", "https"), star, host, fc.constantFrom("", ":80", ":443", ":8443"))
      .map(([s, w, h, p]) => `${s}://${w}${h}${p}`);
  const entries = fc.array(origin(fc.constantFrom("", "*.")), { minLength: 1, maxLength: 6 });
  const url = origin(fc.constant("")).map((written) => new URL(written));
  const getPort = (targetUrl) => targetUrl.port || (targetUrl.protocol === "https:" ? "443" : "80");
  // In the patterns of the browser and of Cloudflare, "*" matches any characters, including dots.
  const matchesGlob = (pattern, text) =>
    new RegExp(`^${pattern.replace(/[.[\]]/g, "\\$&").replaceAll("*", ".*")}$`).test(text);
  const assertProperty = (check) =>
    fc.assert(
      fc.property(entries, url, (list, targetUrl) => check(createScope(list), targetUrl)),
      SEEDED,
    );

  test("interception agrees with the entries read as plain patterns", () => {
    return assertProperty((scope, targetUrl) => {
      expect(checkResourceUrl(scope, targetUrl.href).kind === "allow").toBe(
        scope.origins.some((entry) => matchesGlob(entry, targetUrl.origin)),
      );
    });
  });

  test("the proxy bypass list allows exactly the scope", () => {
    return assertProperty((scope, targetUrl) => {
      const [first, ...rules] = createProxyBypassList(scope).split(/[;,]/);
      const written = `${targetUrl.protocol}//${targetUrl.hostname}:${getPort(targetUrl)}`;
      expect(first).toBe("<-loopback>");
      expect(rules.every((rule) => /^\w+:\/\/.+:\d+$/.test(rule))).toBe(true);
      expect(rules.some((rule) => matchesGlob(rule, written))).toBe(isOriginCovered(scope.origins, targetUrl.origin));
    });
  });

  test("the network rules allow exactly the scope", () => {
    return assertProperty((scope, targetUrl) => {
      const rule = createNetworkRules(scope).find(
        ({ urlPattern }) => urlPattern === "" || matchesGlob(urlPattern, targetUrl.href),
      );
      expect(!rule.offline).toBe(isOriginCovered(scope.origins, targetUrl.origin));
    });
  });

  test("the guardrails allow only hosts that the scope allows on some port", () => {
    return assertProperty((scope, { hostname }) => {
      const somewhere = ["http", "https"].flatMap((scheme) =>
        [80, 443, 8443].map((port) => `${scheme}://${hostname}:${port}`),
      );
      expect(getGuardrailHosts(scope).some((pattern) => matchesGlob(pattern, hostname))).toBe(
        somewhere.some((each) => checkPageUrl(scope, each).kind === "allow"),
      );
    });
  });

  test("entries that ALLOWED_ORIGINS covers allow no URL outside it", async () => {
    const check = (ceiling, [entry], targetUrl) => {
      const [outer, inner] = [ceiling, [entry]].map((list) => normalizeOrigins(list, "origins"));
      return (
        !isOriginCovered(outer, inner[0]) ||
        !isOriginCovered(inner, targetUrl.origin) ||
        isOriginCovered(outer, targetUrl.origin)
      );
    };
    await fc.assert(fc.property(entries, entries, url, check), { ...SEEDED, numRuns: 2000 });
  });

  test("any input is either rejected or normalized to one stable entry", async () => {
    const fragments = fc.constantFrom(
      "https://",
      "http://",
      "*.",
      "*",
      "a",
      "test",
      ".",
      ",",
      ";",
      ":",
      "80",
      "/",
      "@",
      " ",
      "%2c",
      "[",
      "]",
      "\\",
      "é",
    );
    const check = (parts) => {
      let entry;
      try {
        entry = normalizeOrigin(parts.join(""), "origins");
      } catch (error) {
        return error.code === "invalid_request";
      }
      return /^https?:\/\/(?:\*\.)?[\w.:[\]-]+$/.test(entry) && normalizeOrigin(entry, "origins") === entry;
    };
    await fc.assert(fc.property(fc.array(fragments, { maxLength: 8 }), check), { ...SEEDED, numRuns: 3000 });
  });
});

test("uses no guardrails for more than 50 hosts", () => {
  expect(getGuardrailHosts(createScope(Array.from({ length: 51 }, (_, n) => `s${n}.test`)))).toBeUndefined();
});
