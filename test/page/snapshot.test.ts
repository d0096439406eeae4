import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { GIVE_UP_CALL } from "../support/test-environment.ts";
import { CLICK_LOG, findRef, startDriver, stripRefs, toButtonTarget } from "../tools/driver.ts";

const { callTool, expectToolError, open, addPage, partner, otherSite, model, ask, origins, openSession } =
  await startDriver();

describe("snapshot", () => {
  test("lists roles, names, values and states in document order", async () => {
    const text = await open(`<nav><a href="/a">Home</a></nav><h1>Account</h1><p>See <a href="/b">terms</a> first.</p>
      <label>Name <input value="Ada" required></label><input type=password aria-label=Password value="open sesame">
      <label for=c>Country</label><select id=c><option>France<option selected>Peru</select>
      <label><input type=checkbox checked style="opacity:0;position:absolute"> News</label>
      <button disabled>Save</button><button><svg width=9 height=9><title>Close</title></svg></button>
      <details><summary>More</summary><button>Folded</button></details><div style="cursor:pointer">Card</div>
      <div style="height:50px;overflow:auto"><div style="height:250px">Inside</div></div>`);
    expect(stripRefs(text).split("\n")).toEqual([
      "[Scrolled 0 of 0 px.]",
      "- navigation",
      '  - link "Home" [ref]',
      '- heading "Account"',
      "- text: See",
      '- link "terms" [ref]',
      "- text: first.",
      '- textbox "Name" [ref] [required]: Ada',
      '- textbox "Password" [ref] [type=password] [filled]',
      '- combobox "Country" [ref]: Peru (options: France | Peru)',
      '- checkbox "News" [ref] [checked]',
      '- button "Save" [ref] [disabled]',
      '- button "Close" [ref]',
      '- button "More" [ref] [collapsed]',
      '- clickable "Card" [ref]',
      "- scrollable [ref] [scrolled 0 of 200 px]: Inside",
    ]);
  });

  test("filters by interactive, selector and depth, and includes URLs on request", async () => {
    await open(`<p>Intro</p><nav><a href="/a">Home</a></nav><div id=part><button>Go</button></div>`);
    const getLines = async (input) =>
      stripRefs((await callTool("snapshot", input)).text)
        .split("\n")
        .slice(1);
    expect(await getLines({ interactive: true })).toEqual(['- link "Home" [ref]', '- button "Go" [ref]']);
    expect(await getLines({ selector: "#part" })).toEqual(['- button "Go" [ref]']);
    expect(await getLines({ depth: 1 })).toEqual(["- text: Intro", "- navigation", '- button "Go" [ref]']);
    expect((await getLines({ urls: true }))[2]).toContain(`[url=${origins[0]}/a]`);
    expect(await expectToolError("snapshot", { selector: "p[" })).toMatchObject({ code: "invalid_input" });
  });

  test("omits invisible elements, as do find and table", async () => {
    const text = await open(`<p>Shown</p><p hidden>planted</p><button style="opacity:0">planted</button>
      <span role=button aria-label=planted></span><div role=img aria-label=planted style="height:9px"></div>
      <div role=region aria-label=planted></div><a href=/x style="position:absolute;left:-9999px">planted</a>
      <button>Buy<span style="font-size:0">planted</span><span style="color:transparent">planted</span><i aria-label=planted></i></button>
      <table><tr><td>1<span hidden>planted</span><tr hidden><td>planted</table>`);
    expect(text).toContain('button "Buy"');
    const others = [
      await callTool("find", { selector: "*" }),
      await callTool("find", { pattern: "plan.ed" }),
      await callTool("table"),
    ];
    expect(JSON.stringify([text, others])).not.toContain("planted");
  });

  test("omits the page under a modal dialog, but lists a control under a fixed bar", async () => {
    const long = `<div style="height:3000px"></div><button>Far</button>`;
    const modalSnapshot = await open(`<p>Article</p><button>Near</button>${long}
      <div style="position:fixed;inset:0;background:#0008"><div role=dialog aria-label=Offer><button>No</button></div></div>`);
    expect(modalSnapshot).toContain('covered by dialog "Offer"');
    expect(modalSnapshot.match(/button "\w+"/g)).toEqual(['button "No"']);
    const barSnapshot = await open(`<div style="height:660px"></div><button>Near</button>${long}
      <div style="position:fixed;bottom:0;left:0;right:0;height:99px;background:#eee">Bar</div>`);
    expect(barSnapshot.match(/button "\w+"/g)).toEqual(['button "Near"', 'button "Far"']);
  });

  test("paginates a long document and its frames within textBytes", async () => {
    const createButtons = (word) => Array.from({ length: 40 }, (_, n) => `<button>${word} ${n} 😀</button>`).join("");
    partner.pages["/long"] = createButtons("Inner");
    const small = await openSession({ origins, limits: { textBytes: 600 } });
    const words = "word ".repeat(400);
    await small.call("goto", {
      url: addPage(
        `${createButtons("A")}<iframe src="${partner.origin}/long"></iframe><p>${words}</p>${createButtons("Z")}`,
      ),
    });
    const parts = [await small.call("snapshot")];
    while (parts.at(-1).data.cursor) parts.push(await small.call("snapshot", { cursor: parts.at(-1).data.cursor }));
    for (const { text } of parts) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(600);
    const combinedText = parts.map(({ text }) => text).join("\n");
    const expected = ["A", "Inner", "Z"].flatMap((word) => Array.from({ length: 40 }, (_, n) => `${word} ${n}`));
    expect(combinedText.match(/(?<=button ")\w+ \d+/g)).toEqual(expected);
    expect(new Set(combinedText.match(/ref=e\d+/g)).size).toBe(121);
    expect(combinedText.match(/word/g)).toHaveLength(400);
  });
});

describe("refs", () => {
  const buttons = `<div id=list><button id=a>A</button><button id=b>B</button><button id=c onclick="a.remove();
    list.insertAdjacentHTML('afterbegin', '<button id=d>D</button>')">C</button></div>${CLICK_LOG}`;

  test("are stable, mark new elements, and become stale when the element or document is removed", async () => {
    const first = await open(buttons);
    const changed = await callTool("click", { ref: findRef(first, '"C"') });
    expect(stripRefs(changed.text)).toContain('[Gone: button "A".]\n- button "D" [ref] [new]');
    const second = (await callTool("snapshot")).text;
    expect(second.match(/"\w"(?=.*\[new\])/g)).toEqual(['"D"']);
    expect((await callTool("snapshot")).text).not.toContain("[new]");
    expect(findRef(second, '"B"')).toBe(findRef(first, '"B"'));
    expect(await expectToolError("click", { ref: findRef(first, '"A"') })).toMatchObject({ code: "stale_ref" });
    expect((await callTool("click", { ref: `[ref=${findRef(first, '"B"')}]` })).text).toContain("Clicks: c b");
    const reloaded = await open(buttons);
    expect(reloaded.match(/e\d+\]/g).filter((ref) => second.includes(ref))).toEqual([]);
    expect(await expectToolError("click", { ref: findRef(first, '"B"') })).toMatchObject({ code: "stale_ref" });
    await callTool("back");
    expect((await callTool("click", { ref: findRef((await callTool("snapshot")).text, '"B"') })).text).toMatch(
      /Clicks:.* b$/,
    );
  });

  test("work in shadow roots and frames, and a blocked frame is reported", async () => {
    const createSection = (name) => `<p>Fact ${name}.</p><button onclick="this.textContent += '+'">${name}</button>`;
    partner.pages["/part"] = `<div style="height:400px"></div>${createSection("Partner")}`;
    const text =
      await open(`<div id=host></div><div style="height:1500px"></div><iframe src="${addPage(createSection("Same"))}"></iframe>
      <iframe src="${partner.origin}/part" style="border:9px solid;padding:7px"></iframe><iframe src="${otherSite.origin}/"></iframe><p>End</p>
      <script>const inner = host.attachShadow({ mode: "open" }).appendChild(document.createElement("div"));
      inner.attachShadow({ mode: "open" }).innerHTML = ${JSON.stringify(createSection("Shadow"))}</script>`);
    expect(text).toMatch(/Fact Shadow.*Fact Same.*Fact Partner.*is blocked.*End/s);
    for (const name of ["Shadow", "Same", "Partner"]) {
      expect((await callTool("click", { ref: findRef(text, `"${name}"`) })).text).toContain(`button "${name}+"`);
      expect((await callTool("click", toButtonTarget(`${name}+`))).text).toContain(`button "${name}++"`);
    }
    expect((await callTool("find", { text: "fact partner" })).data.matches).toHaveLength(1);
    expect((await callTool("scroll", { ref: text.match(/(?<=iframe \[ref=)e\d+/g)[1], pages: -9 })).text).toContain(
      "to 0 of",
    );
    expect(otherSite.requests).toEqual([]);
  });
});

test("find matches text, patterns and selectors, and returns attributes and usable refs", async () => {
  await open(`<p>Order <b>A-17</b> and A-18 have shipped.</p><a href="/track" data-id=7>Track order</a>
    <input type=password value="open sesame"><span id=x>Plain words</span>${CLICK_LOG}`);
  const findMatches = async (input) => (await callTool("find", input)).data.matches;
  expect((await findMatches({ pattern: "A-\\d+" })).map(({ match }) => match)).toEqual(["A-17", "A-18"]);
  expect(await findMatches({ text: " ORDER " })).toMatchObject([
    { role: "link" },
    { text: "Order A-17 and A-18 have shipped." },
  ]);
  const attributes = { href: `${origins[0]}/track`, "data-id": "7" };
  expect(await findMatches({ selector: "a", attributes: ["href", "data-id"] })).toMatchObject([{ attributes }]);
  expect(JSON.stringify(await findMatches({ selector: "input", attributes: ["value"] }))).not.toContain("sesame");
  expect((await callTool("click", { ref: (await findMatches({ selector: "#x" }))[0].ref })).text).toContain(
    "Clicks: x",
  );
  expect(await expectToolError("find", { selector: "[value^=o]" })).toMatchObject({ code: "invalid_input" });
  expect(await expectToolError("find", { pattern: "(" })).toMatchObject({ code: "invalid_input" });
});

test("find and wait ignore text typed into a field", async () => {
  await open("<label>Note <input></label>");
  await callTool("fill", { fields: [{ role: "textbox", text: "Payment received" }] });
  expect((await callTool("find", { text: "Payment received" })).data.matches).toEqual([]);
  expect(await expectToolError("wait", { text: "Payment received", seconds: 0 })).toMatchObject({ code: "timeout" });
});

test("table returns columns and rows, and repeats spanning cells", async () => {
  await open(`<table id=small><tr><td>x</table><table><thead><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Month<th>Year</thead>
    <tr><th>Basic<td>4<td rowspan=2>40<tr><th>Old<td></table>`);
  const { data, text } = await callTool("table");
  expect(data.columns).toEqual(["Plan", "Price Month", "Price Year"]);
  expect(data.rows).toEqual([
    ["Basic", "4", "40"],
    ["Old", "", "40"],
  ]);
  expect(text).toContain("The largest of 2 tables");
  expect((await callTool("table", { selector: "#small" })).data.rows).toEqual([["x"]]);
});

test("wait returns when the text appears, and times out otherwise", async () => {
  await open(`<p id=p>Soon</p><button onclick="setTimeout(() => p.textContent = 'Report is ready.', 900)">Go</button>`);
  await callTool("click", toButtonTarget("Go"));
  expect((await callTool("wait", { text: "is READY", seconds: 30 })).text).toContain("Report is ready.");
  expect(await expectToolError("wait", { text: "never", seconds: 0.1 })).toMatchObject({ code: "timeout" });
});

describe("scrolling", () => {
  const virtualizedList = `<div id=box style="height:300px;overflow:auto"><div id=rows style="height:4000px;box-sizing:border-box"></div></div>
    <script>(box.onscroll = () => {
      const first = Math.floor(box.scrollTop / 20);
      rows.style.paddingTop = first * 20 + "px";
      rows.innerHTML = Array.from({ length: 15 }, (_, n) => "<div style='height:20px'>Row " + (first + n) + " weighs " + (first + n) * 3 + " kg</div>").join("");
    })()</script>`;
  const infiniteList = `<div id=list></div><script>let n = 0; (onscroll = () => {
      while (list.offsetHeight < scrollY + 2000) list.insertAdjacentHTML("beforeend", "<p>Item " + n++ + "</p>");
    })()</script>`;

  test("rows of a virtualized list stay citable after they are removed", async () => {
    const url = addPage(virtualizedList);
    const sources = ["Row 3 weighs 9 kg", "Row 150 weighs 450 kg"].map((quote) => ({ url, quote }));
    model.script(
      call("snapshot"),
      call("scroll", { pages: 10 }),
      call("scroll", { pages: 2 }),
      call("answer", { answer: "459", sources }),
    );
    expect(await ask({ startUrl: url })).toMatchObject({ status: "completed", sources });
  });

  test("an infinite list is reported as partial, and the run stops at its step limit", async () => {
    model.script(call("scroll", { pages: 2 }), (_, latest) =>
      latest.includes("partial") ? call("scroll", { pages: 2 }) : GIVE_UP_CALL,
    );
    expect(await ask({ startUrl: addPage(`<!doctype html>${infiniteList}`), limits: { steps: 6 } })).toMatchObject({
      reason: "limit_exceeded",
    });
  });

  test("reports the lines scrolled into view, and detects the end", async () => {
    await open(`<p>Top</p><div style="height:3000px"></div><h2>Bottom</h2>`);
    const { text, data } = await callTool("scroll", { role: "heading", name: "Bottom" });
    expect(text.split("\n").slice(1)).toEqual(['- heading "Bottom"']);
    expect(data.atEnd).toBe(true);
  });
});
