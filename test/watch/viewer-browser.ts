import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { startChromium } from "../support/chromium.ts";
import { WAIT_OPTIONS } from "../support/test-environment.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const REMOTE_WIDTH = 1280;

export const PHONE = { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true };

/** Starts the viewer's browser. A page fails its test on an uncaught exception or a CSP violation. */
export async function startViewerBrowser() {
  const process = await startChromium();
  afterAll(() => process.close());
  const browser = await chromium.connectOverCDP(process.wsUrl);
  return async (url, options = {}) => {
    const context = await browser.newContext({ viewport: { width: 1440, height: 1100 }, ...options });
    context.setDefaultTimeout(WAIT_OPTIONS.timeout);
    const page = await context.newPage();
    const pageErrors = [];
    page.on("pageerror", (error) => pageErrors.push(error.message));
    page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && pageErrors.push(line.text()));
    onTestFinished(async () => {
      await context.close();
      expect(pageErrors).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const getButton = (page, name) => page.getByRole("button", { name, exact: true });
export const waitForText = (page, text) => page.getByText(text).first().waitFor();

/** Converts a point of the remote page to a position on the canvas. */
export async function toCanvasPosition(page, x, y) {
  const scale = (await page.locator("canvas").boundingBox()).width / REMOTE_WIDTH;
  return { position: { x: x * scale, y: y * scale } };
}

export const clickAt = async (page, x, y) => page.locator("canvas").click(await toCanvasPosition(page, x, y));

/** Waits until the frame's bottom right corner is red, green or blue. */
export async function waitForColor(page, color) {
  const readPixel = () =>
    page.locator("canvas").evaluate((canvas) => [...canvas.getContext("2d").getImageData(1200, 700, 1, 1).data]);
  const getColorName = (values) => ["red", "green", "blue"].filter((_, index) => values[index] > 100).join();
  await expect.poll(async () => getColorName(await readPixel()), WAIT_OPTIONS).toBe(color);
}

/** Asserts that axe-core reports no violation in either color scheme, and that nothing overflows horizontally. */
export async function expectAccessible(page) {
  if (!(await page.evaluate("window.axe !== undefined"))) {
    await (await page.context().newCDPSession(page)).send("Runtime.evaluate", { expression: AXE });
  }
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(page.viewportSize().width);
}
