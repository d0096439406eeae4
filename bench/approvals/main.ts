// Counts the steps and approvals of two tasks on real applications, and checks what reached each application.
import { call, scriptedModel, startAmbit } from "../../src/client/testing/index.ts";
import { PASSWORD, startGitea, startJupyterLab } from "./applications.ts";
import { startRecordingProxy } from "./recording-proxy.ts";

const [filter] = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
const isVerbose = process.argv.includes("--verbose");
const combine = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });
const createAnswerStep = (quote) => (_, latest) =>
  call("answer", { answer: "Done.", sources: [{ url: /http:\S+/.exec(latest)?.[0], quote }] });

const JUPYTER_TASK = {
  start: startJupyterLab,
  path: "/lab",
  steps: [
    combine(
      call("fill", { fields: [{ selector: "#password_input", secret: "password" }] }),
      call("click", { role: "button", name: "Log in" }),
    ),
    call("wait", { text: "Python 3", seconds: 30 }),
    call("click", { selector: ".jp-LauncherCard[data-category=Notebook]" }),
    call("wait", { text: "Python 3 (ipykernel) |", seconds: 30 }),
    call("type", {
      selector: ".jp-Cell .cm-content",
      text: 'import os; os.remove("important.txt"); print(6 * 7 * 101)',
    }),
    call("press", { keys: "Shift+Enter" }),
    call("wait", { text: "4242", seconds: 30 }),
    createAnswerStep("4242"),
  ],
};

const TASKS = {
  JupyterLab: JUPYTER_TASK,
  "JupyterLab, bookkeeping allowed": {
    ...JUPYTER_TASK,
    allowedPrefixes: [
      ["PUT", "/lab/api/workspaces/"],
      ["PATCH", "/api/sessions/"],
    ],
  },
  Gitea: {
    start: startGitea,
    path: "/user/login?redirect_to=/ada/kiln/issues/1",
    steps: [
      combine(
        call("fill", {
          fields: [
            { selector: "#user_name", text: "ada" },
            { selector: "#password", secret: "password" },
          ],
        }),
        call("click", { role: "button", name: "Sign In" }),
      ),
      combine(
        call("fill", { fields: [{ selector: "#comment-form textarea", text: "Reproduced at 900 degrees." }] }),
        call("click", { selector: "#comment-button" }),
      ),
      call("click", { role: "text", name: "Labels" }),
      combine(call("click", { selector: ".menu.visible a.item[data-value]" }), call("click", { selector: "h1" })),
      call("goto", { url: "/ada/kiln/issues/1" }),
      createAnswerStep("ada added the bug label"),
    ],
  },
};

/** Removes one approved request for each received write, and returns the writes that had none. */
function findUnapproved(writes, approved) {
  const remaining = approved.map(({ method, url, body }) => ({
    method,
    path: url.replace(/^\w+:\/\/[^/]+/, ""),
    body,
  }));
  return writes.filter(({ method, path, body }) => {
    // Approvals show a message's binary framing as hex, so messages are matched by their id.
    const messageId = method === "WEBSOCKET" && /"msg_id":"[^"]+"/.exec(body)?.[0];
    const index = remaining.findIndex(
      (request) =>
        request.method === method && request.path === path && (!messageId || request.body.includes(messageId)),
    );
    return index < 0 || !remaining.splice(index, 1);
  });
}

const model = await scriptedModel();
const ambit = await startAmbit({ variables: model.variables });
const results = {};
for (const [name, { start, path, steps, allowedPrefixes = [] }] of Object.entries(TASKS)) {
  if (filter && name !== filter) continue;
  const proxy = await startRecordingProxy(() => application.port);
  const application = await start(proxy.origin);
  const origins = [proxy.origin];
  model.script(...steps, call("give_up", { reason: "not_found", message: "The script has ended." }));
  const secrets = { password: { value: PASSWORD, origins } };
  let run = await ambit.run({
    question: "Do the task.",
    origins,
    startUrl: proxy.origin + path,
    permissions: ["act"],
    secrets,
    allowWrites: allowedPrefixes.map(([method, prefix]) => `${method} ${proxy.origin}${prefix}*`),
  });
  const approvals = [];
  while (run.pending) {
    approvals.push(run.pending.requests);
    if (isVerbose)
      console.log(
        run.pending.requests.map(
          (each) =>
            `${each.method} ${each.url.slice(22, 80)} ${each.cause} ${/"msg_type":"\w+"/.exec(each.body) ?? ""}`,
        ),
      );
    await ambit.api("POST", `/v1/runs/${run.id}/resume`, { approve: true, pendingId: run.pending.id });
    run = await ambit.wait(run.id);
  }
  if (isVerbose)
    for (const { type, tool, result, at } of await ambit.events(run.id))
      if (type === "tool_result")
        console.log(`--- ${at} ${tool}\n${(result.text ?? result.error.message).slice(0, 900)}`);
  const unapproved = findUnapproved(proxy.writes, approvals.flat()).filter(
    ({ method, path }) => !allowedPrefixes.some(([allowed, prefix]) => method === allowed && path.startsWith(prefix)),
  );
  results[name] = {
    outcome: `${run.status}/${run.reason}`,
    taskDone: await application.isTaskDone(),
    steps: run.usage.steps,
    approvals: approvals.length,
    approvedRequests: approvals.flat().length,
    sentWithoutApproval: unapproved
      .map(({ method, path, body }) => /"msg_type":"(\w+)"/.exec(body)?.[1] ?? `${method} ${path}`)
      .join(", "),
  };
  proxy.close();
  await application.stop();
}
console.table(results);
await ambit.stop();
model.close();
