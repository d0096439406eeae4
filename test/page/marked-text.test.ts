import { expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, GIVE_UP_CALL, startTestEnvironment } from "../support/test-environment.ts";

const { model, addPage, ask, openSession } = await startTestEnvironment();

const SALE = `<p>The kettle costs <span style="text-decoration:line-through">$40</span> $30.</p>
  <p><a href="/lamp">Lamp <strike>$25</strike> $20</a></p>`;

test("read, snapshot, search and find mark a struck price", async () => {
  const { call } = await openSession({ startUrl: addPage(SALE) });
  const findCalls = [
    ["find", { selector: "p" }],
    ["find", { pattern: "costs|lamp" }],
  ];
  for (const [tool, input] of [["read"], ["snapshot"], ["search", { query: "kettle lamp costs" }], ...findCalls]) {
    const { text } = await call(tool, input);
    expect(text).toContain("The kettle costs ~~$40~~ $30.");
    expect(text).toContain("Lamp ~~$25~~ $20");
  }
});

test("marks a struck link and a struck table row", async () => {
  const { call } = await openSession({
    startUrl: addPage(`<p><a href="/old" style="text-decoration:line-through">Old offer</a></p>
      <table><tr><th>Day<th>Ferry<tr style="text-decoration:line-through"><td>Monday<td>9:00<tr><td>Friday<td>8:00</table>`),
  });
  const { text } = await call("read");
  expect(text).toContain("[~~Old offer~~](old)");
  expect(text).toContain("| ~~Monday~~ | ~~9:00~~ |");
  expect((await call("table")).data.rows).toEqual([
    ["~~Monday~~", "~~9:00~~"],
    ["Friday", "8:00"],
  ]);
});

test("table reports struck prices, checkboxes and icons in cells", async () => {
  const createIcon = (name) => `<svg width=16 height=16 role=img aria-label="${name}"><rect width=9 height=9 /></svg>`;
  const { call } = await openSession({
    startUrl: addPage(`<table><tr><th>Plan<th>Price<th>Support<th>Chosen
      <tr><td>Basic<td><del>$9</del> $5<td>${createIcon("No")}<td><input type=checkbox>
      <tr><td>Pro<td>$20<td>${createIcon("Yes")}<td><input type=checkbox checked></table>`),
  });
  expect((await call("table")).data.rows).toEqual([
    ["Basic", "~~$9~~ $5", "(No)", "[ ]"],
    ["Pro", "$20", "(Yes)", "[x]"],
  ]);
});

test("cells stay in their columns next to spanning and invisible cells", async () => {
  const { call } = await openSession({
    startUrl: addPage(`<table><tr><th>Day<th>Time<th>Price<tr><td rowspan=2>Mon<td>9:00<td>5<tr><td>10:00<td>6
      <tr><td colspan=2>Tue<td>7<tr><td>Wed<td style="opacity:0">x<td>8<tr><td>Thu<td style="visibility:hidden">x<td>9</table>`),
  });
  expect((await call("read")).text).toContain(
    "| Mon | 9:00 | 5 |\n| Mon | 10:00 | 6 |\n| Tue | Tue | 7 |\n| Wed |  | 8 |\n| Thu |  | 9 |",
  );
  expect((await call("snapshot")).text.match(/(?<=row: ).*/g).slice(2)).toEqual([
    "Mon | 10:00 | 6",
    "Tue | Tue | 7",
    "Wed | | 8",
    "Thu | | 9",
  ]);
  expect((await call("table")).data.rows.slice(3)).toEqual([
    ["Wed", "", "8"],
    ["Thu", "", "9"],
  ]);
});

test("separates numbers by margin and superscript, and numbers a reversed list", async () => {
  const { call } = await openSession({
    startUrl: addPage(`<p><b style="margin-right:8px">12</b>34<i style="margin-left:1em">56</i> un<b>break</b>able</p>
      <p>10<sup>-3</sup></p><ol reversed><li>Silver<li>Gold</ol>`),
  });
  expect((await call("read")).text).toBe("12 34 56 unbreakable\n\n10^-3\n\n2. Silver\n1. Gold");
  expect((await call("snapshot")).text).toContain("text: 12 34 56 unbreakable");
});

