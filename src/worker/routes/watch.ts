import { type Context, Hono } from "hono";
import { AmbitError, STATUS_BY_ERROR_CODE } from "../../contract/errors.ts";
import { CLOSE } from "../../contract/sizes.ts";
import { getRunStub } from "../../durable/run/run-object.ts";
import { createInvalidLinkError, parseRunId } from "../../durable/run/watch/link-store.ts";
import { FILE_HEADER, LINK_HASH_HEADER } from "../../durable/run/watch/watch-hook.ts";
import { getSettings } from "../../policy/settings.ts";
import { computeSha256 } from "../../storage/crypto.ts";
import SCRIPT from "../generated/watch.txt";
import type { AppEnv } from "../http/routing.ts";
import { createPageHeadersMiddleware, renderWebPage } from "../http/web-page.ts";
import { SANDBOX_HEADERS } from "./files.ts";

const KNOWN_CLOSE_CODES: number[] = Object.values(CLOSE);

/** Forwards the request to the run that the link token names. Throws if the link is expired or revoked. */
async function fetchWithLinkToken(c: Context<AppEnv>, headers: Record<string, string> = {}): Promise<Response> {
  const token = c.req.param("token") ?? "";
  const run = getRunStub(c.env, parseRunId(token));
  const hash = await computeSha256(token);
  const response = await run.fetch(new Request("https://run/", { headers: { ...headers, [LINK_HASH_HEADER]: hash } }));
  if (response.status === STATUS_BY_ERROR_CODE.not_found) throw createInvalidLinkError();
  if (response.status === STATUS_BY_ERROR_CODE.queue_full) throw new AmbitError("queue_full", await response.text());
  return response;
}

/**
 * Local workerd keeps a hibernatable socket's connection open after the closing handshake unless the client has sent a
 * message, so a passive client would see the close only at its own timeout. Relaying through a plain socket avoids
 * that.
 */
function relayWebSocket(inner: WebSocket): Response {
  const { 0: client, 1: outer } = new WebSocketPair();
  for (const [from, to] of [
    [inner, outer],
    [outer, inner],
  ] as const) {
    from.binaryType = "arraybuffer";
    from.accept();
    from.addEventListener("message", ({ data }) => to.readyState === WebSocket.OPEN && to.send(data));
    from.addEventListener("close", ({ code, reason }) =>
      to.close(KNOWN_CLOSE_CODES.includes(code) ? code : CLOSE.goingAway, reason),
    );
    from.addEventListener("error", () => to.close(CLOSE.goingAway));
  }
  return new Response(null, { status: 101, webSocket: client });
}

export const watchRoutes = new Hono<AppEnv>();

// Framing is allowed, because an app that knows the token already has all of the page's capabilities.
watchRoutes.get("/watch/:token", createPageHeadersMiddleware({ mayBeFramed: true }), async (c) => {
  const linkResponse = await fetchWithLinkToken(c).catch((error) => {
    if (!(error instanceof AmbitError)) throw error;
  });
  // The page's script shows the error for an invalid link.
  return renderWebPage(c, SCRIPT, linkResponse ? 200 : 404);
});

watchRoutes.get("/watch/:token/socket", async (c) => {
  if (c.req.header("upgrade")?.toLowerCase() === "websocket") {
    const response = await fetchWithLinkToken(c, { upgrade: "websocket" });
    return response.webSocket && getSettings(c.env).AMBIT_LOCAL ? relayWebSocket(response.webSocket) : response;
  }
  await fetchWithLinkToken(c);
  // Browsers do not expose why a WebSocket handshake failed, so the page calls this to decide whether to retry.
  return c.body(null, 426, { upgrade: "websocket", "cache-control": "no-store" });
});

watchRoutes.get("/watch/:token/request-bodies/:id", async (c) => {
  const { body } = await fetchWithLinkToken(c, { [FILE_HEADER]: encodeURIComponent(c.req.param("id")) });
  return new Response(body, { headers: { ...SANDBOX_HEADERS, "content-type": "text/plain; charset=utf-8" } });
});
