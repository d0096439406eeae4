import { stemmer } from "stemmer";
import { UNSPACED_SCRIPT } from "../policy/quotes.ts";
import { GENERIC_WORDS, STOP_WORDS, SYNONYMS } from "./vocabulary.ts";

/** One spelling of a term. */
export interface TermForm {
  /** A word matches by stem, a literal matches exactly, and unspaced (CJK) text matches at any position. */
  kind: "word" | "literal" | "unspaced";
  text: string;
  /** The prefix that is searched for before the full comparison. */
  prefix: string;
  /** The literal as typed, if case is significant, as for %m and %M. */
  cased?: string;
  /** Below 1 for a synonym. */
  weight: number;
}

export interface Term {
  forms: TermForm[];
  /** The weight before term frequencies are applied. */
  weight: number;
  /** The term looks like a name or an identifier, so it has no synonyms. */
  isName?: boolean;
  /** A generic word that is common in questions and often absent from the answer. */
  isGeneric?: boolean;
  /** For a phrase, which has no forms: the indexes of the two terms that must be adjacent. */
  pair?: [number, number];
}

const MAX_TERMS = 40;
const PREFIX_CHARS = 5;
const WEIGHTS = { name: 1.25, generic: 0.3, parts: 0.7, phrase: 0.3, synonym: 0.6 };
const UNSPACED_RUN = new RegExp(`${UNSPACED_SCRIPT.source}+`, "gu");
const TOKEN =
  /(?:(?<![\p{L}\p{N}])(?:--?|[%\\$@.]))?[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*(?:(?:[-./]|::)[\p{L}\p{N}\p{M}_]+)*(?:\+\+|#)?/gu;
const WORD_BREAK = /[^\p{L}\p{N}\p{M}]+|(?<=\p{Ll})(?=\p{Lu})/u;

/** Lowercases `text` and removes accents. The length is preserved, so offsets in the result are valid in `text`. */
export const normalizeText = (text: string): string =>
  text.replace(/[À-ɏ]/g, (letter) => letter.normalize("NFD").charAt(0)).toLowerCase();

const stems = new Map<string, string>();

export function getStem(word: string): string {
  if (stems.size > 20_000) stems.clear();
  const stem = stems.get(word) ?? stemmer(word);
  stems.set(word, stem);
  return stem;
}

function createWordForm(word: string, weight = 1): TermForm {
  const text = getStem(word);
  // A stem's last letter may differ from the word's: "copi" for copy, "file" for filing.
  return { kind: "word", text, prefix: text.replace(/(?<=...)[ie]$|(?<=^..)i$/, "").slice(0, PREFIX_CHARS), weight };
}

function createWordForms(word: string): TermForm[] {
  const own = createWordForm(word);
  const related = SYNONYMS.filter((group) => group.some((synonym) => getStem(synonym) === own.text)).flat();
  const synonyms = related.map((synonym) => createWordForm(synonym, WEIGHTS.synonym));
  return [own, ...synonyms.filter(({ text }) => text !== own.text)];
}

function createLiteralForms(token: string): TermForm[] {
  const text = normalizeText(token);
  const cased = /^(?:-|%|\\)\w{1,2}$/.test(token) ? token : undefined;
  // URLs and prose often omit an identifier's punctuation.
  const joined = text.replace(/[-_.]/g, "");
  const loose: TermForm[] = joined === text || joined.length < 5 ? [] : [createWordForm(joined, 0.9)];
  return [{ kind: "literal", text, prefix: text, cased, weight: 1 }, ...loose];
}

/** Splits unspaced text into character bigrams. Hiragana is dropped, because it mostly encodes grammar. */
function createUnspacedTerms(run: string): Term[] {
  return run.split(/\p{sc=Hiragana}+/u).flatMap((part) => {
    const letters = [...part];
    const pairs = letters.length < 2 ? letters : letters.slice(1).map((letter, position) => letters[position] + letter);
    const weight = letters.length < 2 ? WEIGHTS.generic : 1 / Math.sqrt(pairs.length);
    return pairs.map((text) => ({ forms: [{ kind: "unspaced" as const, text, prefix: text, weight: 1 }], weight }));
  });
}

/** Returns the terms for `token`: the complete token first, then an identifier's members and words. */
function createTokenTerms(token: string, isName: boolean, stopWords: Set<string>): Term[] {
  const text = normalizeText(token);
  const words = token.split(WORD_BREAK).filter(Boolean).map(normalizeText);
  if (words[0] === text) {
    if (stopWords.has(text) && !(isName && /^\p{Lu}{2,}$/u.test(token))) return [];
    const isGeneric = GENERIC_WORDS.has(text) || stopWords.has(text) || text.length === 1;
    const weight = isGeneric ? WEIGHTS.generic : isName ? WEIGHTS.name : 1;
    const forms = isName ? [createWordForm(text)] : createWordForms(text);
    return [{ forms, weight, isName: isName && !isGeneric, isGeneric }];
  }
  const isProse = /^\p{L}\p{Ll}*(?:[-/]\p{Ll}+)+$/u.test(token);
  const members = token.split(/\.|::/).filter((member) => member !== token && WORD_BREAK.test(member));
  const parts = words.filter((word) => word.length > 1 && !stopWords.has(word));
  const getPartWeight = (word: string): number =>
    GENERIC_WORDS.has(word) ? WEIGHTS.generic / 2 : WEIGHTS.parts / (isProse ? 1 : Math.sqrt(parts.length));
  const identifierWeight = members.length ? 0.5 : WEIGHTS.name;
  const weight = isProse ? WEIGHTS.generic : identifierWeight;
  return [
    { forms: createLiteralForms(token), weight, isName: !isProse && !members.length },
    ...members.map((member) => ({ forms: createLiteralForms(member), weight: 1, isName: true })),
    ...parts.map((word) => ({ forms: [createWordForm(word)], weight: getPartWeight(word) })),
  ];
}

const getSpelling = ({ forms: [form] }: Term): string | undefined => form?.cased ?? form?.text;

function selectStopWords(tokens: string[]): Set<string> {
  const count = (words: Set<string>): number => tokens.filter((token) => words.has(token)).length;
  return STOP_WORDS.reduce((best, words) => (count(words) > count(best) ? words : best));
}

/** Parses `query` into terms: its words and identifiers, then a phrase for each adjacent pair. */
export function parseQuery(query: string): Term[] {
  const text = query.normalize("NFKC");
  const spaced = text.replace(UNSPACED_RUN, " ");
  const tokens = [...spaced.matchAll(TOKEN)];
  const stopWords = selectStopWords(tokens.map(([token]) => normalizeText(token)));
  // Capitalization indicates a name only if most words are lowercase.
  const isCaseSignificant = tokens.filter(([token]) => /^\p{Ll}/u.test(token)).length * 2 >= tokens.length;
  const terms: Term[] = [];
  const add = (term: Term): number => {
    const existingIndex = terms.findIndex((other) => getSpelling(other) === getSpelling(term));
    if (existingIndex < 0) return terms.length < MAX_TERMS ? terms.push(term) - 1 : -1;
    if (term.weight > (terms[existingIndex]?.weight ?? 0)) terms[existingIndex] = term;
    return existingIndex;
  };
  const sequence = tokens.flatMap(({ 0: token, index }) => {
    const opensSentence = /(?:^|[.?!:])\W*$/.test(spaced.slice(Math.max(0, index - 4), index));
    const isName = isCaseSignificant && (opensSentence ? /^\p{Lu}{2}/u : /^\p{Lu}/u).test(token);
    return createTokenTerms(token, isName, stopWords).map(add).slice(0, 1);
  });
  for (const term of (text.match(UNSPACED_RUN) ?? []).flatMap(createUnspacedTerms)) add(term);
  const phrases = sequence.slice(1, MAX_TERMS).flatMap((second, position): Term[] => {
    const first = sequence[position] ?? -1;
    const weight = WEIGHTS.phrase * Math.min(terms[first]?.weight ?? 0, terms[second]?.weight ?? 0);
    return first === second || weight === 0 ? [] : [{ forms: [], weight, pair: [first, second] }];
  });
  return [...terms, ...phrases];
}
