import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serveDirectory } from "../../src/client/local/serve-directory.ts";
import { call, startSite } from "../../src/client/testing/index.ts";
import { createTextPdf, serveFile } from "../files/support.ts";
import {
  createAnswerCall,
  createRedirect,
  GIVE_UP_CALL,
  startTestEnvironment,
  WAIT_OPTIONS,
} from "../support/test-environment.ts";

const { ambit, model, otherSite } = await startTestEnvironment();

const QUESTION = "How long is the kettle warranty?";
const FACT = "The kettle warranty lasts three years.";
const renderLinks = (...paths) => paths.map((path) => `<li><a href="${path}">${path.replace(/\W/g, " ")}</a>`).join("");
const respondWith = (code, headers) => (_, response) => void response.writeHead(code, headers).end("<p>No.</p>");
const getRequestedPaths = (site) => site.requests.map(({ path }) => path);

async function startTestSite(pages) {
  const site = await startSite(pages);
  onTestFinished(() => site.close());
  return site;
}

/** Creates a start page that links to `count` slow pages, and tracks their peak number of concurrent requests. */
function createSlowPages(count) {
  const paths = Array.from({ length: count }, (_, n) => `/p${n}`);
  let [open, peak] = [0, 0];
  const respondSlowly = async () => {
    peak = Math.max(peak, ++open);
    await sleep(30);
    open -= 1;
    return "<p>Nothing of interest.</p>";
  };
  return {
    pages: { "/": renderLinks(...paths), ...Object.fromEntries(paths.map((path) => [path, respondSlowly])) },
    getPeakConcurrency: () => peak,
  };
}

const runReader = (site, request = {}) =>
  ambit.run({ question: QUESTION, origins: [site.origin], model: "reader", ...request });

async function search(site, request = {}) {
  const session = await ambit.session({ origins: [site.origin], ...request });
  onTestFinished(() => session.close());
  return session.call("search", { query: QUESTION });
}

