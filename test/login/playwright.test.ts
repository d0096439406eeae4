import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../../src/client/local/browser.ts";
import { OFFLINE_FLAGS } from "../../src/client/testing/start-ambit.ts";
import { startTestEnvironment } from "../support/test-environment.ts";

const { ambit, site, origins, addPage } = await startTestEnvironment();

const OPEN_DATABASE_SCRIPT = `const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const opening = indexedDB.open("app", 3);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("loose");
    opening.result.createObjectStore("users", { keyPath: "id" }).createIndex("byName", ["name", "id"], { unique: true });
  };
  const database = await done(opening);
  const store = (name) => database.transaction(name, "readwrite").objectStore(name);`;

const writerUrl = addPage((_, response) => {
  response.setHeader("set-cookie", ["plain=1; HttpOnly; Max-Age=9999", "chip=2; Secure; SameSite=None; Partitioned"]);
  return `<script type=module>${OPEN_DATABASE_SCRIPT}
    const rich = { at: new Date(5), bytes: new Uint16Array([1, 2]), tags: new Map([["a", new Set([3n])]]), none: NaN };
    rich.self = rich;
    await done(store("loose").put(rich, new Date(7)));
    await done(store("users").put({ id: 1, name: "first" }));
    localStorage.theme = "dark";
    document.body.append("Filled.");</script>`;
});

const readerUrl = addPage(
  ({ headers }) => `<script type=module>${OPEN_DATABASE_SCRIPT}
    const { at, bytes, tags, none, self } = await done(store("loose").get(new Date(7)));
    const user = await done(store("users").index("byName").get(["first", 1]));
    const cookies = "${headers.cookie}".split("; ").sort();
    document.body.append([...cookies, +at, bytes[1], ...tags.get("a"), none, self.self === self, user.name, localStorage.theme].join(" "));
    </script>`,
);
const EXPECTED_TEXT = "chip=2 plain=1 5 2 3 NaN true first dark";

test("round-trips a Playwright storageState through a run, and reports the entries that it cannot store", async () => {
  const browser = await chromium.launch({ executablePath: findBrowser(), args: OFFLINE_FLAGS });
  onTestFinished(() => browser.close());
  const source = await browser.newPage();
  await source.goto(writerUrl);
  await source.getByText("Filled.").waitFor();
  const storageState = { ...(await source.context().storageState({ indexedDB: true })), userAgent: "Saved/1.0" };
  await ambit.api("PUT", "/v1/profiles/app", { origins, storageState });

  const session = await ambit.session({ profile: "app" });
  await session.call("goto", { url: readerUrl });
  await session.call("wait", { text: "dark" });
  expect((await session.call("read")).text).toBe(EXPECTED_TEXT);
  expect(site.requests.findLast(({ path }) => readerUrl.endsWith(path)).headers["user-agent"]).toBe("Saved/1.0");
  const addKeyUrl = addPage(`<script type=module>${OPEN_DATABASE_SCRIPT}
    await done(store("loose").put(await crypto.subtle.generateKey({ name: "AES-GCM", length: 128 }, false, ["encrypt"]), "key"));
    await done(store("users").put({ id: 2, name: "second" }));
    document.body.append("Added.");</script>`);
  await session.call("goto", { url: addKeyUrl });
  await session.call("wait", { text: "Added." });
  await session.close();

  const exported = (await ambit.api("GET", "/v1/profiles/app/export")).body;
  expect(exported.cookies).toEqual(expect.arrayContaining(storageState.cookies));
  expect(exported.cookies.find(({ name }) => name === "chip").partitionKey).toBeDefined();
  expect(exported.origins[0].indexedDB[0].stores[1].records).toHaveLength(2);
  expect((await ambit.api("GET", "/v1/profiles/app")).body.notKept).toEqual([expect.stringContaining("CryptoKey")]);
  const target = await browser.newPage({ storageState: exported });
  await target.goto(readerUrl);
  expect(await target.getByText("dark").textContent()).toBe(EXPECTED_TEXT);
});
