import { createRedactionPattern, REDACTED, redact } from "../../../policy/redaction.ts";
import { stripMarks } from "./marks.ts";
import { cachePerTask } from "./timing.ts";

const HIGHLIGHT = "ambit-protected";
const HIGHLIGHT_STYLE = "color: transparent !important; background-color: #444 !important; text-shadow: none";
const OBSERVED_ATTRIBUTES = ["type", "value", "style"];
const OBSERVER_OPTIONS = { subtree: true, childList: true, characterData: true, attributeFilter: OBSERVED_ATTRIBUTES };

// Unicode tag characters are invisible, but models read them as letters. Only regional flag emoji need them.
const TAG_CHARACTERS = /(🏴[\u{e0061}-\u{e007a}]{5}\u{e007f})|[\u{e0000}-\u{e007f}]+/gu;

// Invisible MathML operators, and the noncharacters that a page could use to forge marks.
const IGNORED_CHARACTERS = /[\u2061-\u2064\ufdd0-\ufdd3]/g;

let pattern: RegExp | undefined;
let observer: MutationObserver | undefined;
let sheet: CSSStyleSheet | undefined;

/** Every field that has been seen with type=password, including those that the page has since changed or removed. */
const passwordFields = new Set<HTMLInputElement | HTMLTextAreaElement>();
const getPasswords = cachePerTask(() => new Set([...passwordFields].map(({ value }) => value).filter(Boolean)));
// A short value, a plain word or a row of dots also occurs in ordinary text, which must stay intact.
const getDistinctivePasswords = cachePerTask(() =>
  [...getPasswords()].filter((value) => value.length >= 8 && !/^(?:\p{L}+|[^\p{L}\p{N}]+)$/u.test(value)),
);

const typeObserver = new MutationObserver((records) => {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() !== "password" || target.nodeName !== "INPUT") continue;
    passwordFields.add(target as HTMLInputElement);
    // Keeps the revealed value out of screenshots.
    maskField(target as HTMLInputElement);
  }
});

/** Detects password fields under `root` that a "show password" button changes to plain text. */
export function observePasswordFields(root: Document | ShadowRoot): void {
  typeObserver.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}
observePasswordFields(document);

/** Whether `field` is or was a password field, or holds a copy of the value of one. */
export function isPasswordField(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (field.type === "password") passwordFields.add(field);
  return passwordFields.has(field) || getPasswords().has(field.value);
}

/** Removes protected values and passwords from `text`. Call it before truncating: half a value would not be detected. */
export function maskText(text: string): string {
  let masked = redact(text.includes("\udb40") ? text.replace(TAG_CHARACTERS, "$1") : text, pattern);
  if (passwordFields.size > 0)
    for (const value of getDistinctivePasswords()) masked = masked.replaceAll(value, REDACTED);
  return masked.toWellFormed();
}

/** Masks marked text. The marks are dropped if they interrupt a protected value. */
export function maskMarkedText(marked: string): string {
  const [masked, plain] = [maskText(marked), stripMarks(marked)];
  if (plain.length === marked.length) return masked;
  const maskedPlain = maskText(plain);
  return stripMarks(masked) === maskedPlain ? masked : maskedPlain;
}

/** Ranges that continue a value which starts in an earlier text node. */
const continuationRanges = new WeakSet<AbstractRange>();
const rangeIndexes = new WeakMap<Highlight, Map<Node, AbstractRange[]>>();

/** Returns the data of a text node without its part of any protected value, however the page lays that value out. */
export function getMaskedData(node: Text): string {
  const highlight = pattern && node.ownerDocument.defaultView?.CSS.highlights.get(HIGHLIGHT);
  if (!highlight) return node.data.replace(IGNORED_CHARACTERS, "");
  const index = rangeIndexes.get(highlight) ?? Map.groupBy(highlight, (range) => range.startContainer);
  rangeIndexes.set(highlight, index);
  let [masked, offset] = ["", 0];
  for (const range of index.get(node)?.sort((first, second) => first.startOffset - second.startOffset) ?? []) {
    if (range.startOffset >= offset)
      masked += node.data.slice(offset, range.startOffset) + (continuationRanges.has(range) ? "" : REDACTED);
    offset = Math.max(offset, range.endOffset);
  }
  return (masked + node.data.slice(offset)).replace(IGNORED_CHARACTERS, "");
}

