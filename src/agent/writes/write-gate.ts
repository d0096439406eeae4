import type { Browser } from "../../browser/browser.ts";
import type { Tab } from "../../browser/tab.ts";
import { HttpWriteInterceptor, type InterceptedRequest } from "../../browser/writes/http-write-interceptor.ts";
import { PageFreezer, preparePagesForChecking } from "../../browser/writes/page-lifecycle.ts";
import { type InterceptedMessage, interceptSocketWrites } from "../../browser/writes/socket-write-interceptor.ts";
import type { PendingWrite, ReleaseListener, Write, WriteDecision } from "../../browser/writes/write.ts";
import { matchesWriteRule } from "../../policy/writes/write-rules.ts";
import { sleep } from "../../util/async.ts";
import type { Call } from "../core/run-services.ts";
import { isBlockingAction, PendingWrites, type ReviewTrigger } from "./pending-writes.ts";
import { ReleasedWrites } from "./released-writes.ts";
import { requestApproval, type WriteReport } from "./request-approval.ts";
import { type ActiveAction, isOnActionPage, WriteClassifier } from "./write-classifier.ts";
import { describeWrite, findUnconfirmedWrite, getWriteKey, logWrite, type WriteDependencies } from "./write-log.ts";

interface StoredState {
  acted?: boolean;
  checking?: boolean;
  /** Decisions that were given with `always`, by write key. */
  always?: Record<string, boolean>;
}

const STATE_KEY = "writes";
// Writes that start within this interval of each other share one pause.
const GROUPING_INTERVAL_MS = 100;
const MAX_GROUPING_INTERVALS = 5;
const READ = { kind: "read" } as const;

/** Enforces the "once" guarantee: decides on every checked write, and journals it before it is sent. */
export class WriteGate {
  /** Input through an interact link needs no approval. */
  isUserInControl = false;
  readonly #run: WriteDependencies;
  readonly #classifier: WriteClassifier;
  readonly #released: ReleasedWrites;
  readonly #pendingWrites = new PendingWrites();
  /** Keys of commit writes that were lost or got HTTP 5xx, and so may have taken effect. */
  readonly #unverifiedCommitKeys = new Set<string>();
  #state: StoredState;
  #connection?: { browser: Browser; interceptor: HttpWriteInterceptor; freezer: PageFreezer };
  /** The running call, or else the latest. */
  #call?: Call & { tool: string };
  #action?: ActiveAction;
  #previousAction?: ActiveAction;
  /** Who made the latest action. A late write after `act` is still its model's, although the caller has resumed. */
  #actor?: Call["by"];
  #isClosed = false;

  constructor(run: WriteDependencies) {
    this.#run = run;
    this.#classifier = new WriteClassifier(run.spec.permissions.includes("evaluate"));
    this.#released = new ReleasedWrites(run);
    this.#state = run.state.get(STATE_KEY) ?? {};
  }

  /** Whether any call has been made that could have written. */
  get hasActed(): boolean {
    return this.#state.acted === true;
  }

  get isChecking(): boolean {
    return this.#state.checking === true;
  }

