import { quoteForMessage, ToolError } from "../contract/errors.ts";
import type { PageResponse } from "../policy/responses.ts";
import { checkPageUrl } from "../policy/scope.ts";
import { ChangeNotifier, raceAbort, sleep } from "../util/async.ts";
import { type Cdp, type CdpCommand, CdpError, type CdpParams, type CdpResult, ignoreToolError } from "./cdp.ts";
import type { Fence } from "./fence/fence.ts";
import type { Frame, PageArgs } from "./frame.ts";
import { FrameList } from "./frame-list.ts";
import type { PageMethod, PageValue, SettledResult } from "./page/api.ts";

const NAVIGATION_TIMEOUT_MS = 20_000;
// A backstop: the run's own deadline normally ends a slow download first.
const MAX_DOWNLOAD_MS = 3_600_000;
// The maximum waits for a page that shows only a spinner, and for the pending requests of one that has content.
const LOADING_TIMEOUT_MS = 6000;
const REQUEST_TIMEOUT_MS = 2000;
const MAX_SETTLE_ATTEMPTS = 3;
const READING_TIMEOUT_MS = 10_000;

type SettledCall<Method extends PageMethod> = Promise<SettledResult<PageValue<Method>>>;

export interface Dialog {
  type: "confirm" | "prompt";
  message: string;
  defaultText?: string;
}

/** One page and its state, which `tab-events.ts` updates from CDP events. */
export class Tab {
  readonly id: string;
  readonly sessionId: string;
  readonly changes = new ChangeNotifier();
  /** The main frame has the tab's id. */
  readonly frames = new FrameList();
  /** The start time of each pending request that could change the page, by request id. */
  readonly pendingRequests = new Map<string, number>();
  url = "about:blank";
  title = "";
  /** Identifies the CAPTCHA that was on the page at the last `look`. */
  captcha?: string;
  opener?: Tab;
  /** A background tab for internal use, such as crawling. Tools never list it. */
  isBackground = false;
  /** The response to the main frame's latest document request. */
  response?: PageResponse & { method: string };
  /** The error of the main frame's latest document request. */
  navigationError?: ToolError;
  isNavigating = false;
  /** True during `navigate`, when an attachment is displayed as well as downloaded. */
  isOpening = false;
  /** Resolves true if it changed the page. */
  declineBanner?: () => Promise<boolean>;
  /** The number of documents that the main frame has committed. */
  documentCount = 0;
  /** An open dialog blocks all scripts in the page, including ambit's. */
  dialog?: Dialog;
  /** Set once the tab is closed: the error for any further use. */
  closeReason?: ToolError;
  readonly #cdp: Cdp;
  readonly #fence: Fence;

  constructor(cdp: Cdp, fence: Fence, id: string, sessionId: string) {
    this.#cdp = cdp;
    this.#fence = fence;
    this.id = id;
    this.sessionId = sessionId;
  }

  get isBlank(): boolean {
    return this.url === "about:blank";
  }

  send<Name extends CdpCommand>(method: Name, params?: CdpParams<Name>, timeoutMs?: number): Promise<CdpResult<Name>> {
    return this.#cdp.send(method, params, this.sessionId, timeoutMs);
  }

  /** Resolves when the response arrives. Use `look` to wait for the page to settle. */
  async navigate(href: string): Promise<void> {
    const decision = checkPageUrl(this.#fence.scope, href);
    if (decision.kind === "deny") throw new ToolError("origin_refused", decision.message);
    if (this.dialog) this.#cdp.post("Page.handleJavaScriptDialog", { accept: false }, this.sessionId);
    this.dialog = this.navigationError = undefined;
    const documentCount = this.documentCount;
    const restoreInterception = this.#fence.interception.trustNavigation(this.id);
    this.isOpening = true;
    const { errorText, loaderId } = await this.#sendNavigation(decision.url.href)
      .catch((error) => this.#throwNavigationError(error, href))
      .finally(() => {
        this.isOpening = false;
        restoreInterception();
      });
    // An HTTP error with an empty body is still a response.
    if (errorText && errorText !== "net::ERR_HTTP_RESPONSE_CODE_FAILURE") {
      throw this.navigationError ?? new ToolError("site_unreachable", `${href} could not be opened (${errorText}).`);
    }
    if (loaderId && this.documentCount === documentCount) this.isNavigating = true;
  }

  /** The timeout restarts whenever a download reports progress. */
  async #sendNavigation(url: string): Promise<CdpResult<"Page.navigate">> {
    let isSettled = false;
    const reply = this.send("Page.navigate", { url }, MAX_DOWNLOAD_MS).finally(() => {
      isSettled = true;
      this.changes.notify();
    });
    reply.catch(ignoreToolError);
    if (await this.changes.waitUntil(() => isSettled, NAVIGATION_TIMEOUT_MS)) return reply;
    throw new ToolError("timeout", `Page.navigate timed out after ${NAVIGATION_TIMEOUT_MS} ms.`);
  }

  #throwNavigationError(error: unknown, href: string): never {
    if (!(error instanceof ToolError) || error.code !== "timeout") throw this.closeReason ?? error;
    // The renderer may be unresponsive too.
    const message = `${href} did not finish responding within ${NAVIGATION_TIMEOUT_MS / 1000} seconds.`;
    this.close(new ToolError("timeout", message));
    throw this.closeReason;
  }

  /** Returns the previous entry of the tab's history, if it is a web page. */
  async getPreviousHistoryEntry(): Promise<{ entryId: number } | undefined> {
    const { currentIndex, entries } = await this.send("Page.getNavigationHistory");
    const entry = entries[currentIndex - 1];
    return entry?.url.startsWith("http") ? { entryId: entry.id } : undefined;
  }

