import type { Expectation } from "../../contract/strategy.ts";
import { findQuote, getQuoteVariants, normalizeWhitespace } from "../../policy/quotes.ts";
import { findVisibleControl } from "./actions/hit-testing.ts";
import { findByRoleAndName, findBySelector } from "./actions/match-locator.ts";
import type { ExpectationCheck } from "./api.ts";
import { findInaccessibleFrames, toDisplayText } from "./dom/elements.ts";
import { hasEditableDescendant, isTextEditable, isToggle } from "./dom/fields.ts";
import { getElementText } from "./text/element-text.ts";
import { getBlocks } from "./text/text-extractor.ts";
import { getFieldValue, toQuotablePassage } from "./text/visible-text.ts";

const MAX_ELEMENTS = 1000;
const MAX_MATCH_CHARS = 100_000;
const MAX_QUOTABLE_CHARS = 2000;
const MAX_ACTUAL_TEXT_CHARS = 400;

function findWords(visibleText: string, words: string): string | undefined {
  if (!normalizeWhitespace(words)) return normalizeWhitespace(visibleText) ? undefined : "";
  const [literal] = getQuoteVariants(words);
  // A symbol such as a check mark has no word boundaries to match.
  if (!literal) return visibleText.includes(words.trim()) ? words.trim() : undefined;
  return findQuote(visibleText, [literal]);
}

function findMatch(visibleText: string, { text, pattern }: Expectation): string | undefined {
  const words = text === undefined ? visibleText.trim() : findWords(visibleText, text);
  return words === undefined || pattern === undefined ? words : new RegExp(pattern, "m").exec(visibleText)?.[0];
}

/** Returns the page's own text. Typed text is checked only when its field is the target. */
const getPageText = (only?: Element): string =>
  getBlocks({ only, omitsFieldValues: true })
    .flatMap(({ text, element }) => (isTextEditable(element) ? [] : text))
    .join("\n");

function getTargetTexts(expectation: Expectation): { visibleText: string; isQuotable: boolean; element?: Element }[] {
  const { selector, role = "", name } = expectation;
  if (!selector && !role) return [{ visibleText: getPageText(), isQuotable: true }];
  const matches = selector ? findBySelector(selector) : findByRoleAndName(role.toLowerCase(), name);
  const elements = matches.filter(findVisibleControl).slice(0, MAX_ELEMENTS);
  return elements.map((element) => {
    const isField = getFieldValue(element) !== undefined || isToggle(element);
    const hasFields = !isField && hasEditableDescendant(element);
    return { visibleText: hasFields ? getPageText(element) : getElementText(element), isQuotable: !isField, element };
  });
}

export function checkExpectation(expectation: Expectation): ExpectationCheck {
  const texts = getTargetTexts(expectation);
  for (const { visibleText, isQuotable, element } of texts) {
    const match = findMatch(visibleText, expectation)?.slice(0, MAX_MATCH_CHARS).toWellFormed();
    if (match === undefined) continue;
    if (!match || !isQuotable || match.length > MAX_QUOTABLE_CHARS) return { match, frames: [] };
    const blocks = getBlocks({ only: element, omitsFieldValues: true });
    return { match, quotableText: toQuotablePassage(match, blocks), frames: [] };
  }
  const joinedText = texts.map(({ visibleText }) => visibleText).join(" | ");
  const actualText = texts.length > 0 ? toDisplayText(joinedText, MAX_ACTUAL_TEXT_CHARS) : undefined;
  return { actualText, frames: findInaccessibleFrames() };
}
