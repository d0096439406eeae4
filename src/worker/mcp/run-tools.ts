import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { toMinimalSchema, wrapPageText } from "../../agent/runners/prompt.ts";
import { type JsonObject, OriginList, ResumeRequest, RunRequest } from "../../contract/request.ts";
import { hasEnded, isPaused, type Run } from "../../contract/run.ts";
import { MAX } from "../../contract/sizes.ts";
import { cancelRun, closeSession, resumeRun, waitForRun } from "../operations/runs.ts";
import { startRun } from "../operations/start-run.ts";
import { applyConnection } from "./connection.ts";
import { toResourceLink } from "./files.ts";
import { createTextBlock, type McpContext, type McpTool, parseInput, READ_ONLY, RunId } from "./tool.ts";

// Most clients time out a call after 60 seconds.
const WAIT_SECONDS = 50;

const { question, startUrl, permissions, limits, outputSchema, previousRun } = RunRequest.shape;
const wait = z.number().min(0).max(MAX.waitSeconds).optional();
const OpenSessionInput = z.strictObject({
  origins: OriginList.optional(),
  resourceOrigins: OriginList.optional(),
  startUrl,
  permissions,
  limits,
});
const AskInput = OpenSessionInput.extend({ question: question.unwrap(), outputSchema, previousRun, wait });
const RunIdInput = z.strictObject({ id: RunId });
const ResumeInput = RunIdInput.extend({
  ...ResumeRequest.pick({ approve: true, except: true, message: true, pendingId: true }).shape,
  wait,
});

// Accepted but omitted from the listed schemas, which cost tokens in each of the client's model requests.
const UNLISTED_FIELDS = ["limits", "wait"];

function describeNextStep({ kind, status }: Run): string | undefined {
  if (isPaused(status))
    return "Paused. Show pending to the user, and call resume_run with their decision and pendingId.";
  if (hasEnded(status)) return undefined;
  return kind === "session" ? "Pass this id as session. Start with search or goto." : "Not done yet. Call get_run.";
}

/** Formats a run without its request fields. The text is marked as page data, since it derives from pages. */
function formatRun(run: Run): CallToolResult {
  const { id, status, reason, message, answer, data, unverifiedData, pending, watchUrl } = run;
  const lists = Object.entries({ sources: run.sources, refused: run.refused, files: run.files });
  const text = JSON.stringify({
    ...{ id, status, reason, message, answer, data, unverifiedData, pending, watchUrl },
    ...Object.fromEntries(lists.filter(([, list]) => list.length > 0)),
    costMicros: run.usage.costMicros,
  });
  return {
    isError: status === "failed" || status === "uncertain",
    content: [createTextBlock([wrapPageText(text), describeNextStep(run)].filter(Boolean).join("\n"))],
    structuredContent: JSON.parse(text),
  };
}

/** Creates the tools that start, poll and end runs and sessions. */
export function createRunTools({ caller, connection }: McpContext, hasModel: boolean): McpTool[] {
  const unlisted = connection.origins ? [...UNLISTED_FIELDS, "origins", "resourceOrigins"] : [...UNLISTED_FIELDS];
  // Without a model, `ask` is rejected unless the client removes "act" from its permissions.
  if (hasModel || !connection.permissions.includes("act")) unlisted.push("permissions");
  const createTool = <Input extends z.ZodType>(
    metadata: Pick<McpTool, "name" | "description" | "annotations">,
    input: Input,
    handler: (input: z.output<Input>) => Promise<CallToolResult>,
  ): McpTool => ({
    ...metadata,
    get schema() {
      const { properties = {}, required } = toMinimalSchema({ input });
      const listed = Object.entries(properties as Record<string, JsonObject>)
        .filter(([name]) => !unlisted.includes(name))
        .map(([name, { type, items }]) => [name, { type, items }]);
      return { properties: Object.fromEntries(listed), required };
    },
    call: (rawInput) => handler(parseInput(input, rawInput)),
  });
  const isReadOnly = connection.permissions.every((permission) => permission === "read" || permission === "screenshot");
  const annotations = isReadOnly ? READ_ONLY : undefined;

  return [
    createTool(
      {
        name: "ask",
        description: "Answer a question or do a task on the allowed sites, with verified quotes.",
        annotations,
      },
      AskInput,
      async ({ wait = WAIT_SECONDS, ...requested }) => {
        const { run } = await startRun(caller, { kind: "question", request: applyConnection(connection, requested) });
        return formatRun({ ...(await waitForRun(caller, run.id, wait)), watchUrl: run.watchUrl });
      },
    ),
    createTool(
      { name: "get_run", description: "Wait for a run's result.", annotations: READ_ONLY },
      RunIdInput.extend({ wait }),
      async ({ id, wait }) => {
        // A session ends only when it is closed, so it is returned without waiting.
        const run = await waitForRun(caller, id);
        return formatRun(run.kind === "session" ? run : await waitForRun(caller, id, wait ?? WAIT_SECONDS));
      },
    ),
    createTool(
      { name: "resume_run", description: "Continue a paused run with the user's decision." },
      ResumeInput,
      async ({ id, wait = WAIT_SECONDS, ...decision }) => {
        const run = await resumeRun(caller, id, decision);
        return formatRun(run.kind === "session" ? run : await waitForRun(caller, id, wait));
      },
    ),
    createTool({ name: "cancel_run", description: "Cancel a run." }, RunIdInput, async ({ id }) =>
      formatRun(await cancelRun(caller, id)),
    ),
    createTool(
      { name: "list_files", description: "List a run's files.", annotations: READ_ONLY },
      RunIdInput,
      async ({ id }) => {
        const { files } = await waitForRun(caller, id);
        return {
          content: [createTextBlock(wrapPageText(JSON.stringify({ files }))), ...files.map(toResourceLink)],
          structuredContent: { files },
        };
      },
    ),
    createTool(
      { name: "open_session", description: "Open a browser to drive yourself. Close it when done.", annotations },
      OpenSessionInput,
      async (requested) =>
        formatRun((await startRun(caller, { kind: "session", request: applyConnection(connection, requested) })).run),
    ),
    createTool({ name: "close_session", description: "Close a session." }, RunIdInput, async ({ id }) =>
      formatRun(await closeSession(caller, id)),
    ),
  ];
}
