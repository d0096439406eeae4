import { analyzePage } from "../../../search/page-analysis.ts";
import { rankPassages } from "../../../search/passages.ts";
import { parseQuery } from "../../../search/query.ts";
import { PassageSelection } from "../../../search/selection.ts";
import { EMPTY_COUNTS } from "../../../search/weights.ts";
import type { Excerpt } from "../text/api.ts";
import { readWithReveal } from "../text/reveal.ts";
import { TextExtractor } from "../text/text-extractor.ts";
import type { SearchApi } from "./api.ts";
import { createChunks } from "./create-chunks.ts";
import { download } from "./download.ts";
import { extractPageContent, fetchAndAnalyze } from "./fetch-and-analyze.ts";

const MAX_FOCUS_PASSAGES = 24;
const MAX_FOCUS_BYTES = 6000;
// The minimum that RFC 9309 requires a crawler to read of robots.txt.
const MAX_TEXT_CHARS = 512_000;

function focus(query: string, maxBytes: number): Excerpt {
  const extractor = new TextExtractor(document);
  const chunks = createChunks(extractor.getAllBlocks(), { withMarkdown: true });
  const { passages } = rankPassages(parseQuery(query), { title: "", chunks }, EMPTY_COUNTS, MAX_FOCUS_PASSAGES);
  const selection = new PassageSelection();
  let remainingBytes = Math.min(maxBytes, MAX_FOCUS_BYTES);
  for (const passage of passages) remainingBytes -= selection.add(passage, remainingBytes);
  return { ...selection.format(), frames: extractor.frames };
}

export const searchApi: SearchApi = {
  focus: (query, maxBytes) => readWithReveal(() => focus(query, maxBytes)),
  analyzePage: async (request) => analyzePage(await readWithReveal(() => extractPageContent(document)), request),
  fetchAndAnalyze,
  async fetchText(url) {
    const { status, headers, body } = await download(url, { asText: true });
    return { status, headers, text: typeof body === "string" ? body.slice(0, MAX_TEXT_CHARS) : "" };
  },
};
