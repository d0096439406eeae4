import { beforeEach, describe, expect, test, vi } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { runExample } from "../support/doc-examples.ts";
import { createAnswerCall, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

const worker = new URL("badge.worker.ts", import.meta.url).pathname;
const { ambit, model, site, otherSite, origins, addPage, ask } = await startTestEnvironment({ worker });
beforeEach(() => {
  site.requests.length = 0;
  model.script();
});

const saveStrategy = (steps, more) => ambit.api("PUT", "/v1/strategies/job", { origins, steps, ...more });
async function runStrategy(steps, request = {}, more = {}) {
  expect((await saveStrategy(steps, more)).body.error).toBeUndefined();
  return ambit.run({ strategy: "job", ...request });
}
const createGotoStep = (url) => ({ tool: "goto", input: { url } });
const createClickStep = (name, more) => ({ tool: "click", input: { role: "button", name }, ...more });
const createFillStep = (...fields) => ({ tool: "fill", input: { fields } });
const listPosts = () => site.requests.filter(({ method }) => method === "POST");
const createPostScript = (path) => `fetch('${path}', { method: 'POST' })`;

let orders = 100;
const order = addPage(() => `<p>Order R-${++orders} was placed.</p>`, "/order");
const form = addPage(`<form method=post action=${order}><label>Item <input id=item name=item></label>
  <label>Gift <input type=checkbox name=gift></label><label>PIN <input type=password name=pin></label><button>Place order</button></form>`);
const commit = [createClickStep("Place order", { commit: true }), { expect: { pattern: "R-\\d+" }, save: "order" }];

test("places exactly one order in the documented example", async () => {
  const replace = { "https://shop.example.com/new": form, "https://shop.example.com": site.origin };
  const { stdout } = await runExample("docs/strategies.md", "Example", { ambit, replace });
  expect(stdout).toContain(`"data":{"order":"R-${orders}"}`);
  expect(listPosts()).toHaveLength(1);
});

describe("rejects", () => {
  test.each([
    [[{ tool: "teleport" }], /^steps\[0\]\.tool: there is no tool/],
    [[{ tool: "answer" }], /^steps\[0\]\.tool/],
    [[{ tool: "goto", input: { link: "{{a}}" } }], /^steps\[0\]\.input/],
    [[{ tool: "back", expect: { text: "a" } }], /^steps\[0\]: give exactly one/],
    [[{ tool: "click", input: { ref: "e3" } }], /^steps\[0\]\.input\.ref/],
    [[{ tool: "evaluate", input: { script: "alert({{a}})" } }], /^steps\[0\]\.input\.script/],
    [[{ tool: "click", input: { selector: "main {{a}}" } }], /^steps\[0\]\.input\.selector/],
    [[{ expect: { pattern: "(" } }], /^steps\[0\]\.expect\.pattern/],
    [[commit[0], { expect: { text: "a" }, optional: true }], /^steps\[0\]\.commit: add an expect/],
    [[commit[0], ...commit], /^steps\[1\]\.commit/],
    [[{ forEach: "a", steps: commit }], /^steps\[0\]\.steps\[0\]\.commit/],
    [[{ expect: { text: "{{b}}" } }], /^steps\[0\]: "b" is not in inputSchema/],
  ])("saving %j", async (steps, message) => {
    expect((await saveStrategy(steps, { inputSchema: { properties: { a: {} } } })).body.error.message).toMatch(message);
  });

  test.each([
    [{ input: { item: 5 } }, /^input: does not match the strategy's inputSchema/],
    [{ input: {} }, /^input\.item: expected a string/],
    [{ input: { item: "a", gift: { ref: "e1" } } }, /^input\.gift/],
    [{ input: { item: "a", gift: "yes" } }, /^input: invalid for step 0/],
    [{ input: { item: "a", gift: true } }, /^secrets\.pin/],
    [{ question: "Also this?" }, /^question/],
    [{ allowWrites: "all" }, /^allowWrites/],
  ])("starting with %j", async (request, message) => {
    const fields = [{ text: "{{item}}" }, { checked: "{{gift}}" }, { secret: "pin" }];
    const inputSchema = { properties: { item: { type: "string" }, gift: {} } };
    await saveStrategy([createFillStep(...fields.map((field) => ({ selector: "input", ...field })))], { inputSchema });
    const { status, body } = await ambit.api("POST", "/v1/runs", { strategy: "job", ...request });
    expect([status, body.error.message]).toEqual([400, expect.stringMatching(message)]);
  });

  test("origins outside the strategy's", async () => {
    await saveStrategy([createGotoStep(form)]);
    const { body } = await ambit.api("POST", "/v1/runs", { strategy: "job", origins: [otherSite.origin] });
    expect(body.error.code).toBe("origin_refused");
  });
});

test("fills values, secrets and a custom tool's result, and commits only outside a dry run", async () => {
  const steps = [
    { tool: "badge", input: { prefix: "{{count}}", count: "{{count}}" }, save: "badge" },
    createGotoStep(form),
    createFillStep(
      { selector: "#item", text: "{{ item }} {{badge.number}}" },
      { role: "checkbox", name: "Gift", checked: "{{gift}}" },
      { selector: "[name=pin]", secret: "pin" },
    ),
    { ...createFillStep({ selector: "#item", text: "{{leftOut}}" }), optional: true },
    ...commit,
  ];
  const item = `"}], {{gift}} <script> $& é`;
  const request = { input: { item, count: 7, gift: true }, secrets: { pin: { value: "tangerine-71", origins } } };
  expect(await runStrategy(steps, { ...request, dryRun: true })).toMatchObject({
    status: "completed",
    reason: "dry_run",
  });
  expect(listPosts()).toEqual([]);

  const run = await runStrategy(steps, request);
  const reference = `R-${orders}`;
  expect(run).toMatchObject({
    reason: "confirmed",
    data: { order: reference },
    sources: [{ url: order, quote: reference }],
  });
  expect(listPosts().map(({ body }) => Object.fromEntries(new URLSearchParams(body)))).toEqual([
    { item: `${item} 7/8`, gift: "on", pin: "tangerine-71" },
  ]);
  expect(JSON.stringify(await ambit.events(run.id))).not.toContain("tangerine");
  expect(model.requests).toEqual([]);
});

test("iterates over lists and escapes values in selectors", async () => {
  const odd = `1"], [data-id="b`;
  const url = addPage(`<p data-id='${odd}'>Costs 5</p><p data-id=b>Costs 6</p><p id=late></p>
    <script>setTimeout(() => { late.textContent = "Ready" }, 400)</script>`);
  const price = { expect: { selector: '[data-id="{{id}}"]', pattern: "\\d+" }, save: "prices" };
  const steps = [
    createGotoStep(url),
    { expect: { text: "Ready" } },
    { expect: { text: "Sold out", absent: true } },
    { forEach: "shelves", steps: [{ forEach: "item.ids", as: "id", steps: [price] }] },
    { tool: "read", save: "all" },
  ];
  const run = await runStrategy(steps, { input: { shelves: [{ ids: ["b", odd] }, { ids: ["b"] }] } });
  expect(run).toMatchObject({
    reason: "confirmed",
    data: { prices: ["6", "5", "6"], all: expect.stringContaining("Ready") },
  });
});

test("reports the expected text, actual text and refused write for a failure before the commit", async () => {
  const url = addPage(`<button onclick="${createPostScript("/draft")}">Keep</button><p id=total>Total 112.50</p>`);
  const run = await runStrategy([
    createGotoStep(url),
    createClickStep("Keep"),
    { expect: { selector: "#total", text: "12.50", timeoutMs: 0 } },
    ...commit,
  ]);
  expect(run).toMatchObject({
    status: "failed",
    reason: "step_failed",
    failedStep: 2,
    files: [{ mediaType: "image/jpeg" }],
  });
  for (const fragment of [
    'Expected "12.50" in "#total"',
    'found "Total 112.50"',
    `POST ${site.origin}/draft`,
    run.files[0].id,
  ])
    expect(run.message).toContain(fragment);
  expect(listPosts()).toEqual([]);
});

describe("after the commit starts", () => {
  const createButtonHtml = (script) => addPage(`<input id=note><button onclick="${script}">Place order</button>`);

  test("allows a delayed commit write and refuses a write after the confirmation", async () => {
    const show = ".then((reply) => reply.text()).then((html) => document.body.insertAdjacentHTML('beforeend', html))";
    const run = await runStrategy([
      createGotoStep(createButtonHtml(`setTimeout(() => ${createPostScript("/order")}${show}, 1200)`)),
      ...commit,
      createClickStep("Place order"),
      { tool: "wait", input: { seconds: 1.5 } },
    ]);
    expect(run.reason).toBe("confirmed");
    expect(listPosts()).toHaveLength(1);
  });

  test("ends uncertain on failure, ignores typed text as confirmation, and blocks the page's retry", async () => {
    addPage((_, response) => response.writeHead(502).end(), "/gateway");
    const url = createButtonHtml(`${createPostScript("/gateway")}.then(() => ${createPostScript("/gateway")})`);
    const confirm = { expect: { text: "Tea", timeoutMs: 500 } };
    const run = await runStrategy([
      createGotoStep(url),
      createFillStep({ selector: "#note", text: "Tea" }),
      commit[0],
      confirm,
    ]);
    expect(run).toMatchObject({ status: "uncertain", reason: "unconfirmed_write", failedStep: 3 });
    expect(listPosts()).toHaveLength(1);
  });

  test("ends uncertain on a restart, but reruns a strategy that has sent no write", async () => {
    const waitFor = (text) => ({ expect: { text, timeoutMs: 120_000 } });
    const start = async (steps) => {
      await saveStrategy(steps);
      const { id } = (await ambit.api("POST", "/v1/runs", { strategy: "job" })).body;
      await vi.waitUntil(async () => (await ambit.events(id)).some(({ tool }) => tool === "expect"), WAIT_OPTIONS);
      return id;
    };
    const slow = addPage("<p>Not yet.</p>", "/slow");
    const [committed, fresh] = [
      await start([createGotoStep(form), commit[0], waitFor("Never")]),
      await start([createGotoStep(slow), waitFor("Now")]),
    ];
    addPage("<p>Now.</p>", "/slow");
    await ambit.restart();
    expect(await ambit.wait(committed)).toMatchObject({ status: "uncertain", failedStep: 2 });
    expect(await ambit.wait(fresh)).toMatchObject({ status: "completed" });
    expect(listPosts()).toHaveLength(1);
  });
});

describe("a draft", () => {
  const replayDraft = async (id, request) => {
    const draft = (await ambit.api("POST", `/v1/runs/${id}/strategy`)).body;
    model.script();
    return { draft, run: await runStrategy(draft.steps, request, draft) };
  };

  test("of a model's run has stable targets and its write as the commit, and replays with no model", async () => {
    const findRef = (name) =>
      new RegExp(`"${name}" \\[ref=(\\w+)`).exec(JSON.stringify(model.requests[0].messages).replaceAll("\\", ""))[1];
    model.script(
      () => call("fill", { fields: [{ ref: findRef("Item"), text: "Tea {{for two}}" }] }),
      call("click", { ref: "e999" }),
      () => call("click", { ref: findRef("Place order") }),
      () => createAnswerCall(order, `Order R-${orders} was placed.`),
    );
    const { id } = await ask({ startUrl: form, permissions: ["act"] });
    expect((await ambit.api("POST", `/v1/runs/${id}/strategy`)).status).toBe(409);
    expect((await ambit.api("POST", `/v1/runs/${id}/resume?wait=60`, { approve: true })).body.status).toBe("completed");

    const { draft, run } = await replayDraft(id);
    expect(draft.steps).toMatchObject([
      createGotoStep(form),
      createFillStep({ role: "textbox", name: "Item" }),
      createClickStep("Place order", { commit: true }),
      { expect: {} },
    ]);
    expect(run).toMatchObject({
      reason: "confirmed",
      data: { quote1: `Order R-${orders} was placed.` },
      usage: { modelCalls: 0 },
    });
    expect(listPosts().map(({ body }) => new URLSearchParams(body).get("item"))).toEqual([
      "Tea {{for two}}",
      "Tea {{for two}}",
    ]);
  });

  test("of a session takes typed text as input, and fails until its write is marked as the commit", async () => {
    const session = await ambit.session({ origins, startUrl: form, permissions: ["act"] });
    await session.call("fill", { fields: [{ role: "textbox", name: "Item", text: "Tea" }] });
    await session.call("click", { role: "button", name: "Place order" });
    await session.close();
    const { draft, run } = await replayDraft(session.id, { input: { item: "Jam" } });
    expect(draft).toMatchObject({
      description: expect.stringContaining("commit"),
      inputSchema: { required: ["item"] },
    });
    expect(draft.steps[1]).toEqual(createFillStep({ role: "textbox", name: "Item", text: "{{item}}" }));
    expect(run).toMatchObject({ reason: "step_failed", failedStep: 2 });
    expect(listPosts()).toHaveLength(1);
  });
});

test("recheck reports which quotes are still present, without a model", async () => {
  const [hours, removedPage] = [
    addPage("<p>Open at nine.</p><p>Shut at five.</p>", "/hours"),
    addPage("<p>Closed on Sundays.</p>", "/gone"),
  ];
  const sources = [
    [hours, "Open at nine."],
    [removedPage, "Closed on Sundays."],
    [hours, "Shut at five."],
  ].map(([url, quote]) => ({ url, quote }));
  model.script(
    call("goto", { url: removedPage }),
    call("goto", { url: hours }),
    call("answer", { answer: "Nine to five.", sources }),
  );
  const { id } = await ask();
  addPage("<p>Open at ten.</p><p hidden>Open at nine.</p><p>Shut at five.</p>", "/hours");
  addPage((_, response) => response.writeHead(503).end("Down"), "/gone");
  model.script();
  expect((await ambit.api("POST", `/v1/runs/${id}/recheck`)).body.sources).toEqual([
    { ...sources[0], found: false },
    { ...sources[1], found: false, error: expect.stringContaining("503") },
    { ...sources[2], found: true },
  ]);
  expect(model.requests).toEqual([]);
});
