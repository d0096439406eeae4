import type { Protocol } from "devtools-protocol";
import { createConnectionAllowlist, createNetworkRules } from "../../policy/fence-rules.ts";
import type { Scope } from "../../policy/scope.ts";
import { type Cdp, ignoreToolError } from "../cdp.ts";

/** A page, out-of-process frame or worker of the run. */
export interface CdpTarget {
  sessionId: string;
  parentSessionId?: string;
  info: Protocol.Target.TargetInfo;
}

/** Sends additional setup commands to a target before its first script runs. */
export type TargetInitializer = (target: CdpTarget) => Promise<unknown>[];

const AUTO_ATTACH = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };
const DISABLE_WEBRTC_SCRIPT = "delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection;";
// A worker defines WebTransport only after it resumes, so the property is made non-configurable instead of deleted.
const DISABLE_UNINTERCEPTED_APIS_SCRIPT = `delete globalThis.SharedWorker;
  Object.defineProperty(globalThis, "WebTransport", { value: undefined, writable: false, configurable: false });`;

/** A page that a service worker generates is never intercepted, so the worker must add the header. */
const createHeaderInjectionScript = (allowlist: string): string => `(() => {
  const respondWith = FetchEvent.prototype.respondWith;
  FetchEvent.prototype.respondWith = function (answer) {
    if (this.request.mode !== "navigate") return respondWith.call(this, answer);
    return respondWith.call(this, Promise.resolve(answer).then((response) => {
      if (response.status === 0) return response;
      const headers = new Headers(response.headers);
      headers.set("Connection-Allowlist", ${JSON.stringify(allowlist)});
      return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
    }));
  };
})();`;

export const isDocumentTarget = ({ info }: CdpTarget): boolean => info.type === "page" || info.type === "iframe";

/** Keeps each new target paused at startup until the fence is installed in it. */
export class TargetManager {
  readonly #cdp: Cdp;
  readonly #scope: Scope;
  readonly #hasProxy: boolean;
  readonly #contextId: string;
  readonly #initializers: TargetInitializer[] = [];
  readonly #targets = new Map<string, CdpTarget & { ready: Promise<boolean> }>();

  constructor(cdp: Cdp, scope: Scope, hasProxy: boolean, contextId: string) {
    this.#cdp = cdp;
    this.#scope = scope;
    this.#hasProxy = hasProxy;
    this.#contextId = contextId;
    cdp.on("Target.attachedToTarget", ({ sessionId, targetInfo }, parentSessionId) => {
      this.#onAttached({ sessionId, parentSessionId, info: targetInfo });
    });
    cdp.on("Target.detachedFromTarget", ({ sessionId }) => this.#targets.delete(sessionId));
    cdp.on("Inspector.targetReloadedAfterCrash", (_, sessionId = "") => {
      // A restarted service worker is paused again, and its pages hang until it is resumed.
      const target = this.#targets.get(sessionId);
      if (target?.info.type === "service_worker") void this.#resumeTarget(target);
    });
  }

  start(): Promise<void> {
    return this.#cdp.send("Target.setAutoAttach", AUTO_ATTACH);
  }

  get all(): CdpTarget[] {
    return [...this.#targets.values()];
  }

  addInitializer(initializer: TargetInitializer): void {
    this.#initializers.push(initializer);
  }

  /** Resolves whether the target's setup succeeded. Navigating earlier can lose the injected scripts. */
  async isReady(sessionId: string): Promise<boolean> {
    return (await this.#targets.get(sessionId)?.ready) ?? false;
  }

  #onAttached(target: CdpTarget): void {
    const { sessionId, parentSessionId, info } = target;
    if (parentSessionId === undefined && info.browserContextId !== this.#contextId) {
      this.#cdp.post("Runtime.runIfWaitingForDebugger", undefined, sessionId);
      this.#cdp.post("Target.detachFromTarget", { sessionId });
      return;
    }
    this.#targets.set(sessionId, { ...target, ready: this.#resumeTarget(target) });
  }

  /** Installs the fence in a paused target and resumes it. Resolves whether its setup succeeded. */
  async #resumeTarget(target: CdpTarget): Promise<boolean> {
    const fence = isDocumentTarget(target) ? this.#restrictDocument(target) : this.#restrictWorker(target);
    const setupCommands = [...fence, ...this.#initializers.flatMap((prepare) => prepare(target))];
    // A paused target responds only after it is resumed, and processes commands in order.
    this.#cdp.post("Runtime.runIfWaitingForDebugger", undefined, target.sessionId);
    const results = await Promise.allSettled(setupCommands);
    const failed = results.some(({ status }) => status === "rejected");
    if (failed && target.info.type === "page") this.#cdp.post("Target.closeTarget", { targetId: target.info.targetId });
    return !failed;
  }

  #restrictNetwork({ sessionId }: CdpTarget): Promise<unknown>[] {
    const cdp = this.#cdp;
    // Bodies are never read through the Network domain, so buffering is disabled.
    const sent: Promise<unknown>[] = [
      cdp.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 1 }, sessionId),
      cdp.send("Target.setAutoAttach", AUTO_ATTACH, sessionId).catch(ignoreToolError),
    ];
    if (this.#hasProxy) return sent;
    const unthrottled = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
    const matchedNetworkConditions = createNetworkRules(this.#scope).map((rule) => ({ ...rule, ...unthrottled }));
    return [...sent, cdp.send("Network.emulateNetworkConditionsByRule", { matchedNetworkConditions }, sessionId)];
  }

  #restrictDocument(target: CdpTarget): Promise<unknown>[] {
    const { sessionId, info } = target;
    const source = DISABLE_WEBRTC_SCRIPT + (this.#hasProxy ? "" : DISABLE_UNINTERCEPTED_APIS_SCRIPT);
    return [
      this.#cdp.send("Page.enable", undefined, sessionId),
      this.#cdp.send("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }, sessionId),
      ...(info.type === "page" ? [this.#cdp.send("Page.setPrerenderingAllowed", { isAllowed: false }, sessionId)] : []),
      ...this.#restrictNetwork(target),
    ];
  }

  #restrictWorker(target: CdpTarget): Promise<unknown>[] {
    const isService = target.info.type === "service_worker";
    const expression =
      (this.#hasProxy ? "" : DISABLE_UNINTERCEPTED_APIS_SCRIPT) +
      (isService ? createHeaderInjectionScript(createConnectionAllowlist(this.#scope, this.#hasProxy)) : "");
    const network = this.#restrictNetwork(target);
    return expression ? [...network, this.#cdp.send("Runtime.evaluate", { expression }, target.sessionId)] : network;
  }
}
