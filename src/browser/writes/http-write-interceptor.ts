import { Buffer } from "node:buffer";
import { withTimeout } from "../../util/async.ts";
import type { Browser } from "../browser.ts";
import { ignoreToolError } from "../cdp.ts";
import { abortRequest, type PausedRequest } from "../fence/paused-request.ts";
import type { Frame } from "../frame.ts";
import type { Tab } from "../tab.ts";
import { type Initiator, IsolatedRequest, toUnusablePort } from "./isolated-request.ts";
import type { PendingWrite, ReleaseListener, Write, WriteDecision, WriteResult } from "./write.ts";
import { isPeriodicStack } from "./write.ts";

export interface InterceptedRequest extends Write {
  type: "document" | "script" | "image" | "beacon" | "other";
  isRedirect: boolean;
}

export const RESPONSE_TIMEOUT_MS = 20_000;
const NAVIGATION_TIMEOUT_MS = 5000;
const DELIVERY_TIMEOUT_MS = 5000;
const MAX_TRACKED_REQUESTS = 500;
const REQUEST_TYPES: Record<string, InterceptedRequest["type"] | undefined> = {
  Document: "document",
  XHR: "script",
  Fetch: "script",
  Image: "image",
  Ping: "beacon",
  CSPViolationReport: "beacon",
};

function getBody({ request: { hasPostData, postDataEntries = [] } }: PausedRequest): Buffer | undefined {
  if (hasPostData && (postDataEntries.length === 0 || postDataEntries.some(({ bytes }) => bytes === undefined)))
    return undefined;
  return Buffer.concat(postDataEntries.map(({ bytes = "" }) => Buffer.from(bytes, "base64")));
}

const toWriteResult = (httpStatus: number | undefined): WriteResult =>
  httpStatus === undefined ? { state: "lost" } : { state: "answered", httpStatus };

/** Applies a decision to each HTTP request of a browser: continues, refuses, holds or isolates it. */
export class HttpWriteInterceptor {
  readonly #browser: Browser;
  readonly #periodicNetworkIds = new Set<string>();
  readonly #parkedNetworkIds = new Map<string, "waiting" | "aborted">();
  /** Requests that were released on the page's own connection and have no response yet, by request id. */
  readonly #inFlight = new Map<string, { networkId?: string; onResult(result: WriteResult): void }>();
  /** Isolated writes that were answered with 307 or 308, by request id. The redirect repeats their method and body. */
  readonly #redirectedWrites = new Map<string, Write>();
  /** Isolated requests leave in the order in which they were released. */
  #sendQueue: Promise<unknown> = Promise.resolve();

