import type { Browser } from "../../../browser/browser.ts";
import { CdpError } from "../../../browser/cdp.ts";
import type { PageArgs } from "../../../browser/frame.ts";
import { callPage, type FrameContext, isCurrentDocument, type PageResult } from "../../../browser/frame-context.ts";
import type { PageMethod } from "../../../browser/page/api.ts";
import { DialogOpenError, type Tab } from "../../../browser/tab.ts";
import { quoteForMessage, ToolError } from "../../../contract/errors.ts";
import { checkPageUrl } from "../../../policy/scope.ts";
import { truncateWithEllipsis } from "../../../policy/text.ts";
import { removeFragment } from "../../../policy/url-fragments.ts";
import type { ActivatedControl } from "../../../policy/writes/get-requests.ts";
import { assertPageLoaded, currentPage } from "../../core/navigation.ts";
import type { RunContext } from "../../core/run-context.ts";
import { getTextBudgetBytes } from "../page-text.ts";
import type { Call, ToolOutput } from "../tool.ts";
import { type DocumentResult, queryPage } from "./query-page.ts";
import { reportChanges } from "./report.ts";

const NEW_TAB_TIMEOUT_MS = 3000;
const FIRST_PAGE_TIMEOUT_MS = 20_000;

/** The state of one call to a tool that changes the page. */
export class PageAction {
  readonly run: RunContext;
  readonly call: Call;
  readonly tab: Tab;
  /**
   * Set just before the input is sent. After that, a dialog or a closed tab is an effect of the action, not an error.
   */
  summary?: { text: string; data?: Record<string, unknown> };
  control?: ActivatedControl;
  /** A snapshot that was pipelined with the last input event. */
  pipelinedSnapshot?: DocumentResult;
  /** Whether to wait briefly for an effect if there is no immediate one. */
  expectsChange = false;

  constructor(run: RunContext, call: Call, tab: Tab) {
    this.run = run;
    this.call = call;
    this.tab = tab;
  }

  captureChanges(tab = this.tab): Promise<DocumentResult> {
    return queryPage(this.run, tab, { kind: "changes", expectsChange: this.expectsChange });
  }

  /** Records the control that is about to be activated, and rejects a link that cannot be followed. */
  prepareActivation(control: ActivatedControl | undefined): void {
    this.control = control ?? this.control;
    if (!control?.url) return;
    // The browser would replace the page with an error page.
    if (!/^https?:/.test(control.url)) {
      const message = `Cannot follow ${quoteForMessage(control.url)}: expected an http or https URL.`;
      throw new ToolError("origin_refused", message);
    }
    if (removeFragment(control.url) !== removeFragment(this.tab.url)) this.run.budget.assertRemaining("pages");
  }
}

/** Returns the tab that an action opened, once it has a document. */
async function waitForNewTab(run: RunContext, browser: Browser, oldTabs: Tab[], url: string): Promise<Tab | undefined> {
  const decision = checkPageUrl(run.spec.scope, url);
  const findNewTab = (): Tab | undefined => browser.tabs.findLast((tab) => !oldTabs.includes(tab));
  if (decision.kind === "deny" && decision.origin) {
    findNewTab()?.close();
    throw new ToolError("origin_refused", decision.message);
  }
  await browser.changes.waitUntil(findNewTab, NEW_TAB_TIMEOUT_MS);
  const tab = findNewTab();
  if (!tab) return undefined;
  const isReady = (): unknown =>
    tab.closeReason || tab.navigationError || tab.dialog || !tab.isBlank || !url.startsWith("http");
  await tab.changes.waitUntil(isReady, FIRST_PAGE_TIMEOUT_MS);
  if (!tab.navigationError) return tab.closeReason ? undefined : tab;
  tab.close();
  throw tab.navigationError;
}

