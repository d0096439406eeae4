import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, startTestEnvironment } from "../support/test-environment.ts";

const { ambit, model, site, origins, addPage, openSession } = await startTestEnvironment();
const ACT = ["read", "act"];
const shared = await ambit.session({ origins, permissions: ACT });
const open = (content, on = shared) => on.call("goto", { url: addPage(content) });
const getUsage = async () => (await ambit.api("GET", `/v1/runs/${shared.id}`)).body.usage;
const getSentMessages = (index) => JSON.stringify(model.requests.at(index).messages);

describe("extract", () => {
  const schema = {
    type: "object",
    properties: { name: { type: "string" }, price: { type: "number" } },
    required: ["name", "price"],
  };
  const extract = (more = { schema }, on = shared) =>
    on.call("extract", { instruction: "The kettle's price", ...more });
  const SHOP = "<p>Kettle: 24.50 euros</p>";

  test("retries an invalid result, charges each attempt, and lists values that the page does not show", async () => {
    await open(SHOP);
    model.script(call("result", { name: "Kettle", price: "cheap" }), call("result", { name: "Kettle", price: 19 }));
    const before = await getUsage();
    expect((await extract()).data).toEqual({ value: { name: "Kettle", price: 19 }, unverifiedData: ["/price"] });
    expect(getSentMessages(1)).toMatch(/<page>.*24.50 euros.*<\/page>.*is invalid. \/price/);
    const after = await getUsage();
    expect([after.modelCalls - before.modelCalls, after.costMicros > before.costMicros]).toEqual([2, true]);
  });

  test.each([
    ["a list", { schema: { type: "array", items: { type: "number" } } }, call("result", { data: [24.5] }), [24.5]],
    ["text, with no schema", {}, call("result", { data: "24.50 euros" }), "24.50 euros"],
    [
      "JSON that the model wrote out",
      { schema },
      { text: '```json\n{"name":"Kettle","price":24.5}\n```' },
      { price: 24.5 },
    ],
  ])("returns %s", async (_, input, reply, value) => {
    await open(SHOP);
    model.script(reply);
    expect(await extract(input)).toMatchObject({ data: { value, unverifiedData: [] } });
  });

  test.each([
    ["schema_violation", call("result", { name: 1 }), { schema }, 3],
    ["not_found", call("give_up", { message: "No price." }), { schema }, 1],
    ["tool_failed", { status: 400 }, { schema }, 1],
    ["invalid_input", call("result", {}), { schema: { type: "money" } }, 0],
  ])("fails with %s, and the session continues", async (code, reply, input, requests) => {
    model.script(reply);
    expect([(await extract(input)).error.code, model.requests.length]).toEqual([code, requests]);
    expect((await shared.call("read")).ok).toBe(true);
  });

  test("reads the start and the matching passages of a long page, and reports that", async () => {
    await open(`${"<p>Filler words about nothing at all.</p>".repeat(9000)}${SHOP}`);
    model.script(call("result", { name: "Kettle", price: 24.5 }));
    expect((await extract()).data).toMatchObject({ partial: true, unverifiedData: [] });
    expect(getSentMessages(0)).toContain("24.50 euros");
    expect(getSentMessages(0).length).toBeLessThan(110_000);
  });

  test("makes no call that the budget does not cover", async () => {
    model.script(call("result", {}));
    const poor = await openSession({ limits: { costMicros: 10 } });
    expect([(await extract({ schema }, poor)).error.code, model.requests]).toEqual(["limit_exceeded", []]);
  });
});

test("without a model, each tool's error names the setting", async () => {
  const plain = await openSession({ permissions: ACT, model: "reader" });
  const inputs = { extract: { instruction: "a" }, observe: { instruction: "a" }, act: { goal: "a" } };
  for (const [tool, input] of Object.entries(inputs))
    expect((await plain.call(tool, input)).error.message).toContain("needs a model. Set MODEL");
});

