import type { PageArgs } from "../../browser/frame.ts";
import type { PageMethod, PageValue, SettledResult } from "../../browser/page/api.ts";
import type { PageInfo } from "../../browser/page/text/api.ts";
import type { Tab } from "../../browser/tab.ts";
import { ToolError } from "../../contract/errors.ts";
import { parseWebUrl } from "../../policy/origins.ts";
import { type BotCheckSignals, classifyResponse, type PageResponse } from "../../policy/responses.ts";
import { checkPageUrl } from "../../policy/scope.ts";
import type { RunContext } from "./run-context.ts";
import type { BrowserAccess } from "./run-services.ts";

export type NavigationContext = BrowserAccess &
  Pick<RunContext, "spec" | "signal" | "journal" | "budget" | "throttle" | "writes" | "recordRefusedOrigin">;

/** The site served a bot check instead of the page. */
export class BotCheckError extends ToolError {
  constructor(url: string) {
    super("site_blocked", `${url} shows a bot check, which ambit does not solve.`);
  }
}

/** Throws if the response is a block or a server failure instead of content. Status 0 means no response. */
export function assertUsableResponse(url: string, response: PageResponse, signals?: BotCheckSignals): void {
  const { status } = response;
  const decision = classifyResponse(response, signals ?? { notice: "" });
  if (status === 0) throw new ToolError("site_unreachable", `${url} did not respond.`);
  if (decision === "bot_check") throw new BotCheckError(url);
  if (decision === "turned_away") throw new ToolError("site_blocked", `${url} rejected the request (HTTP ${status}).`);
  if (decision === "down") throw new ToolError("site_unreachable", `${url} is unavailable (HTTP ${status}).`);
}

export function assertPageLoaded(tab: Tab, info: PageInfo): void {
  assertUsableResponse(info.url, tab.response ?? { status: 200, headers: {} }, info);
}

/** Resolves `href`, which may be relative to the current page or lack a scheme, to an absolute URL. */
export function resolveUrl(run: NavigationContext, href: string): string {
  const hosts = run.spec.scope.origins.map((origin) => origin.replace(/^.*\/\//, ""));
  const matchedOrigin = run.spec.scope.origins[hosts.indexOf(href.split("/")[0]?.toLowerCase() ?? "")];
  if (matchedOrigin) return `${matchedOrigin.split("//")[0]}//${href}`;
  if (URL.canParse(href)) return href;
  const current = run.openBrowser?.currentTab;
  const base = current && !current.isBlank ? current.url : getLastVisitedUrl(run);
  return parseWebUrl(href, base)?.href ?? `https://${href}`;
}

/** Returns the normalized URL, or throws `origin_refused`. It needs no browser. */
export function requireAllowedUrl(run: NavigationContext, href: string): string {
  const decision = checkPageUrl(run.spec.scope, href);
  if (decision.kind === "allow") return decision.url.href;
  if (decision.origin) run.recordRefusedOrigin(decision.origin);
  throw new ToolError("origin_refused", decision.message);
}

/** Navigates to `href`, charges limits.pages, and calls the in-page `method` once the page has settled. */
export async function visitUrl<Method extends PageMethod>(
  run: NavigationContext,
  tab: Tab,
  href: string,
  method: Method,
  ...args: PageArgs<Method>
): Promise<SettledResult<PageValue<Method>>> {
  const url = requireAllowedUrl(run, href);
  for (let attempt = 1; ; attempt += 1) {
    await run.throttle.waitForOrigin(url, run.signal);
    run.budget.spend("pages");
    await tab.navigate(url);
    const result = await tab.look(method, ...args);
    if (tab.response && run.throttle.recordResponse(url, tab.response) && attempt === 1) continue;
    assertPageLoaded(tab, result.info);
    return result;
  }
}

/** Returns the current tab, or opens a blank one. */
export async function getCurrentTab(run: NavigationContext): Promise<Tab> {
  const browser = await run.getBrowser();
  return browser.currentTab ?? browser.openTab();
}

/**
 * The URL to restore in a new browser: the last one in the journal. After an action it is the start URL, because
 * loading the last one could repeat the action.
 */
export function getLastVisitedUrl(run: NavigationContext): string | undefined {
  let url = run.spec.startUrl;
  if (run.writes.hasActed) return url;
  for (const { result } of run.journal.entries("tool_result")) {
    if (result.ok && result.url.startsWith("http")) url = result.url;
  }
  return url;
}

/** Returns the current tab. If it is blank, the last visited URL or the start URL is loaded first. */
export async function currentPage(run: NavigationContext): Promise<Tab> {
  const tab = await getCurrentTab(run);
  if (tab.isBlank && !tab.opener) {
    const url = getLastVisitedUrl(run);
    if (!url) throw new ToolError("invalid_input", "No page is open. Call goto first.");
    await visitUrl(run, tab, url, "getPageInfo");
  }
  run.writes.setActionPage(tab);
  return tab;
}
