import { createProxyBypassList, hasPrivateHost, isAllAllowed } from "../../policy/fence-rules.ts";
import type { Scope } from "../../policy/scope.ts";
import { type Cdp, ignoreCdpError } from "../cdp.ts";

/** The label exceeds the DNS length limit, so resolution fails inside the browser and no server can have this name. */
const UNRESOLVABLE_HOST = `${"nowhere-".repeat(8)}ambit.invalid`;

const UNREACHABLE_PROXY = `http://${UNRESOLVABLE_HOST}:80`;

/** Returns the error of a navigation to an unresolvable host in a temporary context. */
async function probeContext(cdp: Cdp, proxyServer?: string): Promise<string | undefined> {
  const { browserContextId } = await cdp.send("Target.createBrowserContext", { disposeOnDetach: true, proxyServer });
  try {
    const { targetId } = await cdp.send("Target.createTarget", { url: "about:blank", browserContextId });
    const { sessionId } = await cdp.send("Target.attachToTarget", { targetId, flatten: true });
    return (await cdp.send("Page.navigate", { url: `https://${UNRESOLVABLE_HOST}/` }, sessionId)).errorText;
  } finally {
    await cdp.send("Target.disposeBrowserContext", { browserContextId });
  }
}

/**
 * Returns whether an unreachable proxy blocks this browser's traffic. It does not if the browser rejects or ignores the
 * proxy setting, or depends on a proxy of its own that ours would replace. The probe makes no network request.
 */
export async function probeProxy(cdp: Cdp): Promise<boolean> {
  const probes = [probeContext(cdp, UNREACHABLE_PROXY).catch(ignoreCdpError), probeContext(cdp)];
  const [proxied, plain] = await Promise.all(probes);
  return proxied === "net::ERR_PROXY_CONNECTION_FAILED" && plain === "net::ERR_NAME_NOT_RESOLVED";
}

/** Creates the run's browser context, which is disposed of with its pages and cookies when the connection closes. */
export async function createBrowserContext(cdp: Cdp, scope: Scope, hasProxy: boolean): Promise<string> {
  const proxy = hasProxy ? { proxyServer: UNREACHABLE_PROXY, proxyBypassList: createProxyBypassList(scope) } : {};
  const { browserContextId } = await cdp.send("Target.createBrowserContext", { disposeOnDetach: true, ...proxy });
  // A document fulfilled through CDP counts as public, and needs these permissions to reach allowed private origins.
  const setting = hasPrivateHost(scope) || !isAllAllowed(scope) ? "granted" : "denied";
  for (const name of ["loopback-network", "local-network"]) {
    // Older browsers implement neither the permission nor the restriction.
    cdp.post("Browser.setPermission", { permission: { name }, setting, browserContextId });
  }
  cdp.post("Browser.setDownloadBehavior", { behavior: "deny", eventsEnabled: true, browserContextId });
  return browserContextId;
}
