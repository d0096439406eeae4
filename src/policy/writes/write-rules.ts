import { quoteForMessage, rejectField } from "../../contract/errors.ts";
import { ALL_ORIGINS, parseWebUrl } from "../origins.ts";

/** The method that identifies a WebSocket message in events, approvals and `allowWrites`. */
export const SOCKET_METHOD = "WEBSOCKET";

export const isWriteMethod = (method: string): boolean => !["GET", "HEAD", "OPTIONS"].includes(method.toUpperCase());

/** Rules treat ws:// as http:// and wss:// as https://. */
const parseWriteUrl = (href: string): URL | undefined => parseWebUrl(href.replace(/^ws/i, "http"));

/** Converts a rule such as "post https://API.example.com/items/*" to its canonical form. */
function normalizeWriteRule(rule: string): string {
  if (rule.trim().toLowerCase() === ALL_ORIGINS) return ALL_ORIGINS;
  const [, method, href = "", star = ""] = /^([a-z]+)\s+([^\s*]+)(\*?)$/i.exec(rule.trim()) ?? [];
  // Parsing adds the slash after the host, so a trailing * cannot match another host.
  const url = parseWriteUrl(href);
  const expected = 'Expected a method and a URL, such as "POST https://example.com/api/*".';
  if (!method || !url || url.username || url.hash)
    rejectField("allowWrites", `invalid rule ${quoteForMessage(rule)}. ${expected}`);
  return `${method.toUpperCase()} ${url.href}${star}`;
}

export function normalizeWriteRules(rules: readonly string[] | "all"): string[] {
  return rules === ALL_ORIGINS ? [ALL_ORIGINS] : rules.map(normalizeWriteRule);
}

/** A rule without a query matches any query, and a trailing * matches any suffix. */
export function matchesWriteRule(rules: readonly string[], method: string, href: string): boolean {
  const url = parseWriteUrl(href);
  if (!url) return false;
  const withoutQuery = `${method.toUpperCase()} ${url.origin}${url.pathname}`;
  const withQuery = withoutQuery + url.search;
  return rules.some((rule) => {
    if (rule === ALL_ORIGINS) return true;
    return rule.endsWith("*") ? withQuery.startsWith(rule.slice(0, -1)) : rule === withoutQuery || rule === withQuery;
  });
}
