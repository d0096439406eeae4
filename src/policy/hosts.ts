import ipaddr from "ipaddr.js";

// Names that public DNS never serves: RFC 6761, 6762, 8375 and ICANN's reservation of .internal.
export const PRIVATE_SUFFIXES = ["localhost", "local", "internal", "home.arpa", "localdomain", "lan"];

function parseIpAddress(hostname: string): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  const unbracketed = hostname.replace(/^\[|\]$/g, "");
  return ipaddr.isValid(unbracketed) ? ipaddr.process(unbracketed) : undefined;
}

export const isIpHost = (hostname: string): boolean => parseIpAddress(hostname) !== undefined;

const hasSuffix = (hostname: string, suffix: string): boolean => hostname === suffix || hostname.endsWith(`.${suffix}`);

/** Classifies a canonical hostname by its text alone, without a DNS lookup. */
export function isPublicHost(hostname: string): boolean {
  const ip = parseIpAddress(hostname);
  if (ip instanceof ipaddr.IPv6) return ip.range() === "unicast" && ip.match(ipaddr.IPv6.parseCIDR("2000::/3"));
  if (ip) return ip.range() === "unicast";
  return hostname.includes(".") && !PRIVATE_SUFFIXES.some((suffix) => hasSuffix(hostname, suffix));
}

export function isLoopbackHost(hostname: string): boolean {
  const range = parseIpAddress(hostname)?.range();
  return range === "loopback" || range === "unspecified" || hasSuffix(hostname, "localhost");
}
