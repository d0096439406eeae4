import { removeAnchor } from "../policy/url-fragments.ts";
import { createMatcher, type TermScores } from "./match.ts";
import { normalizeText, type Term } from "./query.ts";
import { mayHaveSideEffects } from "./safe-links.ts";
import { blendScores, selectTop, type TermWeights } from "./weights.ts";

/** A link as it appears in a page or a sitemap. */
export interface PageLink {
  href: string;
  label: string;
  /** The text around the link. */
  context: string;
  /** The term scores of the target page, if the site's search index provides them. */
  indexScores?: TermScores;
  /** The link points to the current page in another language. */
  isTranslation?: boolean;
  /** The link's markup marks it as an action or as nofollow. */
  isExcluded?: boolean;
}

/** A linked page, scored by the links that point to it. */
export interface LinkCandidate {
  url: string;
  termScores: TermScores;
  /** The likelihood that the page lists other pages, from 0 to 1. */
  hubScore: number;
  /** The number of links to the page. */
  linkCount: number;
}

type LinkSource = { base: string; signedIn: boolean };
type LinkScores = Omit<LinkCandidate, "url">;

/** The links on one page that share a URL, with the labels of those without a fragment and of those with one. */
type LinkTarget = LinkScores & { href: string; labels: Set<string>; fragmentLabels: Set<string> };

const WEIGHTS = {
  otherOrigin: 0.3,
  label: 1,
  exactLabel: 0.3,
  url: 0.9,
  context: 0.75,
  index: 0.9,
  otherLinks: 0.4,
  hub: 0.3,
  linkCount: 0.02,
};
const MAX_CANDIDATES = 160;
const MAX_URL_CHARS = 600;
const NON_TEXT_EXTENSION =
  /\.(?:png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|mov|wav|ogg|zip|t?gz|bz2|xz|zst|7z|rar|tar|exe|msi|dmg|pkg|deb|rpm|apk|iso|jar|whl|woff2?|ttf|css|m?js|json|map|rss|atom|epub)$/i;
const TRACKING_PARAMETER = /^(?:utm_\w+|fbclid|gclid|msclkid)$/;
const HUB_PATTERNS: [RegExp, number][] = [
  [
    /\b(?:general|full|complete|site|a-z|keyword|alphabetical) index|^(?:index|site ?map|a ?[-–] ?z)$|\bcontents$|verzeichnis$/,
    1,
  ],
  [/\b(?:faqs?|frequently asked|help|support|docs|documentation|reference|manual|index$|all|hilfe|aide|ayuda)\b/, 0.5],
  [
    /\b(?:guides?|topics|categories|products|catalog(?:ue)?|shop|api|config(?:uration)?|settings|options|about|next)\b/,
    0.25,
  ],
];

/** Returns a canonical key for `url`, so that no page is fetched twice. */
export const getCrawlKey = (url: string): string => removeAnchor(url).replace(/\/index\.html?$/, "/");

function parseCrawlableUrl(href: string, base: string): URL | undefined {
  const url = URL.parse(href, base);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.href.length > MAX_URL_CHARS) return undefined;
  for (const name of [...url.searchParams.keys()]) if (TRACKING_PARAMETER.test(name)) url.searchParams.delete(name);
  return NON_TEXT_EXTENSION.test(url.pathname) ? undefined : url;
}

function getUrlWords(href: string): string {
  const path = href.replace(/^\w+:\/\/[^/]*|\.html?\b/g, "");
  // Unlike decodeURI, URLSearchParams tolerates a malformed percent escape.
  return path.includes("%") ? (new URLSearchParams(`path=${path.replaceAll("&", " ")}`).get("path") ?? path) : path;
}

function getHubScore(label: string, initials: string[]): number {
  const name = normalizeText(label);
  // An alphabetical index has a page for each letter.
  if (name.length === 1) return initials.includes(name) ? 1 : 0;
  return name.length > 40 ? 0 : (HUB_PATTERNS.find(([pattern]) => pattern.test(name))?.[1] ?? 0);
}

