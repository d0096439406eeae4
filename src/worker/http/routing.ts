import { OpenAPIHono, type RouteConfig, type RouteHandler } from "@hono/zod-openapi";
import type { Context } from "hono";
import { createMiddleware } from "hono/factory";
import { z } from "zod";
import type { Failure } from "../../contract/errors.ts";
import { AmbitError, createInvalidRequestError, describeIssues, ErrorBody } from "../../contract/errors.ts";
import { Name } from "../../contract/request.ts";
import type { AmbitOptions, Env } from "../../durable/env.ts";
import { logFailure } from "../../durable/log.ts";
import { authenticate, type Caller, type ServiceContext } from "../auth/caller.ts";

export interface AppEnv {
  Bindings: Env;
  /** `caller` is set only on routes that use `requireApiKey`. */
  Variables: { options: AmbitOptions; caller: Caller };
}

export function getServiceContext(c: Context<AppEnv>): ServiceContext {
  return { env: c.env, options: c.var.options, serviceOrigin: new URL(c.req.url).origin };
}

export const requireApiKey = createMiddleware<AppEnv>(async (c, next) => {
  const authorizationHeader = c.req.header("authorization");
  c.set("caller", await authenticate(getServiceContext(c), { type: "bearer", authorizationHeader }));
  await next();
});

export const describeJsonResponse = <Schema extends z.ZodType>(schema: Schema, description: string) => ({
  description,
  content: { "application/json": { schema } },
});

export const describeJsonBody = <Schema extends z.ZodType>(schema: Schema) => ({
  required: true,
  content: { "application/json": { schema } },
});

const ERROR_RESPONSES = {
  "4XX": describeJsonResponse(ErrorBody, "The request was rejected. The message names the field and the fix."),
};

type HttpMethod = RouteConfig["method"];
type ApiResponses = RouteConfig["responses"];

interface ApiOperation<Path extends string, Request extends RouteConfig["request"], Responses extends ApiResponses>
  extends Pick<RouteConfig, "summary" | "middleware" | "tags"> {
  request?: Request;
  responses: Responses;
  handle: NoInfer<RouteHandler<{ method: HttpMethod; path: Path; request: Request; responses: Responses }, AppEnv>>;
}

/** A router whose operations take an API key and report errors, including validation errors, in ambit's format. */
export class ApiRouter extends OpenAPIHono<AppEnv> {
  readonly #tag: string;

  /** `tag` is the operations' default group in the OpenAPI document. */
  constructor(tag: string) {
    super({
      defaultHook(result) {
        if (!result.success) throw createInvalidRequestError(describeIssues(result.error));
      },
    });
    this.#tag = tag;
  }

  addOperation<Path extends string, Request extends RouteConfig["request"], Responses extends ApiResponses>(
    method: HttpMethod,
    path: Path,
    { handle, tags = [this.#tag], ...config }: ApiOperation<Path, Request, Responses>,
  ): this {
    const responses = { ...config.responses, ...ERROR_RESPONSES };
    const route: RouteConfig = { ...config, method, path, tags, security: [{ key: [] }], responses };
    this.openapi(route, handle as RouteHandler<RouteConfig, AppEnv>);
    return this;
  }
}

export const IdParams = z.object({ id: z.string().max(100) });
export const NameParams = z.object({ name: Name });

/** Converts an error to its public form. An unexpected error is logged under `context` and its details are hidden. */
export function toFailure(error: unknown, context: string): Failure {
  if (error instanceof AmbitError) return { code: error.code, message: error.message };
  logFailure(context)(error);
  return { code: "internal", message: "Internal error. See the service's log for details." };
}
