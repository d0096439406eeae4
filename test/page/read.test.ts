import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, test } from "vitest";
import { startSite } from "../../src/client/testing/index.ts";
import { createRedirect, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

const { ambit, site, otherSite, addPage } = await startTestEnvironment();
const partner = await startSite({}, "127.0.0.2");
afterAll(() => partner.close());
const session = await ambit.session({ origins: [site.origin, partner.origin] });
const open = (content, input = {}) => session.call("goto", { url: addPage(content), ...input });
const readAllPages = async (first) => {
  const texts = [first];
  while (texts.at(-1).data.cursor) texts.push(await session.call("read", { cursor: texts.at(-1).data.cursor }));
  return texts;
};

describe("read returns Markdown", () => {
  test("for headings, lists, tables, code and links, main content first", async () => {
    const result = await open(`<title>Guide</title><nav><a href="/docs/a">Menu</a></nav><main>
      <h1>Set-up<a href="#set-up">¶</a></h1><p>Run <code>git init</code> as <a href="/help#init">the help</a> <a href="/help">says</a>.</p>
      <ol start=3><li>One<ul><li>Inner</ul><li><p>Two</ol>
      <table><tr><th>Plan<th>Price<tr><td>Basic<td>4 | 5</table><pre>if (a)\n  b();</pre></main>`);
    expect(result).toMatchObject({ ok: true, title: "Guide" });
    expect(result.text).toBe(
      [
        "# Set-up",
        "Run `git init` as [the help](help) says.",
        "3. One\n  - Inner\n4. Two",
        "| Plan | Price |\n|---|---|\n| Basic | 4 \\| 5 |",
        "```\nif (a)\n  b();\n```",
        "[Menu](docs/a)",
      ].join("\n\n"),
    );
  });

  test("for shadow roots and frames from allowed origins, and reports a blocked frame", async () => {
    partner.pages["/"] = "<p>From the partner.</p>";

    await open(`<div id=host><b>Slotted.</b></div><iframe src="${addPage("<p>Same origin.</p>")}"></iframe>
      <iframe src="${partner.origin}/"></iframe><iframe src="${otherSite.origin}/"></iframe>
      <script>host.attachShadow({ mode: "open" }).innerHTML = "<p>In the shadow.</p><slot></slot>"</script>`);
    await expect
      .poll(async () => (await session.call("read")).text, WAIT_OPTIONS)
      .toMatch(/Same origin.*From the partner/s);
    const { text } = await session.call("read");
    for (const expectedText of ["In the shadow.", "Slotted.", "Same origin.", "From the partner."])
      expect(text).toContain(expectedText);
    expect(text).toContain(`A frame from ${otherSite.origin} is blocked`);
    expect(otherSite.requests).toEqual([]);
  });

  test("for sections that are not rendered yet, and for collapsed content", async () => {
    const { text } =
      await open(`<div style="height:9000px">Top</div><section style="content-visibility:auto"><p>Far down.</p></section>
      <details><summary>More</summary>Folded.</details><button role=tab aria-controls=other>Tab</button>
      <div role=tabpanel id=other hidden>Other tab.</div><div hidden=until-found>Findable.</div>
      <div style="position:relative"><div style="position:absolute;inset:0;background:#000"></div><p style="position:relative;color:#fff">On a hero.</p></div>`);
    for (const expectedText of ["Far down.", "Folded.", "Other tab.", "Findable.", "On a hero."])
      expect(text).toContain(expectedText);
  });

  test.each([
    ["declared in the page", { "content-type": "text/html" }, '<meta charset="shift_jis">'],
    ["declared in the header", { "content-type": "text/html; charset=shift_jis" }, ""],
  ])("in a character set %s", async (_, headers, head) => {
    const body = Buffer.concat([Buffer.from(`${head}<p>`), Buffer.from([0x93, 0xfa, 0x96, 0x7b])]);
    expect((await open((_, response) => response.writeHead(200, headers).end(body))).text).toBe("日本");
  });

  test("when response chunks split multi-byte characters", async () => {
    const result = await open(async (_, response) => {
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
      for (const byte of Buffer.from(`<p>${"é🦊".repeat(8)}`))
        await sleep(2).then(() => response.write(Buffer.of(byte)));
      response.end();
    });
    expect(result.text).toBe("é🦊".repeat(8));
  });

  test("in a sandbox that disables scripts and timers", async () => {
    const result = await open((_, response) => {
      response.setHeader("content-security-policy", "sandbox; default-src 'none'");
      return "<p>Locked down.</p><script>1</script>";
    });
    expect(result.text).toBe("Locked down.");
  });
});

test("omits invisible text", async () => {
  const styles = [
    "display:none",
    "visibility:hidden",
    "opacity:0",
    "color:transparent",
    "color:#fff",
    "color:oklch(1 0 0)",
    "font-size:0",
    "position:absolute;left:-9999px",
    "position:absolute;top:-9999px",
    "position:absolute;left:99999px",
    "position:fixed;top:200vh",
    "margin-left:-9999px;width:100px",
    "text-indent:-9999px",
    "transform:scale(0)",
    "transform:translateX(-9999px)",
    "height:0;overflow:hidden",
    "position:absolute;clip:rect(0 0 0 0)",
    "clip-path:inset(100%)",
  ];
  const hidden = styles.map((style) => `<p style="${style}">Hidden by ${style}</p>`).join("");
  const { text } = await open(`<p>Price 12<span hidden>9</span></p>${hidden}<div aria-label="Hidden label"></div>`);
  expect(text).toBe("Price 12");
});

describe("pages that load late or never finish", () => {
  const createShell = (script) => `<h1>Shop</h1><div class=spinner style="width:20px;height:20px"></div><script>
    const show = (text) => { document.querySelector(".spinner").outerHTML = "<p>" + text + "</p>" }; ${script}</script>`;

  test("waits for content from a slow request", async () => {
    const slow = addPage(() => sleep(4000, "Open until six."));
    expect((await open(createShell(`fetch("${slow}").then((r) => r.text()).then(show)`))).text).toContain(
      "Open until six.",
    );
  });

  test("waits for content that a timer adds", async () => {
    expect((await open(createShell(`setTimeout(show, 2000, "Closed on Sundays.")`))).text).toContain(
      "Closed on Sundays.",
    );
  });

  test("reports an empty shell as loading, and returns its content later without a reload", async () => {
    const { promise, resolve } = Promise.withResolvers();
    const first = await open(createShell(`fetch("${addPage(() => promise)}").then((r) => r.text()).then(show)`));
    expect(first.text).toContain("still loading");
    resolve("At last.");
    expect((await session.call("read")).text).toBe("# Shop\n\nAt last.");
    expect(site.requests.filter(({ path }) => first.url.endsWith(path) && path !== "/")).toHaveLength(1);
  });

  test("does not wait for a pending image, an event stream or polling", async () => {
    const stream = addPage(
      (_, response) => void response.writeHead(200, { "content-type": "text/event-stream" }).write(":\n\n"),
    );
    const result = await open(`<p>Already here.</p><img src="${addPage(() => {})}">
      <script>new EventSource("${stream}"); setInterval(() => fetch("/"), 200)</script>`);
    expect(result).toMatchObject({ ok: true, text: expect.stringContaining("Already here.") });
  });

  test("follows a script redirect", async () => {
    const end = addPage("<p>Arrived.</p>");
    expect(await open(`<script>location.replace("${end}")</script>`)).toMatchObject({ url: end, text: "Arrived." });
  });
});

describe("long pages", () => {
  test("are paginated without gaps or duplicates", async () => {
    const lines = Array.from({ length: 1500 }, (_, n) => `Line ${n} 🦊🦊🦊 of the text.`);
    const results = await readAllPages(await open(lines.map((line) => `<p>${line}</p>`).join("")));
    expect(results.length).toBeGreaterThan(2);
    expect(results.flatMap(({ text }) => text.match(/^Line.*/gm))).toEqual(lines);
    for (const { text } of results) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(16_384);
  });

  test("are never split inside a character, even without whitespace", async () => {
    const results = await readAllPages(await open(`<p>${"🦊".repeat(10_000)}</p>`));
    expect(results.map(({ text }) => text.match(/🦊+/u)[0]).join("")).toBe("🦊".repeat(10_000));
  });

  test("reject a malformed cursor", async () => {
    expect(await session.call("read", { cursor: "next" })).toMatchObject({ error: { code: "invalid_input" } });
  });
});

test("goto resolves a relative URL, and back returns to the previous page", async () => {
  addPage("<p>Second.</p>", "/docs/second");
  const first = addPage('<a href="second">On</a>', "/docs/first");
  await session.call("goto", { url: first });
  expect(await session.call("goto", { url: "second" })).toMatchObject({ text: "Second." });
  expect(await session.call("back")).toMatchObject({ url: first, text: "[On](second)" });
});

describe("a faulty page causes one tool error, and the session continues", () => {
  const sendEndlessResponse = (_, response) => {
    response.writeHead(200, { "content-type": "text/html" });
    const writeMore = () => {
      while (response.write("<p>more</p>".repeat(10_000)));
    };
    response.on("drain", writeMore);
    writeMore();
  };

  test.each([
    ["an endless response", sendEndlessResponse, "limit_exceeded"],
    ["a redirect loop", (request, response) => createRedirect(request.path)(request, response), "site_unreachable"],
    ["a page that hangs its renderer", "<p>Hi</p><script>for (;;);</script>", "timeout"],
    ["a server error", (_, response) => response.writeHead(500).end(), "site_unreachable"],
    ["a dropped connection", (_, response) => response.destroy(), "site_unreachable"],
  ])("%s", async (_, content, code) => {
    expect(await open(content)).toMatchObject({ ok: false, error: { code } });
    expect(await open("<p>Still working.</p>")).toMatchObject({ ok: true, text: "Still working." });
  });
});
