import { randomBytes } from "node:crypto";
import { afterAll, expect, test } from "vitest";
import { call, startSite } from "../../src/client/testing/index.ts";
import { createAnswerCall, startTestEnvironment } from "../support/test-environment.ts";
import { createFilesClient, hashBytes } from "./support.ts";

const { ambit, model, site, addPage, ask, openSession: sessionWith } = await startTestEnvironment();
const partner = await startSite({}, "127.0.0.2");
afterAll(() => partner.close());
const files = createFilesClient(ambit);
const permissions = ["read", "act", "files"];
const session = await ambit.session({ origins: [site.origin, partner.origin], permissions });

const BYTES = randomBytes(50_000);
const receipt = await files.store("receipt é.pdf", BYTES);
const RECEIVED = `receipt é.pdf application/pdf ${hashBytes(BYTES)}`;

const received = [];
const action = addPage(async ({ bytes, headers }) => {
  for (const file of (await new Response(bytes, { headers }).formData()).getAll("doc"))
    received.push(`${file.name} ${file.type} ${hashBytes(await file.bytes())}`);
  return "<p>Received.</p>";
});
const createForm = (fields) =>
  `<form method=post enctype=multipart/form-data action="${action}">${fields}<button id=go>Go on</button></form>`;
const HIDDEN =
  '<input type=file name=doc id=doc hidden><div><button type=button id=it onclick="doc.click()">Choose</button></div>';
const SENT_AT_ONCE = `<button id=it>Choose</button><script>it.onclick = () => Object.assign(document.createElement("input"), {
  type: "file", async onchange() { const body = new FormData(); body.set("doc", this.files[0]);
  await fetch("${action}", { method: "POST", body }); it.after("Received.") } }).click()</script>`;

const open = (content, on = session) => on.call("goto", { url: addPage(content) });
const upload = (file, on = session) => on.call("upload", { selector: "#it", file });
async function send(on = session) {
  await on.call("click", { selector: "#go" });
  return received.splice(0);
}

test.each([
  ["a file input", "<input type=file name=doc id=it accept='image/*, .PDF'>"],
  ["a hidden input", "<input type=file name=doc id=it hidden>"],
  ["its label", "<label id=it for=doc>Choose</label><input type=file name=doc id=doc hidden>"],
  ["a styled button", HIDDEN],
])("uploads a file intact through %s", async (_, fields) => {
  await open(createForm(fields));
  expect((await upload(receipt.id)).text).toContain("Attached receipt é.pdf to");
  expect(await send()).toEqual([RECEIVED]);
});

test("uploads a file through a styled button in a cross-site frame", async () => {
  partner.pages["/"] = createForm(HIDDEN);
  await open(`<iframe src="${partner.origin}/"></iframe>`);
  await upload(receipt.id);
  expect(await send()).toEqual([RECEIVED]);
});

test("uploads a file of the maximum size through a detached input", async () => {
  const bytes = randomBytes(25_000_000);
  await open(SENT_AT_ONCE);
  await upload((await files.store("all.zip", bytes)).id);
  await session.call("wait", { text: "Received.", seconds: 30 });
  expect(received.splice(0)).toEqual([`all.zip application/zip ${hashBytes(bytes)}`]);
});

test("accumulates files in a field, up to the size that interception supports", async () => {
  const bytes = randomBytes(11_000_000);
  const [large, more] = [await files.store("a.zip", bytes), await files.store("b.zip", bytes.subarray(9e6))];
  await open(createForm("<input type=file name=doc id=it multiple>"));
  await upload(receipt.id);
  expect((await upload(large.id)).text).toContain("now contains receipt é.pdf, a.zip");
  expect((await upload(more.id)).error.code).toBe("limit_exceeded");
  expect(await send()).toEqual([RECEIVED, `a.zip application/zip ${hashBytes(bytes)}`]);
});

test.each([
  ["a file that does not exist", "<input type=file id=it>", "missing.pdf", /no file "missing.pdf"/],
  ["a type that is not taken", "<input type=file id=it accept=image/*>", receipt.id, /takes image\/\*/],
  ["two files for one", "<input type=file id=it>", [receipt.id, receipt.id], /only one/],
  ["a disabled field", "<input type=file id=it disabled>", receipt.id, /disabled/],
  ["a button that asks for no file", "<button id=it>Help</button>", receipt.id, /Nothing was uploaded/],
])("rejects %s without giving the page a file", async (_, field, file, message) => {
  await open(`<body onchange="document.title = 'changed'">${field}`);
  expect((await upload(file)).error.message).toMatch(message);
  expect((await session.call("read")).title).toBe("");
});

test("without the act permission, upload never clicks", async () => {
  const limited = await sessionWith({ permissions: ["read", "files"] });
  await open(`<button id=it onclick="document.title = 'clicked'">Choose</button>`, limited);
  expect((await upload(receipt.id, limited)).error.message).toContain('"act" permission');
  await open(
    `<body onclick="document.title = 'clicked'" onchange="document.title += 'chosen'">${createForm(HIDDEN)}`,
    limited,
  );
  expect((await upload(receipt.id, limited)).title).toBe("chosen");
});

test("without the files permission, no chooser opens and the session continues", async () => {
  const limited = await sessionWith({ permissions: ["read", "act"] });
  await open(createForm(HIDDEN), limited);
  expect((await limited.call("click", { selector: "#it" })).text).toContain("The page asks for a file");
  expect((await upload(receipt.id, limited)).error.code).toBe("permission_denied");
});

test("a model's upload waits for approval, and then arrives intact", async () => {
  const steps = [call("upload", { selector: "#it", file: receipt.id }), call("click", { selector: "#go" })];
  model.script(...steps, createAnswerCall(action, "Received."));
  const { id, pending } = await ask({ startUrl: addPage(createForm(HIDDEN)), permissions });
  expect([pending.body, received]).toEqual([expect.stringContaining("receipt é.pdf"), []]);
  await ambit.api("POST", `/v1/runs/${id}/resume`, { approve: true });
  expect([(await ambit.wait(id)).status, received.splice(0)]).toEqual(["completed", [RECEIVED]]);
});
