import { getCurrentTab } from "../../../agent/core/navigation.ts";
import type { RunContext } from "../../../agent/core/run-context.ts";
import { RunEndedError } from "../../../agent/core/run-ended-error.ts";
import { quoteForMessage, ToolError } from "../../../contract/errors.ts";
import type { Outcome, Run } from "../../../contract/run.ts";
import type { RunLifecycle } from "../run-lifecycle.ts";
import type { LoginHook } from "./login-hook.ts";

/** Opening the browser has already checked and saved the login. */
export function probeLogin({ spec }: RunContext): Outcome {
  return { reason: "confirmed", message: `The profile ${quoteForMessage(spec.profile ?? "")} is signed in.` };
}

function describeRefusedOrigins(refused: Run["refused"]): string {
  const origins = refused.map(({ origin }) => origin).join(", ");
  return origins && ` These origins were refused: ${origins}. If signing in needs one, add it to loginOrigins.`;
}

/** An error page or a bot check does not end the capture, since the user can handle it. */
async function openSignInPage(context: RunContext): Promise<void> {
  const tab = await getCurrentTab(context);
  try {
    await tab.navigate(context.spec.startUrl ?? "");
    await tab.look("getPageInfo");
  } catch (error) {
    if (!(error instanceof ToolError) || error.code === "browser_error") throw error;
    if (error.code !== "origin_refused") throw new RunEndedError("site_unreachable", error.message);
  }
}

/** Resolves undefined once the login is saved, or else with the reason to show the user. */
async function tryFinishCapture(login: LoginHook): Promise<string | undefined> {
  try {
    return await login.finishCapture();
  } catch (error) {
    if (!(error instanceof ToolError || error instanceof RunEndedError)) throw error;
    return error.message;
  }
}

/** Pauses for a user to sign in, and pauses again until the login is saved. */
export async function captureLogin(context: RunContext, lifecycle: RunLifecycle, login: LoginHook): Promise<Outcome> {
  let prompt: string | undefined = "Sign in, and then finish.";
  while (prompt) {
    const browser = await context.getBrowser();
    if (!browser.currentTab) await openSignInPage(context);
    const message = prompt + describeRefusedOrigins(lifecycle.state.refused);
    const isResumed = await context.pause({ kind: "login", message, url: context.spec.startUrl }, browser.cdp.closed);
    prompt = isResumed ? await tryFinishCapture(login) : "The browser was lost. Sign in again.";
  }
  const profileName = quoteForMessage(context.spec.profile ?? "");
  return { reason: "confirmed", message: `The login is saved in the profile ${profileName}.` };
}
