import { expandToWholeNumbers } from "../../../policy/numbers.ts";
import { escapeRegExp } from "../../../policy/text.ts";
import { createInputError } from "../actions/action-error.ts";
import type { PageQuery } from "../actions/api.ts";
import { findVisibleControl } from "../actions/hit-testing.ts";
import { findBySelector } from "../actions/match-locator.ts";
import { formatLabel, getAccessibleName } from "../dom/accessible-name.ts";
import { getChildElements, iterateAncestors } from "../dom/composed-tree.ts";
import {
  collapseWhitespace,
  findInaccessibleFrames,
  getDescendants,
  hasArea,
  isDisplayed,
  isRenderedImage,
  toDisplayText,
} from "../dom/elements.ts";
import { hasEditableDescendant, isTextEditable, isValueConfidential } from "../dom/fields.ts";
import { renderMarks, restoreMarks, toQuotableText } from "../dom/marks.ts";
import { getRole, isControl } from "../dom/roles.ts";
import { getBlocks } from "../text/text-extractor.ts";
import { getFieldValue, getTextLine, getVisibleText } from "../text/visible-text.ts";
import { formatControlDetail } from "./control-states.ts";
import type { LineList, SnapshotLine } from "./line.ts";

type FindQuery = PageQuery & { kind: "find" };

const MAX_MATCHES = 2000;
const CONTEXT_CHARS = 120;
const MAX_TEXT_CHARS = 300;

function createMatcher({ text, pattern }: FindQuery): RegExp | undefined {
  const source = pattern ?? (text && escapeRegExp(collapseWhitespace(text)));
  try {
    return source ? new RegExp(source, "gi") : undefined;
  } catch (error) {
    throw createInputError(`pattern: ${(error as Error).message}`);
  }
}

function getAttributes(element: Element, names: string[] = []): Record<string, string> {
  const entries = names.flatMap((name) => {
    const key = name.toLowerCase();
    if (key === "value" && isValueConfidential(element)) return [];
    // The property has the absolute URL or the current field value, which the attribute does not.
    const live = /^(?:href|src|value)$/.test(key) ? Reflect.get(element, key) : undefined;
    const value = live && typeof live === "string" ? live : element.getAttribute(name);
    return value === null ? [] : [[name, toDisplayText(value, 2000)]];
  });
  return Object.fromEntries(entries);
}

function createMatchLine(element: Element, line: Partial<SnapshotLine>, data: object, query: FindQuery): SnapshotLine {
  const attributes = getAttributes(element, query.attributes);
  const formattedAttributes = Object.entries(attributes).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  const detail = formattedAttributes.join("") + (line.detail ?? "");
  const found = { ...data, ...(query.attributes && { attributes }) };
  return { kind: "text", element, depth: 0, label: "text", hasRef: true, ...line, detail, data: found };
}

function createElementLine(element: Element, query: FindQuery): SnapshotLine {
  const role = getRole(element);
  const isField = getFieldValue(element) !== undefined;
  const { text, marked } = isField ? { text: "", marked: "" } : getTextLine(element, MAX_TEXT_CHARS);
  const name =
    isControl(element) || (role === "img" && isRenderedImage(element)) ? getAccessibleName(element, role) : "";
  const detail =
    (isControl(element) ? formatControlDetail(element) : "") + (marked && marked !== name ? `: ${marked}` : "");
  // Text in a descendant field may have been typed, so it is not quotable.
  const quotableText = hasEditableDescendant(element) ? undefined : text.replace(/(?:\S*\d )*\S*…$/, "");
  const line = { label: formatLabel(role || element.localName, name), detail, quotableText };
  return createMatchLine(element, line, { role: role || undefined, name: name || undefined, text: marked }, query);
}

/** Returns the text around a match, truncated at word and number boundaries. */
function extractPassage(text: string, start: number, end: number): string {
  const from = start > CONTEXT_CHARS ? text.indexOf(" ", start - CONTEXT_CHARS) + 1 || start : 0;
  const to = end + CONTEXT_CHARS < text.length ? text.lastIndexOf(" ", end + CONTEXT_CHARS) : text.length;
  const range = expandToWholeNumbers(text, Math.min(from, start), Math.max(to, end));
  return text.slice(range.start, range.end).toWellFormed();
}

