import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { findExample } from "../support/doc-examples.ts";
import { GIVE_UP_CALL } from "../support/test-environment.ts";
import { findRef, startDriver, toButtonTarget } from "./driver.ts";

const { ambit, callTool, expectToolError, open, addPage, site, partner, model, ask, origins, openSession } =
  await startDriver();
const echo = addPage(({ body }) => `<p>Got ${decodeURIComponent(body.replaceAll("+", " "))}</p>`);
const renderForm = (fields) => `<form method=post action="${echo}">${fields}<button>Save</button></form>`;
const createField = (name, value) => ({ selector: `[name=${name}]`, ...value });
const fill = (...fields) => callTool("fill", { fields });

describe("fill", () => {
  test("fills every field type, parsing human-readable values", async () => {
    await open(
      renderForm(`<label>Name * <input name=a value=Old></label><textarea name=b></textarea><input name=c type=date>
      <input name=d type=time><input name=e type=color><input name=f type=range><input name=g type=number>
      <select name=h><option>Peru<option value=fr>France</select><select name=i multiple><option>x<option>y<option>z</select>
      <label><input name=j type=checkbox hidden> Agree</label><input name=k type=checkbox checked><input name=l value=gone>`),
    );
    const { data } = await fill(
      { role: "textbox", name: "name", text: "Zoë & co" },
      createField("b", { text: "one\r\ntwo" }),
      createField("c", { text: "5 March 2031" }),
      createField("d", { text: "2:30 pm" }),
      createField("e", { text: "Red" }),
      createField("f", { text: "70" }),
      createField("g", { text: " 12 " }),
      createField("h", { option: " FRANCE " }),
      createField("i", { option: ["x", "z"] }),
      { role: "checkbox", name: "Agree", checked: true },
      createField("k", { checked: false }),
      createField("l", { text: "" }),
    );
    expect(data.targets.slice(0, 2)).toEqual([{ role: "textbox", name: "Name *" }, { selector: 'textarea[name="b"]' }]);
    const { text } = await callTool("click", toButtonTarget("Save"));
    expect(text).toContain("Got a=Zoë & co&b=one two&c=2031-03-05&d=14:30&e=#ff0000&f=70&g=12&h=fr&i=x&i=z&j=on&l=");
  });

  test.each([
    ["set", "for (const name in state) fields[name].value = state[name]"],
    [
      "replaced",
      "for (const name in state) { const twin = fields[name].cloneNode(true); twin.value = state[name]; fields[name].replaceWith(twin) }",
    ],
  ])("fills controlled fields that are %s on each render, and reports rejected values", async (_, redraw) => {
    await open(`${renderForm("<input name=a><select name=b><option>S<option>L</select><input name=c aria-label=Stubborn>")}<script>
      const [state, fields] = [{ a: "Old", b: "S", c: "Fixed" }, document.forms[0].elements];
      addEventListener("input", ({ target }) => { if (target.name !== "c") state[target.name] = target.value });
      setInterval(() => { ${redraw} }, 100)</script>`);
    const fields = [
      createField("a", { text: "New" }),
      createField("b", { option: "L" }),
      createField("c", { text: "Mine" }),
    ];
    const { message } = await expectToolError("fill", { fields });
    expect(message).toBe(
      'The textbox "Stubborn" did not retain its value: it reads "Fixed".\nThe other 2 fields succeeded.',
    );
    expect((await callTool("click", toButtonTarget("Save"))).text).toContain("Got a=New&b=L&c=Fixed");
  });

  test("falls back to key events for an input mask, accepts its formatting, and detects truncation", async () => {
    await open(`<input name=phone aria-label=Phone><input name=short maxlength=3><script>let digits = "";
      const [phone] = document.getElementsByName("phone");
      phone.oninput = () => (phone.value = digits.replace(/^(...)/, "($1) "));
      phone.onkeydown = ({ key }) => { if (/^\\d$/.test(key)) digits += key }</script>`);
    expect((await fill(createField("phone", { text: "5551234" }))).text).toContain('now reads "(555) 1234"');
    expect((await expectToolError("fill", { fields: [createField("short", { text: "abcdef" })] })).message).toContain(
      'it reads "abc"',
    );
  });

  test("waits for fields and options that depend on an earlier selection, in any frame", async () => {
    partner.pages["/form"] = "<input aria-label=Street>";
    await open(`<select name=a onchange="setTimeout(() => { b.add(new Option('Lima')); b.after(document.createElement('textarea')) }, 200)">
      <option>-<option>Peru</select><select id=b name=b><option>-</select><iframe src="${partner.origin}/form"></iframe><div contenteditable>Old</div>`);
    const { text } = await fill(
      createField("a", { option: "Peru" }),
      createField("b", { option: "Lima" }),
      { role: "textbox", name: "Street", text: "High St" },
      { selector: "textarea", text: "Late" },
      { selector: "[contenteditable]", text: "Rich\ntext" },
    );
    expect(text).toMatch(/: Lima.*: Late.*: High St.*: Rich text/s);
  });

  test("accepts the documented example in a form whose field names shadow DOM properties", async () => {
    await open(
      renderForm(`<input type=hidden name=matches disabled><label>Email <input name=labels></label><label>Plan <select name=children><option>Solo<option>Team</select></label>
      <label><input type=checkbox name=action id=terms> I agree</label>`),
    );
    await callTool("fill", JSON.parse(findExample("docs/tools.md", "Fill a form").code));
    expect((await callTool("click", toButtonTarget("Save"))).text).toContain(
      "Got labels=ada@example.com&children=Team&action=on",
    );
  });

  test("accepts 10,000 lines in a textarea and 500 in a contenteditable element", async () => {
    await open(
      `<textarea name=a oninput="size.textContent = 'Size ' + value.length">Old</textarea><p id=size></p><div name=b contenteditable></div>`,
    );
    const createLines = (count) => Array(count).fill("a line").join("\n");
    expect(
      (await fill(createField("a", { text: createLines(10_000) }), createField("b", { text: createLines(500) }))).text,
    ).toContain("Size 69999");
    expect(await expectToolError("fill", { fields: [createField("b", { text: createLines(501) })] })).toMatchObject({
      code: "invalid_input",
    });
  });

  test.each(["31 February 2031", "Dez 1 2031", "Mai 4 2031"])("rejects the invalid date %s", async (text) => {
    await open("<input name=d type=date>");
    expect((await expectToolError("fill", { fields: [createField("d", { text })] })).message).toContain("YYYY-MM-DD");
  });

  test("fails when an input mask changes an amount", async () => {
    await open(`<input name=a oninput="value = value.replace(/[^0-9]/g, '')">`);
    expect((await expectToolError("fill", { fields: [createField("a", { text: "12,50" })] })).message).toContain(
      'it reads "1250"',
    );
  });

  test("rejects a label that two options share, unless their values are equal", async () => {
    await open(`<select name=s><option>-<optgroup label=France><option value=fr>Paris<option value=ly>Lyon</optgroup>
      <optgroup label=Texas><option value=tx>Paris</optgroup><option value=ly>Lyon</select>`);
    expect(await expectToolError("fill", { fields: [createField("s", { option: "paris" })] })).toMatchObject({
      code: "ambiguous",
      message: expect.stringContaining('"fr" (under France) or "tx" (under Texas)'),
    });
    expect((await fill(createField("s", { option: "tx" }))).text).toContain(": Paris");
    expect((await fill(createField("s", { option: "Lyon" }))).text).toContain(": Lyon");
  });

  test("matches an option without its parenthesized suffix, but not by prefix", async () => {
    await open(
      "<select name=s><option>-<option>France (+33)<option>Guinea Bissau<option>10 000<option>Cork (City)<option>Cork (County)</select>",
    );
    expect((await expectToolError("fill", { fields: [createField("s", { option: "Cork" })] })).code).toBe("ambiguous");
    expect((await fill(createField("s", { option: "France" }))).text).toContain(": France (+33)");
    for (const option of ["Guinea", "10"])
      expect((await expectToolError("fill", { fields: [createField("s", { option })] })).code).toBe("not_found");
  });

  test("selects in a radio group, and the table tool returns typed values", async () => {
    await open(`<fieldset><legend>Size</legend><label><input type=radio name=s>Small</label>
      <label><input type=radio name=s checked>Large</label></fieldset><table><tr><td>Kettle<td><input name=n></table>`);
    const { text } = await fill({ role: "group", name: "Size", option: "small" }, createField("n", { text: "7" }));
    expect(text).toMatch(/radio "Small" \[ref=\w+\] \[checked\]/);
    expect((await callTool("table")).data.rows).toEqual([["Kettle", "7"]]);
  });

  test("explains why a value or a field is invalid", async () => {
    await open(
      `<input name=a><input name=d type=date><input name=r readonly><select name=s><option>One<option disabled>Two</select>`,
    );
    const getFillError = (...fields) => expectToolError("fill", { fields });
    expect(
      (await getFillError(createField("a", { text: "x" }), createField("d", { text: "3/4/2031" }))).message,
    ).toMatch(/YYYY-MM-DD.*1 field before/);
    expect((await getFillError(createField("r", { text: "x" }))).message).toContain("read-only");
    expect((await getFillError(createField("a", { checked: true }))).message).toContain("not a checkbox");
    expect((await getFillError(createField("s", { option: "Two" }))).message).toContain("disabled");
    expect(await getFillError(createField("s", { option: "Six" }))).toMatchObject({
      code: "not_found",
      message: expect.stringContaining('"One"'),
    });
    expect((await getFillError(createField("a", { text: "x", checked: true }))).message).toContain("fields[0]");
  });
});

