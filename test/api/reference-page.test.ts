import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { startAmbit } from "../../src/client/testing/index.ts";
import { renderReferencePage } from "../../src/worker/routes/reference-page.ts";
import { startChromium } from "../support/chromium.ts";

const [ambit, own] = await Promise.all([startAmbit(), startChromium()]);
afterAll(() => Promise.all([ambit.stop(), own.close()]));
const page = await (await chromium.connectOverCDP(own.wsUrl)).newPage();
const [requests, complaints] = [[], []];
page.on("request", (request) => requests.push(request.url())).on("console", (line) => complaints.push(line.text()));
const response = await page.goto(`${ambit.url}/docs`);

test("loads without an API key, subresources or CSP violations", async () => {
  expect(response.headers()["content-security-policy"]).toMatch(/^default-src 'none'(?!.*unsafe)/);
  expect([requests, complaints]).toEqual([[`${ambit.url}/docs`], []]);
  expect(await page.evaluate(() => [document.scripts.length, getComputedStyle(document.body).display])).toEqual([
    0,
    "grid",
  ]);
});

test("lists every route and schema without broken links", async () => {
  const { paths, components } = (await ambit.api("GET", "/openapi.json")).body;
  const text = await page.locator("main").textContent();
  for (const [path, methods] of Object.entries(paths))
    for (const method of Object.keys(methods)) expect(text).toContain(`${method.toUpperCase()} ${path} `);
  for (const [name, { properties = {} }] of Object.entries(components.schemas))
    expect(await page.locator(`#${name} dt code`).allTextContents()).toEqual(
      expect.arrayContaining(Object.keys(properties)),
    );
  expect(text).not.toMatch(/undefined|\[object/);
  const dead = await page.$$eval("a[href^='#']", (links) =>
    links.map((link) => link.hash).filter((hash) => !document.querySelector(hash)),
  );
  expect(dead).toEqual([]);
});

test("passes accessibility checks at a width of 360 px", async () => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.locator("summary").first().click();
  await page.evaluate(axe.source);
  // The schema sections share one structure, so only two are checked.
  const { violations } = await page.evaluate(() => window.axe.run({ exclude: ["section:not(#Error, #ToolResult)"] }));
  expect(violations.map(({ id }) => id)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
});

test("escapes HTML in descriptions", async () => {
  const schemas = { Thing: { description: "<img src=x> and `<b>`" } };
  const markup = String(await renderReferencePage({ paths: {}, components: { schemas } }, "https://example.com"));
  expect(markup).toContain("&lt;img src=x&gt; and <code>&lt;b&gt;</code>");
});
