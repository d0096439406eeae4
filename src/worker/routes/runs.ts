import { z } from "zod";
import { ResumeRequest, RunRequest } from "../../contract/request.ts";
import { hasEnded, isPaused, Run, RunFilter, RunPage } from "../../contract/run.ts";
import { MAX } from "../../contract/sizes.ts";
import { findRuns } from "../../storage/run-index.ts";
import { ApiRouter, describeJsonBody, describeJsonResponse, IdParams } from "../http/routing.ts";
import { cancelRun, deleteRun, resumeRun, waitForRun } from "../operations/runs.ts";
import { startRun } from "../operations/start-run.ts";

const WaitQuery = z.strictObject({
  wait: z.coerce
    .number({ error: "expected a number of seconds" })
    .min(0)
    .max(MAX.waitSeconds)
    .optional()
    .describe("Seconds to wait for the run to end or pause."),
});

export const IdempotencyHeader = z.object({ "idempotency-key": z.string().min(1).max(255).optional() });

const runResponses = { 200: describeJsonResponse(Run, "The run.") };

export const runRoutes = new ApiRouter("Runs")
  .addOperation("post", "/v1/runs", {
    summary: "Start a run",
    request: { query: WaitQuery, headers: IdempotencyHeader, body: describeJsonBody(RunRequest) },
    responses: {
      200: describeJsonResponse(Run, "The run ended or paused within `wait`."),
      202: describeJsonResponse(Run, "The run is queued or running."),
    },
    async handle(c) {
      const { wait } = c.req.valid("query");
      const idempotencyKey = c.req.valid("header")["idempotency-key"];
      const { caller } = c.var;
      const started = await startRun(caller, { kind: "question", request: c.req.valid("json"), idempotencyKey });
      const { id, watchUrl } = started.run;
      const run = wait ? { ...(await waitForRun(caller, id, wait)), watchUrl } : started.run;
      c.header("location", `/v1/runs/${run.id}`);
      return wait && (hasEnded(run.status) || isPaused(run.status)) ? c.json(run, 200) : c.json(run, 202);
    },
  })
  .addOperation("get", "/v1/runs", {
    summary: "List runs, newest first",
    request: { query: RunFilter },
    responses: { 200: describeJsonResponse(RunPage, "One page of runs.") },
    handle: async (c) => c.json(await findRuns(c.env, c.var.caller.owner, c.req.valid("query")), 200),
  })
  .addOperation("get", "/v1/runs/{id}", {
    summary: "Get a run",
    request: { params: IdParams, query: WaitQuery },
    responses: runResponses,
    handle: async (c) =>
      c.json(await waitForRun(c.var.caller, c.req.valid("param").id, c.req.valid("query").wait), 200),
  })
  .addOperation("delete", "/v1/runs/{id}", {
    summary: "Delete a run and its files, cancelling it if it is active",
    request: { params: IdParams },
    responses: { 204: { description: "The run was deleted." } },
    async handle(c) {
      await deleteRun(c.var.caller, c.req.valid("param").id);
      return c.body(null, 204);
    },
  })
  .addOperation("post", "/v1/runs/{id}/cancel", {
    summary: "Cancel a run. Has no effect on a run that has ended",
    request: { params: IdParams },
    responses: runResponses,
    handle: async (c) => c.json(await cancelRun(c.var.caller, c.req.valid("param").id), 200),
  })
  .addOperation("post", "/v1/runs/{id}/resume", {
    summary: "Approve or deny a write, or resume after a handoff",
    request: { params: IdParams, query: WaitQuery, body: describeJsonBody(ResumeRequest) },
    responses: runResponses,
    async handle(c) {
      const [{ id }, { wait }] = [c.req.valid("param"), c.req.valid("query")];
      const run = await resumeRun(c.var.caller, id, c.req.valid("json"));
      return c.json(wait ? await waitForRun(c.var.caller, id, wait) : run, 200);
    },
  });