describe("search", () => {
  test("puts the evidence from a large site in the first model request, at a bounded cost", async () => {
    const products = Array.from({ length: 5000 }, (_, n) => `/products/item-${n}`);
    const site = await startTestSite({
      "/": `<h1>Shop</h1><ul>${renderLinks(...products, "/help")}</ul>`,
      "/help": `<h1>Help</h1><ul>${renderLinks("/help/delivery", "/help/warranty")}</ul>`,
      "/help/warranty": `<title>Warranty</title><h2>Toasters</h2><p>One year.</p><h2>Kettles</h2><p>Covered for three years.</p>
        <p style="display:none">The kettle warranty is void.</p>`,
    });
    model.script(createAnswerCall(`${site.origin}/help/warranty`, "Covered for three years."));
    const run = await ambit.run({ question: QUESTION, origins: [site.origin] });
    expect(run).toMatchObject({ status: "completed", usage: { modelCalls: 1 } });
    expect(run.usage.pages).toBeLessThan(60);
    const sent = model.requests[0].messages.at(-1).content;
    expect(sent).toContain(`# Warranty ${site.origin}/help/warranty\n`);
    expect(sent).toContain("## Kettles\nCovered for three years.");
    expect(sent).not.toContain("void");
  });

  test("obeys robots.txt, and follows no link that has side effects or leaves the allowed origins", async () => {
    const site = await startTestSite({
      "/robots.txt": serveFile("User-agent: *\nDisallow: /private\nDisallow: /$", "text/plain"),
      "/": `<ul>${renderLinks("/private/kettle-warranty", "/logout", "/kettle/7/delete", "/w?action=unsubscribe", "/open")}</ul>
        <a href="/a" data-method="post">Kettle</a> <a href="/b" rel="nofollow">Kettle</a> <a href="/c" download>Kettle</a>
        <a href="/d">Sign out</a> <a href="${otherSite.origin}/kettle-warranty">Kettle warranty</a>`,
      "/open": "<p>Nothing of interest.</p>",
    });
    expect(await search(site)).toMatchObject({
      ok: true,
      data: { pages: 2, caveat: expect.stringContaining("robots.txt") },
    });
    const requestedPaths = getRequestedPaths(site).filter((path) => path !== "/favicon.ico");
    expect(requestedPaths.sort()).toEqual(["/", "/llms.txt", "/open", "/robots.txt", "/sitemap.xml"]);
    expect(otherSite.requests).toEqual([]);
  });

  test("finds pages through llms.txt, a sitemap index, a text file and a second origin", async () => {
    const other = await startTestSite({ "/": "<p>The kettle warranty covers limescale.</p>" });
    const site = await startTestSite({
      "/": "<p>Welcome.</p>",
      "/llms.txt": serveFile("# Shop\n- [Terms](/terms.txt): the kettle warranty", "text/plain"),
      "/terms.txt": serveFile("The kettle warranty needs a receipt.", "text/plain"),
      "/kettle-warranty": `<p>${FACT}</p>`,
    });
    const serveSitemap = (root, entry, path) =>
      serveFile(
        `<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><${entry}><loc>${site.origin}${path}</loc></${entry}></${root}>`,
        "application/xml",
      );
    site.pages["/sitemap.xml"] = serveSitemap("sitemapindex", "sitemap", "/pages.xml");
    site.pages["/pages.xml"] = serveSitemap("urlset", "url", "/kettle-warranty");
    const session = await ambit.session({ origins: [site.origin, other.origin] });
    onTestFinished(() => session.close());
    const { text } = await session.call("search", { query: "kettle warranty years receipt limescale" });
    for (const found of [FACT, "needs a receipt", "covers limescale"]) expect(text).toContain(found);
  });

  test("renders pages whose text and links come from a script, hash routes included", async () => {
    const views = {
      "/": renderLinks("/support"),
      "/support": renderLinks("#/care"),
      "/support#/care": `<p>${FACT}</p>`,
    };
    const shell = `<main></main><script>(onhashchange = () => { document.querySelector("main").innerHTML =
      ${JSON.stringify(views)}[location.pathname + location.hash] })()</script>`;
    const site = await startTestSite({ "/": shell, "/support": shell });
    expect(await runReader(site)).toMatchObject({ answer: FACT, sources: [{ url: `${site.origin}/support#/care` }] });
  });

  test("renders a page whose script adds the answer to other text", async () => {
    const site = await startTestSite({
      "/": renderLinks("/kettle-warranty"),
      "/kettle-warranty": `<p>${"We sell things for the home. ".repeat(20)}</p><script>document.write(atob("${btoa(FACT)}"))</script>`,
    });
    expect((await search(site)).text).toContain(FACT);
  });

  test("reads a linked PDF, and is not blocked by an endless response", async () => {
    const respondEndlessly = (_, response) => {
      response.writeHead(200, { "content-type": "text/plain" });
      const chunk = Buffer.from("more ".repeat(800_000));
      const writeChunks = () => {
        while (response.write(chunk));
      };
      response.on("drain", writeChunks);
      writeChunks();
    };
    const pdf = serveFile(createTextPdf([["Terms"], [FACT]]), "application/pdf");
    const site = await startTestSite({
      "/": renderLinks("/endless", "/terms"),
      "/endless": respondEndlessly,
      "/terms": pdf,
    });
    expect(await runReader(site)).toMatchObject({ sources: [{ url: `${site.origin}/terms`, quote: FACT, page: 2 }] });
  });

  test("with a saved login, reads only the start page automatically, and otherwise one page at a time", async () => {
    const { pages, getPeakConcurrency } = createSlowPages(8);
    const site = await startTestSite(pages);
    const storageState = { cookies: [{ name: "session", value: "1", domain: "127.0.0.1", path: "/" }], origins: [] };
    await ambit.api("PUT", "/v1/profiles/member", { origins: [site.origin], storageState });
    expect(await runReader(site, { profile: "member" })).toMatchObject({ reason: "not_found", usage: { pages: 1 } });
    expect(await search(site, { profile: "member" })).toMatchObject({ data: { pages: 9 } });
    expect(getPeakConcurrency()).toBe(1);
    expect(site.requests.find(({ path }) => path === "/p7").headers.cookie).toBe("session=1");
  });

  test("makes at most six concurrent requests and uses at most two thirds of the remaining pages", async () => {
    const { pages, getPeakConcurrency } = createSlowPages(60);
    const site = await startTestSite(pages);
    const run = await runReader(site, { limits: { pages: 45 } });
    expect(run).toMatchObject({ status: "blocked", reason: "not_found", usage: { pages: 30 } });
    expect(getPeakConcurrency()).toBeLessThanOrEqual(6);
  });

  test("with one page left reads the start page, and with none fails without ending the run", async () => {
    const site = await startTestSite({ "/": `<p>${FACT}</p>${renderLinks("/more")}`, "/more": "More." });
    const session = await ambit.session({ origins: [site.origin], limits: { pages: 1 } });
    onTestFinished(() => session.close());
    await session.call("goto", { url: `${site.origin}/more` });
    expect(await session.call("search", { query: QUESTION })).toMatchObject({ error: { code: "limit_exceeded" } });
    expect(await session.call("read")).toMatchObject({ text: "More." });
    expect(await runReader(site, { limits: { pages: 1 } })).toMatchObject({ answer: FACT });
  });

  test("waits for the Retry-After delay", async () => {
    const times = [];
    const site = await startTestSite({
      "/": renderLinks("/kettle-warranty"),
      "/kettle-warranty": (request, response) =>
        times.push(Date.now()) === 1 ? respondWith(429, { "retry-after": "1" })(request, response) : `<p>${FACT}</p>`,
    });
    expect((await search(site)).text).toContain(FACT);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(950);
  });

  test("finds text at the end of the first and last of ten very large pages", async () => {
    const facts = { 0: "The heron code is 4417.", 9: "The walrus code is 9023." };
    const filler = `<p>${"Ordinary 🦊🦊 words 🌍 fill this line. ".repeat(250)}</p>`.repeat(95);
    const renderLargePage = (n) =>
      `<meta charset=utf-8>${filler}<p>${facts[n] ?? "The end."}</p><a href="/${n + 1}">Next</a>`;
    const site = await startTestSite(
      Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`/${n}`, renderLargePage(n)])),
    );
    const sources = Object.entries(facts).map(([n, quote]) => ({ url: `${site.origin}/${n}`, quote }));
    model.script(call("answer", { answer: "4417 and 9023", sources }));
    const run = await ambit.run({
      question: "What are the heron code and the walrus code?",
      origins: [site.origin],
      startUrl: `${site.origin}/0`,
    });
    expect(run).toMatchObject({ status: "completed", sources, usage: { modelCalls: 1 } });
    const sent = model.requests[0].messages.at(-1).content;
    expect(sent.isWellFormed()).toBe(true);
    expect(sent).toContain("goto it with focus");
    expect(Buffer.byteLength(sent)).toBeLessThan(10_000);
  });
});