export const scoreLink = ({ termScores, hubScore, linkCount }: LinkScores, weights: TermWeights): number =>
  weights.score(termScores) + WEIGHTS.hub * hubScore + WEIGHTS.linkCount * Math.log2(1 + linkCount);

/** Merges two candidates for one page. The higher-scoring one counts in full, and the other at a reduced weight. */
export function mergeLinkCandidates<Link extends LinkScores>(one: Link, other: LinkScores, weights: TermWeights): Link {
  const [first, second] =
    weights.score(one.termScores) >= weights.score(other.termScores) ? [one, other] : [other, one];
  const termScores = first.termScores.map((termScore, term) =>
    Math.max(termScore, WEIGHTS.otherLinks * (second.termScores[term] ?? 0)),
  );
  const hubScore = Math.max(one.hubScore, other.hubScore);
  return { ...one, termScores, hubScore, linkCount: one.linkCount + other.linkCount };
}

function toLinkCandidate(target: LinkTarget, { base, signedIn }: LinkSource): LinkCandidate | undefined {
  const { href, labels, fragmentLabels, ...candidate } = target;
  const url = parseCrawlableUrl(href, base);
  if (!url) return undefined;
  const isUnsafeLabel = (label: string): boolean => mayHaveSideEffects(url, label, signedIn);
  // A fragment link labeled "remove" is usually an index entry, so fragment links are unsafe only if all of them are.
  const isUnsafe = labels.size > 0 ? [...labels].some(isUnsafeLabel) : [...fragmentLabels].every(isUnsafeLabel);
  return isUnsafe ? undefined : { ...candidate, url: url.href };
}

/** Returns the top-scoring link targets, excluding links that may have side effects. */
export function rankLinks(terms: Term[], links: PageLink[], weights: TermWeights, page: LinkSource): LinkCandidate[] {
  const match = createMatcher(terms);
  const initials = terms.flatMap(({ isName, forms }) => (isName ? [forms[0]?.text.charAt(0) ?? ""] : []));
  const contexts = new Map<string, TermScores | undefined>();
  const targets = new Map<string, LinkTarget>();
  const excluded = new Set(links.filter(({ isExcluded }) => isExcluded).map(({ href }) => removeAnchor(href)));
  for (const link of links) {
    const href = removeAnchor(link.href);
    if (!href || excluded.has(href)) continue;
    if (!contexts.has(link.context)) contexts.set(link.context, match(link.context)?.termScores);
    const [label, urlMatch, context] = [match(link.label), match(getUrlWords(link.href)), contexts.get(link.context)];
    const termScores =
      label || urlMatch || context || link.indexScores
        ? blendScores(terms, [
            [label?.termScores, WEIGHTS.label + WEIGHTS.exactLabel * (label?.matchedFraction ?? 0)],
            [urlMatch?.termScores, link.isTranslation ? 0 : WEIGHTS.url],
            [context, WEIGHTS.context],
            [link.indexScores, WEIGHTS.index],
          ])
        : [];
    const existing = targets.get(href);
    // The label of a fragment link does not describe the page as a whole.
    const hubScore = href === link.href ? getHubScore(link.label, initials) : 0;
    const candidate = { termScores, hubScore, linkCount: 1 };
    const target = existing
      ? mergeLinkCandidates(existing, candidate, weights)
      : { ...candidate, href, labels: new Set<string>(), fragmentLabels: new Set<string>() };
    (href === link.href ? target.labels : target.fragmentLabels).add(link.label);
    targets.set(href, target);
  }
  // Most cross-origin links are outside the run's scope, and must not displace same-origin links.
  const rootUrl = URL.parse("/", page.base)?.href ?? "";
  const isOtherOrigin = (href: string): boolean => /^\w+:/.test(href) && !href.startsWith(rootUrl);
  const rank = (target: LinkTarget): number =>
    scoreLink(target, weights) * (isOtherOrigin(target.href) ? WEIGHTS.otherOrigin : 1);
  const topTargets = selectTop([...targets.values()], rank, MAX_CANDIDATES);
  return topTargets.flatMap((target) => toLinkCandidate(target, page) ?? []);
}
