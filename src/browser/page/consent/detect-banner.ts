import { isMatch } from "../dom/composed-tree.ts";

const CONSENT_NAME_SELECTOR = '[id*="cookie" i], [class*="cookie" i], [id*="consent" i], [class*="consent" i]';
const DIALOGS = 'dialog, [role$="dialog"]';
const BUTTONS = 'button, [role="button"], input[type="submit"], input[type="button"]';
const LANDMARKS = 'main, [role="main"], article, nav';
const COOKIE_WORDS = /cookie|kakor|evästee|ciasteczk|çerez|куки|クッキー|쿠키/i;
// Shorter text is only a link to the cookie settings.
const MIN_BANNER_CHARS = 25;
const MAX_NAMED_CANDIDATES = 100;
// Banners are inserted near the start or end of the body or the application root. This is the number of children to
// check at each end, by depth.
const EDGE_COUNT_BY_DEPTH = [12, 2, 2];

function* iterateEdgeChildren(parent: Element, depth = 0): Iterable<Element> {
  const root = parent.shadowRoot ?? parent;
  const ends = new Set<Element>();
  let [first, last] = [root.firstElementChild, root.lastElementChild];
  for (let count = EDGE_COUNT_BY_DEPTH[depth] ?? 0; first && last && count > 0; count -= 1) {
    ends.add(first).add(last);
    [first, last] = [first.nextElementSibling, last.previousElementSibling];
  }
  for (const end of ends) yield* [end, ...iterateEdgeChildren(end, depth + 1)];
}

function isBanner(element: Element): boolean {
  const isDialog = isMatch(element, DIALOGS);
  const isFloating = isDialog || /^(?:fixed|sticky)$/.test(getComputedStyle(element).position);
  if (!isFloating && !isMatch(element, CONSENT_NAME_SELECTOR)) return false;
  // An article section about cookies can have a matching id, and an application shell or menu bar is also fixed.
  if (!isFloating && element.closest(LANDMARKS)) return false;
  if (!isDialog && (isMatch(element, LANDMARKS) || element.querySelector(LANDMARKS))) return false;
  const text = element.textContent.trim();
  if (text.length < MIN_BANNER_CHARS || !COOKIE_WORDS.test(element.id + element.classList + text)) return false;
  const controls = element.querySelectorAll(isFloating ? `${BUTTONS}, a` : BUTTONS);
  return [...controls].some((control) => control.checkVisibility({ visibilityProperty: true }));
}

/** Whether the page may have a cookie banner. Called on every read, so it avoids hit tests, which force a paint. */
export function mayShowBanner(): boolean {
  const { body } = document;
  if (!body) return false;
  const named = [...body.querySelectorAll(`${DIALOGS}, ${CONSENT_NAME_SELECTOR}`)].slice(-MAX_NAMED_CANDIDATES);
  return [...named, ...iterateEdgeChildren(body)].some(isBanner);
}