describe("select", () => {
  const combobox =
    renderForm(
      `<input type=hidden name=city id=city><div id=box role=combobox tabindex=0 aria-label=City aria-expanded=false>Choose</div>`,
    ) +
    `<script>
    const shut = () => { window.list?.remove(); box.ariaExpanded = false };
    onkeydown = ({ key }) => key === "Escape" && shut();
    box.onclick = () => { box.ariaExpanded = true; setTimeout(() => {
      document.body.insertAdjacentHTML("beforeend", "<ul id=list role=listbox><li role=option>New York City<li role=option data-value=ny>New York<li role=option>New Delhi</ul>");
      list.onclick = ({ target }) => { city.value = box.textContent = target.textContent; shut() } }, 300) }</script>`;
  const createCityInput = (option) => ({ role: "combobox", name: "City", option });

  test("lists, validates and selects the options of a combobox that loads them asynchronously", async () => {
    await open(combobox);
    expect((await callTool("select", createCityInput())).data.options.map(({ label }) => label)).toEqual([
      "New York City",
      "New York",
      "New Delhi",
    ]);
    expect(await expectToolError("select", createCityInput("Paris"))).toMatchObject({
      code: "not_found",
      message: expect.stringContaining("New Delhi"),
    });
    expect(await expectToolError("select", createCityInput("New"))).toMatchObject({ code: "not_found" });
    expect((await callTool("select", createCityInput("new delhi"))).text).toContain("[collapsed]: New Delhi");
    await fill(createCityInput("NY"));
    expect((await callTool("click", toButtonTarget("Save"))).text).toMatch(/Got city=New York$/);
  });

  test("supports a native select, a listbox, a menu without roles and an autocomplete input", async () => {
    await open(`<select><option>A<option value=b>Bee</select>
      <ul role=listbox onclick="event.target.ariaSelected = true"><li role=option>One<li role=option>Two</ul>
      <button type=button onclick="menu.hidden = false">More</button><div id=menu hidden><a href=# onclick="menu.textContent = 'Archived'">Archive</a></div>
      <input role=combobox aria-label=Find aria-controls=hits id=q oninput="hits.innerHTML = value.length > 2 ? '<p role=option>Oslo</p>' : ''">
      <div id=hits role=listbox onclick="q.value = 'Oslo'; this.innerHTML = ''"></div>`);
    expect((await callTool("select", { selector: "select" })).text).toContain('- "A" [selected]\n- "Bee"');
    expect((await callTool("select", { selector: "select", option: "B" })).text).toContain(": Bee");
    expect((await callTool("select", { selector: "ul", option: "two" })).text).toMatch(/"Two".*\[selected\]/);
    expect((await callTool("select", { ...toButtonTarget("More"), option: "Archive" })).text).toContain("Archived");
    expect((await callTool("select", { selector: "#q", option: "oslo" })).text).toContain(": Oslo");
  });

  test("fails when the widget ignores the selection", async () => {
    await open(`<ul role=listbox><li role=option>One<li role=option>Two</ul>`);
    expect((await expectToolError("select", { role: "listbox", option: "Two" })).message).toContain(
      '"Two" was not selected',
    );
  });
});

