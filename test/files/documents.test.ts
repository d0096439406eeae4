import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { createAttachmentHeaders, createTextPdf, serveFile } from "./support.ts";

const { ambit, model, site, origins, addPage, ask } = await startTestEnvironment();
const session = await ambit.session({ origins });
const open = (...served) => session.call("goto", { url: addPage(serveFile(...served)) });

const FACT = "The gate code is 4471.";
const PDF = createTextPdf([["Annual report"], ["Facilities", FACT]]);
const PDF_TEXT = `# [Page 1]\n\nAnnual report\n\n# [Page 2]\n\nFacilities\n\n${FACT}`;

describe("a PDF", () => {
  test.each([
    ["inline", "application/pdf", {}],
    ["as an attachment", "application/pdf", createAttachmentHeaders("report.pdf")],
    ["under a type that says nothing", "application/octet-stream", {}],
  ])("is read %s, with one request", async (_, type, headers) => {
    const result = await open(PDF, type, headers);
    expect(result).toMatchObject({ ok: true, text: PDF_TEXT });
    expect(site.requests.filter(({ path }) => result.url.endsWith(path))).toHaveLength(1);
  });

  test("of 300 pages is searched and cited by page", async () => {
    const createFiller = (number) =>
      Array.from({ length: 40 }, (_, line) => `Line ${line} of sheet ${number} is filler.`);
    const url = addPage(
      serveFile(
        createTextPdf(Array.from({ length: 300 }, (_, at) => [...createFiller(at), at === 286 ? FACT : "End."])),
        "application/pdf",
      ),
    );
    const sources = [FACT, "Line 3 of sheet 199 is filler."].map((quote) => ({ url, quote }));
    model.script(call("goto", { url, focus: "gate code" }), call("answer", { answer: "4471", sources }));
    expect((await ask()).sources).toMatchObject([
      { url, quote: FACT, page: 287, link: `${url}#page=287` },
      { page: 200 },
    ]);
  });

  test("is read from the page in its URL fragment", async () => {
    const { text } = await session.call("goto", { url: `${addPage(serveFile(PDF, "application/pdf"))}#page=2` });
    expect(text).toBe(`# [Page 2]\n\nFacilities\n\n${FACT}`);
  });

  test.each([
    ["that is the start page", (url) => url],
    ["behind a link", (url) => addPage(`<p>Documents.</p><a href="${url}">Gate code and facilities</a>`)],
  ])("%s is found and cited by the reader", async (_, startAt) => {
    const url = addPage(serveFile(PDF, "application/pdf", createAttachmentHeaders("report.pdf")), "/report.pdf");
    const startUrl = startAt(url);
    const run = await ask({ question: "What is the gate code?", startUrl, model: "reader" });
    expect(run.sources[0]).toMatchObject({ url, page: 2, quote: expect.stringContaining(FACT) });
  });

  test("at a blob: URL is read by a run without the act permission", async () => {
    const url = addPage(`<a id=link>Report</a><script>link.href = URL.createObjectURL(
      new Blob([Uint8Array.fromBase64("${PDF.toString("base64")}")], { type: "application/pdf" }))</script>`);
    const follow = (_, latest) => call("goto", { url: /\((blob:.*?)\)/.exec(latest)[1] });
    model.script(call("goto", { url }), follow, createAnswerCall(url, FACT));
    expect((await ask()).sources).toMatchObject([{ url, quote: FACT, page: 2 }]);
  });

  test.each(["iframe", "embed"])("in an %s is reported in a notice", async (tag) => {
    const src = addPage(serveFile(PDF, "application/pdf"));
    let { text } = await session.call("goto", {
      url: addPage(`<${tag} src="${src}" type="application/pdf"></${tag}>`),
    });
    // Under load it can arrive after the first read, and is then reported with the next result.
    const getTextSoFar = async () => (text += (await session.call("read")).text);
    await expect.poll(getTextSoFar, WAIT_OPTIONS).toContain(`embeds a document, which goto can open: ${src}`);
  });

  test("has markup in its text escaped", async () => {
    const markup = '<img src="/seen"><script>fetch("/seen")</script>';
    expect((await open(createTextPdf([[markup]]), "application/pdf")).text).toContain(markup);
    expect(site.requests.map(({ path }) => path)).not.toContain("/seen");
  });
});

describe("text", () => {
  test.each(["text/plain", "text/markdown", "application/json", "text/csv", "text/html"])(
    "as an attachment of %s is read",
    async (type) => {
      expect((await open("<b>Zoë</b>,4", type, createAttachmentHeaders("data"))).text).toContain("<b>Zoë</b>,4");
    },
  );

  test.each([
    ["declared", "text/csv; charset=Shift_JIS", Buffer.from([0x93, 0xfa, 0x96, 0x7b])],
    ["marked by a byte-order mark", "text/csv", Buffer.from("\ufeff日本", "utf16le")],
    ["undeclared UTF-8", "application/json", Buffer.from("日本")],
  ])("in a character set that is %s is decoded", async (_, type, bytes) => {
    expect((await open(bytes, type)).text).toBe("```\n日本\n```");
  });

  test("is searched and cited near the end of a long file", async () => {
    const url = addPage(
      serveFile(`${"id,filler\r\n".repeat(20_000)}${FACT}\r\n`, "text/csv", createAttachmentHeaders("rows.csv")),
    );
    model.script(call("goto", { url, focus: "gate code" }), createAnswerCall(url, FACT));
    expect((await ask()).sources).toMatchObject([{ url, quote: FACT }]);
    expect(JSON.stringify(model.requests[1].messages.at(-1))).toContain(FACT);
  });
});

test.each([
  ["another type", "PK", "application/zip", /\(application\/zip\) was not read.*"files" permission/],
  ["a damaged PDF", "%PDF-1.4 and no more", "application/pdf", /\(application\/pdf\) was not read. It is corrupt/],
  ["a PDF without text", createTextPdf([[]]), "application/pdf", /was not read. It contains no text/],
])("reports %s as not read, and stays on the page", async (_, body, type, message) => {
  await session.call("goto", { url: site.origin });
  expect((await open(body, type)).error.message).toMatch(message);
  expect((await session.call("read")).text).toBe("Welcome.");
});

test("reports a PDF without a type or a name instead of showing an empty page", async () => {
  expect((await open(PDF)).text).toContain("(application/pdf) was not read");
});

test("reports an image as not read", async () => {
  expect((await open("GIF89a", "image/gif")).text).toContain("(image/gif) is an image, and was not read");
});
