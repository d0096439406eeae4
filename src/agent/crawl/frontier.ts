import { getCrawlKey, type LinkCandidate, mergeLinkCandidates, scoreLink } from "../../search/links.ts";
import type { TermWeights } from "../../search/weights.ts";

/** A discovered page that has not been read yet. */
export interface CrawlCandidate extends LinkCandidate {
  /** The number of links between a root URL and this page. */
  depth: number;
  /** A score adjustment that depends on where the link was found. */
  bias: number;
  /** A fetch without rendering would not return its content. */
  needsRendering?: boolean;
  /** A machine-readable list of pages, such as a sitemap. It never appears in results. */
  isPageList?: boolean;
}

export type RankedCandidate = CrawlCandidate & { score: number };

const DEPTH_PENALTY = 0.015;
const SAME_GROUP_DECAY = 0.85;

const compareByScore = (a: RankedCandidate, b: RankedCandidate): number => b.score - a.score;

/** Groups similar pages, such as one product range: those in one directory whose links match the same terms. */
const getGroupKey = ({ url, termScores, hubScore }: CrawlCandidate): string =>
  `${url.replace(/[^/]*\/?$/, "")} ${hubScore} ${termScores.flatMap((termScore, term) => (termScore > 0.5 ? term : []))}`;

/** The priority queue of pages to crawl. */
export class Frontier {
  readonly #pending = new Map<string, CrawlCandidate>();
  readonly #visited = new Set<string>();
  readonly #visitsByGroup = new Map<string, number>();

  add(candidate: CrawlCandidate, weights: TermWeights): void {
    const key = getCrawlKey(candidate.url);
    if (this.#visited.has(key)) return;
    const existing = this.#pending.get(key);
    const merged = existing && {
      ...mergeLinkCandidates(existing, candidate, weights),
      depth: Math.min(existing.depth, candidate.depth),
      bias: Math.max(existing.bias, candidate.bias),
    };
    this.#pending.set(key, merged ?? candidate);
  }

  /** Re-enqueues a page that must be requested again. */
  retry(candidate: CrawlCandidate): void {
    this.#pending.set(getCrawlKey(candidate.url), candidate);
  }

  markVisited(url: string): void {
    const key = getCrawlKey(url);
    const candidate = this.#pending.get(key);
    if (candidate && !candidate.isPageList)
      this.#visitsByGroup.set(getGroupKey(candidate), 1 + (this.#visitsByGroup.get(getGroupKey(candidate)) ?? 0));
    this.#pending.delete(key);
    this.#visited.add(key);
  }

  /** Returns the top `count` candidates that `isEligible` accepts. Each page of a group lowers the next one's score. */
  peekBest(count: number, weights: TermWeights, isEligible: (candidate: CrawlCandidate) => boolean): RankedCandidate[] {
    const visitsByGroup = new Map(this.#visitsByGroup);
    const ranked = [...this.#pending.values()]
      .map((candidate) => ({
        ...candidate,
        score: scoreLink(candidate, weights) + candidate.bias - DEPTH_PENALTY * candidate.depth,
      }))
      .sort(compareByScore);
    const selected: RankedCandidate[] = [];
    for (const candidate of ranked) {
      const minScore = selected[count - 1]?.score ?? Number.NEGATIVE_INFINITY;
      if (candidate.score <= minScore) break;
      const group = getGroupKey(candidate);
      const visitCount = visitsByGroup.get(group) ?? 0;
      const score = candidate.score - Math.abs(candidate.score) * (1 - SAME_GROUP_DECAY ** visitCount);
      if (score <= minScore || !isEligible(candidate)) continue;
      visitsByGroup.set(group, visitCount + 1);
      selected.push({ ...candidate, score });
      selected.sort(compareByScore).length = Math.min(count, selected.length);
    }
    return selected;
  }
}
