import { getPublicSuffix } from "tldts";
import { AmbitError, quoteForMessage, rejectField } from "../contract/errors.ts";
import { hasUrlCredentials, URL_CREDENTIALS_MESSAGE } from "../contract/http.ts";
import { isIpHost, isPublicHost } from "./hosts.ts";

/** Every public http(s) origin. */
export const ALL_ORIGINS = "all";

/** The components of a normalized origin. For a wildcard, `host` is the part after "*.". */
export interface OriginParts {
  scheme: "http" | "https";
  host: string;
  port: number;
  wildcard: boolean;
}

const DEFAULT_PORTS = { http: 80, https: 443 };
// Hosts are embedded in proxy rules and headers, where any other character could inject a rule.
const PLAIN_HOST = /^(?:[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/;

/** Parses an http(s) URL, and removes a trailing dot from its host. */
export function parseWebUrl(href: string, base?: string): URL | undefined {
  const url = URL.parse(href, base);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") return undefined;
  if (url.hostname.endsWith(".")) url.hostname = url.hostname.slice(0, -1);
  return PLAIN_HOST.test(url.hostname) ? url : undefined;
}

/** Parses a URL that a user typed. The scheme defaults to https. */
export const parseTypedUrl = (typed: string): URL | undefined =>
  /^\s*[a-z][a-z\d+.-]*:\/\//i.test(typed)
    ? parseWebUrl(typed)
    : (parseWebUrl(typed) ?? parseWebUrl(`https://${typed}`));

/** Returns the canonical form of an origin entry. Throws `invalid_request`, naming `field`, if it is invalid. */
export function normalizeOrigin(entry: string, field: string): string {
  const rejectEntry = (problem: string): never => rejectField(field, `${quoteForMessage(entry)} ${problem}`);
  const trimmed = entry.trim();
  if (trimmed.toLowerCase() === ALL_ORIGINS) return ALL_ORIGINS;
  const [, scheme = "https", star, rest = ""] = /^(?:([a-z][a-z0-9+.-]*):\/\/)?(\*\.)?(.*)$/is.exec(trimmed) ?? [];
  if (hasUrlCredentials(`//${rest}`)) rejectField(field, `${URL_CREDENTIALS_MESSAGE}.`);
  const url = /^[/\\]|\s/.test(rest) ? undefined : parseWebUrl(`${scheme}://${rest}`);
  if (!url || url.port === "0")
    return rejectEntry("is not an origin. Write https://example.com or https://*.example.com.");
  const origin = `${url.protocol}//${star ?? ""}${url.host}`;
  if (url.pathname !== "/" || url.search || url.hash)
    rejectEntry(`has a path, and only whole origins can be allowed. Allow "${origin}" and put the page in startUrl.`);
  if (star && isIpHost(url.hostname)) rejectEntry("puts a wildcard on an IP address. Name the address itself.");
  if (star && getPublicSuffix(`x.${url.hostname}`, { allowPrivateDomains: true })?.endsWith(url.hostname))
    rejectEntry("is a wildcard over a public suffix, where anyone can publish. Name the site itself.");
  return origin;
}

export function normalizeOrigins(entries: readonly string[] | "all", field: string): string[] {
  return entries === ALL_ORIGINS ? [ALL_ORIGINS] : [...new Set(entries.map((entry) => normalizeOrigin(entry, field)))];
}

export function parseOrigin(origin: string): OriginParts {
  const wildcard = origin.includes("://*.");
  const url = new URL(origin.replace("://*.", "://"));
  const scheme = url.protocol === "https:" ? "https" : "http";
  return { scheme, host: url.hostname, port: url.port ? Number(url.port) : DEFAULT_PORTS[scheme], wildcard };
}

/** Whether `entries` allow everything that `origin` allows. Both are normalized, and either may contain wildcards. */
export function isOriginCovered(entries: readonly string[], origin: string): boolean {
  if (entries.includes(origin)) return true;
  if (origin === ALL_ORIGINS) return false;
  const inner = parseOrigin(origin);
  return entries.some((entry) => {
    if (entry === ALL_ORIGINS) return isPublicHost(inner.host);
    if (!entry.includes("*")) return false;
    const outer = parseOrigin(entry);
    return outer.scheme === inner.scheme && outer.port === inner.port && inner.host.endsWith(`.${outer.host}`);
  });
}

/** Throws if a request's origins exceed those of the preset, profile or strategy that it refers to. */
export function assertOriginsCovered(
  field: string,
  requested: readonly string[] | "all" | undefined,
  ownerKind: string,
  allowed: readonly string[],
): void {
  const outside = normalizeOrigins(requested ?? [], field).find((origin) => !isOriginCovered(allowed, origin));
  if (!outside) return;
  const problem = `${field}: ${quoteForMessage(outside)} is outside the ${ownerKind}'s origins (${allowed.join(", ")}).`;
  throw new AmbitError("origin_refused", `${problem} Remove it, or add it to the ${ownerKind}.`);
}

/** Returns the entries that are neither "all" nor wildcards, and so have a root URL. */
export const filterConcreteOrigins = (entries: readonly string[]): string[] =>
  entries.filter((entry) => entry !== ALL_ORIGINS && !entry.includes("*"));
