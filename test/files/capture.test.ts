import { extractText, getDocumentProxy } from "unpdf";
import { describe, expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, GIVE_UP_CALL, startTestEnvironment } from "../support/test-environment.ts";
import { createFilesClient } from "./support.ts";

const { ambit, model, origins, addPage, ask, openSession: sessionWith } = await startTestEnvironment();
const files = createFilesClient(ambit);
const session = await ambit.session({ origins, permissions: ["read", "screenshot", "evaluate"] });
const open = (content) => session.call("goto", { url: addPage(content) });
const evaluate = (script) => session.call("evaluate", { script });

// Started here, so that its 10-second timeout elapses while the other tests run.
const stuck = await ambit.session({ origins, permissions: ["read", "evaluate"] });
const spinning = stuck.call("evaluate", { script: "await new Promise((go) => setTimeout(go, 9000)); while (true);" });

/** Returns a stored image's size and the color of one pixel. */
async function inspect({ id }, x, y) {
  await open("<p>Blank.</p>");
  const { data } = await evaluate(`
    const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64("${(await files.bytes(id)).toString("base64")}")]));
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.drawImage(picture, ${-x}, ${-y});
    const [red, green] = canvas.getImageData(0, 0, 1, 1).data;
    return [picture.width, picture.height, red > 200 && green < 60 ? "red" : "other"];`);
  return data.value;
}

const createRedBox = (left, top) =>
  `<div onclick="document.title = 'hit'" style="position:absolute;left:${left}px;top:${top}px;width:60px;height:60px;background:red">.</div>`;

describe("screenshot", () => {
  test("captures the scrolled viewport, or the full page", async () => {
    await open(`<body style="margin:0;height:3000px">${createRedBox(100, 1100)}<script>scrollTo(0, 1000)</script>`);
    const [part, fullPage] = [await session.call("screenshot"), await session.call("screenshot", { fullPage: true })];
    expect(await inspect(part.image, 130, 130)).toEqual([1280, 720, "red"]);
    expect(await inspect(fullPage.image, 130, 1130)).toEqual([1280, 3000, "red"]);
  });

  test("scales a wide viewport to 1280 pixels, which click uses, and crops a very tall page", async () => {
    const browser = { viewport: { width: 2560, height: 1440 } };
    const wide = await sessionWith({ permissions: ["read", "act", "screenshot"], browser });
    await wide.call("goto", { url: addPage(`<body style="height:900000px">${createRedBox(2000, 1000)}`) });
    expect(await inspect((await wide.call("screenshot")).image, 1015, 515)).toEqual([1280, 720, "red"]);
    expect((await wide.call("click", { x: 1015, y: 515 })).title).toBe("hit");
    const fullPage = await wide.call("screenshot", { fullPage: true });
    expect(fullPage).toMatchObject({
      data: { width: 1280, height: 8000 },
      text: expect.stringContaining("continues below"),
    });
  });

  const hasImage = (request) => JSON.stringify(request.messages).includes("data:image/jpeg;base64,");

  test("is sent to a vision model, and deleted with its run", async () => {
    model.script(call("screenshot"), GIVE_UP_CALL);
    const run = await ask({ permissions: ["read", "screenshot"] });
    expect(model.requests.map(hasImage)).toEqual([false, true]);
    expect((await files.get(run.files[0].id)).status).toBe(200);
    await ambit.api("DELETE", `/v1/runs/${run.id}`);
    expect((await files.get(run.files[0].id)).status).toBe(404);
  });

  test("is omitted for a model that rejects images, and the run continues", async () => {
    model.script(call("screenshot"), { status: 400 }, call("screenshot"), createAnswerCall(origins[0], "Welcome."));
    expect(await ask({ permissions: ["read", "screenshot"] })).toMatchObject({ status: "completed" });
    expect(model.requests.map(hasImage)).toEqual([false, true, false, false]);
    expect(JSON.stringify(model.requests[3].messages)).toContain("cannot see it");
  });
});

describe("pdf", () => {
  test("prints the page on the requested paper size", async () => {
    await open("<title>Q1/Q2 figures</title><p>Revenue rose.</p>");
    const { data } = await session.call("pdf", { paper: "Letter", landscape: true, margin: "0.5in" });
    expect(data.file).toMatchObject({ name: "Q1-Q2 figures.pdf", mediaType: "application/pdf" });
    const pdf = await getDocumentProxy(new Uint8Array(await files.bytes(data.file.id)));
    expect((await pdf.getPage(1)).view).toEqual([0, 0, 792, 612]);
    expect((await extractText(pdf)).text).toEqual(["Revenue rose."]);
  });

  test.each([{ margin: "wide" }, { margin: 200 }, { paper: "a9" }])("names the invalid field of %j", async (input) => {
    const message = expect.stringContaining(Object.keys(input)[0]);
    expect((await session.call("pdf", input)).error).toEqual({ code: "invalid_input", message });
  });

  test("is rejected while the page shows a protected value", async () => {
    const secrets = { token: { value: "hunter2-hunter2", origins } };
    const guarded = await sessionWith({ permissions: ["read", "act", "screenshot"], secrets });
    await guarded.call("goto", { url: addPage("<p>Your token is hunter2-hunter2</p>") });
    expect((await guarded.call("pdf")).error.code).toBe("protected_field");
    await guarded.call("goto", { url: addPage("<p>Nothing secret.</p>") });
    expect((await guarded.call("pdf")).ok).toBe(true);
  });
});

describe("evaluate", () => {
  test.each([
    ["document.title;", "Shop"],
    ["{ stock }", { stock: 7 }],
    ["const twice = stock * 2; twice + 1", 15],
    ["const late = await Promise.resolve(stock); return late", 7],
    ["if (stock) return 1", 1],
    ["async () => [stock] // a function is called", [7]],
    ["document.querySelectorAll('p')", ["<p>Tea</p>"]],
    ["undefined", null],
  ])("returns the value of %s under a strict content security policy", async (script, value) => {
    await open((_, response) => {
      response.setHeader("content-security-policy", "script-src 'nonce-a'; require-trusted-types-for 'script'");
      return "<title>Shop</title><p>Tea</p><script nonce=a>const stock = 7</script>";
    });
    expect(await evaluate(script)).toMatchObject({ data: { value } });
  });

  test.each([
    ["null.x", "tool_failed", /TypeError/],
    ["1 +", "tool_failed", /SyntaxError/],
    ["'x'.repeat(50e6)", "limit_exceeded", /Return less/],
  ])("fails on %s, and the page stays usable", async (script, code, message) => {
    await open("<p>Still here.</p>");
    expect((await evaluate(script)).error).toEqual({ code, message: expect.stringMatching(message) });
    expect((await session.call("read")).text).toBe("Still here.");
  });

  test("terminates a script that never yields, and the page stays usable", async () => {
    expect((await spinning).error).toEqual({ code: "timeout", message: expect.stringContaining("10 seconds") });
    expect((await stuck.call("read")).text).toBe("Welcome.");
  });

  test("returns a value that cannot be cited", async () => {
    model.script(call("evaluate", { script: "'The price is 9.'" }), createAnswerCall(origins[0], "The price is 9."));
    expect(await ask({ permissions: ["read", "evaluate"] })).toMatchObject({ reason: "unverified" });
  });
});
