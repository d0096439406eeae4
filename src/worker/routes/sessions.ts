import { z } from "zod";
import { JsonObject, SessionRequest } from "../../contract/request.ts";
import { Run } from "../../contract/run.ts";
import { ToolResult } from "../../contract/tool-result.ts";
import { ApiRouter, describeJsonBody, describeJsonResponse, IdParams } from "../http/routing.ts";
import { callTool, closeSession } from "../operations/runs.ts";
import { startRun } from "../operations/start-run.ts";
import { IdempotencyHeader } from "./runs.ts";

export const sessionRoutes = new ApiRouter("Sessions")
  .addOperation("post", "/v1/sessions", {
    summary: "Open a session: a run whose tool calls the caller makes",
    request: { headers: IdempotencyHeader, body: describeJsonBody(SessionRequest) },
    responses: { 201: describeJsonResponse(Run, "The session. Its id is valid on every /v1/runs route.") },
    async handle(c) {
      const idempotencyKey = c.req.valid("header")["idempotency-key"];
      const { run } = await startRun(c.var.caller, { kind: "session", request: c.req.valid("json"), idempotencyKey });
      return c.json(run, 201);
    },
  })
  .addOperation("post", "/v1/sessions/{id}/tools/{name}", {
    summary: "Call a tool. The body is its input",
    request: { params: IdParams.extend({ name: z.string().max(100) }), body: describeJsonBody(JsonObject) },
    responses: { 200: describeJsonResponse(ToolResult, "The tool's result, including a failure.") },
    async handle(c) {
      const { id, name } = c.req.valid("param");
      return c.json(await callTool(c.var.caller, id, name, c.req.valid("json")), 200);
    },
  })
  .addOperation("delete", "/v1/sessions/{id}", {
    summary: "Close a session. Its log is kept",
    request: { params: IdParams },
    responses: { 200: describeJsonResponse(Run, "The closed session.") },
    handle: async (c) => c.json(await closeSession(c.var.caller, c.req.valid("param").id), 200),
  });
