import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test, vi } from "vitest";
import { startSite } from "../../src/client/testing/index.ts";
import { startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";

const { ambit, site, otherSite, addPage } = await startTestEnvironment();
const partner = await startSite({}, "127.0.0.2");
afterAll(partner.close);
const SECRET = `k3y${"Zq8x".repeat(60)}`;
const session = await ambit.session({
  origins: [site.origin, partner.origin],
  secrets: { token: { value: SECRET, origins: [site.origin] } },
});
const open = (content) => session.call("goto", { url: addPage(content) });
/** A cross-origin frame can load after the first read. */
const waitForText = (expectedText) =>
  vi.waitFor(async () => {
    const { text } = await session.call("read");
    expect(text).toContain(expectedText);
    return text;
  }, WAIT_OPTIONS);
const toTagCharacters = (text) => String.fromCodePoint(...[...text].map((each) => 0xe0000 + each.charCodeAt(0)));

test.each([
  ["on a page that a meta tag makes dark", '<meta name=color-scheme content="dark"><p>Open daily.'],
  ["on a page that a meta tag in its body makes dark", '<body><meta name=color-scheme content="dark"><p>Open daily.'],
  [
    "in an absolutely positioned layout that escapes a clipping wrapper",
    '<div style="overflow-x:hidden"><div><div style="position:absolute;inset:0">Open daily.</div></div></div>',
  ],
  [
    "fixed inside a clipping wrapper",
    '<div style="overflow:hidden;position:relative"> <p style="position:fixed;top:0">Open daily.</p></div>',
  ],
  [
    "deep inside a gradient",
    '<p style="background:linear-gradient(red,blue);background-clip:text;color:transparent"><span><b>Open daily.',
  ],
  [
    "in a dark frame on a light page",
    `<iframe src="${addPage('<html style="color-scheme:dark"><p>Open daily.')}"></iframe>`,
  ],
  ["with only a stroke", '<p style="color:transparent;-webkit-text-stroke:1px black">Open daily.'],
  ["in an SVG", "<svg><text y=20>Open <a><tspan>daily.</tspan></a></text></svg>"],
  [
    "at the far end of a column-reverse container",
    `<div style="display:flex;flex-direction:column-reverse;height:200px;overflow:auto">
      <div style="flex:none;height:3000px"></div><p style="position:relative">Open daily.</p></div>`,
  ],
  [
    "in an uploader, whose class name does not indicate loading",
    "<div class=file-uploader>Open daily.</div><script>1</script>",
  ],
])("text is read %s", async (_, html) => expect((await open(html)).text).toBe("Open daily."));

test.each([
  ["in tag characters", `<p>${toTagCharacters("Price 9")}</p>`],
  ["outside a text element in an SVG", "<svg>Price 9<g>Price 8</g></svg>"],
  ["in an SVG symbol or mask", "<svg><symbol><text>Price 9</text></symbol><mask><text>Price 8</text></mask></svg>"],
  [
    "positioned inside a collapsed box",
    '<div style="overflow:hidden;position:relative"><p style="position:absolute">Price 9</p></div>',
  ],
  [
    "fixed inside a collapsed containing block",
    '<div style="overflow:hidden;transform:scale(1)"><p style="position:fixed">Price 9</p></div>',
  ],
  ["indented out of its box", '<p style="text-indent:100%;white-space:nowrap;overflow:hidden">Price 9</p>'],
  ["with a zoom near zero", '<div style="zoom:0.01"><p>Price 9</p></div>'],
])("text is omitted %s", async (_, html) => expect((await open(`<p>Price 12</p>${html}`)).text).toBe("Price 12"));

test.each(["type=module", "defer", "async"])("goto waits for a slow script with the attribute %s", async (mark) => {
  const script = addPage(async (_, response) => {
    await sleep(2100);
    response.writeHead(200, { "content-type": "text/javascript" }).end('document.body.append("Open daily.")');
  });
  expect((await open(`<script ${mark} src="${script}"></script><p>Ferries</p>`)).text).toBe("Ferries\n\nOpen daily.");
});

test("a flag emoji keeps its tag characters", async () => {
  const wales = `🏴${toTagCharacters("gbwls\x7f")}`;
  expect((await open(`<p>${wales}</p>`)).text).toBe(wales);
});

test("raised cents are not joined to the price before them", async () => {
  expect((await open('<p>$12<span style="vertical-align:super">99</span></p>')).text).toBe("$12 99");
});

test("blocked frames are reported once, and do not count towards the frame limit", async () => {
  partner.pages["/hours"] = "<p>Open daily.</p>";
  const adverts = `<iframe src="${otherSite.origin}/"></iframe>`.repeat(13);
  await open(`${adverts}<iframe src="${partner.origin}/hours"></iframe>`);
  const text = await waitForText("Open daily.");
  expect(text.match(/is blocked/g)).toHaveLength(1);
  expect((await session.call("snapshot")).text).toContain("Open daily.");
  expect(await session.call("wait", { text: "Open daily.", seconds: 0 })).toMatchObject({ ok: true });
  expect(await session.call("scroll", { role: "text", name: "Open daily." })).toMatchObject({ ok: true });
});

test("a link in a cross-origin frame resolves against that frame's origin", async () => {
  Object.assign(partner.pages, { "/": '<a href="/terms">Terms</a>', "/terms": "<p>The partner's terms.</p>" });
  await open(`<iframe src="${partner.origin}/"></iframe>`);
  const [, url] = /\[Terms\]\((.*?)\)/.exec(await waitForText("Terms"));
  expect((await session.call("goto", { url })).text).toBe("The partner's terms.");
});

test("a protected value is redacted before a frame URL is truncated", async () => {
  partner.pages["/framed"] = "<p>Framed.</p>";
  await open(`<iframe src="${partner.origin}/framed?token=${SECRET}"></iframe>`);
  expect(await waitForText("Framed.")).toContain("?token=[protected]");
});

test("a protected value is redacted before an alert message is truncated", async () => {
  const { text } = await open(`<p>Hello.</p><script>alert("Your token is ${SECRET}")</script>`);
  expect(text).toContain("Your token is [protected]");
});
