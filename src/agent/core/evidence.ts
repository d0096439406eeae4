import type { Source } from "../../contract/run.ts";
import { extractUrlInputs, isEcho } from "../../policy/echoes.ts";
import { parseWebUrl } from "../../policy/origins.ts";
import { createQuoteMatcher, getQuoteVariants, isFaithfulQuote, normalizeWhitespace } from "../../policy/quotes.ts";
import { truncateToBytes } from "../../policy/text.ts";
import { createQuoteLink, removeAnchor } from "../../policy/url-fragments.ts";
import { rankByTerms } from "../../search/rank-by-terms.ts";
import type { Journal, JournalEntry, VisibleText } from "./journal.ts";

const MAX_PASSAGE_BYTES = 500;
const MAX_PASSAGES = 3;
// The share of the query's terms that a passage must contain, so that one common word is not a match.
const MIN_TERM_SHARE = 0.25;
// Ranking only serves an error message, so its memory use is capped.
const MAX_RANKED_CHARS = 1_000_000;

/** Returns the canonical URL of a page, which identifies it in citations. */
export function getCanonicalUrl(href: string): string | undefined {
  const url = parseWebUrl(href);
  return url && removeAnchor(url.href);
}

export function createSource({ url, title, text, page }: VisibleText, quote: string): Source {
  const canonicalUrl = getCanonicalUrl(url) ?? url;
  const link = page ? `${canonicalUrl}#page=${page}` : createQuoteLink(canonicalUrl, quote, text);
  return { url: canonicalUrl, title, quote, link, page };
}

/** What the model had put into pages by the time that some text was shown. */
interface Provenance {
  /** Text that the model supplied, which a page may echo. */
  inputs: readonly string[];
  /** One of the model's scripts could have written any of the text. */
  isScripted: boolean;
}

/** A quote occurs in a page's text and still cannot be cited. `text` is the match, expanded as in `QuoteMatch`. */
export interface QuoteRejection {
  reason: "partial" | "echo" | "scripted";
  text: string;
}

const ANY_ORIGIN = "*";
// Their `text` is a query that never reaches the page.
const QUERY_TOOLS = new Set(["find", "wait", "answer"]);

/** "a" and "Shift+a" type a letter. Any named key, such as "Space" or "Enter", ends a word. */
const toTypedCharacter = (chord: string): string => /^(?:shift\+)?(.)$/iu.exec(chord)?.[1] ?? " ";

/** Returns the texts in a tool's input that the page receives. */
function extractInputs(value: unknown, key = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => extractInputs(item, key));
  if (value && typeof value === "object")
    return Object.entries(value).flatMap(([name, item]) => extractInputs(item, name));
  if (typeof value !== "string") return [];
  if (key === "url") return extractUrlInputs(value);
  if (key === "keys") return [value.split(/\s+/).map(toTypedCharacter).join("")];
  return key === "text" || key === "option" ? [value] : [];
}

/** What a call put into a page beyond its input: the names of uploaded files, or a script with side effects. */
type PageEffect = { scriptOrigin?: unknown; fileNames?: string[] };

function getPageEffect({ tool, result }: JournalEntry<"tool_result">): PageEffect {
  const data = result.ok ? result.data : undefined;
  if (tool === "upload") return { fileNames: data?.fileNames as string[] | undefined };
  if (tool !== "evaluate" || data?.readOnly) return {};
  // These two errors are raised before a script runs. After any other, it is unknown where it ran.
  if (!result.ok && ["invalid_input", "protected_field"].includes(result.error.code)) return {};
  return { scriptOrigin: data?.origin ?? ANY_ORIGIN };
}

