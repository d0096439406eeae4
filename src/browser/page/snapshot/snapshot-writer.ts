import { CUSTOM_STYLED_INPUTS, findVisibleControl } from "../actions/hit-testing.ts";
import { OverlayDetector } from "../actions/overlay-detector.ts";
import { formatLabel, getAccessibleName } from "../dom/accessible-name.ts";
import { isMatch } from "../dom/composed-tree.ts";
import { collapseWhitespace, hasArea, isRenderedImage, normalizeText } from "../dom/elements.ts";
import { isTextEditable } from "../dom/fields.ts";
import { createFrameReference, getFrameDocument, isFrame } from "../dom/frame-handles.ts";
import { renderMarks, toQuotableText } from "../dom/marks.ts";
import { maskMarkedText, maskText } from "../dom/masking.ts";
import { CONTROL_ROLES, GROUP_ROLES, getReportedRole, getRole, TABLE_ROLES } from "../dom/roles.ts";
import { canScrollVertically, getScrollPosition } from "../dom/scroll-position.ts";
import { type TextEvent, type VisibleElement, type WalkEvent, walkVisibleNodes } from "../dom/walk-visible-nodes.ts";
import { formatControlDetail } from "./control-states.ts";
import type { SnapshotLine } from "./line.ts";

type ExitCallback = (() => void) | undefined;

export const MAX_LINES = 30_000;
const ROLES_LISTED_ONLY_IF_NAMED = /^(?:form|region|group)$/;
const SEPARATOR_LINE = /^text: [|»«·•›,.;:() ]+$/;

/** Formats marked text, in which a tab ends each table cell, for a snapshot line. */
export const formatLineText = (marked: string): string =>
  collapseWhitespace(renderMarks(marked).replaceAll("\t", " | "));

function describeScrollPosition(element: Element): string {
  const isScrollable = !isMatch(element, "html, body, input, select") && canScrollVertically(element);
  return isScrollable ? ` [scrolled ${getScrollPosition(element).text}]` : "";
}

/** Converts walk events to one line for each control, group and run of text. */
class SnapshotWriter {
  readonly lines: SnapshotLine[] = [];
  readonly #overlayDetector = new OverlayDetector();
  readonly #exitCallbacks: ExitCallback[] = [];
  #text = "";
  #textElement?: Element;
  #separator = "";
  #markerPrefix = "";
  #depth = 0;
  #textRole = "text";
  #controlName?: string;
  /** An element that its own line describes completely. Events are ignored until it ends. */
  #opaqueElement?: Element;

  handleEvent(event: WalkEvent): void {
    if (this.#opaqueElement && (event.type !== "exit" || event.target.element !== this.#opaqueElement)) return;
    this.#opaqueElement = undefined;
    if (event.type === "text") this.#appendText(event);
    else if (event.type === "enter") this.#exitCallbacks.push(this.#enterElement(event.target));
    else if (event.type === "exit") {
      this.#exitCallbacks.pop()?.();
      if (event.target.listMarker) this.flushText("\n", true);
    } else if (event.type === "cellEnd") this.#text += "\t";
    else if (event.type !== "hidden") this.flushText("\n");
    else if (isMatch(event.element, CUSTOM_STYLED_INPUTS)) this.#openControl(event.element, getRole(event.element))?.();
  }

  #appendText({ text, source, parent }: TextEvent): void {
    // A named image or control in the cell already has a line.
    if (source === "icon" && parent.element.contains(this.lines.at(-1)?.element ?? null)) return;
    if (/\S/.test(text)) this.#textElement ??= parent.element;
    this.#text += text.replace(/[\s\u200b]+/g, " ");
  }