/** Returns the smallest element that contains `match`, in the block that starts in `first`. */
function findMatchContainer(match: string, first: Element): Element {
  const containsMatch = ({ textContent }: Element): boolean =>
    textContent.length < 10_000 && collapseWhitespace(textContent).includes(match);
  const isBlock = (element: Element): boolean => !/^(?:inline|table-cell)/.test(getComputedStyle(element).display);
  let container = containsMatch(first) ? first : (iterateAncestors(first).find(isBlock) ?? first);
  while (containsMatch(container)) {
    const inner = getChildElements(container).find((child) => containsMatch(child) && isDisplayed(child));
    if (!inner) break;
    container = inner;
  }
  return container;
}

function* findTextMatches(matcher: RegExp, query: FindQuery, controls: Set<Element>): Generator<SnapshotLine> {
  for (const block of getBlocks({ omitsFieldValues: true })) {
    const text = collapseWhitespace(block.text);
    let coveredEnd = 0;
    for (const { 0: match, index } of text.matchAll(matcher)) {
      if (!match || (index < coveredEnd && !query.pattern)) continue;
      const container = findMatchContainer(match, block.element);
      if (!query.pattern && iterateAncestors(container).some((candidate) => controls.has(candidate))) continue;
      const end = index + Math.min(match.length, MAX_TEXT_CHARS);
      const passage = extractPassage(text, index, end);
      coveredEnd = end + CONTEXT_CHARS / 2;
      const markedPassage = restoreMarks(passage, block.marked);
      const quotableText = isTextEditable(block.element) ? undefined : toQuotableText(markedPassage);
      const marked = (text.startsWith(passage) ? block.markerPrefix : "") + renderMarks(markedPassage);
      const data = { text: marked, match: match.slice(0, MAX_TEXT_CHARS).toWellFormed() };
      yield createMatchLine(container, { detail: `: ${marked}`, quotableText }, data, query);
    }
  }
}

function* findMatches(query: FindQuery): Generator<SnapshotLine> {
  const matcher = createMatcher(query);
  const hasMatch = (text: string): boolean => !matcher || collapseWhitespace(text).search(matcher) >= 0;
  if (query.selector) {
    for (const element of findBySelector(query.selector)) {
      const isVisible =
        findVisibleControl(element) || (isDisplayed(element) && !hasArea(element) && getVisibleText(element));
      if (isVisible && (hasMatch(getVisibleText(element)) || hasMatch(getAccessibleName(element))))
        yield createElementLine(element, query);
    }
  } else if (matcher) {
    const hasMatchingName = (element: Element): boolean => isControl(element) && hasMatch(getAccessibleName(element));
    const named = getDescendants().filter(hasMatchingName).filter(findVisibleControl);
    // A container may handle clicks by their target, so its ref must not stand in for the part that matches.
    const hasMatchingPart = (container: Element): boolean =>
      getRole(container) === "clickable" &&
      getDescendants(container).some((part) => {
        const text = part.textContent.trim();
        return hasMatch(text) && (text !== container.textContent.trim() || isControl(part)) && isDisplayed(part);
      });
    const controls = named.filter((candidate) => !hasMatchingPart(candidate));
    for (const control of controls) yield createElementLine(control, query);
    yield* findTextMatches(matcher, query, new Set(controls));
  }
}

export function findLines(query: FindQuery): LineList {
  const found = findMatches(query).take(MAX_MATCHES).toArray();
  const element = document.documentElement;
  const frames = findInaccessibleFrames().map((frame) => {
    return { kind: "frame", element, depth: 0, label: "iframe", frame, isFrameHeader: true } as const;
  });
  const notices = found.length === MAX_MATCHES ? [`[Only the first ${MAX_MATCHES} matches are listed.]`] : [];
  return { lines: [...found, ...frames], notices };
}
