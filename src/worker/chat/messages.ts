import { formatRequests, getPendingRequests } from "../../contract/request-preview.ts";
import type { Pending, Reason, Run, Source } from "../../contract/run.ts";
import { MAX } from "../../contract/sizes.ts";
import { truncateWithEllipsis } from "../../policy/text.ts";
import { MISLEADING_CHARACTERS } from "../../util/strings.ts";
import { type ButtonAction, encodeButtonPayload } from "./buttons.ts";
import type { ChatAdapter, ChatBlock, ChatButton, ChatMessage } from "./chat-adapter.ts";

const MIN_TEXT_BYTES = 40;
const BYTES_PER_SOURCE = 300;
const MAX_QUOTE_BYTES = 600;
const MAX_HEADING_BYTES = 300;

const OUTCOME_TEXTS: Record<Reason, string> = {
  answered: "Done.",
  closed: "Done.",
  confirmed: "Done, and the site confirmed it.",
  dry_run: "This was a dry run, so nothing was sent.",
  not_found: "I could not find an answer on the sites that I may use.",
  permission_denied: "That needs something that I am not allowed to do here.",
  approval_denied: "I stopped, because the request was denied.",
  site_blocked: "The site blocked my request.",
  missing_input: "I need more information.",
  needs_reauth: "The saved login has expired. Someone has to sign in again.",
  limit_exceeded: "I reached a limit on time, steps or cost before I had an answer.",
  loop_detected: "I was repeating the same steps, so I stopped.",
  too_many_failures: "Too many steps in a row failed, so I stopped.",
  schema_violation: "The answer did not match the requested schema.",
  unverified: "I could not back my answer with a quote from the page, so I am not giving it.",
  site_unreachable: "I could not reach the site.",
  model_error: "The language model failed. Try again in a moment.",
  browser_error: "The browser failed. Try again in a moment.",
  step_failed: "One of the steps failed.",
  expired: "Nobody responded in time, so I stopped.",
  unconfirmed_write: "I sent a change to the site, and do not know whether it took effect. Check before you ask again.",
  cancelled: "This was cancelled.",
};

/** The messages for these reasons quote a provider's error, which must not be posted in a channel. */
const INTERNAL_REASONS: Reason[] = ["model_error", "browser_error"];

const sanitizeAndTruncate = (text: string, bytes: number): string =>
  truncateWithEllipsis(text.toWellFormed().replace(MISLEADING_CHARACTERS, "").trim(), bytes);
const createTextBlock = (text: string): ChatBlock => ({ kind: "text", text });

/** Returns the longest rendering that the adapter can send. `maxBytes` is the approximate limit for the main text. */
function fitBlocks(adapter: ChatAdapter, renderBlocks: (maxBytes: number) => ChatBlock[]): ChatBlock[] {
  for (let maxBytes: number = MAX.answerChars; ; maxBytes = Math.floor(maxBytes * 0.9)) {
    const blocks = renderBlocks(maxBytes).filter((block) => block.text || block.kind === "link");
    if (maxBytes <= MIN_TEXT_BYTES || adapter.canFit(blocks)) return blocks;
  }
}

function createSourceBlocks(sources: Source[], maxBytes: number, answer?: string): ChatBlock[] {
  const includedSources = sources.slice(0, Math.ceil(maxBytes / BYTES_PER_SOURCE));
  const blocks = includedSources.flatMap(({ url, title, quote, link }): ChatBlock[] => {
    const { origin, host } = new URL(url);
    const quoteText = quote === answer ? "" : sanitizeAndTruncate(quote, Math.min(maxBytes / 3, MAX_QUOTE_BYTES));
    const titleText = sanitizeAndTruncate(title.replace(/\s+/g, " "), Math.min(maxBytes / 4, 100));
    const linkUrl = [link, url].find(({ length }) => length <= maxBytes) ?? origin;
    return [
      { kind: "quote", text: quoteText },
      { kind: "link", text: titleText, label: host, url: linkUrl },
    ];
  });
  const omittedCount = sources.length - includedSources.length;
  return omittedCount > 0 ? [...blocks, createTextBlock(`Sources left out for length: ${omittedCount}.`)] : blocks;
}

