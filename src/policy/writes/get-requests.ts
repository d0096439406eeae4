import { hasLabelWord, isConsequentialLabel } from "./control-words.ts";

/** A control that a click or key press activates. */
export interface ActivatedControl {
  name: string;
  /** `search` is a search form by its markup. `navigation` is a tab, menu, disclosure or similar widget. */
  kind: "link" | "form" | "search" | "navigation" | "button";
  /** The `lang` attribute in effect, or an empty string. */
  language: string;
  /** The URL that a link or form declares. */
  url?: string;
}

export interface GetRequest {
  url: string;
  /** `script` is fetch or XHR. */
  type: "document" | "script" | "image";
}

const WRITE_VERB =
  /^(?:delete|del|destroy|remove|erase|trash|purge|revoke|cancel|deactivate|disable|enable|activate|unsubscribe|approve|reject|vote|upvote|downvote|toggle|pay|buy|send|transfer|save|update|add)(?:$|[_.A-Z]|-\w+$)/;
const OPERATION_PARAMETER = /^(?:action|act|do|op|cmd|command|task|method|_method)$/i;
const CSRF_PARAMETER = /csrf|xsrf|nonce$|^sesskey$|^authenticity_token$/i;
const SEARCH_PARAMETER = /^(?:q|s|query|search\w*|keywords?|term|filter\w*|sort\w*)$/i;
const PAGING_PARAMETER = /^(?:page\w*|offset|cursor|limit|per_page)$/i;
const SEARCH_PATH = /(?:^|[/_-])(?:search|find|results?)(?:$|[/._-])/i;
const STATIC_FILE = /\.(?:m?js|css|html?|json|md|txt|csv|pdf|svg|png|jpe?g|gif|webp|woff2?|wasm)$/i;

const hasParameter = ({ searchParams }: URL, pattern: RegExp): boolean =>
  [...searchParams.keys()].some((name) => pattern.test(name));

const isSearchUrl = (url: URL): boolean => SEARCH_PATH.test(url.pathname) || hasParameter(url, SEARCH_PARAMETER);

/** Whether the URL names an operation and its operand, as `/items/7/delete` and `?action=delete&id=7` do. */
export function isOperationUrl(href: string): boolean {
  const url = new URL(href);
  const segments = url.pathname.split("/").filter(Boolean);
  const isVerbWithOperand = (segment: string, index: number): boolean =>
    WRITE_VERB.test(segment) &&
    (url.search
      ? index === segments.length - 1
      : !segment.includes("-") && segments.slice(-2).some((operand) => /^\d+$/.test(operand)));
  const isOperationParameter = ([name, value]: [string, string]): boolean =>
    OPERATION_PARAMETER.test(name)
      ? WRITE_VERB.test(value.toLowerCase())
      : (WRITE_VERB.test(name) && /^(?:[1-9]\d*|true|yes)$/.test(value)) ||
        (name === "query" && /^\s*mutation\s*\w*\s*[({]/.test(value));
  if ([...url.searchParams].some(isOperationParameter)) return true;
  return !STATIC_FILE.test(url.pathname) && segments.some(isVerbWithOperand);
}

/** Whether a GET request that `control` caused may change data. A button of unknown purpose counts as writing. */
export function isWritingGet({ url: href, type }: GetRequest, control: ActivatedControl): boolean {
  const url = new URL(href);
  const { name, kind, language } = control;
  const isStatic = STATIC_FILE.test(url.pathname) && !url.search;
  if (type === "image") return url.search !== "" && !STATIC_FILE.test(url.pathname) && isConsequentialLabel(name);
  if (isConsequentialLabel(name)) return type === "document" || !isStatic;
  if (kind === "link") return type === "document" && hasParameter(url, CSRF_PARAMETER);
  if (kind === "navigation" || kind === "search" || hasLabelWord(name, "search", language) || isSearchUrl(url))
    return false;
  if (type === "document") return kind === "form";
  const isPageNumber = /^\d+$/.test(name);
  return !(isStatic || isPageNumber || hasParameter(url, PAGING_PARAMETER) || hasLabelWord(name, "reading", language));
}
