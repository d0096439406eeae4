import { Buffer } from "node:buffer";
import { html } from "hono/html";
import { ToolError } from "../../contract/errors.ts";
import type { PagedText, Paragraph } from "../../documents/extractor.ts";
import { formatPageHeading, splitByPage } from "../../documents/page-headings.ts";
import { findExtractor } from "../../documents/registry.ts";
import { normalizeWhitespace } from "../../policy/quotes.ts";
import { removeFragment } from "../../policy/url-fragments.ts";
import type { Browser } from "../browser.ts";
import type { FulfilledResponse } from "../fence/interception.ts";
import type { Tab } from "../tab.ts";

/** A file that is not a web page. */
export interface DownloadedFile {
  /** The source URL. For a file that a script generated, the URL of its page. */
  url: string;
  name: string;
  mediaType: string;
  charset?: string;
  bytes: Buffer;
  /** The page opened it in a new tab, where the browser's built-in viewer exposes no text. */
  inNewTab?: boolean;
}

const MAX_CACHED_CHARS = 8_000_000;
// With #page=N in its URL, a document is read from that page onward.
const STYLE = "section:has(~ :target) { display: none }";

function createResponse(contentType: string, body: Buffer): FulfilledResponse {
  const headers = {
    "Content-Type": contentType,
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
  };
  return { status: 200, headers: Object.entries(headers).map(([name, value]) => ({ name, value })), body };
}

function renderPagedText({ title, pages }: PagedText, name: string): FulfilledResponse {
  const renderParagraph = ({ text, isHeading }: Paragraph) =>
    isHeading ? html`<h2>${text}</h2>` : html`<p>${text}</p>`;
  const sections = pages.map(
    (page, index) =>
      html`<section id="page=${index + 1}"><h1>${formatPageHeading(index + 1)}</h1>${page.map(renderParagraph)}</section>`,
  );
  const page = html`<!doctype html><title>${title || name}</title><style>${STYLE}</style>${sections}`;
  return createResponse("text/html; charset=utf-8", Buffer.from(page.toString()));
}

/** Renders documents as script-free pages, so that every page tool works on them. */
export class DocumentViewer {
  readonly #browser: Browser;
  /** The text of each page of the most recent paged documents, by URL. */
  readonly #pageTextsByUrl = new Map<string, string[]>();
  #viewer?: Tab;
  #opening?: FulfilledResponse;

  constructor(browser: Browser) {
    this.#browser = browser;
    const { interception } = browser.fence;
    interception.requestHandlers.push((paused) => {
      const page = paused.resourceType === "Document" && paused.frameId === this.#viewer?.id && this.#opening;
      if (page) interception.fulfillDocument(paused, page);
      return Boolean(page);
    });
  }

  /** Returns the page for `document`. Throws a `ToolError` if it is unreadable. */
  async renderPage(document: DownloadedFile): Promise<FulfilledResponse> {
    const { mediaType, bytes, charset } = document;
    const content = await findExtractor(mediaType)?.extractText(bytes, { charset });
    if (!content) throw new ToolError("tool_failed", `There is no text extractor for ${mediaType}.`);
    if (content.kind === "plain")
      return createResponse(content.charset ? `text/plain; charset=${content.charset}` : "text/plain", bytes);
    const texts = content.pages.map((page) => normalizeWhitespace(page.map(({ text }) => text).join(" ")));
    if (texts.every((text) => !text))
      throw new ToolError("tool_failed", "It contains no text. Images, such as a scan, are not read.");
    const { totalPages } = content;
    if (texts.length < totalPages)
      this.#browser.addNotice(`[Only the first ${texts.length} of this document's ${totalPages} pages were read.]`);
    this.#cachePageTexts(removeFragment(document.url), texts);
    return renderPagedText(content, document.name);
  }

  /** Opens a download in a background tab, or instead of the browser's viewer, without a second request. */
  async open(document: DownloadedFile): Promise<Tab> {
    const browser = this.#browser;
    const page = await this.renderPage(document);
    const { currentTab } = browser;
    const isReplaced = document.inNewTab && currentTab?.opener && !currentTab.url.startsWith("http");
    if (isReplaced) currentTab.close();
    if (this.#viewer !== currentTab) this.#viewer?.close();
    const tab = await browser.openTab();
    if (currentTab && !isReplaced) browser.selectTab(currentTab);
    [this.#viewer, this.#opening] = [tab, page];
    try {
      browser.cdp.post("Network.setBypassServiceWorker", { bypass: true }, tab.sessionId);
      await tab.send("Page.navigate", { url: document.url });
      if (tab.isBlank) tab.isNavigating = true;
    } finally {
      this.#opening = undefined;
    }
    return tab;
  }

  /** Splits text from `url` into chunks with page numbers, if `url` is a paged document. */
  splitTextByPage(url: string, text: string): { text: string; page?: number }[] {
    const pages = this.#pageTextsByUrl.get(removeFragment(url));
    return pages ? splitByPage(text, pages) : [{ text }];
  }

  #cachePageTexts(url: string, texts: string[]): void {
    this.#pageTextsByUrl.delete(url);
    this.#pageTextsByUrl.set(url, texts);
    let chars = 0;
    for (const [known, pages] of [...this.#pageTextsByUrl].reverse()) {
      if (chars > MAX_CACHED_CHARS) this.#pageTextsByUrl.delete(known);
      for (const page of pages) chars += page.length;
    }
  }
}
