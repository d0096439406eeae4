import { type ChatBlock, type ChatMessage, escapeMarkup } from "./chat-adapter.ts";

/** Rich text is not parsed as markup. As a second defence, a word joiner breaks up mention and link syntax. */
const createTextElement = (text: string): object => ({
  type: "text",
  text: text.replace(/<(?=[@#]|!(?:channel|here|everyone|group|subteam)|https?:)/gi, "<\u2060"),
});

function renderRichText(block: ChatBlock): object {
  const type = { text: "section", link: "section", quote: "quote", code: "preformatted" }[block.kind];
  const elements: object[] = [];
  if (block.kind === "link") {
    if (block.text) elements.push(createTextElement(`${block.text} `));
    elements.push({ type: "link", url: block.url, text: block.label });
  } else elements.push(createTextElement(block.text));
  return { type: "rich_text", elements: [{ type: `rich_text_${type}`, elements }] };
}

/** Renders the fallback text for notifications and screen readers. */
export const renderPlainText = (blocks: ChatBlock[]): string =>
  escapeMarkup(blocks.map((block) => (block.kind === "link" ? `${block.text} ${block.url}` : block.text)).join("\n"));

/** Converts a message to the body of a Slack API request. */
export function createSlackContent({ blocks, buttons }: ChatMessage): object {
  const elements = buttons?.map(({ label, value, style }, index) => {
    return { type: "button", text: { type: "plain_text", text: label }, action_id: `ambit_${index}`, value, style };
  });
  return {
    text: renderPlainText(blocks),
    blocks: [...blocks.map(renderRichText), ...(elements ? [{ type: "actions", elements }] : [])],
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
  };
}