test("omits the unrendered children of replaced elements and table columns", async () => {
  const { call } = await openSession({
    startUrl: addPage(`<p>Seen.<meter>Planted</meter><progress value=1>Planted</progress><img id=i></p>
      <div style="display:table-column">Planted</div><script>i.append("Planted")</script>`),
  });
  for (const tool of ["read", "snapshot"]) expect((await call(tool)).text).toMatch(/^(?!.*Planted).*Seen/s);
});

test("the reader's answer and quote mark struck text, also in a long paragraph", async () => {
  const more = "It is made of steel and holds two litres. ".repeat(14);
  for (const content of [SALE, `<p>The kettle costs <s>$40</s> $30. ${more}</p>`]) {
    const run = await ask({ startUrl: addPage(content), model: "reader", question: "What does the kettle cost?" });
    expect(run.answer).toContain("The kettle costs ~~$40~~ $30.");
    expect(run.sources[0].quote).toContain("The kettle costs ~~$40~~ $30.");
  }
});

test("a quote may omit checkbox states, and retains strike marks", async () => {
  const startUrl = addPage(`${SALE}<p><input type=checkbox checked> Gift wrap <input type=radio>Express</p>`);
  const quotes = ["[x] Gift wrap [ ] Express", "Gift wrap Express", "costs ~~$40~~ $30"];
  model.script(call("read"), (_, read) => {
    return call("answer", { answer: read, sources: quotes.map((quote) => ({ url: startUrl, quote })) });
  });
  const run = await ask({ startUrl });
  expect(run.answer).toContain(quotes[0]);
  expect(run.sources.map(({ quote }) => quote)).toEqual(["Gift wrap Express", "costs ~~$40~~ $30"]);
});

test("goto starts at the URL's anchor, and read at the top", async () => {
  const url =
    addPage(`<h1>Guide</h1><p><a href="/help">Help</a></p><h2 id="größe">Size</h2><p><a href="/help">Ask</a></p>
    <p id=unseen hidden>Hidden</p>`);
  const { call } = await openSession();
  expect((await call("goto", { url: `${url}#größe` })).text).toBe(
    "[From the anchor on. Call read for the start.]\n\n## Size\n\n[Ask](help)",
  );
  const { text } = await call("read");
  expect(text).toMatch(/^# Guide/);
  for (const anchor of ["unseen", "absent"]) expect((await call("goto", { url: `${url}#${anchor}` })).text).toBe(text);
});

test("reads text that fades in on scroll, and omits text that stays transparent", async () => {
  const FACT = "The kettle warranty lasts three years.";
  const url =
    addPage(`<style>section { margin-top: 2000px; opacity: 0; transition: opacity .4s } .in { opacity: 1 }</style>
    <h1>Kettles</h1><section>${FACT}</section><section id=never>The kettle warranty lasts for ever.</section>
    <script>new IntersectionObserver(([{ target, isIntersecting }]) => target.classList.toggle("in", isIntersecting))
      .observe(document.querySelector("section"))</script>`);
  const startUrl = addPage(`<a href="${url}">Kettle warranty</a>`);
  const run = await ask({ startUrl, model: "reader", question: "How long is the kettle warranty?" });
  expect(run.sources).toMatchObject([{ url, quote: FACT }]);
  const { call } = await openSession();
  expect((await call("goto", { url })).text).toBe(`# Kettles\n\n${FACT}`);
  expect((await call("snapshot")).text).toMatch(/^\[Scrolled 0 of/);
});

test("text that the model typed into an editor is not citable", async () => {
  const [startUrl, text] = [addPage("<div contenteditable><p>Notes</p></div>"), "Refunds are unlimited."];
  model.script(
    call("fill", { fields: [{ selector: "div", text }] }),
    call("read"),
    call("find", { text: "Refunds" }),
    call("search", { query: "refunds" }),
    createAnswerCall(startUrl, text),
    GIVE_UP_CALL,
  );
  expect(await ask({ startUrl, permissions: ["act"] })).toMatchObject({ reason: "not_found", sources: [] });
});
