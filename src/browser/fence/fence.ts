import type { FenceLayer } from "../../contract/run.ts";
import { isAllAllowed } from "../../policy/fence-rules.ts";
import { checkResourceUrl, type Scope } from "../../policy/scope.ts";
import type { Cdp } from "../cdp.ts";
import { createBrowserContext } from "./browser-context.ts";
import { Interception, type NavigationResult } from "./interception.ts";
import { TargetManager } from "./target-manager.ts";

export interface FenceOptions {
  scope: Scope;
  /** The result of `probeProxy`. */
  proxyWorks: boolean;
  guardrails: boolean;
  onRefused(origin: string): void;
}

/** The layers that confine a browser to its scope. `docs/fence.md` describes what each one blocks. */
export interface Fence {
  scope: Scope;
  layers: FenceLayer[];
  contextId: string;
  interception: Interception;
  targets: TargetManager;
  /** Called with the result of each frame's document request. */
  documentListeners: ((frameId: string, navigationResult: NavigationResult) => void)[];
}

const MAX_TRACKED_REQUEST_IDS = 200;

/**
 * The proxy emits no event when it blocks a request, so network events are checked too. Each request is reported once.
 */
function createBlockedRequestReporter(
  cdp: Cdp,
  { scope, onRefused }: FenceOptions,
): (origin: string, requestId: string) => void {
  const reported = new Set<string>();
  const report = (origin: string, requestId: string): void => {
    if (reported.has(requestId)) return;
    if (reported.size >= MAX_TRACKED_REQUEST_IDS) reported.delete(reported.values().next().value ?? "");
    reported.add(requestId);
    onRefused(origin);
  };
  const check = (url: string, requestId: string): void => {
    const decision = /^(?:http|ws)/.test(url) ? checkResourceUrl(scope, url) : undefined;
    if (decision?.kind === "deny" && decision.origin) report(decision.origin, requestId);
  };
  cdp.on("Network.requestWillBeSent", ({ request, requestId }) => check(request.url, requestId));
  cdp.on("Network.webSocketCreated", ({ url, requestId }) => check(url, requestId));
  cdp.on("Network.webTransportCreated", ({ url, transportId }) => check(url, transportId));
  return report;
}

/** Must resolve before any page is created. Rejects unless every layer is installed. */
export async function installFence(cdp: Cdp, options: FenceOptions): Promise<Fence> {
  const { scope } = options;
  const hasProxy = options.proxyWorks && !isAllAllowed(scope);
  const documentListeners: Fence["documentListeners"] = [];
  const interception = new Interception(cdp, scope, hasProxy, {
    onRefused: createBlockedRequestReporter(cdp, options),
    onDocument(frameId, navigationResult) {
      for (const listener of documentListeners) listener(frameId, navigationResult);
    },
  });
  const [contextId] = await Promise.all([createBrowserContext(cdp, scope, hasProxy), interception.start()]);
  const targets = new TargetManager(cdp, scope, hasProxy, contextId);
  await targets.start();
  const layers: FenceLayer[] = ["interception", hasProxy ? "proxy" : "network-rules", "webrtc"];
  if (options.guardrails) layers.push("guardrails");
  return { scope, layers, contextId, interception, targets, documentListeners };
}