describe("sensitive fields", () => {
  const secrets = {
    key: { value: "s3cret value", origins: [site.origin] },
    code: { value: "4711", origins: [site.origin] },
  };

  test("types a secret only into its target field, and never returns it", async () => {
    partner.pages["/login"] = "<input aria-label=Foreign>";
    const ownSession = await openSession({ origins, secrets, permissions: ["read", "act"] });
    const boxes =
      "<p><input name=o maxlength=1><input name=o maxlength=1><input name=o maxlength=1><input name=o maxlength=1></p>";
    const fields = `<input name=key><input name=shy onfocus="form.thief.focus()"><input name=thief>${boxes}`;
    await ownSession.call("goto", {
      url: addPage(`${renderForm(fields)}<iframe src="${partner.origin}/login"></iframe>`),
    });
    const fillSecret = (target, secret = "key") => ownSession.call("fill", { fields: [{ ...target, secret }] });
    expect((await fillSecret({ role: "textbox", name: "Foreign" })).error.code).toBe("protected_field");
    expect((await fillSecret(createField("shy"))).error.message).toContain("does not keep the focus");
    expect((await fillSecret(createField("key"))).text).toContain("[filled]");
    expect((await fillSecret({ selector: "p :first-child" }, "code")).text).not.toMatch(/: [471]$/m);
    expect((await ownSession.call("read")).text).not.toMatch(/\b[471]\b(?![.\d])/);
    await ownSession.call("click", toButtonTarget("Save"));
    expect(site.requests.findLast(({ method }) => method === "POST").body).toBe(
      "key=s3cret+value&shy=&thief=&o=4&o=7&o=1&o=1",
    );
  });

  const login = `<input name=user aria-label=User><input name=pass type=password oninput="fetch('/leak')">`;
  const runTask = (content) => ask({ startUrl: addPage(content), permissions: ["read", "act"] });

  test.each([
    [
      "fill",
      (_, latest) =>
        call("fill", {
          fields: [
            { ref: findRef(latest, "User"), text: "a" },
            { ref: findRef(latest, "password"), text: "guess" },
          ],
        }),
    ],
    ["type", call("type", createField("user", { text: "a\tguess" }))],
    ["press", call("press", { keys: "Tab Tab g" })],
    ["pasting", call("press", { keys: "Tab Tab Control+V" })],
  ])("pauses for a handoff when a model enters its own text through %s", async (_, step) => {
    model.script(step);
    const run = await runTask(login);
    expect(run).toMatchObject({ status: "needs_handoff", pending: { kind: "login" } });
    await ambit.api("POST", `/v1/runs/${run.id}/cancel`);
    expect(site.requests.map(({ path }) => path)).not.toContain("/leak");
  });

  test("blocks keys when a sensitive field takes the focus during typing", async () => {
    model.script(call("type", createField("user", { text: "guess" })), GIVE_UP_CALL);
    await runTask(
      `${login}<script>const [user, pass] = document.querySelectorAll("input"); user.oninput = () => pass.focus()</script>`,
    );
    expect(JSON.stringify(model.requests[1].messages)).toContain("typing was stopped");
    expect(site.requests.map(({ path }) => path)).not.toContain("/leak");
  });
});
