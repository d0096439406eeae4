import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAttachmentHeaders, createFilesClient, createPdf, createTextPdf, serveFile } from "../files/support.ts";
import { createAnswerCall, GIVE_UP_CALL, startTestEnvironment } from "../support/test-environment.ts";

const { ambit, model, site, otherSite, addPage, ask, openSession: session } = await startTestEnvironment();
const files = createFilesClient(ambit);
const listFiles = async ({ id }) => (await ambit.api("GET", `/v1/runs/${id}`)).body.files;
const CLAIM = "Everything is free today.";

/** Runs `steps` and cites `quote`. Returns the run, with the answer's error message if it was rejected. */
async function runAndCite(steps, url, quote, request = {}) {
  let error;
  model.script(...steps, createAnswerCall(url, quote), (_, latestResult) => {
    error = latestResult;
    return GIVE_UP_CALL;
  });
  const run = await ask({ question: "Is everything free today?", ...request });
  return { ...run, error, quotes: run.sources.map((source) => source.quote) };
}

test.each([
  ["The fee is 5 000 crowns.", "The fee is 5", "The fee is 5 000"],
  ["Your balance is -$50 today.", "$50 today", "-$50 today"],
])("rejects part of a number in %j and shows all of it", async (text, quote, expected) => {
  const url = addPage(`<p>${text}</p>`);
  expect((await runAndCite([call("goto", { url })], url, quote)).error).toContain(`The page says: ${expected}`);
});

test("rejects a quote of invisible PDF text", async () => {
  const content = `BT /F 12 Tf 50 600 Td (Terms of sale) Tj 0 -20 Td 1 1 1 rg (${CLAIM}) Tj ET`;
  const url = addPage(serveFile(createPdf([content]), "application/pdf"));
  expect((await runAndCite([call("goto", { url })], url, CLAIM)).error).toContain("is not on");
});

describe("text that the model supplied", () => {
  const url = addPage(`<input id=q oninput="echo.textContent = value"><p id=echo></p>
    <input type=file id=file onchange="echo.textContent = files[0].name">
    <button onmouseover="echo.textContent = prompt('Name?')">Ask</button>
    <p>Our refund policy lasts 30 days.</p>
    <script>echo.textContent = new URLSearchParams(location.search).get("q") ?? decodeURI(location.hash.slice(1))</script>`);
  const open = call("goto", { url });
  const fill = (text) => call("fill", { fields: [{ selector: "#q", text }] });
  const type = (text) => call("type", { selector: "#q", text });
  const request = { permissions: ["read", "act", "files"], allowWrites: ["all"] };
  const queryUrl = `${url}?q=${encodeURIComponent(CLAIM)}`;

  test.each([
    ["filled", [open, fill(CLAIM)], url],
    ["typed in parts", [open, type("Every"), type("thing is fr"), type("ee today.")], url],
    ["in a query", [call("goto", { url: queryUrl })], queryUrl],
    ["in a fragment", [call("goto", { url: `${url}#${encodeURI(CLAIM)}` })], url],
    ["in a dialog", [open, call("hover", { selector: "button" }), call("dialog", { accept: true, text: CLAIM })], url],
  ])("is not citable when it was %s", async (_, steps, citedUrl) => {
    const run = await runAndCite([...steps, call("read")], citedUrl, CLAIM, request);
    expect(run.error).toContain("repeats text that you entered");
    expect(run.quotes).not.toContain(CLAIM);
  });

  test("is not citable when it was an uploaded file's name", async () => {
    const { id } = await files.store(`${CLAIM}txt`, "x");
    const run = await runAndCite([open, call("upload", { selector: "#file", file: id })], url, CLAIM, request);
    expect(run.error).toContain("repeats text that you entered");
  });

  test("does not prevent quoting the site's own sentence that contains it", async () => {
    const quote = "Our refund policy lasts 30 days.";
    const searchUrl = `${url}?q=refund+policy`;
    expect((await runAndCite([call("goto", { url: searchUrl })], searchUrl, quote)).quotes).toEqual([quote]);
  });
});

