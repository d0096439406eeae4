import { expect, test } from "vitest";
import { startTestEnvironment } from "../support/test-environment.ts";

const { addPage, openSession } = await startTestEnvironment();
const permissions = ["read", "act"];

test("reports a delayed change, even on a page with no script element", async () => {
  const browser = await openSession({ permissions });
  await browser.call("goto", {
    url: addPage(`<button onclick="setTimeout(() => this.after('Opened.'))">Open</button>`),
  });
  expect((await browser.call("click", { selector: "button" })).text).toContain("Opened.");
});

test("reports a download link's file once", async () => {
  const file = addPage(
    (_, response) => response.writeHead(200, { "content-type": "text/csv" }).end("a,b"),
    "/sums.csv",
  );
  const browser = await openSession({ permissions });
  await browser.call("goto", { url: addPage(`<a href="${file}" download>Export</a>`) });
  const results = [await browser.call("click", { selector: "a" }), await browser.call("wait", { seconds: 0.5 })];
  const text = results.map((result) => result.text).join("\n");
  expect(text).toContain("a,b");
  expect(text.match(/\[Download: /g)).toHaveLength(1);
});
