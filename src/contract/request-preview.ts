import type { Pending, PendingRequest } from "./run.ts";

const FORM = /^[^\s=&"]+=[^\s&"]*(?:&[^\s=&"]+=[^\s&"]*)*$/;
const MIN_VALUE_CHARS = 60;

/** Percent-encodes invisible characters, and indents continuation lines so that none looks like another field. */
export const escapeFieldText = (text: string): string =>
  text.replace(/\r?\n|[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (match) =>
    match.endsWith("\n") ? "\n    " : encodeURIComponent(match),
  );

/** Decodes a URL-encoded form to one field per line. Any other body is returned unchanged. */
export function decodeFormBody(body = ""): string {
  if (!FORM.test(body)) return body;
  const fields = [...new URLSearchParams(body)].map(([name, value]) => escapeFieldText(`${name}=${value}`)).join("\n");
  // U+FFFD means that the form uses another character set than UTF-8.
  return fields.includes("\ufffd") ? body : fields;
}

/** Keeps both ends of `text`, and states how much is omitted between them. */
export function omitMiddle(text: string, maxChars: number, space = " "): string {
  if (text.length <= maxChars + MIN_VALUE_CHARS) return text;
  // A percent-encoded character must stay complete, or the form no longer decodes.
  const head = text.slice(0, maxChars * 0.75).replace(/%[C-F][\dA-F](?:%[89AB][\dA-F])*(?:%\w?)?$|%\w?$/, "");
  const tail = text.slice(-maxChars * 0.25).replace(/^(?:[\dA-F]{1,2})?(?:%[89AB][\dA-F])+/, "");
  const marker = `[${text.length - head.length - tail.length} characters omitted]`.replaceAll(" ", space);
  return `${head}${marker}${tail}`.toWellFormed();
}

function shortenEachValue(body: string, maxValueChars: number): string {
  if (FORM.test(body))
    return body.replace(/(?<=(?:^|&)[^=&]*=)[^&]+/g, (value) => omitMiddle(value, maxValueChars, "+"));
  const shorten = (value: string): string => omitMiddle(value, maxValueChars);
  if (/^\s*</.test(body)) return body.replace(/(?<=>)[^<]+/g, shorten);
  if (/"\s*:|^\s*\[/.test(body)) return body.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?/gs, shorten);
  const fields = body.split(/\n(?! )/);
  return fields.map(shorten).join("\n");
}

/**
 * Shortens the longest values of a form, JSON, XML or line-based body until it has about `targetChars` characters.
 * No field is removed, so a body with very many fields stays longer.
 */
export function shortenBodyValues(body: string, targetChars: number): string {
  let shortened = body;
  for (let limit = targetChars / 2; shortened.length > targetChars; limit /= 4) {
    shortened = shortenEachValue(body, Math.max(MIN_VALUE_CHARS, limit));
    if (limit <= MIN_VALUE_CHARS) break;
  }
  return shortened;
}

/** The requests of a write approval. A pause stored in format version 1 has one, in its own fields. */
export function getPendingRequests({ requests, method = "", url = "", body }: Pending): PendingRequest[] {
  return requests ?? [{ method, url, body }];
}

/** A request's headers and body as plain text, with the body's values shortened to about `targetChars`. */
export function formatRequestContent({ headers = {}, body = "" }: PendingRequest, targetChars = Infinity): string {
  const headerLines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return [...headerLines, decodeFormBody(shortenBodyValues(body, targetChars))].join("\n").trimEnd();
}

/** Requests as plain text. Content is indented, so that none of it can pass for another request. */
export function formatRequests(requests: PendingRequest[], targetChars = Infinity): string {
  const sections = requests.map((request, index) => {
    const { method, url, cause } = request;
    const content = formatRequestContent(request, targetChars);
    if (requests.length === 1) return `${method} ${url}\n${content}`.trimEnd();
    return `[${index}] ${method} ${url}${cause ? "" : " (background)"}\n${content.replace(/^/gm, "  ")}`.trimEnd();
  });
  return sections.join("\n");
}
