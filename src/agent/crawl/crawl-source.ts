import { BrowserLostError } from "../../browser/cdp.ts";
import type { Tab } from "../../browser/tab.ts";
import { ToolError } from "../../contract/errors.ts";
import { filterConcreteOrigins } from "../../policy/origins.ts";
import { getCrawlKey } from "../../search/links.ts";
import type { SearchRequest } from "../../search/page-analysis.ts";
import type { PassageSource, SearchResults } from "../../search/passage-source.ts";
import { assertPageLoaded, BotCheckError } from "../core/navigation.ts";
import { CrawlResults } from "./crawl-results.ts";
import { Crawler } from "./crawler.ts";
import { type LoaderContext, PageLoader, type RenderedPage } from "./page-loader.ts";

export interface CrawlOptions {
  startUrl: string;
  /** The browser has a saved login, so pages load one at a time and link filtering is stricter. */
  signedIn: boolean;
  /** Reads `startUrl` and follows no links. */
  startPageOnly: boolean;
}

export interface CrawlContext extends LoaderContext {
  getCurrentTab(): Promise<Tab>;
}

const MAX_ROOT_URLS = 10;
const WARNINGS = {
  login: "With a saved login, only the start page is read until search is called.",
  robots: "The site's robots.txt kept the search from some pages.",
};

/** Uses the current tab if it is blank, so that the live view shows the start page and `read` returns it. */
async function loadStartPage(tab: Tab, loader: PageLoader, url: string, request: SearchRequest): Promise<RenderedPage> {
  if (tab.isBlank && !tab.opener) return loader.render(url, request, tab);
  const isReadable = !tab.dialog && !tab.navigationError && (tab.response?.status ?? 500) < 400;
  if (!isReadable || getCrawlKey(tab.url) !== getCrawlKey(url)) return loader.render(url, request, 1);
  const page = await tab.look("analyzePage", request);
  assertPageLoaded(tab, page.info);
  return { ...page, status: 200 };
}

/** Returns a start page error after which the other origins can still be crawled. Rethrows any other error. */
function toRecoverableError(error: unknown, url: string): ToolError {
  if (!(error instanceof ToolError) || error instanceof BotCheckError || error instanceof BrowserLostError) throw error;
  if (error.code !== "origin_refused") return error;
  return new ToolError("site_unreachable", `${url} redirects to another origin: ${error.message} Add it to origins.`);
}

/** Returns the URLs that seed the crawl: the start page after redirects, and the root of each allowed origin. */
function getRootUrls(allowedOrigins: string[], startUrl: string, startPage: RenderedPage | ToolError): string[] {
  const rootUrls = filterConcreteOrigins(allowedOrigins)
    .slice(0, MAX_ROOT_URLS)
    .map((origin) => `${origin}/`);
  // An origin whose start page failed receives no further requests.
  if (startPage instanceof ToolError) return rootUrls.filter((url) => url !== `${new URL(startUrl).origin}/`);
  const { url } = startPage.info;
  return [...new Set([url, new URL("/", url).href, ...rootUrls])];
}

/** Creates a `PassageSource` that crawls the allowed origins for each query. */
export function createCrawlSource(context: CrawlContext, options: CrawlOptions): PassageSource {
  const { startUrl, signedIn, startPageOnly } = options;
  async function search(query: string): Promise<SearchResults> {
    const tab = await context.getCurrentTab();
    const loader = new PageLoader(context, await context.getBrowser());
    const results = new CrawlResults(query, signedIn);
    const shouldCrawl = !startPageOnly && results.terms.length > 0;
    const preparation = shouldCrawl && loader.prepare();
    try {
      const startPage = await loadStartPage(tab, loader, startUrl, results.request)
        .finally(() => preparation)
        .catch((error) => toRecoverableError(error, startUrl));
      const hasFailed = startPage instanceof ToolError;
      const isMissing = !hasFailed && startPage.status >= 400;
      if (!hasFailed && !isMissing) results.addRendered(startPage);
      const crawler = new Crawler(loader, results, getRootUrls(context.scope.origins, startUrl, startPage));
      if (shouldCrawl) await crawler.run(startUrl);

      const failure = hasFailed ? startPage : crawler.failure;
      if (failure && results.pageCount === 0) throw failure;
      const { terms, request, renderedPages, pageCount } = results;
      const hits = renderedPages.map(({ info: { url, title, loading }, value }) => ({ ...value, url, title, loading }));
      const startPageError = isMissing
        ? new ToolError("site_unreachable", `${startUrl} returned HTTP ${startPage.status}. Check startUrl.`)
        : undefined;
      const robotsWarning = crawler.wasRestricted ? WARNINGS.robots : undefined;
      const warning = startPageOnly ? WARNINGS.login : robotsWarning;
      return { terms, counts: request.priorCounts, hits, pageCount, failure, startPageError, warning };
    } finally {
      loader.closeTabs();
    }
  }
  return { search };
}
