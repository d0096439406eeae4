import { normalizeText } from "./query.ts";

const SIGN_OUT =
  "(?:log|sign) ?(?:me )?(?:out|off)|abmelden|ausloggen|(?:se )?deconne(?:xion|cter)|cerrar sesion|uitloggen|ログアウト|退出";
const VERBS =
  "delete|destroy|remove|erase|trash|purge|clear|empty|reset|revoke|cancel|deactivate|disable|enable|activate|close account|" +
  "unsubscribe|subscribe|opt ?out|follow|unfollow|like|vote|upvote|downvote|flag|mark|toggle|approve|reject|accept|decline|" +
  "confirm|add to|buy now|pay now|checkout|place order|loschen|entfernen|abbestellen|kundigen|supprimer|desabonner|eliminar|borrar";
const IS_SIGN_OUT = new RegExp(`(?:^| )(?:${SIGN_OUT})(?: |$)`);
const STARTS_WITH_VERB = new RegExp(`^(?:${VERBS})(?: |$)`);
const CONTAINS_VERB = new RegExp(`(?:^| )(?:${VERBS})(?: |$)`);
// Links with side effects usually carry a CSRF token.
const CSRF_PARAMETER = /(?:^| )(?:csrf\w*|xsrf|\w*nonce|token|sesskey)(?: |$)/;
const DOCUMENTATION_PATH =
  /\/(?:docs?|documentation|manual|reference|help|hilfe|aide|ayuda|support|faqs?|kb|guides?|articles?|blog)\//i;
// A label longer than this is a title or a sentence, not a command.
const MAX_COMMAND_WORDS = 4;

const toWords = (text: string): string =>
  normalizeText(text.replace(/(?<=[a-z])(?=[A-Z])/g, " "))
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/**
 * Whether following a link may have side effects, based on its URL and label. Documentation paths are exempt, so that
 * an article about deleting is still read. That exemption is off when `signedIn`, where a mistake costs more.
 */
export function mayHaveSideEffects(url: URL, label: string, signedIn: boolean): boolean {
  const segments = `${url.pathname}/${url.hash}`.split("/").map(toWords);
  const [query, name] = [toWords(url.search), toWords(label)];
  const command = name.split(" ").length <= MAX_COMMAND_WORDS ? name : "";
  if (CSRF_PARAMETER.test(query) || CONTAINS_VERB.test(query) || IS_SIGN_OUT.test(query) || IS_SIGN_OUT.test(command))
    return true;
  if (!signedIn && !url.search && DOCUMENTATION_PATH.test(url.pathname)) return false;
  if (segments.some((segment) => IS_SIGN_OUT.test(segment) || STARTS_WITH_VERB.test(segment))) return true;
  if (!signedIn && !url.search && /\.(?:html?|pdf|txt|md)$/i.test(url.pathname)) return false;
  return STARTS_WITH_VERB.test(signedIn ? name : command) || segments.some((segment) => CONTAINS_VERB.test(segment));
}
