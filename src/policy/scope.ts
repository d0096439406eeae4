import { quoteForMessage } from "../contract/errors.ts";
import { isLoopbackHost, isPublicHost } from "./hosts.ts";
import { isOriginCovered, parseOrigin, parseWebUrl } from "./origins.ts";
import type { Settings } from "./settings.ts";

/** The origins that a run's browser may access. Every layer of the fence is derived from this object. */
export interface Scope {
  origins: string[];
  resourceOrigins: string[];
  /** The service's own origin and the browser's debugging endpoint, which no entry can allow. */
  forbidden: string[];
}

export type UrlDecision = { kind: "allow"; url: URL } | { kind: "deny"; origin?: string; message: string };

export function isForbidden(scope: Pick<Scope, "forbidden">, origin: string): boolean {
  const target = parseOrigin(origin);
  return scope.forbidden.map(parseOrigin).some(({ host, port }) => {
    // Loopback has many host names and serves many sites, so there only the port is compared.
    return isLoopbackHost(host) ? isLoopbackHost(target.host) && port === target.port : host === target.host;
  });
}

function checkUrl(scope: Scope, entries: string[], href: string): UrlDecision {
  const url = parseWebUrl(href);
  if (!url)
    return { kind: "deny", message: `${quoteForMessage(href)} cannot be opened: only http and https URLs can.` };
  const { origin } = url;
  if (isForbidden(scope, origin))
    return { kind: "deny", origin, message: `${origin} belongs to ambit or its browser, and is never opened.` };
  if (isOriginCovered(entries, origin)) return { kind: "allow", url };
  const allowed = scope.origins.slice(0, 10).join(", ");
  return { kind: "deny", origin, message: `${origin} is not among the allowed origins (${allowed}).` };
}

/** Decides whether `href` may be opened in a tab or frame, and therefore be cited. */
export const checkPageUrl = (scope: Scope, href: string): UrlDecision => checkUrl(scope, scope.origins, href);

/** Decides whether a page may load a resource from `href` or connect to it. */
export const checkResourceUrl = (scope: Scope, href: string): UrlDecision =>
  checkUrl(scope, [...scope.origins, ...scope.resourceOrigins], href.replace(/^ws/, "http"));

export const POST_URL_REQUIREMENT =
  "give a public https address with no user name in it (loopback is accepted only when ambit runs locally)";

/** Whether the service may send a POST to `href`. The host is classified by its text, without a DNS lookup. */
export function isAllowedPostUrl(href: string, { AMBIT_LOCAL }: Pick<Settings, "AMBIT_LOCAL">): boolean {
  const url = parseWebUrl(href);
  if (!url || url.username || url.password) return false;
  if (isLoopbackHost(url.hostname)) return AMBIT_LOCAL;
  return url.protocol === "https:" && isPublicHost(url.hostname);
}