export const hasMaskedText = (): boolean => Boolean(CSS.highlights.get(HIGHLIGHT)?.size);

export const wasMaskedByProgram = ({ style }: HTMLElement): boolean =>
  style?.getPropertyPriority("-webkit-text-security") === "important";

/** Makes a field display dots instead of its value. */
export function maskField({ style }: HTMLElement): void {
  style.setProperty("-webkit-text-security", "disc", "important");
}

function maskFieldIfMatching(field: HTMLInputElement | HTMLTextAreaElement, matcher: RegExp): void {
  if (!wasMaskedByProgram(field) && field.value.search(matcher) >= 0) maskField(field);
}

/** Finds `matcher` in the concatenated data of `nodes`, and returns one range for each node that a match covers. */
function findMatchRanges(nodes: Text[], matcher: RegExp, getData = ({ data }: Text): string => data): StaticRange[] {
  const ranges: StaticRange[] = [];
  const texts = nodes.map(getData);
  let [nodeIndex, nodeStart] = [0, 0];
  for (const { 0: match, index: start } of texts.join("").matchAll(matcher)) {
    const end = start + match.length;
    for (let node = nodes[nodeIndex]; node; node = nodes[++nodeIndex]) {
      const text = texts[nodeIndex] ?? "";
      if (text && nodeStart + text.length > start) {
        const shift = node.data.indexOf(text) - nodeStart;
        const startOffset = Math.max(start, nodeStart) + shift;
        const endOffset = Math.min(end, nodeStart + text.length) + shift;
        const range = new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset });
        if (nodeStart > start) continuationRanges.add(range);
        ranges.push(range);
      }
      if (nodeStart + text.length >= end) break;
      nodeStart += text.length;
    }
  }
  return ranges;
}

/** Returns the ranges that contain a protected value, and masks the fields that do. */
function findProtectedRanges(root: Document | ShadowRoot, matcher: RegExp): StaticRange[] {
  const ranges: StaticRange[][] = [];
  const nodes: Text[] = [];
  observer?.observe(root, OBSERVER_OPTIONS);
  if (sheet && !root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) nodes.push(node);
    else if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement)
      maskFieldIfMatching(node, matcher);
    else if (node instanceof Element && node.shadowRoot) ranges.push(findProtectedRanges(node.shadowRoot, matcher));
  }
  ranges.push(findMatchRanges(nodes, matcher));
  // Joined to its neighbors, a short value can lose the word boundaries that identify it. So each node is also
  // searched alone, and each run of one-character nodes without the whitespace between them.
  let characterNodes: Text[] = [];
  for (const node of [...nodes, undefined]) {
    if (node && /^.?$/u.test(node.data.trim())) {
      characterNodes.push(node);
      continue;
    }
    if (characterNodes.length > 0) ranges.push(findMatchRanges(characterNodes, matcher, ({ data }) => data.trim()));
    if (node) ranges.push(findMatchRanges([node], matcher));
    characterNodes = [];
  }
  return ranges.flat();
}

/** Paints over protected values without changing the DOM. Mutation observers run before the next frame is rendered. */
function updateHighlight(): void {
  if (pattern) CSS.highlights.set(HIGHLIGHT, new Highlight(...findProtectedRanges(document, pattern)));
}

export function protect(values: string[]): void {
  pattern = createRedactionPattern(values);
  if (!observer) {
    observer = new MutationObserver(updateHighlight);
    sheet = new CSSStyleSheet();
    sheet.replaceSync(`::highlight(${HIGHLIGHT}) { ${HIGHLIGHT_STYLE} }`);
    addEventListener("input", updateHighlight, true);
    // No observer fires when a script sets a field's value.
    const onAnimationFrame = (): void => {
      for (const field of document.querySelectorAll<HTMLInputElement>("input, textarea"))
        if (pattern) maskFieldIfMatching(field, pattern);
      requestAnimationFrame(onAnimationFrame);
    };
    requestAnimationFrame(onAnimationFrame);
  }
  updateHighlight();
}
