import { DurableObject } from "cloudflare:workers";
import { isDeepStrictEqual } from "node:util";
import { AmbitError } from "../../contract/errors.ts";
import type { Profile, StorageState } from "../../contract/profile.ts";
import { hasEnded } from "../../contract/run.ts";
import {
  assertSafeUpdate,
  countEntries,
  describeUnknownFields,
  EMPTY_LOGIN,
  filterLogin,
  getLoginExpiry,
  type ProfileUpdate,
  summarizeOmissions,
} from "../../policy/login-state.ts";
import { getSettings } from "../../policy/settings.ts";
import { SavedItemStore } from "../../storage/saved-item-store.ts";
import { ChangeNotifier } from "../../util/async.ts";
import type { Env } from "../env.ts";
import { logFailure } from "../log.ts";
import { migrate } from "../object-storage.ts";
import { type EncryptedObject, getStub, type RpcResult, type RpcStub, type RunPeerApi, toRpcResult } from "../rpc.ts";
import { LoginStore, type SlotLogin } from "./login-store.ts";
import { ProfileLock } from "./profile-lock.ts";
import type { ProfileKv, ProfileRecord } from "./stored-types.ts";

const LOCK_TIMEOUT_MS = 45_000;
const FINAL_SAVE_TIMEOUT_MS = 20_000;
const EMPTY_PROFILE = {
  status: "empty",
  kept: countEntries(EMPTY_LOGIN),
  notKept: [],
  refused: [],
} satisfies Partial<Profile>;

/** What the run that holds the lock receives. */
export interface LockedProfile {
  revision: string;
  profile: Profile;
  logins: SlotLogin[];
}

/** A run's changes to the profile. */
export interface LoginReport extends Partial<Pick<Profile, "status" | "userAgent" | "notKept" | "refused">> {
  save?: SlotLogin;
  /** Set when the `latest` login failed a check. An unverified one is still tried, since the check may have been wrong. */
  latest?: "unverified" | "deleted";
}

