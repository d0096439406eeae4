import type { PageLink } from "../../../search/links.ts";
import { analyzePage, type PageContent, type SearchRequest } from "../../../search/page-analysis.ts";
import { parseQuery } from "../../../search/query.ts";
import { getSphinxIndexUrl, parseSphinxIndex } from "../../../search/sphinx-index.ts";
import { EMPTY_MOUNT } from "../page-info.ts";
import { TextExtractor } from "../text/text-extractor.ts";
import type { FetchedPage } from "./api.ts";
import { createChunks } from "./create-chunks.ts";
import { download } from "./download.ts";
import { extractLinks, extractTextLinks } from "./links.ts";

// A page with scripts and less text than this is assumed to be rendered by them.
const MAX_SHELL_CHARS = 300;
const MAX_SITEMAP_URLS = 50_000;
const MAX_SITEMAPS = 3;
// Enough passages to rank the page, even after the term weights change.
const MAX_REPORTED_PASSAGES = 6;

export const extractPageContent = (document: Document): PageContent => ({
  title: document.title,
  base: document.baseURI,
  chunks: createChunks(new TextExtractor(document).getAllBlocks()),
  links: extractLinks(document),
  siteIndex: getSphinxIndexUrl(document.querySelector<HTMLLinkElement>('link[rel="search"]:not([type])')?.href ?? ""),
});

function extractTextContent(text: string, url: string): PageContent {
  const page = document.implementation.createHTMLDocument("");
  page.body.appendChild(page.createElement("pre")).textContent = text;
  return { ...extractPageContent(page), base: url, links: extractTextLinks(text) };
}

function getSitemapUrls(sitemap: Document): string[] {
  const locations = [...sitemap.querySelectorAll(":root > * > loc")].slice(0, MAX_SITEMAP_URLS);
  return locations.map(({ textContent }) => textContent.trim());
}

const createLinkList = (links: PageLink[], base: string): PageContent => ({ title: "", base, chunks: [], links });

const hasScripts = (page: Document): boolean => page.querySelector('script:not([type*="json"])') !== null;

function isShell(page: Document, { chunks, links }: PageContent): boolean {
  if (page.querySelector('meta[http-equiv="refresh" i]')) return chunks.length < 5;
  if (!hasScripts(page)) return false;
  if (page.querySelector(EMPTY_MOUNT)) return true;
  const chars = chunks.reduce((sum, { text, isNavigation }) => (isNavigation ? sum : sum + text.length), 0);
  return chars < MAX_SHELL_CHARS && links.length < 100;
}

export async function fetchAndAnalyze(href: string, request: SearchRequest): Promise<FetchedPage> {
  const { body, ...response } = await download(href);
  if (response.status < 200 || response.status >= 300) return response;
  if (body === undefined)
    return { ...response, needsRendering: /html|^text/.test(response.headers["content-type"] ?? "") };
  const analyzeContent = (content: PageContent): FetchedPage => {
    const { passages, linkCandidates, counts } = analyzePage(content, request);
    const scores = passages.slice(0, MAX_REPORTED_PASSAGES).map(({ termScores }) => termScores);
    return { ...response, found: { passages: scores, linkCandidates, counts } };
  };
  if (typeof body === "string") {
    const indexed = parseSphinxIndex(body, href, parseQuery(request.query));
    return analyzeContent(indexed ? createLinkList(indexed, response.url) : extractTextContent(body, response.url));
  }
  const root = body.documentElement.localName;
  if (root === "sitemapindex") return { ...response, sitemaps: getSitemapUrls(body).slice(0, MAX_SITEMAPS) };
  if (root === "urlset") {
    const links = getSitemapUrls(body).map((href) => ({ href, label: "", context: "" }));
    return analyzeContent(createLinkList(links, response.url));
  }
  if (root !== "html") return response;
  const content = extractPageContent(body);
  return { ...analyzeContent(content), needsRendering: isShell(body, content), hasScripts: hasScripts(body) };
}
