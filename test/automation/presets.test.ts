import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyPreset } from "../../src/policy/presets.ts";
import { matchesWriteRule } from "../../src/policy/writes/write-rules.ts";
import { findFilesContaining } from "../login/club-site.ts";
import { runExample } from "../support/doc-examples.ts";
import { GIVE_UP_CALL, startTestEnvironment } from "../support/test-environment.ts";

const { ambit, model, site, otherSite, origins, addPage, openSession } = await startTestEnvironment({
  variables: { API_KEYS: "test-key,other:other-key" },
});
const put = (name, preset) => ambit.api("PUT", `/v1/presets/${name}`, preset);
const startUrl = addPage("<p>Leave is 30 days a year.</p>", "/leave");
const team = {
  origins: [site.origin, "https://*.example.com"],
  resourceOrigins: ["https://cdn.example.net"],
  startUrl,
  instructions: "Answer in German.",
  permissions: ["act"],
  allowWrites: ["POST https://api.example.com/v1/*"],
  limits: { steps: 5, pages: 10 },
  labels: { team: "people" },
};
await put("team", team);

test("normalizes, lists and deletes presets, and hides them from other owners", async () => {
  const saved = { name: "a", origins: ["https://docs.example.com"], allowWrites: ["POST https://docs.example.com/"] };
  const typed = { origins: [" Docs.Example.com/ "], allowWrites: ["post https://docs.example.com"] };
  expect((await put("a", typed)).body).toEqual(saved);
  expect((await ambit.api("GET", "/v1/presets")).body.presets).toEqual([saved, { name: "team", ...team }]);
  const asOther = { authorization: "Bearer other-key" };
  expect((await ambit.api("GET", "/v1/presets/a", undefined, asOther)).status).toBe(404);
  expect((await ambit.api("POST", "/v1/sessions", { preset: "a" }, asOther)).body.error.message).toMatch(/^preset: /);
  expect((await ambit.api("DELETE", "/v1/presets/a")).status).toBe(204);
  expect((await ambit.api("GET", "/v1/presets/a")).status).toBe(404);
});

test.each([
  [{ origins: ["https://example.com/docs"] }, /^origins: .*path/],
  [{ origins, startUrl: otherSite.origin }, /^startUrl/],
  [{ limits: { costMicros: 1e9 } }, /^limits.costMicros/],
  [{ allowWrites: ["everything"] }, /^allowWrites/],
  [{ preset: "team" }, /unknown field "preset"/],
  [{ input: { text: "x".repeat(70_000) } }, /at most 65536/],
])("rejects an invalid preset on save (%#)", async (preset, message) => {
  expect((await put("bad", preset)).body.error.message).toMatch(message);
});

test("applies the preset's fields and lets a request narrow them", async () => {
  model.script(GIVE_UP_CALL);
  const narrower = { origins, permissions: [], limits: { steps: 2 }, instructions: "Be brief.", labels: { by: "me" } };
  expect(await ambit.run({ question: "How much leave?", preset: "team", ...narrower })).toMatchObject({
    origins,
    startUrl,
    permissions: ["read"],
    limits: { steps: 2, pages: 10 },
    labels: { team: "people", by: "me" },
  });
  expect(JSON.stringify(model.requests[0].messages)).toContain("Answer in German.\\n\\nBe brief.");
  const narrowedSession = await openSession({ preset: "team", origins: ["Docs.Example.com"] });
  expect(narrowedSession.startUrl).toBe("https://docs.example.com/");
});

test.each([
  { origins: [otherSite.origin] },
  { origins: ["https://example.com"] },
  { origins: ["https://cdn.example.net"] },
  { origins: "all" },
  { resourceOrigins: ["https://other.example.net"] },
  { permissions: ["evaluate"] },
  { allowWrites: "all" },
  { allowWrites: ["POST https://api.example.com/*"] },
  { allowWrites: ["POST https://api.example.com/v1/../admin"] },
  { limits: { steps: 6 } },
  { watch: "interact" },
  { profile: "expenses" },
  { strategy: "claim" },
])("rejects a request that widens the preset with %j", async (wider) => {
  const { body } = await ambit.api("POST", "/v1/runs", { question: "Why?", preset: "team", ...wider });
  expect(body.error.message).toMatch(new RegExp(`^${Object.keys(wider)[0]}.* is not allowed by the preset`));
});

test("keeps the preset's value when the request's field is undefined", () => {
  expect(applyPreset(team, { origins: undefined, allowWrites: undefined })).toMatchObject(team);
});

test("accepts only write rules that are a subset of the preset's", () => {
  const address = fc.constantFrom(
    ...["", "a", "a/", "a/b", "ab", "a?x=1", "a?x=12"].map((p) => `https://s.example/${p}`),
  );
  const rules = fc.array(
    fc.tuple(fc.constantFrom("POST ", "PUT "), address, fc.constantFrom("", "*")).map((parts) => parts.join("")),
    { minLength: 1, maxLength: 2 },
  );
  const property = fc.property(rules, rules, address, (allowed, requested, url) => {
    fc.pre(matchesWriteRule(requested, "POST", url) && !matchesWriteRule(allowed, "POST", url));
    expect(() => applyPreset({ allowWrites: allowed }, { allowWrites: requested })).toThrow(
      "not allowed by the preset",
    );
  });
  return fc.assert(property, { seed: 1, numRuns: 500 });
});

test("passes a preset's secret to its runs without returning it or storing it in plaintext", async () => {
  const value = "correct-horse-battery";
  const secrets = { password: { value, origins } };
  const { body } = await put("portal", { origins: team.origins, secrets, instructions: `Sign in with ${value}.` });
  expect(body.secrets).toEqual({ password: { origins } });
  const opened = await openSession({ preset: "portal" });
  const { text } = await opened.call("goto", { url: addPage(`<p>It is ${value}.</p>`) });
  expect(JSON.stringify([body, text, (await ambit.api("GET", "/v1/presets")).body])).not.toContain(value);
  expect(findFilesContaining(ambit.stateFolder, ["Sign in with"])).not.toEqual([]);
  expect(findFilesContaining(ambit.stateFolder, [value])).toEqual([]);
  expect((await openSession({ preset: "portal", origins: ["a.example.com"] })).status).toBe("running");
});

test("runs the documented example", async () => {
  model.script(GIVE_UP_CALL);
  const options = { ambit, replace: { "https://handbook.example.com": site.origin } };
  const { stdout } = await runExample("docs/presets.md", "Example", options);
  expect(stdout).toContain('"steps":4');
});