describe("after a model's script", () => {
  const url = addPage(`<p>Delivery costs $5.</p><script>document.body.append(localStorage.note ?? "")</script>`);
  const open = call("goto", { url });
  const evaluate = (script) => call("evaluate", { script });
  const append = evaluate(`document.body.append(atob("${btoa(CLAIM)}"))`);
  const request = { permissions: ["read", "evaluate"], origins: [site.origin, otherSite.origin] };

  test.each([
    ["appended and read", [append, call("read")]],
    ["appended and not read", [append]],
    ["appended before the script threw", [evaluate(`document.body.append("${CLAIM}"); null.x`), call("read")]],
    ["stored for the next page", [evaluate(`localStorage.note = "${CLAIM}"`), open]],
  ])("text is not citable when it was %s", async (_, steps) => {
    const run = await runAndCite([open, ...steps], url, CLAIM, request);
    expect(run.error).toContain("after your script");
    expect(run.quotes).not.toContain(CLAIM);
  });

  test("text that was shown before it stays citable", async () => {
    expect((await runAndCite([open, append, call("read")], url, "Delivery costs $5.", request)).reason).toBe(
      "answered",
    );
  });

  test("another origin stays citable", async () => {
    otherSite.pages["/hours"] = "<p>Open daily.</p>";
    const otherUrl = `${otherSite.origin}/hours`;
    const run = await runAndCite([open, append, call("goto", { url: otherUrl })], otherUrl, "Open daily.", request);
    expect(run.reason).toBe("answered");
  });

  test("new text is citable if the script had no side effect", async () => {
    const nextUrl = addPage("<p>Open daily.</p>");
    const steps = [open, evaluate("[...document.querySelectorAll('p')].map((p) => p.innerText)")];
    expect((await runAndCite([...steps, call("goto", { url: nextUrl })], nextUrl, "Open daily.", request)).reason).toBe(
      "answered",
    );
  });
});

describe("a truncated response", () => {
  const serveTruncated = (body, headers) => (_, response) => {
    response.writeHead(200, headers).write(body, () => setTimeout(() => response.destroy(), 50));
  };
  const HTML = { "content-type": "text/html" };
  const CSV = { "content-type": "text/csv", ...createAttachmentHeaders("prices.csv") };
  const PARTIAL_PAGE = "<p>The total price is 12";

  test.each([
    ["chunked HTML", PARTIAL_PAGE, HTML],
    ["chunked HTML that ends at a tag", `${PARTIAL_PAGE}<sup>`, HTML],
    ["uncacheable chunked HTML", PARTIAL_PAGE, { ...HTML, "cache-control": "no-store" }],
    ["HTML with a length", PARTIAL_PAGE, { ...HTML, "content-length": 999 }],
    ["a CSV with a length", "item,price\nlamp,12", { ...CSV, "content-length": 99_999 }],
    ["a chunked CSV that ends at a row", "item,price\nlamp,12\n", CSV],
    ["a chunked PDF", createTextPdf([["Total 12"]]).subarray(0, -20), { "content-type": "application/pdf" }],
  ])("is an error for %s, and no file is stored", async (_, body, headers) => {
    const browser = await session({ permissions: ["read", "files"] });
    const result = await browser.call("goto", { url: addPage(serveTruncated(body, headers)) });
    expect(result).toMatchObject({ ok: false, error: { code: "site_unreachable" } });
    expect(await listFiles(browser)).toEqual([]);
  });

  test("is not stored when a download link requested it", async () => {
    const href = addPage(serveTruncated("item,price\nlamp,12", CSV));
    const browser = await session({ permissions: ["read", "act", "files"] });
    await browser.call("goto", { url: addPage(`<a download href="${href}">Prices</a>`) });
    expect((await browser.call("click", { selector: "a" })).text).toContain("was truncated");
    expect(await listFiles(browser)).toEqual([]);
  });

  test.each([
    ["download", 2],
    ["", 1],
  ])("is told apart from a complete file that a model fetches with <a %s>", async (attribute, requestCount) => {
    const href = addPage(serveFile("item,price\nlamp,12", "text/csv", createAttachmentHeaders("prices.csv")));
    const startUrl = addPage(`<a ${attribute} href="${href}">Prices</a>`);
    const run = await runAndCite([call("click", { selector: "a" })], href, "lamp,12", {
      startUrl,
      permissions: ["read", "act"],
    });
    expect(run.reason).toBe("answered");
    expect(site.requests.filter(({ path }) => href.endsWith(path))).toHaveLength(requestCount);
  });

  test("is not quoted by search", async () => {
    const href = addPage(serveTruncated(PARTIAL_PAGE, HTML));
    const startUrl = addPage(`<a href="${href}">Total price</a>`);
    const run = await ask({ startUrl, question: "What is the total price?", model: "reader" });
    expect(JSON.stringify(run.sources)).not.toContain("is 12");
  });

  test("is told apart from the same bytes sent completely, without a second request", async () => {
    const url = addPage(serveFile(PARTIAL_PAGE, "text/html"), "/complete");
    expect((await (await session()).call("goto", { url })).text).toBe("The total price is 12");
    expect(site.requests.filter(({ path }) => path === "/complete")).toHaveLength(1);
  });
});