test("observe returns only refs that exist, with the page's own names", async () => {
  await open(`<button>Cancel</button><button onclick="document.title = 'saved'">Save "draft"</button>`);
  const choose = (ref) => call("result", { elements: [{ ref, tool: "click" }] });
  model.script(choose("e999"), ({ messages }) => choose(/Save.*?\[ref=(\w+)\]/.exec(messages[1].content)[1]));
  const { data } = await shared.call("observe", { instruction: "Save it" });
  expect(data.elements).toMatchObject([{ role: "button", name: 'Save "draft"', tool: "click" }]);
  expect((await shared.call("click", { ref: data.elements[0].ref })).title).toBe("saved");
  model.script(call("give_up", { message: "None." }));
  expect((await shared.call("observe", { instruction: "Print it" })).data.elements).toEqual([]);
});

describe("act", () => {
  const done = addPage("<p>Booked for Ada.</p>");
  const FORM = `<form method=post action="${done}"><input name=who aria-label=Name><input type=password id=pin><button>Load</button></form>`;
  const click = call("click", { selector: "button" });
  const getPostRequests = () =>
    site.requests.splice(0).flatMap(({ method, body }) => (method === "POST" ? [body] : []));
  const resume = (id, decision) => ambit.api("POST", `/v1/runs/${id}/resume`, decision);

  test("takes several steps, and its write waits for approval", async () => {
    await open(FORM);
    model.script(
      call("fill", { fields: [{ selector: "[name=who]", text: "Ada" }] }),
      click,
      createAnswerCall(done, "Booked for Ada."),
    );
    const acting = shared.call("act", { goal: "Book for Ada" });
    expect([(await ambit.wait(shared.id)).pending.body, getPostRequests()]).toEqual([
      expect.stringContaining("Ada"),
      [],
    ]);
    await resume(shared.id, { approve: true });
    expect((await acting).data).toMatchObject({ status: "completed", reason: "answered", sources: [{ url: done }] });
    expect(getPostRequests()).toEqual(["who=Ada"]);
  });

  test("requests a handoff at a password field, and ends blocked on a missing value", async () => {
    await open(FORM);
    const lacking = call("give_up", { reason: "missing_input", message: "Whose name?" });
    model.script(call("fill", { fields: [{ selector: "#pin", text: "guess" }] }), lacking);
    const acting = shared.call("act", { goal: "Book" });
    expect((await ambit.wait(shared.id)).status).toBe("needs_handoff");
    await resume(shared.id, {});
    expect((await acting).data).toMatchObject({ status: "blocked", reason: "missing_input", message: "Whose name?" });
  });

  test.each([
    ["loop_detected", call("read")],
    ["model_error", { status: 400 }],
    ["permission_denied", call("evaluate", { script: "1" })],
  ])("ends with %s, and the session continues", async (reason, reply) => {
    model.script(reply);
    expect((await shared.call("act", { goal: "Book" })).data.reason).toBe(reason);
    expect((await shared.call("read")).ok).toBe(true);
  });

  test("does not attribute its model's delayed write to the caller", async () => {
    const go = Promise.withResolvers();
    const later = `fetch('${addPage(() => go.promise)}').then(() => fetch('${done}', { method: 'POST' })).catch(() => this.after('Refused.'))`;
    const { url } = await open(`<button onclick="${later}">Load</button>`);
    model.script(click, createAnswerCall(url, "Load"));
    await shared.call("act", { goal: "Load" });
    go.resolve("");
    expect([(await shared.call("wait", { text: "Refused." })).ok, getPostRequests()]).toEqual([true, []]);
  });

  test.each([
    ["approval_denied", {}, done],
    ["expired", { limits: { pauseMs: 0 } }, done],
    ["unconfirmed_write", { allowWrites: "all" }, addPage((_, response) => void response.destroy())],
  ])("ends the session with %s", async (reason, request, action) => {
    const own = await openSession({ permissions: ACT, ...request });
    await open(FORM.replace(done, action), own);
    model.script(click);
    const acting = own.call("act", { goal: "Book" });
    if ((await ambit.wait(own.id)).pending) await resume(own.id, { approve: false });
    expect([(await acting).data?.reason, (await ambit.wait(own.id)).reason]).toEqual([reason, reason]);
  });
});
