import { expect, test } from "vitest";
import { startTestEnvironment } from "../support/test-environment.ts";

const { ambit, origins, addPage } = await startTestEnvironment();
const session = await ambit.session({ origins });
const focus = async (content, words) => (await session.call("goto", { url: addPage(content), focus: words })).text;
const FILLER = "<h2>History</h2><p>Founded long ago.</p><p>Still going.</p>";

test("focus returns the definition of a matching term, even if it contains no query word", async () => {
  const text = await focus(
    `${FILLER}<h2>Settings</h2><dl><dt>idle_limit<dd>Ten minutes.<dt>colour<dd>Blue.</dl>`,
    "idle_limit",
  );
  expect(text).toBe("## Settings\nidle_limit\nTen minutes.");
});

test("focus returns a row with its header row and marks the gap", async () => {
  const table = "<table><tr><th>Plan<th>Price<tr><td>Solo<td>9<tr><td>Studio<td>29<tr><td>Agency<td>79</table>";
  expect(await focus(table + FILLER, "studio")).toBe("| Plan | Price |\n|---|---|\n… | Studio | 29 |");
});

test("focus returns the answer to a matching FAQ question", async () => {
  const faq =
    "<details><summary>Is parking free?</summary>Only on Sundays.</details><details><summary>Wifi</summary>Yes.</details>";
  const text = await focus(faq, "parking");
  expect(text).toContain("Is parking free?\nOnly on Sundays.");
  expect(text).not.toContain("Yes.");
});

test("focus returns only the matching sentences of a very long paragraph", async () => {
  const filler = "Nothing 🦊 happens here. ".repeat(20_000);
  const text = await focus(`<p>${filler}The heron code is 4417. ${filler}</p>`, "heron code");
  expect(text).toContain("The heron code is 4417.");
  expect(text.length).toBeLessThan(2000);
});

test("focus keeps links, excludes hidden text and reports when nothing matches", async () => {
  const content = '<p>See <a href="/kettles">our kettles</a>.</p><p hidden>Free toasters.</p>';
  expect(await focus(content, "kettle")).toBe("See [our kettles](kettles).");
  expect(await focus(content, "toaster")).toContain("Nothing on this page matches");
});
