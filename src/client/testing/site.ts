import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { type LocalServer, listen } from "../local/listen.ts";

export interface SiteRequest {
  method: string;
  /** Includes the query string. */
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  bytes: Buffer;
}

/** HTML, or a handler that either returns HTML or writes the response itself. */
export type Page = string | ((request: SiteRequest, response: ServerResponse) => unknown);

export interface Site extends LocalServer {
  /** Keyed by path. Pages can be added at any time. */
  pages: Record<string, Page>;
  /** Every request so far, WebSocket handshakes included. */
  requests: SiteRequest[];
  server: Server;
}

/** Starts an HTTP server on loopback that records its requests. */
export async function startSite(pages: Record<string, Page> = {}, host?: string): Promise<Site> {
  const requests: SiteRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const bytes = await buffer(incoming).catch(() => Buffer.alloc(0));
    const { method = "", url: path = "", headers } = incoming;
    const request = { method, path, headers, body: bytes.toString(), bytes };
    requests.push(request);
    const page = pages[request.path.split("?")[0] ?? ""];
    if (page === undefined) response.statusCode = 404;
    const html = typeof page === "function" ? await page(request, response) : (page ?? "Not found");
    if (typeof html !== "string") return;
    if (!response.headersSent && !response.hasHeader("content-type"))
      response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(html);
  });
  return { ...(await listen(server, host)), pages, requests, server };
}
