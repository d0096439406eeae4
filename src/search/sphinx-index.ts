import type { PageLink } from "./links.ts";
import { getStem, type Term } from "./query.ts";

/** The search index that Sphinx generates. `terms` maps each stem to the documents that contain it. */
interface SphinxIndex {
  docnames: string[];
  titles: string[];
  terms: Record<string, number | number[]>;
}

const INDEX_PREFIX = "Search.setIndex(";

/** Returns the URL of a Sphinx site's search index, given the URL of its search page. */
export function getSphinxIndexUrl(searchPage: string): string | undefined {
  const [, directory, suffix] = /^(.*\/)search(\.html|\/)$/.exec(searchPage) ?? [];
  return directory && `${directory}searchindex.js${suffix === "/" ? "#/" : ""}`;
}

/** Returns a scored link to each document. Terms count less in long documents, which contain many by chance. */
function createLinks({ docnames, titles, terms: stems }: SphinxIndex, terms: Term[], suffix: string): PageLink[] {
  const findDocuments = (stem: string): number[] => (Object.hasOwn(stems, stem) ? [stems[stem] ?? []].flat() : []);
  const sizes = docnames.map(() => 1);
  for (const documents of Object.values(stems)) {
    for (const documentIndex of typeof documents === "number" ? [documents] : documents)
      sizes[documentIndex] = (sizes[documentIndex] ?? 0) + 1;
  }
  const meanSize = sizes.reduce((sum, size) => sum + size, 0) / sizes.length;
  const indexScores = docnames.map(() => terms.map(() => 0));
  for (const [term, { forms }] of terms.entries()) {
    for (const { kind, text, weight: formWeight } of forms) {
      const documents = findDocuments(kind === "word" ? text : getStem(text));
      for (const documentIndex of documents) {
        const significance = (1 - documents.length / docnames.length) ** ((sizes[documentIndex] ?? 1) / meanSize);
        const termScores = indexScores[documentIndex] ?? [];
        termScores[term] = Math.max(termScores[term] ?? 0, formWeight * (0.25 + 0.75 * significance));
      }
    }
  }
  return docnames.map((name, documentIndex) => ({
    href: suffix === "/" ? `./${name}/`.replace(/\/index\/$/, "/") : `./${name}.html`,
    label: String(titles[documentIndex]).replace(/<[^<>]*>/g, ""),
    context: "",
    indexScores: indexScores[documentIndex],
  }));
}

/** Returns undefined if `text` is not a Sphinx search index. */
export function parseSphinxIndex(text: string, url: string, terms: Term[]): PageLink[] | undefined {
  if (!text.startsWith(INDEX_PREFIX)) return undefined;
  try {
    const index = JSON.parse(text.slice(INDEX_PREFIX.length, text.lastIndexOf(")")));
    return createLinks(index, terms, url.endsWith("#/") ? "/" : ".html");
  } catch {
    // Old Sphinx versions do not write valid JSON. The crawler then relies on the site's links.
    return [];
  }
}
