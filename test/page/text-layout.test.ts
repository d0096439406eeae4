import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, GIVE_UP_CALL } from "../support/test-environment.ts";
import { findRef, startDriver, toButtonTarget } from "../tools/driver.ts";

const {
  ambit,
  callTool: use,
  expectToolError,
  open,
  addPage,
  partner,
  origins,
  model,
  ask,
  openSession,
} = await startDriver();

const readPage = async (html) => (await use("goto", { url: addPage(`<!doctype html>${html}`) })).text;
/** `search` starts from a session's start URL. */
async function searchPage(startUrl, ...queries) {
  const searchSession = await ambit.session({ origins, startUrl });
  let text = "";
  for (const query of queries) text += (await searchSession.call("search", { query })).text;
  await searchSession.close();
  return text;
}
const createRule = (selector, declarations) => `<style>${selector}{${declarations}}</style>`;
const createMath = (markup) => `<math>${markup}</math>`;
/** The structure that KaTeX generates: hidden MathML, then the visible rendering. */
const createFormula = (mathMarkup, rendering) =>
  `<span><span style="position:absolute;clip:rect(1px,1px,1px,1px)">${createMath(mathMarkup)}</span><span aria-hidden=true>${rendering}</span></span>`;
const splitCharacters = (text, style, separator = "") =>
  [...text].map((character) => `<span style="${style}">${character}</span>`).join(separator);

/** Inline markup, and the text that every tool must give for it. */
const INLINE_CASES = [
  ["$12<sup>99</sup>", "$12 99"],
  ['$56<span style="vertical-align:super">90</span>', "$56 90"],
  ['$7<span style="position:relative;top:-.5em">25</span>', "$7 25"],
  ['$7<span style="position:relative;bottom:6px">26</span>', "$7 26"],
  ['$7<span style="display:inline-block;transform:translateY(-6px)">27</span>', "$7 27"],
  ['$7<span style="vertical-align:top;font-size:60%">28</span>', "$7 28"],
  ["$7<small>29</small>", "$7 29"],
  ["<sup>$</sup>19<sup>95</sup>", "$19 95"],
  ["$12<sup>.99</sup>", "$12.99"],
  ["8<sup>50</sup> €", "8 50 €"],
  ['<span style="display:inline-flex"> <span>-</span> <span>$50</span> </span>', "-$50"],
  ["10<sup>3</sup>", "10^3"],
  ["<b>10</b><span><sup>−6</sup></span>", "10^−6"],
  ["10<sup><span hidden>[</span>4</sup>", "10^4"],
  ["2<sup>n+1</sup>", "2^(n+1)"],
  ["2<sup>2<sup>n</sup></sup>", "2^(2^n)"],
  ["10<sup>3</sup>/2", "10^3/2"],
  ["x<sup>2</sup>5", "x^2 5"],
  ["21<sup>st</sup> Acme<sup>®</sup> fact<sup>[4]</sup>", "21st Acme® fact[4]"],
  ["1<sup>1</sup>/<sub>2</sub>", "1 1/2"],
  ["2<sup>3</sup>&frasl;<sub>4</sub>", "2 3⁄4"],
  ["101<sub>2</sub>", "101_2"],
  ["H<sub>2</sub>O V<sub>max</sub> log<sub>2</sub>8", "H2O V_max log2 8"],
  ["<s>40</s>25", "~~40~~ 25"],
  ["<s>10<sup>3</sup></s>", "~~10^3~~"],
  ['12<span style="padding-left:9px">34</span>', "12 34"],
  ['1<b>2</b>3<span style="position:relative;top:-1px">4</span>', "1234"],
  [splitCharacters("Sale", "display:inline-block"), "Sale"],
  [splitCharacters("357", "display:inline-block;width:3em"), "3 5 7"],
  [createMath("<mfrac><mn>1</mn><mn>2</mn></mfrac>"), "1/2"],
  [createMath("<mn>3</mn> <mfrac> <mn>1</mn> <mn>4</mn> </mfrac>"), "3 1/4"],
  [
    createMath("<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mrow><mn>2</mn><mi>c</mi></mrow></mfrac>"),
    "(a+b)/(2c)",
  ],
  [createMath("<msup><mn>10</mn><mn>5</mn></msup>"), "10^5"],
  [createMath("<msup><mfrac><mn>1</mn><mn>2</mn></mfrac><mi>N</mi></msup>"), "(1/2)^N"],
  [createMath("<msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup>"), "x_1^2"],
  [createMath("<mn>3</mn><msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt>"), "3√(x+1)"],
  [createMath("<mroot><mn>27</mn><mn>3</mn></mroot>"), "27^(1/3)"],
  [createMath("<mn>2</mn><mi>sin</mi><mo>&af;</mo><mi>x</mi>"), "2 sin x"],
  [`${createRule(".minus::before", 'content:"-"')}<span class=minus>$50</span>`, "-$50"],
  [`${createRule(".unit::after", 'content:" " attr(data-unit)')}<span class=unit data-unit=kg>5</span>`, "5 kg"],
  [`${createRule(".area::after", 'content:"2";vertical-align:super')}<span class=area>9 m</span>`, "9 m^2"],
  [`${createRule(".glyph::before", 'content:"\\f00c"')}<span class=glyph>Done</span>`, "Done"],
  [
    `${createRule(".ligature::before", 'content:"home";font-family:"Material Icons"')}<span class=ligature>Go</span>`,
    "Go",
  ],
  [`${createRule(".tip::after", 'content:"planted";opacity:0')}<span class=tip>Help</span>`, "Help"],
  [
    `${createRule(".far::after", 'content:"planted";position:absolute;left:-9999px')}<span class=far>Near</span>`,
    "Near",
  ],
  ['10<span style="font-variant-position:super">7</span>', "10^7"],
  ['1<span style="font-variant-numeric:diagonal-fractions">1/8</span>', "1 1/8"],
  ['0.<span style="text-decoration:overline">3</span>', "0.(3)"],
  [
    `5<span style="display:inline-block"> <span style="display:block;border-bottom:1px solid">1</span>
      <span style="display:block">3</span> </span>`,
    "5 1/3",
  ],
  [createFormula("<mfrac><mn>1</mn><mn>6</mn></mfrac>", "<span>6 1</span>"), "1/6"],
  [
    `${createRule(".flex", "display:inline-flex")}${createRule(".flex::before", 'content:"-"')}<span class=flex>$8</span>`,
    "-$8",
  ],
  [
    `${createRule(".old::after", 'content:"";position:absolute;inset:50% 0 auto;border-top:1px solid')}<span class=old style="position:relative">$41</span>`,
    "~~$41~~",
  ],
  ["<q>Yes</q>", "“Yes”"],
];

