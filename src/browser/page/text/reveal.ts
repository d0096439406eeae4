import { isScripted, poll } from "../dom/timing.ts";
import { collectTransparentElements, isTransparent, revealedElements } from "../dom/visibility.ts";

// Many pages fade sections in when they are scrolled into view. Only sections that actually appear count as visible.

const MIN_SECTION_CHARS = 12;
const SECTION_TIMEOUT_MS = 300;
const TOTAL_TIMEOUT_MS = 4000;
// After this many scrolls that reveal nothing, the remaining text is assumed to be hidden for another reason.
const MAX_MISSES = 2;
// A revealed section can contain others that fade in.
const MAX_ROUNDS = 2;

const attemptedElements = new WeakSet<Element>();

function mayFadeIn(element: Element): boolean {
  if (attemptedElements.has(element) || element.textContent.trim().length < MIN_SECTION_CHARS) return false;
  // Menus and tooltips are positioned out of the flow.
  if (/absolute|fixed/.test(getComputedStyle(element).position)) return false;
  const { top, height } = element.getBoundingClientRect();
  return height > 1 && (top < 0 || top > innerHeight / 2);
}

async function scrollThrough(elements: Element[]): Promise<boolean> {
  const [left, top, deadline] = [scrollX, scrollY, performance.now() + TOTAL_TIMEOUT_MS];
  let [revealedCount, missCount] = [0, 0];
  for (const element of elements) {
    if (missCount >= MAX_MISSES + revealedCount || performance.now() > deadline) break;
    element.scrollIntoView({ block: "center", behavior: "instant" });
    if (await poll(SECTION_TIMEOUT_MS, () => !isTransparent(element) || undefined)) {
      // Recorded, because some pages fade the section out again when it leaves the viewport.
      revealedElements.add(element);
      revealedCount += 1;
    } else missCount += 1;
  }
  for (const element of elements) attemptedElements.add(element);
  scrollTo({ left, top, behavior: "instant" });
  return revealedCount > 0;
}

/** Calls `read`, and calls it again if scrolling reveals text that it skipped. */
export async function readWithReveal<Value>(read: (isRestart: boolean) => Value): Promise<Value> {
  for (let round = 0; ; round += 1) {
    const { value, skipped } = collectTransparentElements(() => read(round > 0));
    const candidates = round < MAX_ROUNDS && document.scripts.length > 0 ? skipped.filter(mayFadeIn) : [];
    if (candidates.length === 0 || !isScripted() || !(await scrollThrough(candidates))) return value;
  }
}
