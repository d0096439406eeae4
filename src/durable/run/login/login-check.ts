import type { Journal } from "../../../agent/core/journal.ts";
import { assertPageLoaded, BotCheckError } from "../../../agent/core/navigation.ts";
import { RunEndedError } from "../../../agent/core/run-ended-error.ts";
import { locateInTab } from "../../../agent/tools/answer.ts";
import type { Tab } from "../../../browser/tab.ts";
import { quoteForMessage, ToolError } from "../../../contract/errors.ts";
import type { Profile, SignedIn } from "../../../contract/profile.ts";
import { parseWebUrl } from "../../../policy/origins.ts";
import { sleep } from "../../../util/async.ts";

// A page may render the signed-in user shortly after it has finished loading.
const TEXT_TIMEOUT_MS = 2000;
const POLL_INTERVAL_MS = 250;

async function hasSignedInText(tab: Tab, { url, text }: SignedIn): Promise<boolean> {
  await tab.navigate(url);
  const { info, value: hasPasswordField } = await tab.look("hasSignInForm");
  assertPageLoaded(tab, info);
  const deadline = hasPasswordField || tab.response?.status === 401 ? 0 : Date.now() + TEXT_TIMEOUT_MS;
  while (!(await locateInTab(tab, text))) {
    if (Date.now() >= deadline) return false;
    await sleep(POLL_INTERVAL_MS);
  }
  return true;
}

/** Opens `signedIn.url` and looks for `signedIn.text`. Ends the run if the site is unreachable or blocks the browser. */
export async function isSignedIn(tab: Tab, signedIn: SignedIn): Promise<boolean> {
  try {
    return await hasSignedInText(tab, signedIn);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    // Some sites answer a signed-out user with a redirect to an identity provider, or with HTTP 403.
    if (error.code === "origin_refused" || (tab.response?.status === 403 && !(error instanceof BotCheckError)))
      return false;
    const reason = error.code === "timeout" ? "site_unreachable" : error.code;
    if (reason !== "site_unreachable" && reason !== "site_blocked") throw error;
    throw new RunEndedError(reason, `The login could not be checked. ${error.message}`);
  }
}

/** The heuristic for a profile without `signedIn`: the tab is at `loginUrl` or shows a password field. */
export async function isOnSignInPage(tab: Tab | undefined, loginUrl = ""): Promise<boolean> {
  const [currentUrl, signInUrl] = [parseWebUrl(tab?.url ?? ""), parseWebUrl(loginUrl)];
  if (!tab || !currentUrl || tab.dialog) return false;
  const isLoginUrl = signInUrl?.pathname !== "/" && currentUrl.origin + currentUrl.pathname === signInUrl?.href;
  return isLoginUrl || tab.call("hasSignInForm");
}

/** Returns the end of a "not signed in" sentence, with the check that failed if there is one. */
export const describeFailedCheck = (signedIn?: SignedIn): string =>
  signedIn ? `: ${signedIn.url} does not show ${quoteForMessage(signedIn.text)}.` : ".";

export function createReauthError(journal: Journal, { name, signedIn }: Profile): RunEndedError {
  const write = [...journal.entries("write")].find(({ state }) => state === "refused");
  const sentences = [
    `The profile ${quoteForMessage(name)} is not signed in${describeFailedCheck(signedIn)}`,
    `Sign in again with POST /v1/profiles/${name}/capture.`,
    write &&
      `If the page needs ${write.method} ${write.url}, which was refused, add that to the profile's allowWrites.`,
  ];
  return new RunEndedError("needs_reauth", sentences.filter(Boolean).join(" "));
}