export function createOutcomeMessage(adapter: ChatAdapter, run: Run): ChatMessage {
  const { id, reason = "cancelled", message = "", answer, sources } = run;
  const blocks = fitBlocks(adapter, (maxBytes) => {
    if (answer)
      return [createTextBlock(sanitizeAndTruncate(answer, maxBytes)), ...createSourceBlocks(sources, maxBytes, answer)];
    const detail = INTERNAL_REASONS.includes(reason)
      ? `The details are in ${id}.`
      : sanitizeAndTruncate(message, maxBytes);
    const closest = reason === "not_found" ? createSourceBlocks(sources.slice(0, 2), maxBytes) : [];
    const texts = [OUTCOME_TEXTS[reason], detail, closest.length > 0 ? "The closest that I saw:" : ""];
    return [...texts.map(createTextBlock), ...closest];
  });
  return { blocks };
}

export function createPauseMessage(
  adapter: ChatAdapter,
  runId: string,
  pending: Pending,
  hasLink: boolean,
): ChatMessage {
  const createButton = (label: string, action: ButtonAction, style?: ChatButton["style"]): ChatButton => ({
    label,
    style,
    value: encodeButtonPayload({ action, runId, pendingId: pending.id }),
  });
  const minutes = Math.max(1, Math.round((Date.parse(pending.expiresAt) - Date.now()) / 60_000));
  const footer = createTextBlock(`Only the person who asked can use these buttons. I will wait about ${minutes} min.`);
  const linkButtons = hasLink ? [createButton("Send me the link", "link")] : [];
  if (pending.kind !== "write") {
    const heading = pending.kind === "question" ? "I have a question." : "I need a person at the browser.";
    const blocks = fitBlocks(adapter, (maxBytes) => [
      createTextBlock(heading),
      { kind: "quote", text: sanitizeAndTruncate(pending.message, maxBytes) },
      footer,
    ]);
    const buttons = [createButton("Done, go on", "continue", "primary"), createButton("Cancel", "cancel", "danger")];
    return { blocks, buttons: [...linkButtons, ...buttons] };
  }
  const requests = getPendingRequests(pending);
  const heading = createTextBlock(`I need your approval. ${sanitizeAndTruncate(pending.message, MAX_HEADING_BYTES)}`);
  const blocks = fitBlocks(adapter, (maxBytes) => {
    const text = formatRequests(requests, maxBytes / requests.length);
    return [heading, { kind: "code", text: sanitizeAndTruncate(text, Infinity) }, footer];
  });
  const denyButton = createButton("Deny", "deny", "danger");
  if (!adapter.canFit(blocks)) {
    // Approving from here would release fields that the message does not show.
    const notice = createTextBlock(`It is too long to show here. Review it through a link, or as run ${runId}.`);
    return { blocks: [heading, notice, footer], buttons: [...linkButtons, denyButton] };
  }
  const isShortened = requests.some(({ bodyFile }) => bodyFile) || blocks[1]?.text.includes(" characters omitted]");
  return {
    blocks,
    buttons: [createButton("Approve", "approve", "primary"), denyButton, ...(isShortened ? linkButtons : [])],
  };
}

export function createWorkingMessage(url?: string): ChatMessage {
  const text = "I am working on it.";
  return { blocks: [url ? { kind: "link", text, label: "Watch the browser", url } : createTextBlock(text)] };
}

export const createPrivateWatchMessage = (url: string): ChatMessage => ({
  blocks: [
    { kind: "link", text: "This link can show signed-in pages. Do not share it.", label: "Watch the browser", url },
  ],
  isPrivate: true,
});

export const createControlMessage = (url: string): ChatMessage => ({
  blocks: [{ kind: "link", text: "This link controls the browser, so keep it to yourself.", label: "Take over", url }],
  isPrivate: true,
});

export const createNoticeMessage = (notice: string, isPrivate = false): ChatMessage => ({
  blocks: [createTextBlock(notice)],
  isPrivate,
});
