import { RunEndedError } from "../../../agent/core/run-ended-error.ts";
import type { Browser } from "../../../browser/browser.ts";
import { quoteForMessage } from "../../../contract/errors.ts";
import type { RunEvent } from "../../../contract/events.ts";
import { raceAbort, withTimeout } from "../../../util/async.ts";
import { logFailure } from "../../log.ts";
import { getProfileStub, type LockedProfile, type LoginReport } from "../../profile/profile-object.ts";
import { unwrapRpcResult } from "../../rpc.ts";
import type { RunDependencies } from "../run-dependencies.ts";
import type { RunHook } from "../run-hook.ts";
import { ActiveLogin } from "./active-login.ts";
import { describeFailedCheck } from "./login-check.ts";

const FINAL_SAVE_TIMEOUT_MS = 15_000;

type LoginHookDependencies = RunDependencies<"env" | "record" | "changes" | "lifecycle" | "context">;

/** For a run with a profile: holds the profile's lock, and restores its login into each browser. */
export class LoginHook implements RunHook {
  readonly #dependencies: LoginHookDependencies;
  readonly #runId: string;
  /** Empty for a run without a profile. */
  readonly #profileName: string;
  #lockedProfile?: LockedProfile;
  #activeLogin?: ActiveLogin;

  constructor(dependencies: LoginHookDependencies) {
    this.#dependencies = dependencies;
    this.#runId = dependencies.record.id;
    this.#profileName = dependencies.record.spec.profile ?? "";
  }

  get #profileStub(): ReturnType<typeof getProfileStub> {
    return getProfileStub(this.#dependencies.env, this.#dependencies.record.owner, this.#profileName);
  }

  async onBeforeBrowser(): Promise<void> {
    const { context, changes, lifecycle } = this.#dependencies;
    if (!this.#profileName) return;
    if (context.spec.kind !== "capture") await context.writes.startChecking();
    while (!this.#lockedProfile) {
      lifecycle.signal.throwIfAborted();
      // Subscribed before the request, so that a notification that arrives before the response is not missed.
      let checkCount = 0;
      const notified = changes.waitUntil(() => checkCount++ > 0);
      this.#lockedProfile = await this.#acquireLock();
      if (this.#lockedProfile) return;
      lifecycle.setStatus("queued");
      await raceAbort(notified, lifecycle.signal);
    }
  }

  async onBrowser(browser: Browser): Promise<void> {
    const { context } = this.#dependencies;
    if (!this.#profileName) return;
    // Read again: the login may have changed while the run waited for a lease, or in a previous browser.
    const lockedProfile = await this.#acquireLock();
    if (!lockedProfile) {
      const message = `The run lost its lock on the profile ${quoteForMessage(this.#profileName)}. Start it again.`;
      throw new RunEndedError("browser_error", message);
    }
    this.#lockedProfile = lockedProfile;
    this.#activeLogin = new ActiveLogin(context, browser, lockedProfile, (report) => this.#sendReport(report));
    await raceAbort(this.#activeLogin.restore(), context.signal);
  }

  /** Saves a capture's login, or returns why it cannot. Reads the profile again, since `signedIn` may have been fixed. */
  async finishCapture(): Promise<string | undefined> {
    this.#lockedProfile = await this.#acquireLock();
    const signedIn = this.#lockedProfile?.profile.signedIn;
    if (await this.#activeLogin?.finishCapture(signedIn)) return undefined;
    return `Not signed in yet${describeFailedCheck(signedIn)}`;
  }

  async onCredentialTyped(): Promise<void> {
    await this.#activeLogin?.detachFromSavedLogin();
  }

  onEvent({ type }: RunEvent): void {
    const { record, lifecycle } = this.#dependencies;
    if (type === "tool_result") this.#activeLogin?.scheduleSave("items");
    if (type === "refused" && record.spec.kind === "capture")
      this.#sendReport({ refused: lifecycle.state.refused }).catch(logFailure("saving a refused origin", this.#runId));
  }

  async onAlarm(): Promise<void> {
    const { lifecycle } = this.#dependencies;
    if (!this.#lockedProfile || lifecycle.signal.aborted) return;
    // Pages are frozen while a write awaits approval, so their storage cannot be read.
    if (lifecycle.state.status !== "needs_approval") this.#activeLogin?.scheduleSave("databases");
    await this.#profileStub.renewLock(this.#runId);
  }

  async onEnd(browser: Browser | undefined): Promise<void> {
    if (!this.#profileName) return;
    const activeLogin = browser && this.#activeLogin;
    // If this fails, the saves made during the run remain.
    const onError = logFailure("saving a login", this.#runId);
    if (activeLogin) await withTimeout(FINAL_SAVE_TIMEOUT_MS, () => activeLogin.finalize()).catch(onError);
    await this.#profileStub.releaseLock(this.#runId);
  }

  async #sendReport(report: LoginReport): Promise<void> {
    await unwrapRpcResult(this.#profileStub.applyReport(this.#runId, this.#lockedProfile?.revision ?? "", report));
  }

  async #acquireLock(): Promise<LockedProfile | undefined> {
    const result = await this.#profileStub.acquireLock(this.#runId);
    if ("value" in result) return result.value;
    const message = `The profile ${quoteForMessage(this.#profileName)} cannot be used. ${result.error.message}`;
    throw new RunEndedError("needs_reauth", message);
  }
}
