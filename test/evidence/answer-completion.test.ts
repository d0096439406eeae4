import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createTextPdf, serveFile } from "../files/support.ts";
import { createAnswerCall, startTestEnvironment } from "../support/test-environment.ts";

const { ambit, model, addPage, ask } = await startTestEnvironment();

test("a page that keeps polling by an allowed POST does not make an answered run uncertain", async () => {
  const poll = addPage(() => sleep(500, "{}"));
  const startUrl = addPage(`<p>Two orders are open.</p><button onclick="
    setInterval(() => fetch('${poll}', { method: 'POST' }), 150)">Follow</button>`);
  model.script(call("click", { selector: "button" }), () =>
    sleep(400, createAnswerCall(startUrl, "Two orders are open.")),
  );
  const run = await ask({ startUrl, permissions: ["act"], allowWrites: [`POST ${poll}`] });
  expect(run.reason).toBe("answered");
  const states = (await ambit.events(run.id)).filter(({ type }) => type === "write").map(({ state }) => state);
  const count = (state) => states.filter((each) => each === state).length;
  expect(count("released")).toBeGreaterThan(0);
  expect(count("answered")).toBe(count("released"));
});

test("retains two quotes from one PDF page, and deduplicates a repeated one", async () => {
  const quotes = ["The gate opens at six.", "The gate closes at ten."];
  const url = addPage(serveFile(createTextPdf([quotes]), "application/pdf"));
  const sources = [...quotes, quotes[0]].map((quote) => ({ url, quote }));
  model.script(call("goto", { url }), call("answer", { answer: "From six to ten.", sources }));
  expect((await ask()).sources.map(({ quote }) => quote)).toEqual(quotes);
});