function reportDialog({ run, summary }: PageAction, { dialog }: Tab): ToolOutput {
  const defaultText = dialog?.defaultText
    ? ` Its default text is ${quoteForMessage(run.secrets.redact(dialog.defaultText))}.`
    : "";
  const message = run.secrets.redactAndTruncate(dialog?.message ?? "", 2000);
  const description = `A ${dialog?.type} dialog is open and says ${JSON.stringify(message)}.${defaultText}`;
  const fullText = `${summary?.text}\n${description} Answer it with the dialog tool.`;
  const text = truncateWithEllipsis(fullText, getTextBudgetBytes(run));
  return { text, data: { ...summary?.data, dialog: { type: dialog?.type, message } } };
}

/** Like `callPage`, but returns undefined if the action caused the page to navigate, open a dialog or close. */
export async function tryCallPage<Method extends PageMethod>(
  context: FrameContext,
  method: Method,
  ...args: PageArgs<Method>
): Promise<PageResult<Method> | undefined> {
  const { tab } = context;
  if (tab.isNavigating || !isCurrentDocument(context)) return undefined;
  return callPage(context, method, ...args).catch((error) => {
    if (error instanceof CdpError || error instanceof DialogOpenError || error === tab.closeReason) return undefined;
    throw error;
  });
}

/** Runs `operation`, follows any resulting navigation or new tab, and reports what changed. */
export async function performAction(
  run: RunContext,
  call: Call,
  operation: (action: PageAction) => Promise<void>,
): Promise<ToolOutput> {
  const tab = await currentPage(run);
  const browser = await run.getBrowser();
  const action = new PageAction(run, call, tab);
  run.writes.trackAction(action);
  const [oldTabs, documents, url] = [browser.tabs, tab.documentCount, tab.url];
  let openedUrl: string | undefined;
  const stopListening = [
    browser.cdp.on("Page.windowOpen", (opened) => {
      if (opened.userGesture && action.summary) openedUrl = opened.url;
    }),
    browser.cdp.on("Page.frameRequestedNavigation", (requested) => {
      if (/^new/.test(requested.disposition) && action.summary) openedUrl = requested.url;
    }),
  ];
  tab.navigationError = undefined;
  let snapshot: DocumentResult | undefined;
  try {
    await operation(action);
    snapshot = action.pipelinedSnapshot ?? (await action.captureChanges());
  } catch (error) {
    browser.cdp.closed.throwIfAborted();
    const isClosedByPage = tab.closeReason?.code === "browser_error" && !/crashed/.test(tab.closeReason.message);
    if (!action.summary || !(error instanceof DialogOpenError || isClosedByPage)) throw error;
  } finally {
    for (const stop of stopListening) stop();
  }
  if (tab.dialog) return reportDialog(action, tab);
  if (tab.navigationError) throw tab.navigationError;

  const headlines = action.summary ? [action.summary.text] : [];
  const opened = openedUrl === undefined ? undefined : await waitForNewTab(run, browser, oldTabs, openedUrl);
  if (opened) browser.selectTab(opened);
  const current = browser.currentTab;
  if (!current) return { text: `${headlines.join()}\nThe page closed its tab.`, data: action.summary?.data };
  const isNewPage = opened ? !opened.isBlank : tab.documentCount !== documents;
  if (isNewPage) run.budget.spend("pages");
  try {
    if (current !== tab || !snapshot) snapshot = await action.captureChanges(current);
  } catch (error) {
    if (error instanceof DialogOpenError) return reportDialog(action, current);
    throw error;
  }
  if (isNewPage) assertPageLoaded(current, snapshot.info);
  if (opened) headlines.push("It opened a new tab, which is now the current one.");
  else if (current !== tab) headlines.push("The page closed its tab, so the previous tab is current.");
  if (isNewPage || current.url !== url) headlines.push(`Now at ${run.secrets.redactAndTruncate(current.url, 300)}`);
  const output = await reportChanges(run, snapshot, headlines);
  return { ...output, data: { ...action.summary?.data, ...output.data } };
}
