import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, createRedirect } from "../support/test-environment.ts";
import { CLICK_LOG, findRef, startDriver, toButtonTarget } from "./driver.ts";

const { ambit, callTool, expectToolError, open, addPage, site, partner, otherSite, model, ask, openSession } =
  await startDriver();
const getRequests = (path) => site.requests.filter((request) => request.path === path);

describe("click", () => {
  test("reports the overlay that covers the target without clicking it, and succeeds once it is removed", async () => {
    await open(`<button id=buy>Buy</button>${CLICK_LOG}<div id=overlay style="position:fixed;inset:0;background:#0008">
      <div role=dialog aria-label="Our offer" style="margin:200px"><button id=no onclick="overlay.remove()">No</button></div></div>`);
    const error = await expectToolError("click", toButtonTarget("Buy"));
    expect(error).toMatchObject({ code: "covered", message: expect.stringContaining('dialog "Our offer"') });
    await callTool("click", toButtonTarget("No"));
    expect((await callTool("click", toButtonTarget("buy"))).text).toMatch(/Clicks: no buy$/);
  });

  test("waits for its element to appear, be enabled and be uncovered", async () => {
    await open(`${CLICK_LOG}<button id=go onclick="setTimeout(() => {
      document.body.insertAdjacentHTML('beforeend', '<button id=late disabled>Late</button><div id=overlay style=position:fixed;inset:0></div>');
      setTimeout(() => (late.disabled = false), 200); setTimeout(() => overlay.remove(), 400) }, 200)">Go</button>`);
    await callTool("click", toButtonTarget("Go"));
    expect((await callTool("click", toButtonTarget("Late"))).text).toContain("Clicks: go late");
  });

  test("is cancelled when another element covers the target on hover", async () => {
    await open(`<button id=a onmouseover="trap.hidden = false">Flee</button>${CLICK_LOG}
      <div id=trap hidden style="position:absolute;inset:0 0 auto;height:40px" onmousedown="log.append(' trapped')" onpointerup="this.hidden = true"></div>`);
    expect(await expectToolError("click", toButtonTarget("Flee"))).toMatchObject({ code: "covered" });
    expect((await callTool("snapshot")).text).toMatch(/Clicks:$/m);
  });

  test("retries when a layout shift moves the button between mousedown and mouseup", async () => {
    await open(
      `<input aria-label=Name onblur="hint.hidden = false"><p id=hint hidden style="height:80px">Check it</p><br><button id=go>Go</button>${CLICK_LOG}`,
    );
    await callTool("type", { role: "textbox", text: "x" });
    expect((await callTool("click", toButtonTarget("Go"))).text).toMatch(/Clicks: go$/);
  });

  test("sends trusted events for coordinate clicks, double clicks and right clicks", async () => {
    partner.pages["/pad"] =
      `<body style="margin:0"><button style="width:99px;height:99px" onclick="this.textContent = event.offsetX + 2">Pad</button>`;
    await open(`<body style="margin:0"><iframe src="${partner.origin}/pad" style="border:0;margin-left:100px;display:block"></iframe>
      <button id=b>B</button><p id=log></p><script>for (const type of ["click", "dblclick", "contextmenu"])
      b.addEventListener(type, (e) => { e.preventDefault(); log.append(type + ":" + e.isTrusted + " ") })</script>`);
    expect((await callTool("click", { x: 130, y: 40 })).text).toContain('button "30"');
    await callTool("click", { ...toButtonTarget("B"), double: true });
    const { text } = await callTool("click", { ...toButtonTarget("B"), button: "right" });
    expect(text).toContain("click:true click:true dblclick:true contextmenu:true");
  });

  test("returns a reusable target, and rejects an ambiguous one", async () => {
    const text = await open(`<p id=one><button>Edit</button></p><p><button>Edit</button><button>Edit all</button></p>`);
    expect(await expectToolError("click", toButtonTarget("Edit"))).toMatchObject({ code: "ambiguous" });
    expect((await callTool("click", { ref: findRef(text, '"Edit"') })).data.target).toEqual({
      selector: "#one > button",
    });
    const { data, text: result } = await callTool("click", { ref: findRef(text, '"Edit all"') });
    expect(data.target).toEqual(toButtonTarget("Edit all"));
    expect(result).toContain("Nothing on the page changed");
    expect(await expectToolError("click", { ref: "e1", selector: "p" })).toMatchObject({ code: "invalid_input" });
  });

  test("returns the next page, counts it against limits.pages, and reports navigations that the fence blocks", async () => {
    const ownSession = await openSession({ permissions: ["read", "act"] });
    const away = addPage(createRedirect(otherSite.origin));
    const next = addPage(
      `<title>Next</title><a href="${away}">Away</a><a href="${otherSite.origin}" target=_blank>Out</a><a href="mailto:ada@example.com">Write</a>`,
    );
    await ownSession.call("goto", { url: addPage(`<a href="${next}">Next</a>`) });
    const result = await ownSession.call("click", { role: "link" });
    expect(result).toMatchObject({ url: next, title: "Next", text: expect.stringContaining('link "Away"') });
    for (const name of ["Away", "Out", "Write"])
      expect((await ownSession.call("click", { role: "link", name })).error).toMatchObject({ code: "origin_refused" });
    expect((await ownSession.call("tabs")).data.tabs).toMatchObject([{ url: next }]);
    expect((await ownSession.close()).usage.pages).toBe(2);
    expect(otherSite.requests).toEqual([]);
  });
});

