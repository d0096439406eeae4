import type { JsonObject } from "../../../contract/request.ts";
import { parseWebUrl } from "../../../policy/origins.ts";
import { REDACTED } from "../../../policy/redaction.ts";
import { escapeTemplates, mapStrings } from "../../../policy/templates.ts";
import { escapeRegExp } from "../../../policy/text.ts";
import type { CompletedCall } from "./completed-calls.ts";

/** Allocates input variable names for text that the journal has redacted. */
export class Placeholders {
  readonly names: string[] = [];

  createTemplate(label: unknown): string {
    const words = String(label ?? "")
      .toLowerCase()
      .match(/[a-z][a-z0-9]*/g);
    const base = words?.slice(0, 3).join("_") ?? "text";
    const name = this.names.includes(base) ? `${base}_${this.names.length + 1}` : base;
    this.names.push(name);
    return `{{${name}}}`;
  }
}

/** Replaces a ref or coordinates, which are valid for one page load, with the target that the tool reported. */
function replaceEphemeralTarget(input: JsonObject, target: unknown): JsonObject {
  const { ref, selector, role, name, x, y, ...rest } = input;
  const isEphemeral = ref !== undefined || x !== undefined;
  return isEphemeral && target ? { ...target, ...rest } : input;
}

/** Converts a call's input to the input of a strategy step. */
export function createStepInput(call: CompletedCall, placeholders: Placeholders): JsonObject {
  const { tool, input, data, previousUrl } = call;
  let stepInput = replaceEphemeralTarget(input, data.target);
  if (tool === "fill") {
    const fields = input.fields as JsonObject[];
    stepInput = { fields: fields.map((field, index) => replaceEphemeralTarget(field, Object(data.targets)[index])) };
  }
  if (tool === "goto") {
    const url = String(input.url);
    // A URL without a scheme is either relative to the previous page or starts with a host.
    const isHost = parseWebUrl(previousUrl ?? "")?.host === url.split("/")[0];
    stepInput = { url: (!isHost && parseWebUrl(url, previousUrl)?.href) || url, newTab: input.newTab };
  }
  return mapStrings(stepInput, (text, path) => {
    if (!text.includes(REDACTED)) return escapeTemplates(text);
    const field = tool === "fill" ? Object(stepInput.fields)[path[1] ?? 0] : stepInput;
    return placeholders.createTemplate(field.name ?? field.selector ?? path.at(-1));
  }) as JsonObject;
}

/** Creates a pattern that matches `quote` with any numbers, since an order id or total differs on the next run. */
export function createQuotePattern(quote: string): string {
  const tokens = quote.split(/(\s+|\d+(?:[.,]\d+)+|[A-Za-z\d]+)/);
  // A pattern of only number wildcards would match almost any page.
  const hasWords = tokens.some((token) => /\p{L}/u.test(token) && !/\d/.test(token));
  const parts = tokens.map((token) => {
    if (/^\s+$/.test(token)) return "\\s+";
    if (!hasWords || !/\d/.test(token)) return escapeRegExp(token);
    return /[A-Za-z]/.test(token) ? "\\w+" : "\\d+(?:[.,]\\d+)*";
  });
  return parts.join("");
}
