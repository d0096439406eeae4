import type { Context, MiddlewareHandler } from "hono";
import { NONCE, secureHeaders } from "hono/secure-headers";
import STYLE from "../generated/style.txt";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><circle cx="12" cy="12" r="10" fill="none" stroke="#0f9d84" stroke-width="3"/><circle cx="12" cy="12" r="4" fill="#0f9d84"/></svg>`;

/** Sets a CSP under which only the page's own script and style run, and they can connect only to this service. */
export function createPageHeadersMiddleware({ mayBeFramed = false } = {}): MiddlewareHandler {
  return secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: ["'none'"],
      scriptSrc: [NONCE],
      styleSrc: [NONCE],
      imgSrc: ["data:"],
      connectSrc: ["'self'"],
      baseUri: ["'none'"],
      formAction: ["'none'"],
      requireTrustedTypesFor: ["'script'"],
      ...(!mayBeFramed && { frameAncestors: ["'none'"] }),
    },
    referrerPolicy: "no-referrer",
    // HSTS is left to the operator's domain configuration.
    strictTransportSecurity: false,
    xFrameOptions: !mayBeFramed && "DENY",
    crossOriginResourcePolicy: mayBeFramed ? "cross-origin" : "same-origin",
  });
}

/** Renders a self-contained page, so that it needs no assets binding and one path rule can protect it. */
export function renderWebPage(c: Context, script: string, status: 200 | 404 = 200): Response {
  const nonce = c.get("secureHeadersNonce");
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>ambit</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style nonce="${nonce}">${STYLE}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script nonce="${nonce}">${script}</script>
`;
  return c.body(html, status, { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" });
}