/** One saved login, and the lock that serializes the runs that use it. */
export class ProfileObject extends DurableObject<Env> implements EncryptedObject {
  readonly #kv: ProfileKv = this.ctx.storage.kv;
  readonly #logins = new LoginStore(this.#kv, getSettings(this.env));
  readonly #lock = new ProfileLock(this.#kv);
  readonly #lockChanges = new ChangeNotifier();
  #operationQueue: Promise<unknown> = Promise.resolve();

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, []);
    void ctx.blockConcurrencyWhile(() => this.#logins.reencrypt());
    this.alarm().catch(logFailure("checking a login's expiry"));
  }

  load(): void {}

  /** Saves the settings. The login is retained unless `update.state` replaces it. */
  put(owner: string, name: string, update: ProfileUpdate): Promise<RpcResult<Profile>> {
    return this.#runExclusive(async () => {
      const { settings, state, force } = update;
      const previous = this.#kv.get("profile");
      const previousOrigins = previous?.profile.origins ?? [];
      const hasRemovedOrigins = previousOrigins.some((origin) => !settings.origins.includes(origin));
      let logins: SlotLogin[] = [];
      // An import can replace a login that no key decrypts.
      if (state) logins = await this.#logins.list().catch(() => []);
      else if (hasRemovedOrigins) logins = await this.#logins.list();
      const workingLogin = previous?.profile.status === "needs_reauth" ? undefined : logins[0]?.login;
      assertSafeUpdate(update, workingLogin ?? EMPTY_LOGIN, previousOrigins, Date.now());

      const profile: Profile = { name, ...EMPTY_PROFILE, ...previous?.profile, ...settings };
      const record = { edition: crypto.randomUUID(), ...previous, owner, profile };
      // Indexed first, since the index enforces the limit on the number of profiles.
      if (!previous) await this.#updateIndex(record);
      if (state) {
        Object.assign(profile, { status: "unchecked", checkedAt: undefined, userAgent: state.userAgent });
        await this.#saveLogin(profile, { slot: "good", login: state }, describeUnknownFields(state));
      } else {
        for (const login of logins.toReversed()) await this.#saveLogin(profile, login);
      }
      const hasLoginChanged = state !== undefined || !isDeepStrictEqual(profile.kept, previous?.profile.kept);
      if (state || (force && hasLoginChanged)) record.edition = crypto.randomUUID();
      const isCheckOutdated = hasLoginChanged || !isDeepStrictEqual(profile.signedIn, previous?.profile.signedIn);
      if (isCheckOutdated && profile.status === "signed_in") profile.status = "unchecked";
      if (hasLoginChanged && isDeepStrictEqual(profile.kept, EMPTY_PROFILE.kept)) profile.status = "empty";
      return this.#saveRecord(record);
    });
  }

  getProfile(): Promise<RpcResult<Profile>> {
    return this.#runExclusive(() => this.#record.profile);
  }

  /** Returns the id of the most recent capture's run, even if it has ended. */
  getLastCaptureRunId(): Promise<RpcResult<string | undefined>> {
    return this.#runExclusive(() => this.#record.lastCapture);
  }

  async exportLogin(): Promise<RpcResult<StorageState>> {
    // A run that has just ended holds the lock until its final save is complete.
    const { activeRunId } = this.#lock;
    if (activeRunId && !(await this.#isRunLive(activeRunId)))
      await this.#lockChanges.waitUntil(() => this.#lock.activeRunId !== activeRunId, FINAL_SAVE_TIMEOUT_MS);
    return this.#runExclusive(async () => {
      const { profile, doubtsLatest } = this.#record;
      const preferred = (await this.#logins.list()).at(doubtsLatest ? -1 : 0);
      return { ...(preferred?.login ?? EMPTY_LOGIN), userAgent: profile.userAgent };
    });
  }

  erase(): Promise<RpcResult<void>> {
    return this.#runExclusive(async () => {
      const { owner, profile } = this.#record;
      const { runIds } = this.#lock;
      await new SavedItemStore(this.env, owner, "profile").delete(profile.name);
      await this.ctx.storage.deleteAll();
      for (const runId of runIds) this.#notifyRun(runId);
    });
  }

  /** Returns undefined while another run holds the lock. A waiting run calls again at each heartbeat. */
  async acquireLock(runId: string): Promise<RpcResult<LockedProfile | undefined>> {
    await this.#releaseAbandonedLock(runId);
    return this.#runExclusive(async () => {
      const { profile, edition: revision } = this.#record;
      this.#lock.enqueue(runId);
      return this.#lock.activeRunId === runId ? { revision, profile, logins: await this.#logins.list() } : undefined;
    });
  }

  renewLock(runId: string): void {
    this.#lock.renew(runId);
  }

  async releaseLock(runId: string): Promise<void> {
    await this.#runExclusive(async () => {
      const record = this.#record;
      this.#notifyRun(this.#lock.dequeue(runId));
      this.#lockChanges.notify();
      if (record.profile.captureRun === runId) record.profile.captureRun = undefined;
      await this.#saveRecord(record);
    });
  }

  /** Has no effect unless `runId` holds the lock and `revision` is current. */
  applyReport(runId: string, revision: string, report: LoginReport): Promise<RpcResult<void>> {
    const { save, latest, notKept, ...fields } = report;
    return this.#runExclusive(async () => {
      if (this.#lock.activeRunId !== runId || this.#record.edition !== revision) return;
      const record = this.#record;
      const { profile } = record;
      if (latest === "deleted") this.#logins.delete("latest");
      if (save || latest) record.doubtsLatest = latest === "unverified";
      if (save) await this.#saveLogin(profile, save, notKept);
      if (save && profile.status === "empty") profile.status = "unchecked";
      if (fields.status && fields.status !== "unchecked") profile.checkedAt = new Date().toISOString();
      Object.assign(profile, fields);
      // Cookie changes are frequent, so they reach the D1 index only when the lock is released.
      if (fields.status || fields.refused) await this.#saveRecord(record);
      else this.#kv.put("profile", record);
      if (fields.status === "signed_in") await this.#checkExpiry();
    });
  }

  /** A profile has at most one open capture, so this cancels the previous one. */
  beginCapture(captureRun: string): Promise<RpcResult<void>> {
    return this.#runExclusive(async () => {
      const record = this.#record;
      const { owner, profile } = record;
      const outcome = { reason: "cancelled", message: "Another sign-in was started." } as const;
      if (profile.captureRun) await this.#getRunStub(profile.captureRun).end(owner, outcome);
      await this.#saveRecord({ ...record, profile: { ...profile, captureRun, refused: [] }, lastCapture: captureRun });
    });
  }

  override async alarm(): Promise<void> {
    await this.#runExclusive(() => this.#checkExpiry());
  }

  /** Resets `signed_in` once every cookie has expired or no key decrypts the login. Until then it sets the alarm. */
  async #checkExpiry(): Promise<void> {
    const record = this.#record;
    if (record.profile.status !== "signed_in") return;
    const [newest] = await this.#logins.list().catch(() => []);
    const expiresAt = newest ? getLoginExpiry(newest.login) : 0;
    if (expiresAt <= Date.now())
      await this.#saveRecord({ ...record, profile: { ...record.profile, status: "unchecked" } });
    else if (expiresAt < Infinity) await this.ctx.storage.setAlarm(Math.ceil(expiresAt));
  }

  get #record(): ProfileRecord {
    const record = this.#kv.get("profile");
    if (!record) throw new AmbitError("not_found", "There is no profile with that name.");
    return record;
  }

  /** Serializes operations, which would otherwise interleave while they await encryption or D1. */
  #runExclusive<Value>(operation: () => Value | Promise<Value>): Promise<RpcResult<Value>> {
    const result = this.#operationQueue.then(() => toRpcResult(operation));
    this.#operationQueue = result.catch(() => undefined);
    return result;
  }

  /** Stores the part of the login that `profile.origins` covers, and updates the summary fields of `profile`. */
  async #saveLogin(profile: Profile, { slot, login }: SlotLogin, omissions: string[] = []): Promise<void> {
    const filtered = filterLogin(login, profile.origins, Date.now());
    await this.#logins.put(slot, filtered.login);
    if (slot === "good") this.#logins.delete("latest");
    profile.kept = countEntries(filtered.login);
    profile.notKept = summarizeOmissions([...omissions, ...filtered.omissions]);
    profile.savedAt = new Date().toISOString();
  }

  async #saveRecord(record: ProfileRecord): Promise<Profile> {
    this.#kv.put("profile", record);
    await this.#updateIndex(record);
    return record.profile;
  }

  #updateIndex({ owner, profile }: ProfileRecord): Promise<void> {
    return new SavedItemStore<Profile>(this.env, owner, "profile").put(profile.name, profile);
  }

  /** A timeout alone does not release the lock: after an outage the active run is live, and the query loads it. */
  async #releaseAbandonedLock(requestingRunId: string): Promise<void> {
    const { activeRunId, timeSinceRenewalMs } = this.#lock;
    if (!activeRunId || activeRunId === requestingRunId || timeSinceRenewalMs < LOCK_TIMEOUT_MS) return;
    if (await this.#isRunLive(activeRunId)) this.#lock.renew(activeRunId);
    else await this.releaseLock(activeRunId);
  }

  async #isRunLive(runId: string): Promise<boolean> {
    const result = await this.#getRunStub(runId)
      .getRun(this.#record.owner)
      .catch(logFailure("querying the run that holds a profile lock", runId));
    return result !== undefined && "value" in result && !hasEnded(result.value.status);
  }

  #getRunStub(runId: string): RpcStub<RunPeerApi> {
    return getStub<RunPeerApi>(this.env.RUN, runId);
  }

  /** If the notification is lost, the run retries at its next heartbeat. */
  #notifyRun(runId: string | undefined): void {
    if (runId) this.#getRunStub(runId).notify().catch(logFailure("notifying a run", runId));
  }
}

export const getProfileStub = (env: Env, owner: string, name: string): RpcStub<ProfileObject> =>
  getStub<ProfileObject>(env.PROFILE, JSON.stringify([owner, name]));