describe("an unreadable site is not reported as not_found", () => {
  const challenge = "<title>Just a moment</title><p>Verify you are human.</p><script>1</script>";

  test.each([
    ["a start page that is down", { "/": respondWith(503) }, "site_unreachable", "HTTP 503"],
    ["a bot check", { "/": challenge }, "site_blocked", "bot check"],
    [
      "bot checks behind the start page",
      { "/": renderLinks("/a", "/b"), "/a": challenge, "/b": challenge },
      "site_blocked",
      "bot check",
    ],
    [
      "a high-scoring page that is down",
      { "/": renderLinks("/a", "/kettle-warranty"), "/a": "A.", "/kettle-warranty": respondWith(502) },
      "site_unreachable",
      "HTTP 502",
    ],
    [
      "a robots.txt that is down",
      { "/": renderLinks("/a"), "/robots.txt": respondWith(500) },
      "site_unreachable",
      "robots.txt",
    ],
    [
      "a redirect to an unlisted origin",
      { "/": createRedirect(otherSite.origin) },
      "site_unreachable",
      otherSite.origin,
    ],
    ["a site with no pages", {}, "site_unreachable", "HTTP 404"],
    ["a shell that never loads", { "/": "<p>Loading…</p><script>1</script>" }, "site_unreachable", "never finished"],
  ])("%s", async (_, pages, reason, message) => {
    expect(await runReader(await startTestSite(pages))).toMatchObject({
      reason,
      message: expect.stringContaining(message),
    });
  });

  test("even when a model gives up", async () => {
    const site = await startTestSite({ "/": createRedirect(otherSite.origin) });
    model.script(GIVE_UP_CALL);
    expect(await ambit.run({ question: QUESTION, origins: [site.origin] })).toMatchObject({
      reason: "site_unreachable",
    });
  });

  test("but a start page that is missing does not stop the search", async () => {
    const site = await startTestSite({ "/": renderLinks("/warranty"), "/warranty": `<p>${FACT}</p>` });
    expect(await runReader(site, { startUrl: `${site.origin}/gone` })).toMatchObject({ answer: FACT });
  });
});

describe("the reader", () => {
  test("answers from the sample site, quoting a row with its header row", async () => {
    const site = await serveDirectory("examples/sample-site");
    onTestFinished(() => site.close());
    const { answer, sources } = await runReader(site, { question: "When is the last ferry back on Sunday?" });
    expect(answer).toBe("Timetable\nDays | First ferry | Last ferry back\nSunday | 09:00 | 18:20");
    expect(sources[0]).toMatchObject({ url: `${site.origin}/#/timetable`, quote: "Sunday 09:00 18:20" });
  });

  test("returns not_found when the site covers only another subject", async () => {
    const run = await runReader(await startTestSite({ "/": `<p>${FACT}</p>` }), {
      question: "How long is the warranty at Brindle?",
    });
    expect(run).toMatchObject({ status: "blocked", reason: "not_found" });
    expect(run.answer).toBeUndefined();
  });

  test("resumes after a restart", async () => {
    const site = await startTestSite({ "/": () => {} });
    const { body } = await ambit.api("POST", "/v1/runs", {
      question: QUESTION,
      origins: [site.origin],
      model: "reader",
    });
    await vi.waitFor(() => expect(getRequestedPaths(site)).toContain("/"), WAIT_OPTIONS);
    site.pages["/"] = `<p>${FACT}</p>`;
    await ambit.restart();
    expect(await ambit.wait(body.id)).toMatchObject({ status: "completed", answer: FACT });
  });
});
