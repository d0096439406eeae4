import { DurableObject } from "cloudflare:workers";
import type { Callback } from "../../contract/callback.ts";
import type { Failure } from "../../contract/errors.ts";
import { getNextDueTime } from "../../policy/cron.ts";
import { getSettings } from "../../policy/settings.ts";
import { reencrypt } from "../../storage/crypto.ts";
import { createItemLimitError, createNotFoundError, MAX_SAVED_ITEMS } from "../../storage/saved-item-store.ts";
import type { Env } from "../env.ts";
import { logFailure } from "../log.ts";
import { migrate } from "../object-storage.ts";
import type { DeliveryOptions, DeliverySender } from "../outbox/delivery-channel.ts";
import { Outbox } from "../outbox/outbox.ts";
import { type EncryptedObject, getStub, type RpcResult, type RpcStub, toRpcResult } from "../rpc.ts";
import { type NamedSchedule, SCHEDULE_MIGRATIONS, type StoredSchedule } from "./stored-types.ts";

const BATCH_SIZE = 10;
const RETRY_MS = 15_000;

/** Starts the run for one due time. Idempotent: the same `dueAt` returns the same run. */
export type StartScheduledRun = (
  sender: DeliverySender,
  schedule: NamedSchedule,
  dueAt: string,
) => Promise<{ id: string; isNew: boolean }>;

export interface ScheduleObjectOptions extends DeliveryOptions {
  startScheduled: StartScheduledRun;
}

/** Never returns a time that has already been executed, even if the clock was set back. */
function getNextDueAt(schedule: StoredSchedule, after: number): string | undefined {
  const lastDueAt = schedule.last ? Date.parse(schedule.last.dueAt) : 0;
  const next = schedule.paused ? undefined : getNextDueTime(schedule, Math.max(after, lastDueAt));
  return next === undefined ? undefined : new Date(next).toISOString();
}

/** One owner's schedules, and the alarm that executes them. */
export class ScheduleObject extends DurableObject<Env> implements EncryptedObject {
  readonly #options: ScheduleObjectOptions;
  readonly #outbox: Outbox;