  constructor(browser: Browser, decide: (request: InterceptedRequest) => WriteDecision) {
    this.#browser = browser;
    const { cdp, fence } = browser;
    fence.interception.requestHandlers.push((paused) => this.#onRequest(paused, decide));
    fence.interception.responseHandlers.unshift(({ requestId, responseStatusCode }) => {
      this.#finishRequest(requestId, responseStatusCode);
      return false;
    });
    cdp.on("Network.requestWillBeSent", ({ requestId, initiator }) => {
      if (this.#periodicNetworkIds.size >= MAX_TRACKED_REQUESTS) this.#periodicNetworkIds.clear();
      if (isPeriodicStack(initiator.stack)) this.#periodicNetworkIds.add(requestId);
    });
    cdp.on("Network.loadingFailed", ({ requestId }) => {
      if (this.#parkedNetworkIds.has(requestId)) this.#parkedNetworkIds.set(requestId, "aborted");
      for (const [id, { networkId }] of this.#inFlight) if (networkId === requestId) this.#finishRequest(id);
    });
    cdp.closed.addEventListener("abort", () => {
      for (const id of [...this.#inFlight.keys()]) this.#finishRequest(id);
    });
  }

  /** Resolves once every write that is queued for isolation has been released, or has failed. */
  async flush(): Promise<void> {
    await this.#sendQueue;
  }

  #onRequest(paused: PausedRequest, decide: (request: InterceptedRequest) => WriteDecision): boolean {
    const { cdp } = this.#browser;
    const { requestId, networkId = "", redirectedRequestId = "", resourceType } = paused;
    // Ambit's own tabs load only what it has chosen to read.
    if (paused.request.method === "GET" && this.#findTab(paused)?.isBackground) return false;
    const headerEntries = Object.entries(paused.request.headers);
    const headers = Object.fromEntries(headerEntries.map(([name, value]) => [name.toLowerCase(), value]));
    const redirected = this.#redirectedWrites.get(redirectedRequestId);
    this.#redirectedWrites.delete(redirectedRequestId);
    const contentType = redirected?.headers["content-type"];
    const isPeriodic = (): boolean => this.#periodicNetworkIds.has(networkId);
    const request: InterceptedRequest = {
      method: redirected?.method ?? paused.request.method,
      url: paused.request.url,
      headers: contentType ? { ...headers, "content-type": contentType } : headers,
      body: redirected?.body ?? getBody(paused),
      // A service worker forwards a navigation as a request of its own, which keeps this header.
      type: "upgrade-insecure-requests" in headers ? "document" : (REQUEST_TYPES[resourceType] ?? "other"),
      isRedirect: redirectedRequestId !== "",
      // The event with the call stack can arrive after the pause.
      get isPeriodic() {
        return isPeriodic();
      },
    };
    const decision = decide(request);
    if (decision.kind === "read") return false;
    if (decision.kind === "refuse") abortRequest(cdp, paused);
    else if (decision.kind === "hold") decision.onPending(this.#hold(paused, request));
    else if ((decision.isolate && request.body) || redirected) {
      const parked = this.#suspendRequest(paused);
      void this.#sendIsolated(paused, request, decision.onRelease, () => parked);
    } else {
      this.#inFlight.set(requestId, { networkId, onResult: decision.onRelease(request) });
      cdp.post("Fetch.continueRequest", { requestId, interceptResponse: true });
    }
    return true;
  }

  #finishRequest(requestId: string, httpStatus?: number): void {
    const request = this.#inFlight.get(requestId);
    this.#inFlight.delete(requestId);
    request?.onResult(toWriteResult(httpStatus));
  }

  /**
   * A browser that loses its controller sends whatever is paused at the request stage. So the request is redirected to
   * a port that browsers refuse, and stays paused at that failure. Resolves undefined if the page aborted it first.
   */
  #suspendRequest({ requestId, request }: PausedRequest): Promise<PausedRequest | undefined> {
    const { cdp, fence } = this.#browser;
    const url = toUnusablePort(request.url);
    return Promise.all([
      fence.interception.claimPause((paused) => paused.requestId === requestId),
      cdp.send("Fetch.continueRequest", { requestId, url, interceptResponse: true }),
    ]).then(([parked]) => ({ ...parked, request }), ignoreToolError);
  }

  #hold(paused: PausedRequest, request: InterceptedRequest): PendingWrite {
    const { cdp, allTabs } = this.#browser;
    const { requestId, networkId = "", frameId } = paused;
    if (request.type !== "document") {
      this.#parkedNetworkIds.set(networkId, "waiting");
      const parked = this.#suspendRequest(paused).finally(() => {
        // The page counts as settled although this request has no response.
        for (const tab of allTabs) if (tab.pendingRequests.delete(networkId)) tab.changes.notify();
      });
      const send: PendingWrite["send"] = async (onRelease) => {
        const result = await this.#sendIsolated(paused, request, onRelease, () => parked);
        const isAbandoned = this.#parkedNetworkIds.get(networkId) === "aborted";
        this.#parkedNetworkIds.delete(networkId);
        return { ...result, isAbandoned };
      };
      const drop = (): void => {
        this.#parkedNetworkIds.delete(networkId);
        void parked.then(() => abortRequest(cdp, paused));
      };
      return Object.assign(request, { secured: parked, send, drop });
    }
    // A parked navigation would block its tab, while an aborted one keeps the page and its typed values.
    const forwardingTab = paused.resourceType === "Document" ? undefined : allTabs.find((tab) => tab.isNavigating);
    // A service worker would answer a failed request with an error page, so its navigation is stopped first.
    const stopped = forwardingTab && this.#suspendRequest(paused).then(() => forwardingTab.send("Page.stopLoading"));
    const aborted = stopped ?? cdp.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    // A tab that the request opened would stay blank, so its opener shows the response instead.
    const openedTab = allTabs.find((tab) => tab.id === frameId && tab.documentCount === 0 && tab.opener);
    const [frame] = allTabs.flatMap((tab) => tab.frames.get((forwardingTab ?? openedTab?.opener)?.id ?? frameId) ?? []);
    openedTab?.close();
    const send: PendingWrite["send"] = (onRelease) =>
      this.#sendIsolated(paused, request, onRelease, () => this.#restartNavigation(frame, request.url));
    return Object.assign(request, { secured: aborted.catch(ignoreToolError), send, drop: () => {} });
  }

  /** Starts a navigation to receive the response, and parks it. It is a GET, so a crash cannot make it a second POST. */
  async #restartNavigation(frame: Frame | undefined, url: string): Promise<PausedRequest | undefined> {
    const { cdp, allTabs, fence } = this.#browser;
    if (!frame || !allTabs.some((tab) => tab.frames.get(frame.id) === frame)) return undefined;
    const isNavigation = ({ request }: PausedRequest): boolean => request.url === url && request.method === "GET";
    const claimed = fence.interception.claimPause(isNavigation, NAVIGATION_TIMEOUT_MS).catch(ignoreToolError);
    // A service worker could answer the GET from its cache.
    await cdp.send("Network.setBypassServiceWorker", { bypass: true }, frame.sessionId).catch(ignoreToolError);
    frame.call("navigate", url).catch(ignoreToolError);
    const paused = await claimed;
    cdp.post("Network.setBypassServiceWorker", { bypass: false }, frame.sessionId);
    return paused && this.#suspendRequest(paused);
  }

  #findTab({ frameId }: PausedRequest): Tab | undefined {
    return this.#browser.allTabs.find((tab) => tab.id === frameId || tab.frames.get(frameId));
  }