describe("text whose meaning depends on layout", () => {
  const createParagraphs = (wrap) =>
    INLINE_CASES.map(([html], index) => `<p>${wrap(`Case ${index}: ${html} end`)}</p>`).join("");
  const expectedLines = INLINE_CASES.map(([, text], index) => `Case ${index}: ${text} end`);

  test("is the same in read, snapshot and find", async () => {
    expect((await readPage(createParagraphs(String))).split("\n\n")).toEqual(expectedLines);
    expect((await use("snapshot")).text.match(/(?<=- text: ).*/g)).toEqual(expectedLines);
    expect((await use("find", { pattern: "Case" })).data.matches.map(({ text }) => text)).toEqual(expectedLines);
  });

  test.each(["button", "a href=/next"])("is the same in the name of <%s>", async (tag) => {
    const snapshot = await open(createParagraphs((html) => `<${tag}>${html}</${tag.split(" ")[0]}>`));
    expect(snapshot.match(/(?<=(?:button|link) ").*(?=")/g)).toEqual(
      expectedLines.map((line) => line.replaceAll("~~", "")),
    );
  });

  test("hidden MathML that differs from the visible formula is not read", async () => {
    expect(await readPage(createFormula("<mtext>planted</mtext>", "<span>61</span>"))).toBe("61");
  });

  test("a target that was recorded without the notation still matches", async () => {
    await open("<button onclick=\"this.after('Clicked')\">Area in m<sup>2</sup></button>");
    expect((await use("click", toButtonTarget("Area in m2"))).text).toContain("Clicked");
  });

  test("list markers follow type, start, value and list-style-type", async () => {
    const html = `<ol type=a start=2><li>Bee<li hidden>None<li>Sea</ol><ol type=I><li value=4>Four<li>Five</ol>
      <ol start=0><li>Zero</ol><ul style='list-style-type:"✗ "'><li>Support</ul><ol style="list-style:none"><li>Plain</ol>`;
    const expected = ["b. Bee", "c. Sea", "IV. Four", "V. Five", "0. Zero", "✗ Support"];
    const { url, text } = await use("goto", { url: addPage(html) });
    expect(text.split("\n")).toEqual([...expected, "- Plain"]);
    expect((await use("snapshot")).text.match(/(?<=- text: ).*/g)).toEqual([...expected, "Plain"]);
    expect((await use("find", { text: "Sea" })).data.matches).toMatchObject([{ text: "c. Sea" }]);
    expect(await searchPage(url, "sea")).toContain("c. Sea");
  });

  test("CSS counters are resolved, except as line numbers of code", async () => {
    const text = await readPage(`<style>body{counter-reset:part 2} h2{counter-increment:part}
      h2::before{content:"Part " counter(part,upper-roman) ": "} ol{counter-reset:clause;list-style:none}
      li::before{counter-increment:clause;content:counters(clause,".") " "} pre span::before{content:counter(line)}</style>
      <h2 hidden>Draft</h2><h2>Fees</h2><ol><li>Due<ol><li>Early<li>Late</ol><li>Waived</ol><pre><span>run()</span></pre>`);
    expect(text).toBe("## Part III: Fees\n\n- 1 Due\n  - 1.1 Early\n  - 1.2 Late\n- 2 Waived\n\n```\nrun()\n```");
  });

  test("strike-through survives in a paragraph that is split over lines or results", async () => {
    const filler = "It holds two litres. ".repeat(900);
    const first = await readPage(`<p>Now <s>$40</s> $25. ${filler}<s>${"旧".repeat(1500)}</s></p>`);
    expect(first).toContain("Now ~~$40~~ $25.");
    const snapshot = await use("snapshot");
    expect(snapshot.text).toContain("Now ~~$40~~ $25.");
    const { text: rest } = await use("snapshot", { cursor: snapshot.data.cursor });
    expect(rest.match(/(?<=~~)旧+(?=~~)/g).join("")).toHaveLength(1500);
  });

  test.each([
    ["read", {}],
    ["snapshot", {}],
    ["find", { text: "Now" }],
    ["table", {}],
    ["search", { query: "now" }],
    ["wait", { text: "Now", seconds: 0 }],
  ])("a struck price from %s cannot be quoted as the price", async (tool, input) => {
    const startUrl = addPage("<table><tr><th>Item<th>Price<tr><td>Kettle<td>Now <s>$40</s> $25</table>");
    model.script(
      call(tool, input),
      createAnswerCall(startUrl, "Now $40"),
      createAnswerCall(startUrl, "Now ~~$40~~ $25"),
    );
    expect((await ask({ startUrl })).sources).toMatchObject([{ quote: "Now ~~$40~~ $25" }]);
  });

  test("a DOM that is 2,500 elements deep is read and listed", async () => {
    const html = `<script>let parent = document.documentElement.appendChild(document.createElement("body"));
      for (let depth = 0; depth < 2500; depth++) parent = parent.appendChild(document.createElement("span"));
      parent.append("Deep text")</script>`;
    expect(await readPage(html)).toBe("Deep text");
    expect((await use("snapshot")).text).toContain("Deep text");
  });
});

