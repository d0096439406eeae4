/** Returns the delay in `retry-after-ms`, or in `Retry-After` as seconds or a date. */
export function parseRetryAfterMs(headers: Record<string, string | undefined>, now: number): number | undefined {
  const exactMs = Number.parseFloat(headers["retry-after-ms"] ?? "");
  const header = headers["retry-after"]?.trim() ?? "";
  const headerMs = /^\d+(?:\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  const delayMs = Number.isFinite(exactMs) ? exactMs : headerMs;
  return Number.isFinite(delayMs) ? Math.max(0, delayMs) : undefined;
}

export const getRetryAfterMs = ({ headers }: Response): number | undefined =>
  parseRetryAfterMs(Object.fromEntries(headers), Date.now());

export const URL_CREDENTIALS_MESSAGE =
  'a URL must not contain a user name or password. Remove the part up to and including "@", and sign in with a profile or with secrets';

const AUTHORITY_PREFIX = /^(?:https?:[/\\]*|(?:[a-z][a-z\d+.-]*:)?[/\\]{2,})/i;
const HOST_AND_PORT = /^(?:\[.*\]|[^:]*)(?::\d*|:\{\{.*)?$/s;

/**
 * Whether an absolute, scheme-less or relative URL has a userinfo component. Without a leading `//`, userinfo needs a
 * colon, because `logo@2x.png` is a relative path. It checks the raw text, so that it also covers a URL that does not
 * parse and would be quoted in an error.
 */
export function hasUrlCredentials(url: string): boolean {
  // URL parsers drop these characters.
  const text = url.replace(/\p{Cc}/gu, "").trim();
  if (!text.includes("@") || /^mailto:/i.test(text)) return false;
  const prefix = AUTHORITY_PREFIX.exec(text)?.[0] ?? "";
  const [authority = ""] = text.slice(prefix.length).split(/[/\\?#]/, 1);
  if (authority.includes("@")) return prefix !== "" || authority.includes(":");
  // An unescaped "/", "?" or "#" in a password ends the authority early and leaves an invalid port.
  return !HOST_AND_PORT.test(authority);
}

/** The `scheme://host:port` of each http(s) URL with a password that occurs in free text. */
export function findOriginsWithCredentials(text: string): string[] {
  const urls = text.matchAll(/(https?:\/\/)[^\s/?#@:]*:[^\s/?#]*@([^\s/?#@"'<>(),;!]+)/gi);
  return Array.from(urls, ([, scheme, host]) => `${scheme}${host}`);
}