  /** Writes the pending text as a line. `separator` is the whitespace between it and the following text. */
  flushText(separator: string, endsListItem = false): void {
    const [raw, element] = [this.#text, this.#textElement];
    [this.#text, this.#textElement] = ["", undefined];
    if (/^ *\t/.test(raw) && this.#separator !== "\n") this.#separator = "\t";
    else if (/^\s/.test(raw)) this.#separator ||= " ";
    // Empty cells at the start of a row keep the other cells in their columns.
    const startsRow = this.lines.at(-1)?.label === "row";
    const trimmed = raw.replace(startsRow ? /^ +/ : /^\s+/, "").trimEnd();
    const marked = element && maskMarkedText(trimmed.replace(/ {2,}/g, " "));
    if (element && marked) {
      const [markerPrefix, depth] = [this.#markerPrefix, this.#depth];
      const name = markerPrefix + formatLineText(marked);
      const label = this.#textRole === "text" ? `text: ${name}` : formatLabel(this.#textRole, name);
      const quotableText = this.#separator + toQuotableText(marked).trim();
      const cover = this.#overlayDetector.findTextCover(element);
      this.lines.push({ kind: "text", element, depth, label, name, quotableText, marked, markerPrefix, cover });
      this.#separator = /\t *$/.test(raw) ? "\t" : /\s$/.test(raw) ? " " : "";
    }
    if (marked || endsListItem) this.#markerPrefix = "";
    if (separator) this.#separator = separator;
  }

  #enterElement({ element, style = getComputedStyle(element), listMarker }: VisibleElement): ExitCallback {
    if (listMarker) this.#markerPrefix = `${maskText(listMarker)} `;
    const role = getRole(element, style);
    if (isFrame(element)) return this.#openFrame(element);
    if (CONTROL_ROLES.has(role)) return this.#openControl(element, role, style);
    if (role === "heading") return this.#openHeading();
    if (role === "img" || role === "progressbar" || role === "meter") return this.#openImage(element, role, style);
    return this.#openContainer(element, role, style);
  }

  /** Adds a line under which the following lines are nested. The returned function ends it and returns those lines. */
  #openLine(fields: Omit<SnapshotLine, "depth">): () => { line: SnapshotLine; children: SnapshotLine[] } {
    this.flushText("");
    const [{ element, cover }, depth, name] = [fields, this.#depth, this.#markerPrefix.trim()];
    if (name) this.lines.push({ kind: "text", element, depth, label: `text: ${name}`, name, cover });
    this.#markerPrefix = "";
    const line = { ...fields, depth };
    const start = this.lines.push(line);
    this.#depth += 1;
    return () => {
      this.flushText("");
      this.#depth -= 1;
      return { line, children: this.lines.slice(start) };
    };
  }

  /** Removes the line under which `children`, the last lines written, are nested. */
  #unwrapLines(children: SnapshotLine[]): void {
    this.lines.splice(-children.length - 1, 1);
    for (const line of children) line.depth -= 1;
  }

  /** `style` is omitted for a hidden native control, which the page may have replaced with a styled label. */
  #openControl(element: Element, role: string, style?: CSSStyleDeclaration): ExitCallback {
    if (style && isTextEditable(element)) this.#opaqueElement = element;
    // The walker has already checked the ancestors.
    const visibleControl = style?.visibility === "visible" && hasArea(element) ? element : findVisibleControl(element);
    if (!visibleControl) return undefined;
    const name = getAccessibleName(element, role);
    const cover = this.#overlayDetector.findControlCover(element, visibleControl);
    const detail = formatControlDetail(element) + describeScrollPosition(element);
    const label = formatLabel(getReportedRole(element, role), name);
    const outerName = this.#controlName;
    this.#controlName = name;
    const closeLine = this.#openLine({ kind: "control", element, label, name, detail, hasRef: true, cover });
    return () => {
      const { line, children } = closeLine();
      this.#controlName = outerName;
      const controls = children.filter(({ hasRef }) => hasRef);
      const isWrapper =
        controls.length === 1
          ? !name || controls[0]?.name === name
          : controls.length > 1 && children.every((child) => child.hasRef || child.depth > line.depth + 1) && !detail;
      if (role === "clickable" && (isWrapper || name === outerName || (!name && !!outerName)))
        return this.#unwrapLines(children);
      if (controls.length > 0 || children.some((child) => child.name?.includes("~~"))) return;
      const quotableText = children.map((child) => child.quotableText ?? "").join("");
      const includesText = (text: string): boolean =>
        normalizeText(text).replaceAll(" ", "").includes(normalizeText(quotableText).replaceAll(" ", ""));
      if (!includesText(name) && !includesText(detail)) return;
      line.quotableText = quotableText || undefined;
      this.lines.length -= children.length;
    };
  }

  #openHeading(): ExitCallback {
    this.flushText("\n");
    const outerRole = this.#textRole;
    this.#textRole = "heading";
    return () => {
      this.flushText("\n");
      this.#textRole = outerRole;
    };
  }