  /** Installs the interceptors in a browser that has no tab yet. */
  async attach(browser: Browser): Promise<void> {
    const { permissions, kind } = this.#run.spec;
    const interceptor = new HttpWriteInterceptor(browser, (request) => this.#decideRequest(request, browser));
    this.#connection = { browser, interceptor, freezer: new PageFreezer(browser) };
    browser.cdp.closed.addEventListener("abort", () => this.#voidPendingWrites());
    const canAct = permissions.length > 1;
    const canModelAct = canAct && this.#run.model !== undefined;
    if (this.isChecking || canModelAct || (canAct && kind !== "session")) preparePagesForChecking(browser);
    if (canModelAct) interceptSocketWrites(browser, (message) => this.#decideMessage(message, browser));
    if (this.isChecking) await browser.fence.interception.watchWrites();
  }

  /** From now until the run ends, every write is checked. */
  async startChecking(): Promise<void> {
    if (this.isChecking) return;
    this.#updateState({ checking: true });
    await this.#run.openBrowser?.fence.interception.watchWrites();
  }

  async startCall(call: Call, tool: string, isAction: boolean): Promise<void> {
    await this.waitForResponses();
    if (isAction && !this.hasActed) this.#updateState({ acted: true });
    if (isAction && call.by !== "caller") await this.startChecking();
    this.#pendingWrites.startCall(isAction);
    this.#call = { ...call, tool };
    if (!isAction) return;
    this.#actor = call.by;
    // A custom tool may act on the current tab without calling `currentPage`.
    const tab = this.#run.openBrowser?.currentTab;
    if (tab) this.#classifier.markActedOn(tab);
    this.#action = { tool, isByModel: call.by === "model" };
  }

  /** Makes `call` current again, after any calls that were nested in it. */
  resumeCall(call: Call, tool: string): void {
    this.#call = { ...call, tool };
  }

  /** Returns a notice about held writes that no pause has covered yet, if there are any. */
  endCall(): string | undefined {
    this.#previousAction = this.#action ?? this.#previousAction;
    this.#action = undefined;
    if (this.#run.openBrowser?.currentTab?.dialog) return undefined;
    const names = [...new Set(this.#pendingWrites.takeUnreported().map((write) => describeWrite(this.#run, write)))];
    if (names.length === 0) return undefined;
    return `[Not sent yet: ${names.slice(0, 3).join(", ")}. If the task depends on that, call wait to request approval.]`;
  }

  /** Records the page that the current action, if any, acts on. */
  setActionPage(tab: Tab): void {
    if (!this.#action || this.#action.page) return;
    this.#action.page = { tab, documentCount: tab.documentCount };
    this.#classifier.markActedOn(tab);
  }

  /** `progress` names the action and its control in approvals. Answering a dialog continues the action that opened it. */
  trackAction(progress: NonNullable<ActiveAction["progress"]>): void {
    if (!this.#action) return;
    const opener = this.#action.tool === "dialog" ? this.#previousAction?.progress : undefined;
    this.#action.progress = opener ?? progress;
  }

  /** Ends the run as `uncertain` unless every released write gets its response. */
  async waitForResponses(): Promise<void> {
    await this.#connection?.interceptor.flush();
    const error = !(await this.#released.waitForResponses()) && findUnconfirmedWrite(this.#run.journal);
    if (error) throw error;
  }

  /** Pauses once if a held write is due, and reports what became of each write in that pause. */
  async reviewPendingWrites(trigger: ReviewTrigger): Promise<WriteReport[]> {
    await this.waitForResponses();
    // A request's call stack can arrive after it was held, and reveal it as a timer's polling.
    for (const write of this.#pendingWrites.take(({ method, isPeriodic }) => method === "GET" && isPeriodic))
      void write.send(() => () => {});
    for (const write of this.#pendingWrites.take((write) => this.#pendingWrites.isNeedlessRetry(write))) {
      this.#refuseWrite(write, "it repeats a request that the site has received");
      write.drop();
    }
    const { browser, freezer } = this.#connection ?? {};
    const isDue = this.#pendingWrites.entries.some((entry) => this.#pendingWrites.isDue(entry, trigger));
    // A page cannot send or receive anything while its dialog is open.
    if (!browser || !freezer || !isDue || browser.currentTab?.dialog) return [];
    for (let count = 0, intervals = 0; intervals < MAX_GROUPING_INTERVALS; intervals += 1) {
      if (count === this.#pendingWrites.entries.length) break;
      count = this.#pendingWrites.entries.length;
      await sleep(GROUPING_INTERVAL_MS, this.#run.signal);
    }
    if (browser.cdp.closed.aborted) return [{ text: "The browser was lost, so nothing was sent.", outcome: "failed" }];
    const reports = await requestApproval(this.#run, {
      pendingWrites: this.#pendingWrites,
      freezer,
      browserLost: browser.cdp.closed,
      onRelease: (write) => this.#trackRelease(write),
      rememberDecision: (key, isApproved) =>
        this.#updateState({ always: { ...this.#state.always, [key]: isApproved } }),
    });
    await this.waitForResponses();
    return reports;
  }

  /** The runner has finished. Nothing more is released, and writes in flight get their responses. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#voidPendingWrites();
    await this.#connection?.interceptor.flush();
    await this.#released.waitForResponses();
  }

  #updateState(change: StoredState): void {
    this.#state = { ...this.#state, ...change };
    this.#run.state.put(STATE_KEY, this.#state);
  }

  #voidPendingWrites(): void {
    const writes = new Map(this.#pendingWrites.take(() => true).map((write) => [getWriteKey(write), write]));
    if (this.#run.signal.aborted) return;
    for (const write of writes.values()) logWrite(this.#run, "voided", write);
  }

  #decideRequest(request: InterceptedRequest, browser: Browser): WriteDecision {
    if (!this.isChecking) return READ;
    const isModelCall = this.#call?.by === "model";
    const isWrite = this.#classifier.isWriteRequest(request, {
      action: this.#action ?? this.#previousAction,
      isActionRunning: this.#action !== undefined,
      isByModel: !this.isUserInControl && (isModelCall || this.#actor === "model"),
    });
    // A navigation that overtook the action's writes would show a page without their effect, and close their socket.
    const isBehindPendingWrite =
      isModelCall && this.#action && request.type === "document" && this.#pendingWrites.entries.some(isBlockingAction);
    if (!isWrite && !isBehindPendingWrite) return READ;
    return request.type === "beacon" ? { kind: "refuse" } : this.#decideWrite(request, browser);
  }

  /** A caller's or a strategy's own steps were chosen by a person, so their messages are not checked. */
  #decideMessage(message: InterceptedMessage, browser: Browser): WriteDecision {
    const isWrite = this.#classifier.isWriteMessage(message, this.#action, browser);
    return isWrite && this.#actor === "model" && !this.isUserInControl ? this.#decideWrite(message, browser) : READ;
  }

  #decideWrite(write: InterceptedRequest | InterceptedMessage, browser: Browser): WriteDecision {
    const { spec, signal } = this.#run;
    if (signal.aborted || this.#isClosed) return { kind: "refuse" };
    const key = getWriteKey(write);
    const isCommit = this.#call?.commit === true;
    if (isCommit && this.#unverifiedCommitKeys.has(key)) return this.#refuseWrite(write, "it would repeat the commit");
    const always = this.#state.always?.[key];
    const isByCaller = this.#call?.by === "caller";
    const isAllowed = isCommit || always || matchesWriteRule(spec.allowWrites, write.method, write.url);
    if (this.isUserInControl || isAllowed || (isByCaller && this.#actor === "caller")) {
      // Isolation takes a few hundred milliseconds, which a page's polling and start-up requests cannot afford.
      const isolate = !this.isUserInControl && !write.isPeriodic && this.#classifier.hasActedDocument(browser);
      return { kind: "release", isolate, onRelease: this.#trackAllowedRelease };
    }
    if (always === false) return this.#refuseWrite(write, "the user denied it");
    const canAsk = spec.permissions.includes("act") && spec.kind !== "strategy" && !isByCaller;
    if (!canAsk || browser.banners.isDeclining) return this.#refuseWrite(write, "allowWrites does not cover it");
    if (!write.body) return this.#refuseWrite(write, "the browser does not report its body, so it cannot be approved");
    if (!this.#pendingWrites.hasCapacityFor(write))
      return this.#refuseWrite(write, "too many writes are waiting for approval");
    const getCause = this.#findCause(write);
    const isDeferrable =
      this.#action?.hasReleasedWrite === true &&
      ("type" in write ? write.type === "document" && !write.isRedirect : !write.isFromInput);
    const onPending = (held: PendingWrite) => this.#pendingWrites.add({ write: held, getCause, isDeferrable })?.drop();
    return { kind: "hold", onPending };
  }

  /** What a newly loaded page sends is its own doing, except for a navigation, which the call cannot finish without. */
  #findCause(write: InterceptedRequest | InterceptedMessage): (() => string) | undefined {
    const [action, tool] = [this.#action, this.#call?.tool];
    const isNavigation = "type" in write && write.type === "document";
    if (!action) return isNavigation && (tool === "goto" || tool === "back") ? () => "Opened a URL." : undefined;
    if (!isNavigation && !isOnActionPage(action)) return undefined;
    return () => action.progress?.summary?.text.split("\n", 1)[0] ?? `Called ${action.tool}.`;
  }

  #refuseWrite(write: Write, reason: string): WriteDecision {
    logWrite(this.#run, "refused", write);
    this.#run.openBrowser?.addNotice(`[${describeWrite(this.#run, write)} was not sent: ${reason}.]`);
    return { kind: "refuse" };
  }

  #trackRelease(write: Write): ReturnType<ReleaseListener> {
    if (this.#action && !write.isPeriodic) this.#action.hasReleasedWrite = true;
    return this.#released.add(write);
  }

  readonly #trackAllowedRelease: ReleaseListener = (write) => {
    const recordResult = this.#trackRelease(write);
    const isModelAction = this.#action?.isByModel && !write.isPeriodic;
    return (result) => {
      const { state, httpStatus = 0 } = result;
      if (this.#call?.commit && (state === "lost" || httpStatus >= 500))
        this.#unverifiedCommitKeys.add(getWriteKey(write));
      // Many pages show nothing when a write fails.
      if (httpStatus >= 400 || (httpStatus && isModelAction)) {
        const name = describeWrite(this.#run, write);
        this.#run.openBrowser?.addNotice(`[The site answered HTTP ${httpStatus} to ${name}.]`);
      }
      recordResult(result);
    };
  };
}