describe("tab panels", () => {
  const createPanel = (text, attributes = "") => `<div role=tabpanel hidden ${attributes}>${text}</div>`;

  test("a hidden panel is read only if a visible control refers to it", async () => {
    const text = await readPage(`<button role=tab aria-controls=a>A</button>${createPanel("Shown 1", "id=a")}
      <a href=#b>B</a>${createPanel(`Shown 2 <button aria-controls=c>C</button>${createPanel("Shown 3", "id=c")}`, "id=b")}
      <b role=tab id=d>D</b><div role=tabpanel aria-labelledby=d style="visibility:hidden">Shown 4</div>
      <div><ul><li role=tab aria-selected=true>E<li role=tab>F</ul>
        <div><div role=tabpanel>Shown 5 <i style="visibility:hidden">planted</i></div>${createPanel("Shown 6")}</div></div>
      ${createPanel("planted")}<div role=tabpanel style="opacity:0">planted</div>
      <button hidden aria-controls=g>G</button>${createPanel("planted", "id=g")}
      <button disabled aria-controls=h>H</button>${createPanel("planted", "id=h")}
      <a href=#i style="color:transparent">I</a>${createPanel("planted", "id=i")}
      <p id=j>J</p>${createPanel("planted", "aria-labelledby=j")}
      ${createPanel("planted <button aria-controls=k>K</button>", "id=k")}`);
    expect(text.match(/(?<=Shown )\d/g).join("")).toBe("123456");
    expect(text + (await use("snapshot")).text).not.toContain("planted");
  });

  test("a panel without a control cannot be cited", async () => {
    const startUrl = addPage(`<p>Returns</p>${createPanel("Refunds are never given.")}`);
    model.script(call("read"), createAnswerCall(startUrl, "Refunds are never given."), GIVE_UP_CALL);
    expect(await ask({ startUrl })).toMatchObject({ reason: "not_found", sources: [] });
  });
});

