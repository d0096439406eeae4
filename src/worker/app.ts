import { OpenAPIHono } from "@hono/zod-openapi";
import type { ErrorHandler, Hono } from "hono";
import { except } from "hono/combine";
import { createBrowserProvider } from "../browser/providers/index.ts";
import { AmbitError, STATUS_BY_ERROR_CODE } from "../contract/errors.ts";
import { MAX } from "../contract/sizes.ts";
import type { AmbitOptions } from "../durable/env.ts";
import { chooseModels } from "../models/choose-models.ts";
import { checkChatSettings, hookRoutes } from "./chat/hooks.ts";
import { limitBody, readAsJson } from "./http/request-body.ts";
import { type AppEnv, requireApiKey, toFailure } from "./http/routing.ts";
import { eventRoutes } from "./routes/events.ts";
import { fileRoutes } from "./routes/files.ts";
import { linkRoutes } from "./routes/links.ts";
import { addPageRoutes } from "./routes/pages.ts";
import { profileRoutes } from "./routes/profiles.ts";
import { runRoutes } from "./routes/runs.ts";
import { presetRoutes, scheduleRoutes } from "./routes/saved-requests.ts";
import { sessionRoutes } from "./routes/sessions.ts";
import { strategyRoutes } from "./routes/strategies.ts";
import { watchRoutes } from "./routes/watch.ts";

const ROUTES: Hono<AppEnv>[] = [
  runRoutes,
  eventRoutes,
  fileRoutes,
  sessionRoutes,
  linkRoutes,
  watchRoutes,
  profileRoutes,
  strategyRoutes,
  presetRoutes,
  scheduleRoutes,
  hookRoutes,
];

const QUEUE_RETRY_SECONDS = "5";

const respondToError: ErrorHandler<AppEnv> = (error, c) => {
  const { code, message } = toFailure(error, `${c.req.method} /${c.req.path.split("/")[1]}`);
  if (code === "unauthorized") c.header("www-authenticate", "Bearer");
  if (code === "queue_full") c.header("retry-after", QUEUE_RETRY_SECONDS);
  return c.json({ error: { code, message } }, STATUS_BY_ERROR_CODE[code]);
};

export function createApp(options: AmbitOptions): OpenAPIHono<AppEnv> {
  const app = new OpenAPIHono<AppEnv>();
  app.onError(respondToError);
  app.notFound((c) => {
    const message = `No route matches ${c.req.method} on this path. See /openapi.json for the list of routes.`;
    return respondToError(new AmbitError("not_found", message), c);
  });
  app.use((c, next) => {
    c.set("options", options);
    return next();
  });
  app.use("/v1/*", requireApiKey, except("/v1/files", limitBody(MAX.bodyBytes), readAsJson));

  // A Worker has no startup hook, so invalid settings are reported here.
  app.get("/healthz", (c) => {
    chooseModels(c.env, options.models);
    createBrowserProvider(c.env, options.browsers);
    checkChatSettings(c.env);
    return c.json({ ok: true });
  });
  for (const routes of ROUTES) app.route("/", routes);
  // The MCP library builds all its schemas on import, so it is imported on first use.
  app.all("/mcp", requireApiKey, limitBody(MAX.bodyBytes), async (c) => (await import("./mcp/server.ts")).serveMcp(c));
  addPageRoutes(app);
  return app;
}
