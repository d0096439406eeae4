import type { Protocol } from "devtools-protocol";
import type { Cookie } from "../../contract/profile.ts";
import { describeCookie } from "../../policy/login-state.ts";
import type { Browser } from "../browser.ts";
import { ignoreCdpError } from "../cdp.ts";

/** Puppeteer's protocol types declare this as a string, but current Chromium uses an object. */
type PartitionKey = { topLevelSite: string; hasCrossSiteAncestor: boolean };

export async function readCookies({ cdp, fence }: Browser): Promise<Cookie[]> {
  const { cookies } = await cdp.send("Storage.getCookies", { browserContextId: fence.contextId });
  return cookies.map(({ name, value, domain, path, expires, httpOnly, secure, sameSite = "Lax", partitionKey }) => {
    const key = partitionKey as PartitionKey | undefined;
    const partition = key && { partitionKey: key.topLevelSite, _crHasCrossSiteAncestor: key.hasCrossSiteAncestor };
    return { name, value, domain, path, expires, httpOnly, secure, sameSite, ...partition };
  });
}

function toCookieParam(stored: Cookie): Protocol.Network.CookieParam {
  const { partitionKey, _crHasCrossSiteAncestor = true, ...cookie } = stored;
  const key = partitionKey && { topLevelSite: partitionKey, hasCrossSiteAncestor: _crHasCrossSiteAncestor };
  return { ...cookie, partitionKey: (key || undefined) as Protocol.Network.CookieParam["partitionKey"] };
}

/** Returns a message for each rejected cookie. Cookies are set one by one, since one invalid cookie fails a batch. */
export async function writeCookies({ cdp, fence }: Browser, cookies: Cookie[]): Promise<string[]> {
  const results = cookies.map(async (cookie) => {
    const params = { cookies: [toCookieParam(cookie)], browserContextId: fence.contextId };
    const isSet = await cdp.send("Storage.setCookies", params).then(() => true, ignoreCdpError);
    return isSet ? [] : [`${describeCookie(cookie)}: the browser rejected it.`];
  });
  return (await Promise.all(results)).flat();
}
