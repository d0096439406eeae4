import { randomBytes } from "node:crypto";
import { expect, test, vi } from "vitest";
import { runExample } from "../support/doc-examples.ts";
import { startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { createFilesClient, hashBytes } from "./support.ts";

const { ambit } = await startTestEnvironment({ variables: { API_KEYS: "test-key,other:other-key" } });
const files = createFilesClient(ambit);
const runCron = () => fetch(`${ambit.url}/cdn-cgi/local/scheduled`);

test("returns a file intact, and only to its owner", async () => {
  const bytes = randomBytes(100_000);
  const created = await files.post(bytes, "?name=Receipt.PDF", { "content-type": "application/x-www-form-urlencoded" });
  const file = await created.json();
  expect([created.status, file]).toMatchObject([
    201,
    { name: "Receipt.PDF", mediaType: "application/pdf", bytes: 100_000 },
  ]);
  expect(hashBytes(await files.bytes(file.id))).toBe(hashBytes(bytes));
  expect((await createFilesClient(ambit, "other-key").get(file.id)).status).toBe(404);
  expect((await createFilesClient(ambit, "wrong").post(bytes)).status).toBe(401);
});

test("the documented example stores a file and fetches it", async () => {
  expect((await runExample("docs/files.md", "Store and fetch files", { ambit })).stdout).toBe("Taxi, 18.50\n");
});

test("accepts a multipart upload with its name and type", async () => {
  const form = new FormData();
  form.append("file", new File(["a,b"], "rows.csv", { type: "text/csv" }));
  expect(await (await files.post(form)).json()).toMatchObject({ name: "rows.csv", mediaType: "text/csv", bytes: 3 });
  form.append("more", new File(["c"], "more.csv"));
  expect((await files.post(form)).status).toBe(400);
});

test("serves HTML as an inert attachment with a sanitized name", async () => {
  const { id, name } = await files.store('../é"\r\nx.html', "<script>alert(1)</script>");
  expect(name).toBe('é"x.html');
  expect(Object.fromEntries((await files.get(id)).headers)).toMatchObject({
    "content-disposition": `attachment; filename="__x.html"; filename*=UTF-8''%C3%A9%22x.html`,
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
  });
});

test("rejects an empty file and one over the size limit", async () => {
  expect((await files.post("")).status).toBe(400);
  expect((await files.post(Buffer.alloc(25_000_001))).status).toBe(413);
});

test("deletes an upload when the retention period ends, and not before", async () => {
  const { id } = await files.store("old.txt", "old");
  expect((await runCron()).ok).toBe(true);
  expect((await files.get(id)).status).toBe(200);
  await ambit.restart({ RETENTION_DAYS: "0.000001" });
  await vi.waitFor(async () => {
    await runCron();
    expect((await files.get(id)).status).toBe(404);
  }, WAIT_OPTIONS);
});
