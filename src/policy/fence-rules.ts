import { isIpHost, isPublicHost, PRIVATE_SUFFIXES } from "./hosts.ts";
import { ALL_ORIGINS, type OriginParts, parseOrigin } from "./origins.ts";
import type { Scope } from "./scope.ts";

const MAX_GUARDRAIL_HOSTS = 50;

const getAllEntries = (scope: Scope): string[] => [...scope.origins, ...scope.resourceOrigins];
const getListedOrigins = (scope: Scope): OriginParts[] =>
  getAllEntries(scope).flatMap((entry) => (entry === ALL_ORIGINS ? [] : parseOrigin(entry)));
const toHostPattern = ({ host, wildcard }: OriginParts): string => (wildcard ? `*.${host}` : host);
const getSchemes = ({ scheme }: OriginParts): string[] => [scheme, scheme.replace("http", "ws")];

export const isAllAllowed = (scope: Scope): boolean => getAllEntries(scope).includes(ALL_ORIGINS);

export const hasPrivateHost = (scope: Scope): boolean =>
  getListedOrigins(scope).some(({ host }) => !isPublicHost(host));

/** The origins that bypass the unreachable proxy. Scheme and port are explicit, because an omitted one matches any. */
export function createProxyBypassList(scope: Scope): string {
  const rules = getListedOrigins(scope).flatMap((parts) =>
    getSchemes(parts).map((scheme) => `${scheme}://${toHostPattern(parts)}:${parts.port}`),
  );
  // Without "<-loopback>" all of loopback bypasses; placed last it would override the entries.
  return ["<-loopback>", ...rules].join(";");
}

/** Cloudflare's guardrails accept only host names. Returns undefined if the scope cannot be expressed that way. */
export function getGuardrailHosts(scope: Scope): string[] | undefined {
  const hosts = [...new Set(getListedOrigins(scope).map(toHostPattern))];
  const isSupported =
    !isAllAllowed(scope) && hosts.length <= MAX_GUARDRAIL_HOSTS && !hosts.some((host) => host.startsWith("["));
  return isSupported ? hosts : undefined;
}

function toUrlPatterns(parts: OriginParts): string[] {
  const host = toHostPattern(parts).replaceAll(":", "\\:");
  const port = parts.port === (parts.scheme === "https" ? 443 : 80) ? "" : `:${parts.port}`;
  return getSchemes(parts).map((scheme) => `${scheme}://${host}${port}/*`);
}

// A URL pattern cannot exclude private IP ranges, because a prefix such as "127." is parsed as an address. So under
// "all", sockets may connect to dotted host names that end in a letter, and only to IP addresses that are listed.
const DOTTED_NAMES = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `*://*.*${letter}:*/*`);

/** The Connection-Allowlist header of every document. It blocks WebRTC and, without a proxy, lists the origins. */
export function createConnectionAllowlist(scope: Scope, hasProxy: boolean): string {
  const patterns = hasProxy
    ? ["*://*:*/*"]
    : [...getListedOrigins(scope).flatMap(toUrlPatterns), ...(isAllAllowed(scope) ? DOTTED_NAMES : [])];
  const list = patterns.map((pattern) => JSON.stringify(pattern)).join(" ");
  return `(response-origin ${list}); redirects=allow; webrtc=block`;
}

/** Rules for the browser's network stack, which covers the sockets that interception misses. The first match wins. */
export function createNetworkRules(scope: Scope): { urlPattern: string; offline: boolean }[] {
  const createRules = (patterns: string[], offline: boolean) => patterns.map((urlPattern) => ({ urlPattern, offline }));
  const listedRules = createRules(getListedOrigins(scope).flatMap(toUrlPatterns), false);
  if (!isAllAllowed(scope)) return [...listedRules, ...createRules([""], true)];
  const forbiddenHosts = scope.forbidden.map((origin) => parseOrigin(origin).host).filter((host) => !isIpHost(host));
  const blockedHosts = [...PRIVATE_SUFFIXES.flatMap((suffix) => [suffix, `*.${suffix}`]), ...forbiddenHosts];
  const blockedPatterns = blockedHosts.map((host) => `*://${host}:*/*`);
  return [
    ...listedRules,
    ...createRules(blockedPatterns, true),
    ...createRules(DOTTED_NAMES, false),
    ...createRules(["ws://*:*/*", "wss://*:*/*"], true),
  ];
}
