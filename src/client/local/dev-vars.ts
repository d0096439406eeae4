// A strict parser for .dev.vars. dotenv and util.parseEnv skip a line that they cannot parse and truncate a value at
// "#", which would silently remove a limit such as ALLOWED_ORIGINS or weaken a key.
import { UsageError } from "./user-input.ts";

export type Variables = Record<string, string>;

// Ambit's own settings are listed in full to detect misspellings. Providers and chat services match a pattern.
const SETTING_NAMES = `API_KEYS ALLOWED_ORIGINS MODEL MODEL_BASE_URL MODEL_PRICE MODEL_TIMEOUT_MS PLANNER_MODEL
  PLANNER_MODEL_PRICE BROWSER_PROVIDER BROWSER_CDP_URL BROWSER_API_URL MAX_BROWSERS MAX_QUEUED MAX_BROWSER_MS
  MAX_RUN_COST_MICROS DAILY_COST_MICROS RETENTION_DAYS VAULT_KEY WEBHOOK_SECRET CHROME_PATH CLOUDFLARE_ACCOUNT_ID
  CLOUDFLARE_API_TOKEN`.split(/\s+/);
const THIRD_PARTY_SETTING = /^(?:(?:SLACK|DISCORD|TELEGRAM)_\w+|\w+_API_KEY)$/;
const SECRET_NAME = /KEY|SECRET|TOKEN/;
const EMBEDDED_SETTING = new RegExp(`(${SETTING_NAMES.join("|")}|_API_KEY)[ \\t]*=`);
const ASSIGNMENT = /^\s*(?:export\s+)?(\w+)\s*=(.*)$/s;
const BLANK_OR_COMMENT = /^\s*(?:#|$)/;
/** docs/callbacks.md appends this setting to a file that may already have a generated one. */
const OVERRIDABLE_NAME = "WEBHOOK_SECRET";

export const isSetting = (name: string): boolean => SETTING_NAMES.includes(name) || THIRD_PARTY_SETTING.test(name);

/** `text` follows the "=". A quoted value may span lines, which `readLine` supplies. Errors never include the value. */
function parseValue(name: string, text: string, readLine: () => string | undefined): string {
  const quote = /^\s*(["'`])/.exec(text)?.[1];
  if (!quote) {
    const [value = "", comment] = text.split("#", 2);
    const isComment = /\s$/.test(value) && !(SECRET_NAME.test(name) && value.trim() && /^\S/.test(comment ?? ""));
    if (comment !== undefined && !isComment)
      throw new Error(`${name} contains "#". Quote the value to include it, or start a comment with " # ".`);
    assertNoEmbeddedSetting(name, value);
    return value.trim();
  }
  const lines: string[] = [];
  let line: string | undefined = text.trimStart().slice(1);
  for (; line !== undefined && !line.includes(quote); line = readLine()) lines.push(line);
  if (line === undefined) throw new Error(`${name} has no closing quote. Add ${quote} at the end of the value.`);
  const endIndex = line.indexOf(quote);
  if (!BLANK_OR_COMMENT.test(line.slice(endIndex + 1)))
    throw new Error(`${name} has text after its closing quote. Use a type of quote that the value does not contain.`);
  lines.push(line.slice(0, endIndex));
  assertNoEmbeddedSetting(name, lines.slice(1).join("\n"));
  return quote === '"' ? lines.join("\n").replaceAll("\\n", "\n") : lines.join("\n");
}

function assertNoEmbeddedSetting(name: string, value: string): void {
  const setting = EMBEDDED_SETTING.exec(value)?.[1];
  if (setting)
    throw new Error(`the value of ${name} contains the setting ${setting}. Put each setting on its own line.`);
}

function parseAssignment(line: string, readLine: () => string | undefined): [name: string, value: string] {
  const [, name, text = ""] = ASSIGNMENT.exec(line) ?? [];
  const upperCaseName = name?.toUpperCase() ?? "";
  if (name && !isSetting(name) && isSetting(upperCaseName))
    throw new Error(`setting names are case-sensitive. Write ${upperCaseName}.`);
  // The end of a wrapped base64 value, such as "dGV4dA==", has the form of an assignment.
  if (!name || (name !== upperCaseName && /^=?\s*$/.test(text)))
    throw new Error('expected NAME=value. Keep a value on one line or quote it, and start a comment with "#".');
  return [name, parseValue(name, text, readLine)];
}

/** Parses `text`, which has LF line endings. Throws a UsageError for any line that would not take effect in full. */
export function parseDevVars(text: string, path: string): { variables: Variables; warnings: string[] } {
  const values = new Map<string, string>();
  const lineNumbers = new Map<string, number>();
  const warnings: string[] = [];
  const lines = text.split("\n").entries();
  for (const [index, line] of lines) {
    if (BLANK_OR_COMMENT.test(line)) continue;
    const location = `${path}, line ${index + 1}`;
    try {
      const [name, value] = parseAssignment(line, () => lines.next().value?.[1]);
      if (values.get(name)?.trim() && values.get(name) !== value) {
        const message = `${name} is already set on line ${lineNumbers.get(name)}. Remove one of the two lines.`;
        if (name !== OVERRIDABLE_NAME || !value) throw new Error(message);
        warnings.push(`${location}: ${message} The later one is used.`);
      }
      if (!isSetting(name)) warnings.push(`${location}: ${name} is not an ambit setting. Check its spelling.`);
      values.set(name, value);
      lineNumbers.set(name, index + 1);
    } catch (error) {
      throw new UsageError(`${location}: ${(error as Error).message}`);
    }
  }
  return { variables: Object.fromEntries(values), warnings };
}
