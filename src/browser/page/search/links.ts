import type { PageLink } from "../../../search/links.ts";
import { isMatch } from "../dom/composed-tree.ts";

const LINKS = "a[href], area[href], iframe[src], frame[src]";
const EXCLUDED_LINKS =
  '[download], [rel~="nofollow" i], [data-method]:not([data-method="get" i]), [data-turbo-method]:not([data-turbo-method="get" i]), ' +
  "[data-confirm], [data-turbo-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete], [onclick*='confirm(']";
const ENTRY = "li, dt, dd, p, tr, article, div";
const MAX_LINKS = 30_000;
const LABEL_CHARS = 200;
const CONTEXT_CHARS = 300;

function collapseAndTruncate(text: string, maxChars: number): string {
  const start = text.slice(0, maxChars * 3);
  return start.replace(/\s+/g, " ").trim().slice(0, maxChars);
}

/** Returns the start of an entry's text, excluding nested lists. */
function getOwnText(entry: Element): string {
  let text = "";
  for (let node = entry.firstChild; node && text.length < CONTEXT_CHARS * 2; node = node.nextSibling) {
    if (!/^(?:UL|OL|DL|TABLE|DIV|SECTION|SCRIPT|STYLE)$/.test(node.nodeName)) text += node.textContent;
    if (node.nodeName === "TD") text += " ";
  }
  return collapseAndTruncate(text, CONTEXT_CHARS);
}

function findLinkElements(root: Document | ShadowRoot, isRendered: boolean): Element[] {
  const hosts = isRendered ? [...root.querySelectorAll("*")] : [];
  const inShadows = hosts.flatMap(({ shadowRoot }) => (shadowRoot ? findLinkElements(shadowRoot, true) : []));
  return [...root.querySelectorAll(LINKS), ...inShadows];
}

/** Returns a document's links, including those in closed menus, each with its label and surrounding text. */
export function extractLinks(document: Document): PageLink[] {
  if (document.querySelector('meta[name="robots" i]:is([content*="nofollow" i], [content="none" i])')) return [];
  const texts = new Map<Element, string>();
  const getEntryText = (entry: Element | null | undefined): string => {
    if (!entry) return "";
    if (!texts.has(entry)) texts.set(entry, getOwnText(entry));
    return texts.get(entry) ?? "";
  };
  const getLinkContext = (element: Element): string => {
    const entry = element.parentElement?.closest(ENTRY);
    if (!entry) return "";
    // The context of a term includes its definition, and that of an index entry includes its parent entry.
    const definition =
      entry.localName === "dt" && entry.nextElementSibling?.localName === "dd" ? entry.nextElementSibling : null;
    const outer = /^(?:li|dt)$/.test(entry.localName) ? entry.parentElement?.closest("li, dd") : null;
    const above = outer?.localName === "dd" ? outer.previousElementSibling : outer;
    return `${getEntryText(above).slice(0, 80)} ${getEntryText(entry)} ${getEntryText(definition)}`;
  };
  const elements = findLinkElements(document, document.defaultView !== null).slice(0, MAX_LINKS);
  return elements.flatMap((element) => {
    const href = (element.getAttribute("href") ?? element.getAttribute("src") ?? "").trim();
    if (/^#(?![/!])/.test(href)) return [];
    const getFallbackLabel = (): string =>
      element.getAttribute("aria-label") ?? element.getAttribute("title") ?? element.querySelector("img")?.alt ?? "";
    const label =
      collapseAndTruncate(element.textContent, LABEL_CHARS) || collapseAndTruncate(getFallbackLabel(), LABEL_CHARS);
    const isTranslation = isMatch(element, '[hreflang][rel~="alternate"]') || undefined;
    const context = getLinkContext(element);
    return { href, label, context, isTranslation, isExcluded: isMatch(element, EXCLUDED_LINKS) };
  });
}

/** Returns the links of a Markdown or plain text file, such as llms.txt. */
export function extractTextLinks(text: string): PageLink[] {
  return text.split("\n", MAX_LINKS).flatMap((line) => {
    const context = line.slice(0, CONTEXT_CHARS * 3);
    const matches = [...context.matchAll(/\[([^[\]]*)\]\(([^()\s]+)\)/g)];
    return matches.map(([, label = "", href = ""]) => ({ href, label, context }));
  });
}