  #describeInitiator(paused: PausedRequest, { headers, type }: InterceptedRequest): Initiator {
    const tab = this.#findTab(paused);
    const isMainFrame = tab?.id === paused.frameId;
    const url = [headers.origin, headers.referer, isMainFrame ? tab.url : ""].find((each) => each?.startsWith("http"));
    const topLevelHost = URL.parse(tab?.url ?? "")?.hostname;
    return { origin: url && new URL(url).origin, topLevelHost, isMainFrame, isNavigation: type === "document" };
  }

  /** Sends the write on a new connection, and gives the response to the page's parked request, if that still exists. */
  async #sendIsolated(
    original: PausedRequest,
    request: InterceptedRequest,
    onRelease: ReleaseListener,
    getParked: () => Promise<PausedRequest | undefined>,
  ): Promise<WriteResult> {
    const { cdp, fence } = this.#browser;
    const isolated = new IsolatedRequest(cdp, fence, request);
    let parked: PausedRequest | undefined;
    const released = this.#sendQueue.then(async () => {
      // The page's request must be parked first, or a crash would send it in addition.
      [parked] = await Promise.all([getParked(), isolated.prepare(this.#describeInitiator(original, request))]);
      return { onResult: onRelease(request), pending: isolated.send(RESPONSE_TIMEOUT_MS).catch(ignoreToolError) };
    });
    this.#sendQueue = released.catch(ignoreToolError);
    const { onResult, pending } = (await released.catch(ignoreToolError)) ?? {};
    const response = await pending;
    const result = toWriteResult(response?.responseStatusCode);
    onResult?.(result);
    const deliver = async (): Promise<void> => {
      const body = response?.responseStatusCode && (await isolated.readResponseBody(response).catch(ignoreToolError));
      if (parked && response && body) {
        if ([307, 308].includes(result.httpStatus ?? 0)) this.#redirectedWrites.set(parked.requestId, request);
        fence.interception.deliverResponse(parked, response, body);
      } else abortRequest(cdp, parked ?? original);
      isolated.dispose();
    };
    // A streamed response is delivered whenever it ends.
    await withTimeout(DELIVERY_TIMEOUT_MS, deliver).catch(() => undefined);
    return onResult ? result : { state: "voided" };
  }
}
