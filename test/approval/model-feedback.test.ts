import { expect, test } from "vitest";
import { call } from "../../src/client/testing/index.ts";
import { createAnswerCall, GIVE_UP_CALL, startTestEnvironment } from "../support/test-environment.ts";

const { ambit, model, addPage, ask } = await startTestEnvironment();
const permissions = ["read", "act"];
const save = call("click", { role: "button", name: "Save" });
const resume = async (id, decision) => (await ambit.api("POST", `/v1/runs/${id}/resume?wait=100`, decision)).body;
const getLastMessage = () => model.requests.at(-1).messages.at(-1);

test("sends the resume message to the model as a user message, not as page content", async () => {
  const startUrl = addPage(`<button onclick="fetch('/notes', { method: 'POST' })">Save</button>`);
  model.script(save, GIVE_UP_CALL);
  const { id } = await ask({ startUrl, permissions });
  await resume(id, { approve: false, message: "Save it as a draft instead." });
  expect(getLastMessage()).toEqual({ role: "user", content: "The user says: Save it as a draft instead." });
});

test("gives the model the new page's refs and quotable text after an approval", async () => {
  const action = addPage(`<p>Saved.</p><button aria-label="Next page">›</button>`);
  const startUrl = addPage(`<form method=post action="${action}"><button>Save</button></form>`);
  model.script(save, createAnswerCall(action, "Saved."), GIVE_UP_CALL);
  const { id } = await ask({ startUrl, permissions });
  expect(await resume(id, { approve: true })).toMatchObject({ reason: "answered" });
  expect(getLastMessage().content).toMatch(/The user approved POST.*button "Next page" \[ref=e\d+\]/s);
});

test("reports a failed write to the model even if the page shows no error", async () => {
  const failing = addPage((_, response) => response.writeHead(422).end());
  const startUrl = addPage(`<button onclick="fetch('${failing}', { method: 'POST' })">Save</button>`);
  model.script(save, GIVE_UP_CALL);
  await ask({ startUrl, permissions, allowWrites: "all" });
  expect(getLastMessage().content).toContain(`The site answered HTTP 422 to POST ${failing}.`);
});
