import type { OpenAPIHono } from "@hono/zod-openapi";
import CONSOLE_SCRIPT from "../generated/console.txt";
import type { AppEnv } from "../http/routing.ts";
import { createPageHeadersMiddleware, renderWebPage } from "../http/web-page.ts";
import { type ApiDocument, renderReferencePage } from "./reference-page.ts";

/**
 * Adds the routes that need no API key and no link: the console, the OpenAPI document, and that document as a page.
 * The page is rendered here because Scalar's bundle (1.4 MB gzip) would take the Worker past the 3 MB size limit.
 */
export function addPageRoutes(app: OpenAPIHono<AppEnv>): void {
  app.get("/", createPageHeadersMiddleware(), (c) => renderWebPage(c, CONSOLE_SCRIPT));

  app.openAPIRegistry.registerComponent("securitySchemes", "key", { type: "http", scheme: "bearer" });
  app.doc31("/openapi.json", { openapi: "3.1.0", info: { title: "ambit", version: "1" } });

  app.get("/docs", createPageHeadersMiddleware(), async (c) => {
    const document = await (await app.request("/openapi.json", {}, c.env)).json<ApiDocument>();
    return c.html(renderReferencePage(document, new URL(c.req.url).origin, c.get("secureHeadersNonce")));
  });
}