/** The page text that the run's tool results have shown, which is all that an answer may quote. */
export class Evidence {
  readonly #journal: Journal;
  readonly #provenances = new WeakMap<VisibleText, Provenance>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Yields the shown texts, oldest first. Returns the provenance of text that is read now. */
  *iterateTexts(): Generator<VisibleText, Provenance> {
    const scriptOrigins = new Set<unknown>();
    const isOnScriptOrigin = ({ url }: VisibleText): boolean =>
      scriptOrigins.has(ANY_ORIGIN) || scriptOrigins.has(URL.parse(url)?.origin);
    const modelCallIds = new Set<string>();
    const inputs: string[] = [];
    let keystrokes = "";
    for (const entry of this.#journal.entries("tool_call", "tool_result")) {
      if (entry.type === "tool_call") {
        if (entry.by !== "model" || QUERY_TOOLS.has(entry.tool)) continue;
        const callInputs = extractInputs(entry.input);
        modelCallIds.add(entry.callId);
        inputs.push(...callInputs);
        // Consecutive calls can type one text in parts.
        keystrokes += entry.tool === "type" || entry.tool === "press" ? callInputs.join("") : " ";
        continue;
      }
      if (modelCallIds.has(entry.callId)) {
        const { scriptOrigin, fileNames = [] } = getPageEffect(entry);
        // Pages show a file's name with or without its extension.
        inputs.push(...fileNames.flatMap((name) => [name, name.replace(/\.\w+$/, "")]));
        if (scriptOrigin) scriptOrigins.add(scriptOrigin);
      }
      const pageTexts = entry.notes.shown ?? [];
      // A frame's text is listed under the frame's URL and again under its page's.
      const scriptedTexts = new Set(pageTexts.filter(isOnScriptOrigin).map(({ text }) => text));
      for (const pageText of pageTexts) {
        // A script can also navigate to another origin, with any text in the URL.
        const urlInputs = scriptOrigins.size > 0 ? extractUrlInputs(pageText.url) : [];
        const isScripted = scriptedTexts.has(pageText.text);
        this.#provenances.set(pageText, { inputs: [...inputs, keystrokes, ...urlInputs], isScripted });
        yield pageText;
      }
    }
    return { inputs: [...inputs, keystrokes], isScripted: scriptOrigins.size > 0 };
  }

  /** Text that did not come from `iterateTexts` is treated as having been read now. */
  #getProvenance(pageText: VisibleText): Provenance {
    const known = this.#provenances.get(pageText);
    if (known) return known;
    const pageTexts = this.iterateTexts();
    for (;;) {
      const next = pageTexts.next();
      if (next.done) return next.value;
    }
  }

  getTextsAt(url: string): VisibleText[] {
    const key = getCanonicalUrl(url);
    return [...this.iterateTexts().filter((pageText) => getCanonicalUrl(pageText.url) === key)];
  }

  /** The texts shown at `url` that no script of the model's could have written. */
  getUnscriptedTexts(url: string): string[] {
    return this.getTextsAt(url).flatMap((pageText) => (this.#getProvenance(pageText).isScripted ? [] : pageText.text));
  }

  /** Returns a source for the first citable match of `quote` in `candidates`, or else why its first match is not citable. */
  verifyQuote(
    quote: string,
    candidates: Iterable<VisibleText> = this.iterateTexts(),
  ): { source?: Source; rejection?: QuoteRejection } {
    const variants = getQuoteVariants(quote);
    let rejection: QuoteRejection | undefined;
    for (const pageText of candidates) {
      for (const match of createQuoteMatcher(pageText.text)(variants)) {
        const text = normalizeWhitespace(match.text);
        const reason = isFaithfulQuote(quote, match) ? this.#checkProvenance(pageText, match.text) : "partial";
        if (!reason) return { source: createSource(pageText, text) };
        rejection ??= { reason, text };
        // Every other match in this text has the same provenance.
        if (reason !== "partial") break;
      }
    }
    return { rejection };
  }

  #checkProvenance(pageText: VisibleText, passage: string): QuoteRejection["reason"] | undefined {
    const { inputs, isScripted } = this.#getProvenance(pageText);
    if (isScripted) return "scripted";
    return isEcho(passage, inputs) ? "echo" : undefined;
  }

  findSource(quote: string, candidates?: Iterable<VisibleText>): Source | undefined {
    return this.verifyQuote(quote, candidates).source;
  }

  /** The citable passages closest to `query`, each as a source. */
  findClosestPassages(query: string, candidates: Iterable<VisibleText> = this.iterateTexts()): Source[] {
    const passages = new Map<string, VisibleText>();
    let chars = 0;
    for (const pageText of candidates) {
      for (const line of pageText.text.split("\n").map(normalizeWhitespace))
        if (!passages.has(line)) passages.set(line, pageText);
      chars += pageText.text.length;
      if (chars > MAX_RANKED_CHARS) break;
    }
    return rankByTerms([...passages], ([text]) => text, query, MIN_TERM_SHARE)
      .values()
      .map(([text, pageText]) => ({ pageText, passage: truncateToBytes(text, MAX_PASSAGE_BYTES).trim() }))
      .filter(({ pageText, passage }) => !this.#checkProvenance(pageText, passage))
      .take(MAX_PASSAGES)
      .map(({ pageText, passage }) => createSource(pageText, passage))
      .toArray();
  }
}
