import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, createRedirect, startTestEnvironment } from "../support/test-environment.ts";
import { createAttachmentHeaders, createFilesClient, createTextPdf, hashBytes, serveFile } from "./support.ts";

const { ambit, model, site, otherSite, origins, addPage, ask } = await startTestEnvironment();
const files = createFilesClient(ambit);
const session = await ambit.session({ origins, permissions: ["read", "act", "files"] });

const FACT = "The gate code is 4471.";
const PDF = createTextPdf([["Annual report"], [FACT]]);
const BLOB = `window.URL.createObjectURL(new Blob([Uint8Array.fromBase64('${PDF.toString("base64")}')], { type: 'application/pdf' }))`;
const inline = addPage(serveFile(PDF, "application/pdf"));
const attachment = addPage(serveFile(PDF, "application/pdf", createAttachmentHeaders("report.pdf")));
const slow = addPage((request, response) =>
  sleep(500).then(() => serveFile(PDF, "application/pdf")(request, response)),
);
const createButton = (script) => `<button id=get onclick="${script}">Get</button>`;
const createLink = (href, more = "") => `<a id=get href="${href}" ${more}>Get</a>`;

async function click(content) {
  const url = addPage((_, response) => {
    response.setHeader("content-security-policy", "connect-src 'self'");
    return content;
  });
  await session.call("goto", { url });
  return { from: url, ...(await session.call("click", { selector: "#get" })) };
}

describe("with the files permission", () => {
  test.each([
    ["an attachment", createLink(attachment)],
    ["an attachment in a new tab", createLink(attachment, "target=_blank")],
    ["a download link that is slow and redirects", createLink(addPage(createRedirect(slow)), 'download="report.pdf"')],
    ["a form's result", `<form method=post action="${attachment}"><button id=get>Get</button></form>`],
    ["a hidden frame", `<iframe hidden name=sink></iframe>${createLink(attachment, "target=sink")}`],
    [
      "a blob that is revoked at once",
      createButton(
        `const a = document.createElement('a'); a.href = ${BLOB}; a.download = 'report.pdf'; a.click(); window.URL.revokeObjectURL(a.href)`,
      ),
    ],
    ["a blob that the page goes to", createButton(`location = ${BLOB}`)],
    ["a data address", createLink(`data:application/pdf;base64,${PDF.toString("base64")}`, 'download="report.pdf"')],
  ])("stores and reads %s, and stays on the page", async (_, content) => {
    const { from, url, text, data } = await click(content);
    expect(text).toContain(FACT);
    expect(url).toBe(from);
    expect(data.files).toMatchObject([{ name: expect.stringMatching(/\.pdf$/), mediaType: "application/pdf" }]);
    expect(hashBytes(await files.bytes(data.files[0].id))).toBe(hashBytes(PDF));
  });

  test("a blob that opens in a new tab is read there, and closing that returns to the page", async () => {
    const { from, text, data } = await click(createButton(`window.open(${BLOB})`));
    expect([text, data.files.length]).toEqual([expect.stringContaining(FACT), 1]);
    expect(await session.call("read")).toMatchObject({ text: expect.stringContaining(FACT), data: {} });
    const { id } = (await session.call("tabs")).data.tabs.find(({ current }) => current);
    expect(await session.call("tabs", { close: id })).toMatchObject({
      url: from,
      text: expect.stringContaining("Get"),
    });
  });

  test("limits the number of downloads per call", async () => {
    const flood =
      "for (let n = 0; n < 30; n++) Object.assign(document.createElement('a'), { href: 'data:a/b,x', download: n }).click()";
    const { text, data } = await click(createButton(flood));
    expect([text, data.files.length]).toEqual([expect.stringContaining("The rest were dropped"), 20]);
  });

  test("stores a PDF that opens in the tab", async () => {
    expect(await click(createLink(inline))).toMatchObject({ url: inline, data: { files: [{ bytes: PDF.length }] } });
  });

  test("opens a long download in the newest tab", async () => {
    const rows = addPage(serveFile(`${"a,b\n".repeat(3000)}${FACT}`, "text/csv", createAttachmentHeaders("rows.csv")));
    expect((await click(createLink(rows))).text).toContain("select the newest");
    const { id } = (await session.call("tabs")).data.tabs.at(-1);
    expect((await session.call("tabs", { select: id })).url).toBe(rows);
    expect((await session.call("read")).text).toContain(FACT);
    expect(site.requests.filter(({ path }) => rows.endsWith(path))).toHaveLength(1);
  });

  test("stores a file of the maximum size intact, and rejects a larger one", async () => {
    const bytes = randomBytes(25_000_001);
    const zip = (body) => addPage(serveFile(body, "application/zip", createAttachmentHeaders("all.zip")));
    const { text, data } = await session.call("goto", { url: zip(bytes.subarray(1)) });
    expect(text).toMatch(/all.zip \(application\/zip\). Not read/);
    expect(hashBytes(await files.bytes(data.files[0].id))).toBe(hashBytes(bytes.subarray(1)));
    expect((await session.call("goto", { url: zip(bytes) })).error.message).toContain("larger than 25000000 bytes");
  });

  test("reports a failed download, and never starts one from a disallowed origin", async () => {
    expect((await click(createLink("/gone.zip", "download"))).text).toContain("HTTP 404");
    const away = await click(createLink(addPage(createRedirect(`${otherSite.origin}/a.zip`)), "download"));
    expect([away.data?.files, otherSite.requests]).toEqual([undefined, []]);
  });
});

test("without the files permission a download is read and cited, and nothing is saved", async () => {
  const startUrl = addPage(createLink(attachment));
  model.script(call("click", { selector: "#get" }), createAnswerCall(attachment, FACT));
  const run = await ask({ startUrl, permissions: ["read", "act"] });
  expect(run).toMatchObject({ files: [], sources: [{ url: attachment, page: 2 }] });
});
