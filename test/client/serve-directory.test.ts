import { symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { serveDirectory } from "../../src/client/local/serve-directory.ts";
import { createUserProject } from "../support/doc-examples.ts";
import { startTestEnvironment } from "../support/test-environment.ts";

const { ambit } = await startTestEnvironment({ variables: { MODEL: "reader" } });

async function serve(files, path = "site") {
  const directory = createUserProject(files);
  const served = await serveDirectory(join(directory, path));
  onTestFinished(served.close);
  // Unlike fetch, this does not normalize the path.
  const getStatus = (target, headers) =>
    new Promise((resolve) =>
      get(served.origin, { path: target, headers }, (reply) => resolve(reply.resume().statusCode)),
    );
  return { ...served, directory, getStatus, fetchText: async (target) => (await fetch(served.origin + target)).text() };
}

test("answers from a directory with no index page and special characters in its file names", async () => {
  const name = "site/help & advice/café #1 <b>100%?.html";
  const { origin, startUrl, toFileUrl, directory } = await serve({
    [name]: "<h1>Refunds</h1><p>Refunds take 14 days at the café.</p>",
    "site/hours.html": "<p>We open at nine.</p>",
  });
  const run = await ambit.run({ question: "How long do refunds take?", origins: [origin], startUrl });
  expect(run.answer).toContain("Refunds take 14 days at the café.");
  expect(toFileUrl(run.sources[0].link)).toContain(`${pathToFileURL(join(directory, name))}#:~:text=`);
});

test("decodes each page in its declared or detected character set", async () => {
  const french = "Le café était déjà fermé à Noël, et la crème brûlée était épuisée.";
  const pages = {
    "undeclared.html": [`<p>${french} 日本`, `${french} 日本`],
    "late.html": [`<p>${"plain ".repeat(400)}</p><p>${french}`, french],
    "latin.html": [Buffer.from(`<meta charset="iso-8859-1"><p>${french}`, "latin1"), french],
    "undeclared-latin.html": [Buffer.from(`<p>${french}`, "latin1"), french],
    "japanese.htm": [
      Buffer.from('<META http-equiv=Content-Type content="text/html; charset=Shift_JIS"><p>\x93\xfa\x96\x7b', "latin1"),
      "日本",
    ],
    "wide.html": [Buffer.from(`\ufeff<p>${french}`, "utf16le"), french],
    "notes.md": [`# ${french}`, french],
    README: [french, french],
  };
  const { origin } = await serve(
    Object.fromEntries(Object.entries(pages).map(([name, [bytes]]) => [`site/${name}`, bytes])),
  );
  const session = await ambit.session({ origins: [origin] });
  for (const [name, [, expectedText]] of Object.entries(pages)) {
    await session.call("goto", { url: `${origin}/${name}` });
    expect((await session.call("read")).text, name).toContain(expectedText);
  }
  await session.close();
});

test("resolves symbolic links, index pages and both Unicode normalization forms", async () => {
  const { directory, fetchText, origin } = await serve({
    "site/guide/index.html": "Guide",
    "site/about.html": "About",
    [`site/${"é".normalize("NFD")}.html`]: "Accent",
    "shared/library.js": "Library",
  });
  symlinkSync("../shared", join(directory, "site/linked"));
  symlinkSync(".", join(directory, "site/loop"));
  symlinkSync("nowhere", join(directory, "site/dangling"));
  const paths = ["/guide", "/about", "/é.html", "/linked/library.js"];
  expect(await Promise.all(paths.map(fetchText))).toEqual(["Guide", "About", "Accent", "Library"]);
  expect((await fetch(`${origin}//guide?q=1`)).url).toBe(`${origin}/guide/?q=1`);
  const listed = [...(await fetchText("/")).matchAll(/href="\.\/(.*?)"/g)].map(([, href]) => href);
  expect(listed.sort()).toEqual(["about.html", "e%CC%81.html", "guide/index.html", "linked/library.js"]);
});

test("never serves hidden files or paths outside the root", async () => {
  const { directory, fetchText, getStatus } = await serve({
    "site/.env": "",
    "site/.git/config": "",
    ".ssh/key": "",
    outside: "",
  });
  symlinkSync("../.ssh/key", join(directory, "site/notes.txt"));
  for (const path of [
    "/.env",
    "/%2Egit/config",
    "/../outside",
    "/..%2Foutside",
    "/x%2F..%2F..%2Foutside",
    "/notes.txt",
    "/%zz",
    "/%00",
  ])
    expect(await getStatus(path), path).toBe(404);
  expect(await fetchText("/")).not.toContain("<li>");
  expect(await getStatus("/", { host: "another.example" })).toBe(403);
});

test("uses a single file as the start page, and does not list its directory", async () => {
  const files = { "site/my page.html": "Mine", "site/app.js": "Script", "site/more/private.txt": "" };
  const { startUrl, origin, fetchText, getStatus } = await serve(files, "site/my page.html");
  expect(startUrl).toBe(`${origin}/my%20page.html`);
  expect([await fetchText("/"), await fetchText("/app.js"), await getStatus("/more/")]).toEqual([
    "Mine",
    "Script",
    404,
  ]);
});
