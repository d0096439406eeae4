import type { RunInfo, RunStorage } from "../../../agent/core/run-services.ts";
import type { Browser } from "../../../browser/browser.ts";
import { ignoreToolError } from "../../../browser/cdp.ts";
import { BrowserStorage, STORAGE_DEPTHS, type StorageDepth } from "../../../browser/storage/browser-storage.ts";
import type { SignedIn } from "../../../contract/profile.ts";
import { computeFingerprint, EMPTY_LOGIN, type Login, mergeWithoutDeletions } from "../../../policy/login-state.ts";
import { logFailure } from "../../log.ts";
import type { LockedProfile, LoginReport } from "../../profile/profile-object.ts";
import { createReauthError, isOnSignInPage, isSignedIn } from "./login-check.ts";

type SendReport = (report: LoginReport) => Promise<void>;

/** A profile's login in one browser: restores it, checks it, and saves it as it changes. */
export class ActiveLogin {
  readonly #run: RunInfo & RunStorage;
  readonly #browser: Browser;
  readonly #lockedProfile: LockedProfile;
  readonly #sendReport: SendReport;
  readonly #storage: BrowserStorage;
  readonly #isCapture: boolean;
  /** The login as it was restored, or as it last passed the `signedIn` check. */
  #baseline = EMPTY_LOGIN;
  #lastSaved = EMPTY_LOGIN;
  #hasDeletions = false;
  #isTracking = false;
  #scheduledDepth?: StorageDepth;
  #saveQueue: Promise<unknown> = Promise.resolve();

  constructor(run: RunInfo & RunStorage, browser: Browser, lockedProfile: LockedProfile, sendReport: SendReport) {
    this.#run = run;
    this.#browser = browser;
    this.#lockedProfile = lockedProfile;
    this.#sendReport = sendReport;
    this.#storage = new BrowserStorage(browser, () => this.scheduleSave("cookies"));
    this.#isCapture = run.spec.kind === "capture";
  }

