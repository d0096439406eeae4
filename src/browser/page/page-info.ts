import { mayShowBanner } from "./consent/detect-banner.ts";
import { maskText } from "./dom/masking.ts";
import { isVisible } from "./dom/visibility.ts";
import type { PageInfo } from "./text/api.ts";
import { TextExtractor } from "./text/text-extractor.ts";

// A page with less text than this is a notice or an empty shell, and not an article that mentions one.
const MAX_NOTICE_CHARS = 700;
const STARTUP_MS = 5000;
/** The empty root element of a client-rendered application. */
export const EMPTY_MOUNT = ":is(main, #root, #app, #__next, app-root):empty";
const BUSY = '[aria-busy="true"], [role="progressbar"]:not([aria-valuenow]), progress:not([value])';
const NOT_BUSY = ["upload", "download"].map((name) => `[class*="${name}" i], [id*="${name}" i]`).join();
const BUSY_NAMES = ["spinner", "loading", "loader", "skeleton"].map(
  (name) => `:is([class*="${name}" i], [id*="${name}" i]):not(${NOT_BUSY})`,
);
const BUSY_WORDS = /^(?:loading|please wait|one moment)\b.{0,40}$|^.{0,30}ing(?:…|\.\.\.)$/im;
const CAPTCHA_FRAME = /captcha|turnstile|challenges\.cloudflare|arkoselabs/i;
const CAPTCHA_WIDGETS = ".g-recaptcha, .h-captcha, .cf-turnstile, #px-captcha, iframe, img";

/** Returns the text of a short page, or undefined for a longer one. */
function getNoticeText(): string | undefined {
  const extractor = new TextExtractor(document);
  let text = "";
  for (let index = 0, block = extractor.getBlock(0); block; block = extractor.getBlock(++index)) {
    text += `${block.text.slice(0, MAX_NOTICE_CHARS)}\n`;
    if (text.length > MAX_NOTICE_CHARS) return undefined;
  }
  return text;
}

const hasVisibleMatch = (selector: string): boolean =>
  [...document.querySelectorAll(selector)].some((element) => {
    return element.localName !== "body" && element.getClientRects().length > 0 && isVisible(element);
  });

const hasInfiniteAnimation = (): boolean =>
  document.getAnimations().some((animation) => animation.effect?.getTiming().iterations === Number.POSITIVE_INFINITY);

export const getNavigationTiming = (): PerformanceNavigationTiming | undefined =>
  performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;

/** Whether the document is still being parsed, or its deferred scripts and modules have not run yet. */
export function isStarting(): boolean {
  if (document.readyState !== "interactive") return document.readyState === "loading";
  return getNavigationTiming()?.domContentLoadedEventStart === 0;
}

const hasMatchDuringStartup = (selector: string): boolean =>
  performance.now() < STARTUP_MS && document.querySelector(selector) !== null;

const isStillFetching = (selector: string): boolean =>
  document.readyState !== "complete" && hasMatchDuringStartup(selector);

/** A recently opened page with little text may still be loading the script that renders the rest. */
const isWaitingForScript = (): boolean => isStillFetching("script[async][src]") || hasMatchDuringStartup(EMPTY_MOUNT);

/** Whether the page appears to be waiting for its content. */
export function isLoading(notice = getNoticeText()): boolean {
  if (document.readyState === "loading") return true;
  // An embedded document is requested only after the first layout, and can be the page's only content.
  if (notice !== undefined && isStillFetching("embed[src], object[data]")) return true;
  // Without scripts, the content cannot change.
  if (document.scripts.length === 0) return false;
  if (notice === undefined) return hasVisibleMatch('[aria-busy="true"]');
  if (isStarting() || isWaitingForScript()) return true;
  if (notice === "") return !hasVisibleMatch("input, button, select, textarea, iframe, canvas, img, video, a");
  return BUSY_WORDS.test(notice) || hasVisibleMatch([BUSY, ...BUSY_NAMES].join()) || hasInfiniteAnimation();
}

function isCaptcha(element: Element): boolean {
  const { localName } = element;
  const described = ["src", "title", "alt"].map((name) => element.getAttribute(name)?.slice(0, 300)).join(" ");
  // An invisible CAPTCHA shows only a badge, and needs no user input.
  if (/size=invisible/.test(described) || element.getAttribute("data-size") === "invisible") return false;
  if (localName === "img") return /captcha/i.test(described) && element.closest("form") !== null;
  return localName === "iframe" ? CAPTCHA_FRAME.test(described) : localName !== "button";
}

const captchaIds = new WeakMap<Element, string>();

function findVisibleCaptcha(): string | undefined {
  const widget = [...document.querySelectorAll(CAPTCHA_WIDGETS)].filter(isCaptcha).find(isVisible);
  if (!widget) return undefined;
  if (!captchaIds.has(widget)) captchaIds.set(widget, Math.random().toString(36).slice(2));
  return captchaIds.get(widget);
}

export function getPageInfo(): PageInfo {
  const title = maskText(document.title).slice(0, 300).toWellFormed();
  const text = getNoticeText();
  const notice = text === undefined ? "" : `${title}\n${text}`;
  const loading = isLoading(text);
  return { url: location.href, title, loading, notice, captcha: findVisibleCaptcha(), banner: mayShowBanner() };
}
