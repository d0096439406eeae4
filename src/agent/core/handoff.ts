import { ToolError } from "../../contract/errors.ts";
import type { HandoffKind } from "../../contract/run.ts";
import { reportChangesAfterPause } from "../tools/page/report.ts";
import { assemblePageText, getTextBudgetBytes } from "../tools/page-text.ts";
import type { Call, ToolOperation, ToolOutput } from "../tools/tool.ts";
import { BotCheckError } from "./navigation.ts";
import type { RunContext } from "./run-context.ts";
import { RunEndedError } from "./run-ended-error.ts";

/** A form field. `url` is the origin of the field's own document, which may be in an iframe. */
export interface TextField {
  url: string;
  name: string;
  /** Set for a password, one-time code, card, bank account, identity document or API key. */
  sensitive?: HandoffKind;
}

const CLEARED_CAPTCHAS_KEY = "captchasCleared";

export const isUserAvailable = ({ spec }: RunContext): boolean =>
  spec.permissions.includes("act") || spec.watch === "interact";

/** Pauses for a user, and returns a message that tells the model the result. */
export async function requestHandoff(run: RunContext, kind: HandoffKind, message: string): Promise<string> {
  const resumed = await run.pause({ kind, message, url: run.openBrowser?.currentTab?.url });
  // The browser may now be signed in, so its writes are checked as they are with a profile.
  if (kind === "login" || kind === "otp") await run.writes.startChecking();
  const secretNames = Object.keys(resumed?.secrets ?? {});
  const result =
    secretNames.length > 0
      ? `The caller supplied secrets that fill can type: ${secretNames.join(", ")}.`
      : "The user returned control.";
  return resumed?.message ? `${result} They say: ${resumed.message}` : result;
}

async function describeCurrentPage(run: RunContext, message: string): Promise<ToolOutput> {
  const tab = run.openBrowser?.currentTab;
  if (!tab || tab.isBlank || tab.dialog) return { text: message };
  // Markdown has no refs, so a run that acts would need an extra step to continue from it.
  if (run.spec.permissions.includes("act")) return reportChangesAfterPause(run, tab, [message]);
  const page = await assemblePageText(run, tab, await tab.look("read", Math.min(getTextBudgetBytes(run), 4000)), {});
  return { ...page, text: `${message}\nThe page now:\n${page.text}` };
}

/** Concatenates the tool's output from before a pause, a message about the pause, and the current page. */
export async function createPostPauseOutput(run: RunContext, notice: string, before?: ToolOutput): Promise<ToolOutput> {
  const current = await describeCurrentPage(run, notice);
  if (!before) return current;
  const shown = [...(before.shown ?? []), ...(current.shown ?? [])];
  return { ...before, text: `${before.text}\n${current.text}`, shown, data: { ...before.data, ...current.data } };
}

/**
 * The only source of text to type into `field`. A secret goes only to its own origins, and text that a model wrote
 * never goes to a sensitive field.
 */
export async function resolveFieldText(
  run: RunContext,
  call: Call,
  field: TextField,
  { text = "", secret }: { text?: string; secret?: string },
): Promise<string> {
  if (secret !== undefined) return run.secrets.resolveSecret(secret, field.url);
  if (!field.sensitive || text === "") return text;
  if (call.by !== "model") {
    await run.secrets.protect(text);
    return text;
  }
  const request = `The field "${field.name}" is sensitive: its value must come from a user or a secret.`;
  const result = await requestHandoff(run, field.sensitive, request);
  const message = `You may not type your own text into "${field.name}". ${result} Call snapshot again.`;
  throw new ToolError("protected_field", message);
}

/** Executes a tool. At a bot check it pauses if a user is available, and otherwise ends the run. */
export async function withCaptchaHandoff(run: RunContext, { by }: Call, operation: ToolOperation): Promise<ToolOutput> {
  if (by === "caller" || by === "strategy") return operation();
  const canWait = isUserAvailable(run) && run.spec.limits.pauseMs > 0;
  const output = await operation().catch((error) => {
    if (!(error instanceof BotCheckError)) throw error;
    if (!canWait || by === "reader") throw new RunEndedError("site_blocked", error.message);
    return undefined;
  });
  const tab = run.openBrowser?.currentTab;
  const cleared = run.state.get<string[]>(CLEARED_CAPTCHAS_KEY) ?? [];
  const isNew = canWait && run.spec.permissions.includes("act") && tab?.captcha && !cleared.includes(tab.captcha);
  if (output && (output.outcome || !isNew)) return output;
  const captcha = tab?.captcha;
  const message = await requestHandoff(run, "captcha", "The page shows a CAPTCHA, which ambit does not solve.");
  if (captcha) run.state.put(CLEARED_CAPTCHAS_KEY, [...cleared, captcha]);
  return createPostPauseOutput(run, message, output);
}