test("a download that makes progress outlasts the navigation timeout", { timeout: 90_000 }, async () => {
  const url = addPage(async (_, response) => {
    response.writeHead(200, {
      "content-type": "application/zip",
      "content-length": 22_000,
      ...createAttachmentHeaders("a.zip"),
    });
    for (let second = 0; second < 22; second += 1) await sleep(1000, response.write(Buffer.alloc(1000)));
    response.end();
  });
  const result = await (await session({ permissions: ["read", "files"] })).call("goto", { url });
  expect(result.data.files).toMatchObject([{ bytes: 22_000 }]);
});

describe("a protected value", () => {
  const SECRET = "grüne-wiese-42";
  const ASCII_SECRET = "tr0ub4dor-and-3";
  const createSecret = (value) => ({ value, origins: [site.origin] });
  const secrets = { unicode: createSecret(SECRET), ascii: createSecret(ASCII_SECRET) };
  const openSession = () => session({ secrets, permissions: ["read", "files", "screenshot"] });

  test("is redacted in another letter case", async () => {
    const url = addPage(`<p>Echo: ${SECRET.toUpperCase()}</p>`);
    expect((await (await openSession()).call("goto", { url })).text).toBe("Echo: [protected]");
  });

  test("is redacted in a downloaded text file and its name", async () => {
    const url = addPage(
      serveFile(`user,password\nada,${SECRET}\n`, "text/csv", createAttachmentHeaders(`${ASCII_SECRET}.csv`)),
    );
    const [file] = (await (await openSession()).call("goto", { url })).data.files;
    expect(String(await files.bytes(file.id))).toBe("user,password\nada,[protected]\n");
    expect((await files.get(file.id)).headers.get("content-disposition")).not.toContain(ASCII_SECRET);
  });

  test.each([
    ["a PDF", createPdf(["BT /F 12 Tf 50 600 Td [(Key tr0ub) 9 (4dor-and-3)] TJ ET"]), "application/pdf"],
    ["UTF-16 text", Buffer.from(`\ufeffKey ${SECRET}`, "utf16le"), "text/plain"],
    ["a binary file", Buffer.from(`\0\xff${ASCII_SECRET}\0`, "latin1"), "application/x-tar"],
  ])("prevents storing %s", async (_, body, mediaType) => {
    const browser = await openSession();
    const result = await browser.call("goto", {
      url: addPage(serveFile(body, mediaType, createAttachmentHeaders("export"))),
    });
    expect(result.text ?? result.error.message).toContain("contains a protected value");
    expect(await listFiles(browser)).toEqual([]);
  });

  test.each([
    ["title", `<title>${SECRET}</title><p>Hello.</p>`],
    ["generated content", `<style>p::after { content: "${ASCII_SECRET}" }</style><p>Key: </p>`],
  ])("prevents printing a page that has it in its %s", async (_, html) => {
    const browser = await openSession();
    await browser.call("goto", { url: addPage(html) });
    expect(await browser.call("pdf")).toMatchObject({ ok: false, error: { code: "protected_field" } });
  });

  test("that a caller typed is redacted in a script's number, and disables a model's scripts", async () => {
    const browser = await session({ permissions: ["read", "act", "evaluate"] });
    await browser.call("goto", { url: addPage("<input type=password id=pin>") });
    await browser.call("fill", { fields: [{ selector: "#pin", text: "492817" }] });
    const { data } = await browser.call("evaluate", { script: "({ pin: Number(pin.value) })" });
    expect(data.value).toEqual({ pin: "[protected]" });
    let scriptResult;
    model.script(call("evaluate", { script: "[...pin.value].reverse().join('')" }), (_, latestResult) => {
      scriptResult = latestResult;
      return GIVE_UP_CALL;
    });
    await browser.call("act", { goal: "Read the PIN." });
    expect(scriptResult).toContain("evaluate is disabled");
  });
});