  #openImage(element: Element, role: string, style: CSSStyleDeclaration): ExitCallback {
    const name = isRenderedImage(element, style) ? getAccessibleName(element, role) : "";
    if (!name) return undefined;
    this.#opaqueElement = element;
    const [label, cover] = [formatLabel(role, name), this.#overlayDetector.findTextCover(element)];
    return this.#openLine({ kind: "image", element, label, name, detail: formatControlDetail(element), cover });
  }

  #openFrame(element: HTMLIFrameElement): ExitCallback {
    const frameDocument = getFrameDocument(element);
    const scroller = frameDocument?.scrollingElement;
    const label = formatLabel("iframe", getAccessibleName(element, "iframe"));
    const detail = scroller && canScrollVertically(scroller) ? ` [scrolled ${getScrollPosition(scroller).text}]` : "";
    const cover = this.#overlayDetector.findTextCover(element);
    const frame = frameDocument ? undefined : createFrameReference(element);
    return this.#openLine({ kind: "frame", element, label, detail, hasRef: true, cover, frame });
  }

  #openContainer(element: Element, role: string, style: CSSStyleDeclaration): ExitCallback {
    const detail = style.overflowY === "visible" ? "" : describeScrollPosition(element);
    const isGroup = GROUP_ROLES.has(role);
    const name = isGroup && role !== "row" ? getAccessibleName(element, role) : "";
    if (!detail && (!isGroup || (!name && ROLES_LISTED_ONLY_IF_NAMED.test(role)))) return undefined;
    // The segments of a date field can stay hidden until it has the focus.
    const isDateField = role === "group" && element.querySelector("[role=spinbutton]") !== null;
    const isClickable = role === "row" && (style.cursor === "pointer" || element.hasAttribute("onclick"));
    const hasRef =
      !!detail || isClickable || TABLE_ROLES.has(role) || /^(?:menu|radiogroup)$/.test(role) || isDateField;
    const label = formatLabel(isGroup ? role : "scrollable", name);
    const selected = element.ariaSelected === "true" ? " [selected]" : "";
    const closeLine = this.#openLine({ kind: "group", element, label, name, detail: detail + selected, hasRef });
    return () => {
      const { line, children } = closeLine();
      const [first] = children;
      if (!first) return this.#unwrapLines(children);
      if (children.every(({ cover }) => cover)) line.cover = first.cover;
      if (children.length > 1 || !first.label.startsWith("text: ") || name) return;
      const { quotableText, marked, markerPrefix } = first;
      line.detail += `: ${first.name}`;
      Object.assign(line, { kind: "text", quotableText, marked, markerPrefix });
      this.lines.pop();
    };
  }
}

function isLabelOf(label: SnapshotLine, { kind, quotableText, cover, name = "" }: SnapshotLine): boolean {
  return kind !== "text" && !quotableText && !cover && normalizeText(name) === normalizeText(label.name ?? "");
}

/** Removes text lines that add nothing: a label next to its control, and the separators between links. */
function removeRedundantLines(lines: SnapshotLine[]): SnapshotLine[] {
  return lines.filter((line, index) => {
    if (!line.label.startsWith("text: ") || line.quotableText === undefined) return true;
    const [previous, next] = [lines[index - 1], lines[index + 1]];
    if (SEPARATOR_LINE.test(line.label) && previous?.kind === "control" && previous.quotableText) {
      previous.quotableText += line.quotableText;
      return false;
    }
    const labelled = [next, previous].find((other) => other && isLabelOf(line, other));
    if (labelled) labelled.quotableText = line.quotableText;
    return !labelled;
  });
}

export function takeSnapshot(): SnapshotLine[] {
  const writer = new SnapshotWriter();
  const root = document.documentElement;
  for (const event of root ? walkVisibleNodes(root, { includesCollapsed: false, includesFieldValues: false }) : []) {
    if (writer.lines.length >= MAX_LINES) break;
    writer.handleEvent(event);
  }
  writer.flushText("\n");
  return removeRedundantLines(writer.lines);
}
