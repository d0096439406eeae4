import { normalizeWhitespace } from "../policy/quotes.ts";

/** The heading that is inserted above each page of a paged document. */
export const formatPageHeading = (page: number): string => `[Page ${page}]`;

const HEADING = /\[Page (\d+)\]/;

/**
 * Splits text from a paged document at its page headings, and returns each chunk with its page number. `pages` are the
 * normalized page texts. They determine the number, because a document can contain a forged heading.
 */
export function splitByPage(text: string, pages: readonly string[]): { text: string; page?: number }[] {
  const parts = text.split(HEADING);
  return parts.flatMap((part, index) => {
    const normalizedText = normalizeWhitespace(part);
    if (index % 2 === 1 || !normalizedText) return [];
    const candidatePages = [Number(parts[index - 1]), Number(parts[index + 1]) - 1];
    const page =
      candidatePages.find((each) => pages[each - 1]?.includes(normalizedText)) ??
      pages.findIndex((each) => each.includes(normalizedText)) + 1;
    return [{ text: part, page: page || undefined }];
  });
}