  constructor(ctx: DurableObjectState, env: Env, options: ScheduleObjectOptions) {
    super(ctx, env);
    migrate(ctx.storage, SCHEDULE_MIGRATIONS);
    this.#options = options;
    this.#outbox = new Outbox({
      kv: ctx.storage.kv,
      env,
      options,
      onAttempt: ({ ok, message }) => ok || logFailure("delivering a schedule.failed callback")(message),
      onChange: () => this.scheduleAlarm(),
    });
    void ctx.blockConcurrencyWhile(() => this.#reencryptRequests());
  }

  load(): void {}

  put(name: string, schedule: StoredSchedule): Promise<RpcResult<void>> {
    return toRpcResult(() => {
      const previous = this.#find(name);
      const { count } = this.ctx.storage.sql.exec<{ count: number }>("SELECT count(*) AS count FROM schedules").one();
      if (!previous && count >= MAX_SAVED_ITEMS) throw createItemLimitError("schedule");
      const updated = { ...schedule, name, last: previous?.last };
      // Saving a schedule while it is due must not skip that execution.
      const isSameTiming = previous?.cron === updated.cron && previous.timezone === updated.timezone && !updated.paused;
      this.#save({ ...updated, nextAt: (isSameTiming && previous.nextAt) || getNextDueAt(updated, Date.now()) });
    });
  }

  get(name: string): Promise<RpcResult<NamedSchedule>> {
    return toRpcResult(() => this.#require(name));
  }

  list(): NamedSchedule[] {
    return this.#select("ORDER BY name");
  }

  delete(name: string): Promise<RpcResult<void>> {
    const { sql } = this.ctx.storage;
    return toRpcResult(() => void sql.exec("DELETE FROM schedules WHERE name = ?", this.#require(name).name));
  }

  /** The cron trigger also calls this, since the platform drops an alarm that fails repeatedly. */
  scheduleAlarm(): void {
    const { at } = this.ctx.storage.sql.exec<{ at: number | null }>("SELECT min(wake_at) AS at FROM schedules").one();
    const dueAt = Math.min(at ?? Infinity, this.#outbox.dueAt);
    if (dueAt < Infinity) void this.ctx.storage.setAlarm(Math.max(dueAt, Date.now()));
  }

  override async alarm(): Promise<void> {
    const dueSchedules = this.#select(`WHERE wake_at <= ? ORDER BY wake_at LIMIT ${BATCH_SIZE}`, Date.now());
    await Promise.all(dueSchedules.map((schedule) => this.#execute(schedule)));
    this.#outbox.flush();
  }

  async #reencryptRequests(): Promise<void> {
    const settings = getSettings(this.env);
    for (const { name, request } of settings.VAULT_KEY.length > 1 ? this.list() : []) {
      const reencrypted = await reencrypt(settings, request?.sealed);
      const update = "UPDATE schedules SET body = json_set(body, '$.request.sealed', ?) WHERE name = ?";
      if (reencrypted) this.ctx.storage.sql.exec(update, reencrypted, name);
    }
  }

  /** `nextAt` advances only after the run has started, so a crash in between repeats only the idempotent start. */
  async #execute(schedule: NamedSchedule): Promise<void> {
    const { name, from, nextAt: dueAt = "" } = schedule;
    const sender = { env: this.env, options: this.#options, ...from };
    const result = await toRpcResult(() => this.#options.startScheduled(sender, schedule, dueAt)).catch(
      logFailure("starting a scheduled run"),
    );
    const current = this.#find(name);
    if (current?.nextAt !== dueAt) return;
    if (!result || ("error" in result && result.error.code === "queue_full"))
      return this.#save(current, Date.now() + RETRY_MS);

    const last = "error" in result ? { dueAt, error: result.error } : { dueAt, runId: result.value.id };
    // A new run covers every due time missed until now. A run that started before an outage does not.
    const coveredUntil = "value" in result && !result.value.isNew ? 0 : Date.now();
    this.#save({ ...current, last, nextAt: getNextDueAt({ ...current, last }, coveredUntil) });
    if (last.error) this.#reportFailure(current, dueAt, last.error);
  }

  #reportFailure({ name, from, callbackUrl, request }: NamedSchedule, dueAt: string, error: Failure): void {
    logFailure("starting a scheduled run")(error.code);
    const address = callbackUrl ?? request?.shown.callbackUrl;
    // At most one callback per schedule is pending, which bounds the outbox while the receiver is down.
    if (!address || this.#outbox.hasPending(name)) return;
    const timestamp = new Date().toISOString();
    const body: Callback = { type: "schedule.failed", timestamp, data: { schedule: name, dueAt, error } };
    this.#outbox.enqueue({ to: "callback", lane: name, from, address, body });
  }

  #save(schedule: NamedSchedule, wakeAt = schedule.nextAt ? Date.parse(schedule.nextAt) : null): void {
    const row = [schedule.name, wakeAt, JSON.stringify(schedule)];
    this.ctx.storage.sql.exec("INSERT OR REPLACE INTO schedules VALUES (?, ?, ?)", ...row);
    this.scheduleAlarm();
  }

  #require(name: string): NamedSchedule {
    const schedule = this.#find(name);
    if (!schedule) throw createNotFoundError("schedule", name);
    return schedule;
  }

  #find(name: string): NamedSchedule | undefined {
    return this.#select("WHERE name = ?", name)[0];
  }

  #select(clause: string, ...values: unknown[]): NamedSchedule[] {
    const rows = this.ctx.storage.sql.exec<{ body: string }>(`SELECT body FROM schedules ${clause}`, ...values);
    return Array.from(rows, ({ body }) => JSON.parse(body));
  }
}

export const getScheduleStub = (env: Env, owner: string): RpcStub<ScheduleObject> =>
  getStub<ScheduleObject>(env.SCHEDULE, owner);
