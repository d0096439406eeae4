import { Recheck, Strategy } from "../../contract/strategy.ts";
import { describeJsonResponse, IdParams } from "../http/routing.ts";
import { recheckRun } from "../operations/checks.ts";
import { admitStrategy, createStrategyDraft } from "../operations/strategies.ts";
import { createCollectionRoutes } from "./collection-routes.ts";

export const strategyRoutes = createCollectionRoutes({
  kind: "strategy",
  plural: "strategies",
  bodySchema: Strategy,
  admit: admitStrategy,
})
  .addOperation("post", "/v1/runs/{id}/strategy", {
    summary: "Draft a strategy from a completed run. It is not saved",
    request: { params: IdParams },
    responses: { 200: describeJsonResponse(Strategy, "The draft, to review and then PUT.") },
    handle: async (c) => c.json(await createStrategyDraft(c.var.caller, c.req.valid("param").id), 200),
  })
  .addOperation("post", "/v1/runs/{id}/recheck", {
    tags: ["Runs"],
    summary: "Check that a run's quotes are still on their pages, without a model",
    request: { params: IdParams },
    responses: { 200: describeJsonResponse(Recheck, "Whether each quote was found.") },
    handle: async (c) => c.json(await recheckRun(c.var.caller, c.req.valid("param").id), 200),
  });
