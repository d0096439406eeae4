import { expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, startTestEnvironment } from "../support/test-environment.ts";

const { model, site, addPage, ask, openSession } = await startTestEnvironment();

const ARTICLE = "<main><p>The ferry leaves at nine.</p></main>";
const WORDS = "We use cookies to improve your experience. By clicking accept, you agree to our cookie policy. ";
const takeChoices = () => site.requests.splice(0).flatMap(({ path }) => /^\/chose\/(.*)/.exec(path)?.[1] ?? []);
const createChoiceButton = (label, attributes = "", method = "GET") =>
  `<button ${attributes} onclick="fetch('/chose/${label.split(" ")[0]}', { method: '${method}' }); this.parentNode.remove()">${label}</button>`;
const createBanner = (buttons, attributes = "") =>
  `<div ${attributes} style="position:fixed;inset:0;background:#fff"><p>${WORDS.repeat(30)}</p>${buttons}</div>`;

test("a banner is declined before the page is read", async () => {
  const tab = await openSession();
  const banners = {
    "by its words": createBanner(createChoiceButton("Accept all") + createChoiceButton("Reject all"), 'role="dialog"'),
    "in German": createBanner(createChoiceButton("Akzeptieren") + createChoiceButton("Ablehnen")),
    "by its maker's rule": createBanner(
      createChoiceButton("Accept", 'id="onetrust-accept-btn-handler"') +
        createChoiceButton("Skip", 'id="onetrust-reject-all-handler"'),
      'id="onetrust-banner-sdk"',
    ),
  };
  for (const [how, markup] of Object.entries(banners)) {
    const { text } = await tab.call("goto", { url: addPage(ARTICLE + markup) });
    expect(text, how).toBe("[Ambit declined a cookie banner.]\nThe ferry leaves at nine.");
  }
  expect(takeChoices()).toEqual(["Reject", "Ablehnen", "Skip"]);
});

test.each([
  ["that no rule knows", createBanner(createChoiceButton("Accept all"))],
  [
    "whose rule would press it",
    createBanner(createChoiceButton("I agree", 'class="cookieinfo-close"'), 'class="cookieinfo"'),
  ],
])("does not click a banner that has only an accept button, %s", async (_, markup) => {
  const { text } = await (await openSession()).call("goto", { url: addPage(ARTICLE + markup) });
  expect(text).toMatch(/^The ferry leaves at nine/);
  expect(takeChoices()).toEqual([]);
});

test("does not inject the consent library into a page that mentions cookies without a banner", async () => {
  const watching = `<script>addEventListener = new Proxy(addEventListener, {
    apply: (add, _, args) => (fetch("/chose/library"), add(...args)) })</script>`;
  const menu = '<nav style="position:fixed;top:0;width:100%"><a href="/">Cookie recipes</a></nav>';
  const tab = await openSession();
  await tab.call("goto", {
    url: addPage(`${watching}${menu}<main><p>${WORDS}</p>${createChoiceButton("Reject all")}</main>`),
  });
  expect(takeChoices()).toEqual([]);
  await tab.call("goto", { url: addPage(watching + createBanner(createChoiceButton("Reject all"))) });
  expect(takeChoices()).toContain("library");
});

test("declines a form banner only once if it reappears", async () => {
  const form = "<form method=post><button name=choice value=no>Reject all</button></form>";
  const url = addPage(ARTICLE + createBanner(form));
  const tab = await openSession();
  expect((await tab.call("goto", { url })).text).toContain("The ferry leaves at nine.");
  await tab.call("read");
  expect(site.requests.splice(0).flatMap(({ body }) => body || [])).toEqual(["choice=no"]);
});

test("does not click an element while a banner covers it", async () => {
  const tab = await openSession({ permissions: ["read", "act"] });
  await tab.call("goto", {
    url: addPage(
      `<div>${createChoiceButton("Book", "id=book")}</div>${createBanner(createChoiceButton("Accept all"))}`,
    ),
  });
  expect([(await tab.call("click", { selector: "#book" })).error.code, takeChoices()]).toEqual(["covered", []]);
  await tab.call("click", { role: "button", name: "Accept all" });
  await tab.call("click", { selector: "#book" });
  expect(takeChoices()).toEqual(["Accept", "Book"]);
});

test("does not answer a consent dialog that is not about cookies", async () => {
  const dialog = `<dialog open><p>Do you consent to share your calendar?</p>${createChoiceButton("Allow") + createChoiceButton("Decline")}</dialog>`;
  expect((await (await openSession()).call("goto", { url: addPage(dialog) })).text).toContain("share your calendar");
  expect(takeChoices()).toEqual([]);
});

test("does not pause a model's run for the banner's own write", async () => {
  const url = addPage(
    ARTICLE + createBanner(createChoiceButton("Accept all") + createChoiceButton("Reject all", "", "POST")),
  );
  model.script(
    call("evaluate", { script: "1" }),
    call("goto", { url }),
    createAnswerCall(url, "The ferry leaves at nine."),
  );
  expect(await ask({ permissions: ["read", "act", "evaluate"] })).toMatchObject({ status: "completed" });
  expect(takeChoices()).toEqual([]);
});