  /** Restores the newest login that passes the `signedIn` check. Ends the run with `needs_reauth` if none does. */
  async restore(): Promise<void> {
    const { logins, profile } = this.#lockedProfile;
    for (const { login } of logins.length > 0 ? logins : [{ login: EMPTY_LOGIN }]) {
      await this.#storage.restore(login);
      this.#baseline = this.#lastSaved = login;
      // A capture starts from the saved login, for sites that remember a device, so the site may rotate its cookies.
      this.#isTracking = !this.#isCapture || logins.length > 0;
      if (this.#isCapture || !profile.signedIn || (await this.#checkAndSave(profile.signedIn))) return;
      await this.#stopTracking();
    }
    // Cookies that the signed-out pages set were saved during the checks, so this reverts the profile.
    const save = logins.find(({ slot }) => slot === "latest");
    const status = logins.length > 0 ? "needs_reauth" : "empty";
    await this.#sendReport({ save, latest: save ? "unverified" : "deleted", status });
    throw createReauthError(this.#run.journal, profile);
  }

  /** Saves are serialized. Those requested while one is waiting are coalesced, at the greatest `depth`. */
  scheduleSave(depth: StorageDepth): void {
    if (!this.#isTracking) return;
    const previousDepth = this.#scheduledDepth;
    if (!previousDepth || STORAGE_DEPTHS.indexOf(depth) > STORAGE_DEPTHS.indexOf(previousDepth))
      this.#scheduledDepth = depth;
    if (previousDepth) return;
    this.#saveQueue = this.#saveQueue
      .then(() => {
        const scheduledDepth = this.#scheduledDepth ?? depth;
        this.#scheduledDepth = undefined;
        return this.#saveAsLatest(scheduledDepth).catch(ignoreToolError);
      })
      .catch(logFailure("saving a login", this.#run.id));
  }

  /**
   * Call before a user's credential reaches the page. Later changes may belong to another account, so only
   * `finishCapture` saves them. The site may end the previous session, so its status becomes unknown.
   */
  async detachFromSavedLogin(): Promise<void> {
    if (!this.#isTracking) return;
    this.scheduleSave("items");
    await this.#stopTracking();
    await this.#reportUnchecked({});
  }

  /** Saves the login that the user has created. Returns false if the browser is not signed in. */
  async finishCapture(signedIn: SignedIn | undefined): Promise<boolean> {
    const userAgent =
      this.#run.spec.browser.userAgent ?? (await this.#browser.cdp.send("Browser.getVersion")).userAgent;
    // The last page of the sign-in may still be loading.
    await this.#browser.currentTab?.look("getPageInfo");
    await this.#storage.read("everything");
    if (signedIn && !(await this.#checkAndSave(signedIn, { userAgent }))) return false;
    // Without a check, a password field is the only sign that the new state must not replace a working login.
    const hasWorkingLogin = ["signed_in", "unchecked"].includes(this.#lockedProfile.profile.status);
    if (!signedIn && hasWorkingLogin && (await isOnSignInPage(this.#browser.currentTab))) return false;
    await this.#stopTracking();
    if (!signedIn) await this.#saveAsGood(this.#storage.login, { status: "unchecked", userAgent });
    return true;
  }

  /** Call after the run ends. Promotes the run's changes to the `good` slot if the browser is still signed in. */
  async finalize(): Promise<void> {
    if (!this.#isTracking) return;
    const { signedIn, loginUrl, allowWrites } = this.#lockedProfile.profile;
    await this.#stopTracking();
    const isSignedOut = !signedIn && (await isOnSignInPage(this.#browser.currentTab, loginUrl).catch(ignoreToolError));
    await this.#saveAsLatest("items");
    // The pages of an ended run must not make further requests.
    for (const tab of this.#browser.allTabs) tab.close();
    await this.#saveAsLatest("everything");
    if (!this.#hasDeletions && computeFingerprint(this.#lastSaved) === computeFingerprint(this.#baseline)) return;
    // A capture opens the sign-in page itself, so that page is no evidence of a sign-out.
    if (!signedIn && this.#isCapture) return;
    if (!signedIn && !isSignedOut) return this.#saveAsGood(this.#lastSaved, {});
    if (signedIn && (await this.#checkAndSave(signedIn))) return;
    // An ended run sends no writes, so the check is inconclusive for a page that needs one to load its user.
    if (signedIn && allowWrites.length > 0) return this.#saveAsLatest("cookies");
    // After a sign-out that deleted cookies, `latest` still has their last valid values. After one that replaced them, not.
    await this.#reportUnchecked({ latest: this.#hasDeletions ? undefined : signedIn ? "unverified" : "deleted" });
  }

  /** A capture runs no check at its start, so `needs_reauth` from an earlier check stays valid. */
  #reportUnchecked(report: LoginReport): Promise<void> {
    const isSignedOut = this.#isCapture && this.#lockedProfile.profile.status === "needs_reauth";
    return this.#sendReport(isSignedOut ? report : { ...report, status: "unchecked" });
  }

  async #stopTracking(): Promise<void> {
    this.#isTracking = false;
    await this.#saveQueue;
  }

  async #saveAsLatest(depth: StorageDepth): Promise<void> {
    await this.#storage.read(depth);
    const current = this.#storage.login;
    const { login, hasDeletions } = mergeWithoutDeletions(this.#baseline, this.#lastSaved, current, Date.now());
    this.#hasDeletions = hasDeletions;
    if (computeFingerprint(login) === computeFingerprint(this.#lastSaved)) return;
    await this.#sendReport({ save: { slot: "latest", login }, notKept: this.#storage.omissions });
    this.#lastSaved = login;
  }

  /** Runs the `signedIn` check in a background tab, and saves the login to the `good` slot if it passes. */
  async #checkAndSave(signedIn: SignedIn, report: LoginReport = {}): Promise<boolean> {
    const tab = await this.#browser.openTab({ isBackground: true });
    try {
      if (!(await isSignedIn(tab, signedIn))) return false;
      const save = this.#saveQueue.then(async () => {
        await this.#storage.read("everything", tab);
        await this.#saveAsGood(this.#storage.login, { status: "signed_in", ...report });
      });
      this.#saveQueue = save.catch(() => undefined);
      await save;
      return true;
    } finally {
      tab.close();
      // Even a failed check may have rotated a cookie, and the browser may be about to close.
      await this.#saveQueue;
    }
  }

  async #saveAsGood(login: Login, report: LoginReport): Promise<void> {
    await this.#sendReport({ save: { slot: "good", login }, notKept: this.#storage.omissions, ...report });
    this.#baseline = this.#lastSaved = login;
  }
}
