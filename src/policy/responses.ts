/** The status and headers of a page's response. Header names are lowercase. */
export interface PageResponse {
  status: number;
  headers: Record<string, string | undefined>;
}

/** The indications of a bot check in a page's content. */
export interface BotCheckSignals {
  /** The title and text of a page that is short enough to be an interstitial. Empty for any other page. */
  notice: string;
  /** Identifies a visible CAPTCHA widget. */
  captcha?: string;
}

export type ResponseClass = "shown" | "bot_check" | "turned_away" | "down";

const CHALLENGE =
  /(?:verify|verifying|confirm|prove|checking)(?: that| if)? you(?:'re|’re| are)(?: a| not a)? (?:human|robot|bot)|are you (?:a )?(?:human|robot)|checking your browser|checking if the site connection is secure|unusual traffic from|enable javascript and cookies to continue|complete the (?:security check|captcha)|press (?:&|and) hold to confirm|not a (?:ro)?bot\b/i;

export function classifyResponse({ status, headers }: PageResponse, signals: BotCheckSignals): ResponseClass {
  const flagged =
    headers["cf-mitigated"] === "challenge" || /captcha|challenge/.test(headers["x-amzn-waf-action"] ?? "");
  if (flagged || CHALLENGE.test(signals.notice) || (status >= 400 && signals.captcha)) return "bot_check";
  // A 401 without WWW-Authenticate is often a usable sign-in page.
  if ([403, 429, 451].includes(status) || (status === 401 && headers["www-authenticate"])) return "turned_away";
  return status >= 500 ? "down" : "shown";
}

const CONSENT_WORDS =
  /accept|akzept|acept|accett|aceit|agree|allow|consent|zustimm|einverstanden|erlaub|zulass|autoris|permit|akkoord|toestaan|godk[äe]nn|godta|hyväksy|zgadzam|akcept|got it|understand|that'?s fine|\bo\.?k(?:ay)?\b|\byes\b/i;
const RESTRICTION_WORDS =
  /reject|declin|deny|refus|disagree|disallow|ablehn|rechaz|rifiut|weiger|\b(?:not?|non|nicht|niet|nie|without|ohne|sans|sin|senza|sem|zonder|only|nur|solo|sólo|alleen|endast|kun|vain|tylko)\b|n['’]t\b|necess|nécess|necesari|notwendig|noodzak|nödvänd|nødvend|essen[tz]i|esencial|required|erforderlich|select|sélect|selec|auswahl|choices|settings|preferences|options|manage|customi[sz]e/i;

/** Whether a button's label gives consent without restricting it. */
export const isConsentLabel = (label: string): boolean => CONSENT_WORDS.test(label) && !RESTRICTION_WORDS.test(label);