  /** Returns the main document, after any pending navigation. */
  async getMainFrame(): Promise<Frame> {
    const getReadyFrame = (): Frame | undefined => (this.isNavigating ? undefined : this.frames.get(this.id));
    await this.guard(this.changes.waitUntil(getReadyFrame, NAVIGATION_TIMEOUT_MS));
    const frame = getReadyFrame();
    if (frame) return frame;
    throw new ToolError("timeout", "The page is still waiting for the site's response. Call wait or goto.");
  }

  /** Calls a page script method in the main document without waiting for it to settle. */
  async call<Method extends PageMethod>(method: Method, ...args: PageArgs<Method>): Promise<PageValue<Method>> {
    const frame = await this.getMainFrame();
    return this.guard(frame.call(method, ...args), true);
  }

  /**
   * Calls a page script method once the main document has settled: it is parsed, its DOM is stable, and script
   * redirects and relevant requests have finished. The method may run more than once. A timeout sets `info.loading`.
   */
  async look<Method extends PageMethod>(method: Method, ...args: PageArgs<Method>): SettledCall<Method> {
    const result = await this.#callUntilSettled(method, args);
    return result.info.banner && (await this.declineBanner?.()) ? this.#callUntilSettled(method, args) : result;
  }

  /** For pagination: like `look`, but does not wait again for a document that had settled at the previous call. */
  lookFromCursor<Method extends PageMethod>(method: Method, ...args: PageArgs<Method>): SettledCall<Method> {
    return this.#callUntilSettled(method, args, true);
  }

  async #callUntilSettled<Method extends PageMethod>(
    method: Method,
    args: PageArgs<Method>,
    isContinuation = false,
  ): SettledCall<Method> {
    const started = Date.now();
    for (let attempt = 1; ; attempt += 1) {
      const timeoutMs = Math.max(0, started + LOADING_TIMEOUT_MS - Date.now());
      const result = await this.#callOnce<PageValue<Method>>([method, args, timeoutMs, isContinuation], timeoutMs);
      if (!result && Date.now() - started > NAVIGATION_TIMEOUT_MS) {
        throw new ToolError("timeout", "The page keeps redirecting, so it could not be read.");
      }
      if (!result) continue;
      const requestIds = this.#getRecentRequestIds();
      if (attempt < MAX_SETTLE_ATTEMPTS && timeoutMs > 0 && (requestIds.length > 0 || result.info.loading)) {
        const areRequestsFinished = (): boolean => !requestIds.some((id) => this.pendingRequests.has(id));
        // With scripts disabled, the page script cannot wait, and reports a document that is still being parsed.
        if (requestIds.length === 0) await sleep(50);
        if (await this.guard(this.changes.waitUntil(areRequestsFinished, REQUEST_TIMEOUT_MS))) continue;
        result.info.loading = true;
      }
      // Report the requested URL instead of the error page's internal one.
      if (result.info.url.startsWith("chrome-error:")) Object.assign(result.info, { url: this.url, loading: false });
      this.url = result.info.url;
      this.title = result.info.title;
      this.captcha = result.info.captcha;
      return result;
    }
  }

  /** Returns undefined if the document was replaced during the call. */
  async #callOnce<Value>(args: unknown[], timeoutMs: number): Promise<SettledResult<Value> | undefined> {
    const frame = await this.getMainFrame();
    const isReplaced = (): boolean => this.isNavigating || this.frames.get(this.id) !== frame;
    try {
      const { value } = await this.guard(frame.invoke("callSettled", args, timeoutMs + READING_TIMEOUT_MS), true);
      return isReplaced() ? undefined : value;
    } catch (error) {
      if (error instanceof CdpError && !this.closeReason && (await this.changes.waitUntil(isReplaced, 500)))
        return undefined;
      throw this.closeReason ?? error;
    }
  }

  /** Excludes long-running requests, which are assumed to be long polls or streams. */
  #getRecentRequestIds(): string[] {
    const since = Date.now() - REQUEST_TIMEOUT_MS;
    return [...this.pendingRequests].filter(([, startedAt]) => startedAt > since).map(([id]) => id);
  }

  /** Awaits `operation`, but rejects if a dialog opens or the tab closes. `closeOnTimeout` closes the tab on timeout. */
  async guard<Value>(operation: Promise<Value>, closeOnTimeout = false): Promise<Value> {
    const blocked = new AbortController();
    let done = false;
    void this.changes.waitUntil(() => done || this.closeReason || this.dialog).then(() => blocked.abort());
    try {
      return await raceAbort(operation, blocked.signal);
    } catch (error) {
      if (closeOnTimeout && !this.isNavigating && error instanceof ToolError && error.code === "timeout") {
        this.close(new ToolError("timeout", "The page stopped responding, so its tab was closed."));
      }
      throw this.closeReason ?? (this.dialog ? new DialogOpenError(this.dialog) : error);
    } finally {
      done = true;
      this.changes.notify();
    }
  }

  close(cause = new ToolError("browser_error", "The tab was closed.")): void {
    if (this.closeReason) return;
    this.closeReason = cause;
    this.#cdp.post("Target.closeTarget", { targetId: this.id });
    this.#cdp.rejectSessionCommands(this.sessionId, "the target was closed");
    this.changes.notify();
  }
}

export class DialogOpenError extends ToolError {
  constructor({ type, message }: Dialog) {
    super("covered", `A ${type} dialog is open and says ${quoteForMessage(message)}. Answer it with the dialog tool.`);
  }
}
