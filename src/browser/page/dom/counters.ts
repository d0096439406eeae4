import { getComposedChildren, isElement } from "./composed-tree.ts";
import { cachePerTask } from "./timing.ts";

// The DOM exposes neither the values of CSS counters nor the numbers of list items, so both are computed here.

export type PseudoElement = "::marker" | "::before" | "::after";

/** For each counter name, the values of its nested instances, outermost first. */
type CounterValues = Map<string, number[]>;

const LATIN = "abcdefghijklmnopqrstuvwxyz";
const GREEK = "αβγδεζηθικλμνξοπρστυφχψω";
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

/** Formats `value` in a CSS counter style. A bullet style gives "", and an unsupported style gives decimal digits. */
export function formatCounter(value: number, counterStyle: string): string {
  if (/^(?:none|disc|circle|square|disclosure-.*)$/.test(counterStyle)) return "";
  if (counterStyle === "decimal-leading-zero") return String(value).padStart(2, "0");
  const [, letterCase, system] = /^(lower|upper)-(alpha|latin|greek|roman)$/.exec(counterStyle) ?? [];
  if (!system || value < 1 || (system === "roman" && value > 3999)) return String(value);
  let [text, remainder] = ["", value];
  if (system === "roman") {
    for (const [numeral, weight] of Object.entries(ROMAN)) {
      text += numeral.repeat(remainder / weight);
      remainder %= weight;
    }
  }
  const alphabet = system === "greek" ? GREEK : LATIN;
  for (; remainder > 0; remainder = Math.floor((remainder - 1) / alphabet.length))
    text = alphabet[(remainder - 1) % alphabet.length] + text;
  return letterCase === "upper" ? text.toUpperCase() : text;
}

const parseCounterList = (list: string): [string, number][] =>
  [...list.matchAll(/(\S+) (-?\d+)/g)].map(([, name = "", value]) => [name, Number(value)]);

/** Evaluates the counters of `root` in document order, and yields them for each pseudo-element that displays one. */
function* evaluateCounters(root: Element): Generator<[Element, PseudoElement, CounterValues]> {
  const instances = new Map<string, { value: number; scope?: Element }[]>();
  const applyStyle = (style: CSSStyleDeclaration, scope?: Element): void => {
    const getInstance = (name: string, isReset = false): { value: number } => {
      const nested = instances.get(name) ?? [];
      instances.set(name, nested);
      if (nested.length === 0 || (isReset && nested.at(-1)?.scope !== scope)) nested.push({ value: 0, scope });
      return nested.at(-1) as { value: number };
    };
    for (const [name, value] of parseCounterList(style.counterReset)) getInstance(name, true).value = value;
    for (const [name, value] of parseCounterList(style.counterIncrement)) getInstance(name).value += value;
    for (const [name, value] of parseCounterList(style.counterSet)) getInstance(name).value = value;
  };
  const stack: { element?: Element; children: (Node | PseudoElement)[] }[] = [{ children: [root] }];
  for (let level = stack.at(-1); level; level = stack.at(-1)) {
    const { element, children } = level;
    const child = children.pop();
    if (!child) {
      stack.pop();
      for (const nested of instances.values()) if (nested.at(-1)?.scope === element) nested.pop();
    } else if (typeof child === "string") {
      const style = getComputedStyle(element as Element, child);
      if (/^(?:none|normal)$/.test(style.content) || style.display === "none") continue;
      applyStyle(style, element);
      if (!style.content.includes("counter")) continue;
      const values = [...instances].map(([name, nested]) => [name, nested.map(({ value }) => value)] as const);
      yield [element as Element, child, new Map(values)];
    } else if (isElement(child)) {
      const style = getComputedStyle(child);
      if (style.display === "none") continue;
      applyStyle(style, element);
      const markers = style.display.includes("list-item") ? (["::marker"] as const) : [];
      const content = Array.from(getComposedChildren(child)).reverse();
      stack.push({ element: child, children: ["::after", ...content, "::before", ...markers] });
    }
  }
}

const findList = (item: Element): Element | null | undefined => item.parentElement?.closest("ol, ul, menu");

/** Computes counter values lazily, only as far into the document as they are requested. */
export class CounterResolver {
  readonly #evaluations = new Map<Document, ReturnType<typeof evaluateCounters>>();
  readonly #values = new Map<Element, Partial<Record<PseudoElement, CounterValues>>>();
  readonly #ordinals = new Map<Element, number>();

  getValues(element: Element, pseudo: PseudoElement, name: string): number[] {
    const item = name === "list-item" && element.closest("li");
    if (item) return [this.getOrdinal(item)];
    const { ownerDocument } = element;
    const evaluation = this.#evaluations.get(ownerDocument) ?? evaluateCounters(ownerDocument.documentElement);
    this.#evaluations.set(ownerDocument, evaluation);
    while (!this.#values.get(element)?.[pseudo]) {
      const { done, value } = evaluation.next();
      if (done) break;
      this.#values.set(value[0], { ...this.#values.get(value[0]), [value[1]]: value[2] });
    }
    const values = this.#values.get(element)?.[pseudo]?.get(name);
    return values?.length ? values : [0];
  }

  /** Returns the number of a list item, honoring `start`, `reversed` and `value`. */
  getOrdinal(item: Element): number {
    const list = findList(item);
    if (list && !this.#ordinals.has(item)) {
      const isCounted = (other: Element): boolean =>
        findList(other) === list && getComputedStyle(other).display !== "none";
      const items = [...list.querySelectorAll("li")].filter(isCounted);
      const { reversed = false, start = 1 } = list as Partial<HTMLOListElement>;
      let ordinal = reversed && !list.hasAttribute("start") ? items.length : start;
      for (const listItem of items) {
        if (/\d/.test(listItem.getAttribute("value") ?? "")) ordinal = listItem.value;
        this.#ordinals.set(listItem, ordinal);
        ordinal += reversed ? -1 : 1;
      }
    }
    return this.#ordinals.get(item) ?? 1;
  }
}

export const getCounterResolver = cachePerTask(() => new CounterResolver());