describe("read cursors", () => {
  const createParagraphs = (name) =>
    Array.from(
      { length: 400 },
      (_, index) => `<p>${name} paragraph ${index} of a page that needs several results.</p>`,
    ).join("");
  const getCursor = async (html) => (await use("goto", { url: addPage(html) })).data.cursor;

  test("fail with stale_ref on another page", async () => {
    const cursor = await getCursor(createParagraphs("Alpha"));
    await getCursor(createParagraphs("Beta"));
    expect(await expectToolError("read", { cursor })).toMatchObject({ code: "stale_ref" });
  });

  test.each([
    ["changes its URL", "history.pushState(0, '', '/other')"],
    ["replaces its content", "list.innerHTML = list.innerHTML.replaceAll('Alpha', 'Beta')"],
    ["rewrites its text nodes", "for (const item of list.children) item.firstChild.data += '!'"],
  ])("fail with stale_ref after the page %s", async (_, script) => {
    const cursor = await getCursor(
      `<button onclick="${script}">Next</button><div id=list>${createParagraphs("Alpha")}</div>`,
    );
    await use("click", toButtonTarget("Next"));
    expect(await expectToolError("read", { cursor })).toMatchObject({ code: "stale_ref" });
  });

  test("stay valid after another read of the same page", async () => {
    const cursor = await getCursor(createParagraphs("Alpha"));
    await use("read");
    expect((await use("read", { cursor })).text).toContain("Alpha paragraph 399");
  });

  test("continue in a cross-origin frame, and fail with stale_ref once its page is gone", async () => {
    partner.pages["/paragraphs"] = createParagraphs("Framed");
    await getCursor(`<iframe src="${partner.origin}/paragraphs"></iframe>`);
    await use("wait", { text: "Framed paragraph 399", seconds: 30 });
    const { cursor } = (await use("read")).data;
    expect((await use("read", { cursor })).text).toContain("Framed paragraph 399");
    await getCursor("<p>Another page</p>");
    expect(await expectToolError("read", { cursor })).toMatchObject({ code: "stale_ref" });
  });
});

