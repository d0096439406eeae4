import { z } from "zod";
import { Link, LinkRequest } from "../../contract/watch.ts";
import { ApiRouter, describeJsonBody, describeJsonResponse, IdParams } from "../http/routing.ts";
import { createLink, revokeLink } from "../operations/links.ts";

export const linkRoutes = new ApiRouter("Links")
  .addOperation("post", "/v1/runs/{id}/links", {
    summary: "Create a link to watch or control a run's browser",
    request: { params: IdParams, body: describeJsonBody(LinkRequest) },
    responses: { 201: describeJsonResponse(Link, "The link. It needs no API key.") },
    handle: async (c) => c.json(await createLink(c.var.caller, c.req.valid("param").id, c.req.valid("json")), 201),
  })
  .addOperation("delete", "/v1/runs/{id}/links/{linkId}", {
    summary: "Revoke a link, and close its sockets",
    request: { params: IdParams.extend({ linkId: z.string().max(100) }) },
    responses: { 204: { description: "The link was revoked." } },
    async handle(c) {
      const { id, linkId } = c.req.valid("param");
      await revokeLink(c.var.caller, id, linkId);
      return c.body(null, 204);
    },
  });