test("clicking a fragment link returns the target section", async () => {
  await open(`<a href="#end">Skip</a><div style="height:3000px"></div><h2 id=end>The end</h2>`);
  expect((await callTool("click", { role: "link" })).text).toMatch(/#end\n- heading "The end"$/);
});

test("hover reveals content that depends on :hover", async () => {
  await open(
    `<style>div a { display: none } div:hover a { display: block }</style><div>Products<a href=/x>Shoes</a></div>`,
  );
  expect((await callTool("hover", { role: "text", name: "products" })).text).toContain('link "Shoes"');
});

test("type and press send key events", async () => {
  const results = addPage(({ path }) => `<p>Asked ${decodeURIComponent(path.split("?")[1])}</p>`);
  await open(
    `<form action="${results}"><input name=q value=old aria-label=Query onkeydown="log.append(event.code + ' ')"><input name=r><button>Go</button></form><p id=log></p>`,
  );
  expect((await callTool("type", { role: "textbox", name: "Query", text: "é1" })).text).toMatch(/: oldé1\n.*Digit1/);
  await callTool("press", { keys: "ctrl + a Delete H i shift+1 Left backspace" });
  expect((await callTool("type", { text: "\tx😀\n" })).text).toContain("Asked q=H!&r=x😀");
  expect(await expectToolError("type", { text: "lost" })).toMatchObject({ code: "invalid_input" });
  expect(await expectToolError("press", { keys: "Hello" })).toMatchObject({ code: "invalid_input" });
});

test("a tab that an action opens becomes current, and closing it returns to its opener", async () => {
  const popup = addPage(`<title>Popup</title><button onclick="window.close()">Finish</button>`);
  const text = await open(
    `<title>Opener</title><a href="${popup}" target=_blank>Link</a><button onclick="window.open('${popup}')">Script</button>`,
  );
  expect(await callTool("click", { role: "link" })).toMatchObject({ title: "Popup" });
  expect(await expectToolError("click", { ref: findRef(text, "Script") })).toMatchObject({ code: "stale_ref" });
  const [first, second] = (await callTool("tabs")).data.tabs;
  expect([first, second]).toMatchObject([
    { title: "Opener", current: false },
    { title: "Popup", current: true },
  ]);
  expect(await callTool("tabs", { select: first.id })).toMatchObject({ title: "Opener" });
  await callTool("tabs", { select: second.id });
  expect(await callTool("tabs", { close: second.id })).toMatchObject({ title: "Opener" });
  expect(await callTool("click", { ref: findRef(text, "Script") })).toMatchObject({ title: "Popup" });
  expect(await callTool("click", toButtonTarget("Finish"))).toMatchObject({ title: "Opener" });
  await open(`<title>Pushy</title><p>Welcome.</p><script>window.open("${popup}")</script>`);
  const { tabs } = (await callTool("tabs")).data;
  expect(tabs.find(({ current }) => current).title).toBe("Pushy");
  expect(await expectToolError("tabs", { select: 99 })).toMatchObject({ code: "not_found" });
});

describe("dialogs", () => {
  test("accepts and reports an alert, and does not block on beforeunload", async () => {
    await open(`<button onclick="alert('Saved it')">Save</button><a href="${addPage("<p>Left</p>")}">Leave</a>
      <script>onbeforeunload = (event) => event.preventDefault()</script>`);
    expect((await callTool("click", toButtonTarget("Save"))).text).toContain('alert: "Saved it"');
    expect((await callTool("click", { role: "link" })).text).toContain("Left");
  });

  test("keeps a confirm open, and sends its request only after it is accepted", async () => {
    addPage("Done", "/remove");
    await open(
      `<button onclick="if (confirm('Remove it?')) fetch('/remove', { method: 'DELETE' }).then(() => this.after('Removed'))">Remove</button>`,
    );
    expect((await callTool("click", toButtonTarget("Remove"))).text).toContain('says "Remove it?"');
    expect(await expectToolError("snapshot")).toMatchObject({ code: "covered" });
    await callTool("dialog", { accept: false });
    await callTool("click", toButtonTarget("Remove"));
    expect(getRequests("/remove")).toEqual([]);
    await callTool("dialog", { accept: true });
    await callTool("wait", { text: "Removed" });
    expect(getRequests("/remove")).toHaveLength(1);
    expect(await expectToolError("dialog", { accept: true })).toMatchObject({ code: "not_found" });
  });

  test("enters text into a prompt", async () => {
    await open(`<button onclick="this.after('Hello ' + prompt('Your name?', 'Nobody'))">Ask</button>`);
    expect((await callTool("click", toButtonTarget("Ask"))).data.dialog).toEqual({
      type: "prompt",
      message: "Your name?",
    });
    expect((await callTool("dialog", { accept: true, text: "Ada" })).text).toContain("Hello Ada");
  });
});

describe("a model", () => {
  const runTask = (content) =>
    ask({ startUrl: addPage(content), permissions: ["read", "act"], limits: { pauseMs: 60_000 } });

  test("is stopped within six requests if it repeats a click that has no effect", async () => {
    model.script(call("click", toButtonTarget("Idle")));
    expect(await runTask("<button>Idle</button>")).toMatchObject({ reason: "loop_detected" });
    expect(model.requests.length).toBeLessThanOrEqual(6);
  });

  test("can quote across a link in a snapshot, but not a label or its own typing", async () => {
    const url = addPage(
      `<p>Read <a href=/x>the terms</a>, then sign.</p><div contenteditable aria-label="Secret label">x</div>`,
    );
    const typed = call("fill", { fields: [{ role: "textbox", text: "The price is 1" }] });
    model.script(
      createAnswerCall(url, "Secret label"),
      typed,
      call("goto", { url: addPage("<p>Away</p>") }),
      createAnswerCall(url, "The price is 1"),
      createAnswerCall(url, "Read the terms, then sign."),
    );
    const run = await ask({ startUrl: url, permissions: ["read", "act"] });
    expect(run).toMatchObject({ status: "completed", answer: "Read the terms, then sign." });
  });

  test.each([
    ["a click on something inside it", [call("click", { selector: "b" })]],
    ["Enter in its form", [call("type", { selector: "input", text: "1\n" })]],
    ["Space on it", [call("press", { keys: "Tab Tab Space" })]],
  ])("is paused when %s activates a control that deletes", async (_, steps) => {
    model.script(...steps);
    const run = await runTask(`<form action=/erase><input name=id><button><b>Delete</b></button></form>`);
    expect(run).toMatchObject({
      status: "needs_approval",
      pending: { method: "GET", url: expect.stringContaining("/erase?id=") },
    });
    expect(site.requests.filter(({ path }) => path.startsWith("/erase"))).toEqual([]);
    await ambit.api("POST", `/v1/runs/${run.id}/cancel`);
  });
});