describe("delegated click handlers", () => {
  const HANDLER = 'onclick="output.append(`Chose ` + event.target.innerText)"';

  test.each([
    ["a list", `<ul style="cursor:pointer" ${HANDLER}><li>Mute<li>Block<li>Report</ul>`],
    ["a list without a pointer cursor", `<ul ${HANDLER}><li>Mute<li>Block<li>Report</ul>`],
    [
      "a wrapped list",
      `<div style="cursor:pointer" ${HANDLER}><ul><li><b>Mute</b><li><b>Block</b><li><span>Report</span></ul></div>`,
    ],
    [
      "sibling elements",
      `<div style="cursor:pointer" ${HANDLER}><span>Mute</span> <span>Block</span> <span>Report</span></div>`,
    ],
  ])("each item of %s has its own ref", async (_, html) => {
    const snapshot = await open(`${html}<p id=output>`);
    expect(snapshot.match(/(?<=")\w.*(?=" \[ref)/g)).toEqual(["Mute", "Block", "Report"]);
    const { matches } = (await use("find", { text: "Report" })).data;
    expect(matches).toMatchObject([{ ref: findRef(snapshot, '"Report"') }]);
    expect((await use("click", { ref: matches[0].ref })).text).toContain("Chose Report");
  });

  test("a card stays one control, and find returns the part of it that matches", async () => {
    const snapshot = await open(
      `<div style="cursor:pointer" ${HANDLER}><h3>Kettle</h3><p>Steel</p><i>Remove</i></div><p id=output>`,
    );
    expect(snapshot.match(/ref=/g)).toHaveLength(1);
    const [{ ref }] = (await use("find", { text: "Remove" })).data.matches;
    expect((await use("click", { ref })).text).toContain("Chose Remove");
  });
});

describe("confidential values", () => {
  async function collectResults(callTool) {
    const results = [];
    for (const [tool, input] of [
      ["read", {}],
      ["snapshot", {}],
      ["table", {}],
      ["search", { query: "account" }],
      ["find", { selector: "td, input, span", attributes: ["value"] }],
    ])
      results.push(await callTool(tool, input));
    return JSON.stringify(
      results.map(({ text, data }) => [text, data]),
      (key, value) => (key === "url" ? "" : value),
    );
  }
  const createTable = (html) => `<table><tr><th>Name<th>Value<tr><td>Account<td>${html}</table>`;

  test.each([
    ["changes its type", "field.type = 'text'"],
    ["is replaced", "field.replaceWith(Object.assign(document.createElement('input'), { value: field.value }))"],
    ["is copied into text", "field.after(field.value)"],
  ])("a password is in no result after its field %s", async (_, script) => {
    await open(
      `${createTable('<input type=password id=field aria-label=Entry value="prefilled-Pass9">')}<button onclick="${script}">Show</button>`,
    );
    const { text } = await use("click", toButtonTarget("Show"));
    expect(text + (await collectResults(use))).not.toContain("Pass9");
  });

  test("the value of a sensitive field is in no result", async () => {
    await open(
      createTable(
        '<input autocomplete=cc-number value="4111 1111"><input aria-label=Password value=sesame><input value=Ada>',
      ),
    );
    const results = await collectResults(use);
    expect(results).toContain("Ada");
    expect(results).not.toMatch(/4111|sesame/);
  });

  test("a protected value is masked however its characters are laid out", async () => {
    const value = "tr0ub4dor";
    const layouts = [
      splitCharacters(value, "display:inline-block"),
      splitCharacters(value, "display:inline-block;width:2em", "\n"),
      splitCharacters(value, "display:block"),
      "tr<sup>0</sup>u<s>b4</s>dor",
    ];
    const startUrl = addPage(
      createTable(layouts.map((html) => `<div>(${html})</div><button>${html}</button>`).join("")),
    );
    const { call: callTool } = await openSession({ startUrl, origins, secrets: { key: { value, origins } } });
    expect((await callTool("read")).text.match(/\[protected\]/g)).toHaveLength(8);
    expect(await collectResults(callTool)).not.toMatch(/u\W*b\W*4|"text":"[ub]"/);
  });
});

describe("tables", () => {
  const parseRows = (text, pattern) => text.match(pattern).map((row) => row.split("|").map((cell) => cell.trim()));
  const trimRow = (cells) => cells.slice(0, cells.findLastIndex(Boolean) + 1);

  async function expectRowsInAllTools(html, expectedRows) {
    const expected = expectedRows.map(trimRow);
    expect(parseRows(await readPage(html), /(?<=^\| ).*/gm).map(trimRow)).toEqual(expected);
    expect(parseRows((await use("snapshot")).text, /(?<=- row: ).*/g)).toEqual(expected);
    const { columns, rows } = (await use("table")).data;
    expect([columns, ...rows].map(trimRow)).toEqual(expected);
  }

  test("a rowspan stops at its row group, and a tfoot that is written first is read last", () =>
    expectRowsInAllTools(
      `<table><tfoot><tr><td colspan=2>Total<td>9</tfoot><thead><tr><th>Region<th>Plan<th>Seats</thead>
        <tbody><tr><td rowspan=5>North<td>Basic<td>34<tr><td>Plus<td>78<tbody><tr><td>South<td colspan=100>Closed</table>`,
      [
        ["Region", "Plan", "Seats"],
        ["North", "Basic", "34"],
        ["North", "Plus", "78"],
        ["South", "Closed", "Closed"],
        ["Total", "Total", "9"],
      ],
    ));

  test("aria-colindex keeps cells in their columns when a row omits one", () => {
    const createRow = (role, cells) =>
      `<div role=row>${Object.entries(cells)
        .map(([index, text]) => `<span role=${role} aria-colindex=${index}>${text}</span>`)
        .join("")}</div>`;
    return expectRowsInAllTools(
      `<div role=grid>${createRow("columnheader", { 1: "Plan", 2: "Monthly", 3: "Seats" })}${createRow("gridcell", { 1: "Free", 3: "3" })}</div>`,
      [
        ["Plan", "Monthly", "Seats"],
        ["Free", "", "3"],
      ],
    );
  });

  const HIDDEN_PARTS = [
    "",
    "<span hidden>planted</span>",
    '<i style="opacity:0">planted</i>',
    '<b style="font-size:0">planted</b>',
  ];
  const phraseArbitrary = fc
    .array(fc.tuple(fc.constantFrom(...INLINE_CASES), fc.constantFrom(...HIDDEN_PARTS)), { minLength: 1, maxLength: 3 })
    .map((parts) => ({
      html: parts.map(([[html], hidden]) => `${html} ${hidden}`).join(" and "),
      text: parts.map(([[, text]]) => text).join(" and "),
    }));
  const spanArbitrary = fc.constantFrom(1, 1, 2, 3);
  const COLUMN_COUNT = 4;
  const slotArbitrary = fc.record({ phrase: phraseArbitrary, columnSpan: spanArbitrary, rowSpan: spanArbitrary });
  const rowGroupArbitrary = fc.array(fc.array(slotArbitrary, { minLength: COLUMN_COUNT, maxLength: COLUMN_COUNT }), {
    minLength: 1,
    maxLength: 3,
  });

  /** Tiles each row group with cells, and returns the markup with the text that each slot must have. */
  function createTable(rowGroups, isAria) {
    const wrap = (tag, role, content, attributes = "") =>
      isAria ? `<div role=${role} ${attributes}>${content}</div>` : `<${tag} ${attributes}>${content}</${tag}>`;
    const header = Array.from({ length: COLUMN_COUNT }, (_, column) => `Column ${column}`);
    const expectedRows = [header];
    let html = wrap(
      "thead",
      "rowgroup",
      wrap("tr", "row", header.map((text) => wrap("th", "columnheader", text)).join("")),
    );
    for (const rows of rowGroups) {
      const grid = rows.map((_, index) => [`row${expectedRows.length + index}key`]);
      const rowMarkup = rows.map((slots, rowIndex) => {
        let cells = wrap("td", "cell", grid[rowIndex][0]);
        for (const [column, { phrase, columnSpan, rowSpan }] of slots.entries()) {
          if (grid[rowIndex][column]) continue;
          let end = column;
          while (end < Math.min(column + columnSpan, COLUMN_COUNT) && !grid[rowIndex][end]) end += 1;
          for (const row of grid.slice(rowIndex, rowIndex + rowSpan))
            for (let index = column; index < end; index += 1) row[index] = phrase.text;
          const prefix = isAria ? "aria-" : "";
          cells += wrap("td", "cell", phrase.html, `${prefix}colspan=${end - column} ${prefix}rowspan=${rowSpan}`);
        }
        return wrap("tr", "row", cells);
      });
      html += wrap("tbody", "rowgroup", rowMarkup.join(""));
      expectedRows.push(...grid);
    }
    return { html: wrap("table", "table", html), expectedRows };
  }

  test("read, snapshot, find, table and search agree on generated pages", async () => {
    const rowGroupsArbitrary = fc.array(rowGroupArbitrary, { minLength: 1, maxLength: 2 });
    const property = fc.asyncProperty(
      phraseArbitrary,
      rowGroupsArbitrary,
      fc.boolean(),
      async (phrase, rowGroups, isAria) => {
        const { html, expectedRows } = createTable(rowGroups, isAria);
        await expectRowsInAllTools(`<p>Introduction ${phrase.html}</p>${html}`, expectedRows);
        const lastRow = expectedRows.at(-1);
        const { matches } = (await use("find", { selector: "p" })).data;
        expect(matches).toMatchObject([{ text: `Introduction ${phrase.text}` }]);
        const [match] = (await use("find", { text: lastRow[0] })).data.matches;
        expect(match.text).toContain(`${lastRow[0]} ${lastRow[1]}`);
        const { url, text } = await use("read");
        const searchText = await searchPage(url, lastRow[0], "introduction");
        expect(searchText).toContain(lastRow.join(" | "));
        for (const result of [text, (await use("snapshot")).text, searchText])
          expect(result).toContain(`Introduction ${phrase.text}`);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 8, endOnFailure: true });
  });
});
