import type { Limits } from "../../contract/request.ts";
import type { Usage } from "../../contract/run.ts";
import {
  findLargestReservation,
  getFullReservationMicros,
  type PriceFunction,
  type Reservation,
  type TokenCounts,
} from "../../policy/budget.ts";
import { RunEndedError } from "./run-ended-error.ts";

type CountedLimit = "steps" | "modelCalls" | "toolCalls" | "pages" | "costMicros";

/** The owner's daily quota, shared by concurrent runs. */
export interface DailyQuota {
  /** Reserves `micros`, or today's remaining quota if that is less. */
  reserve(micros: number): Promise<{ day: string; micros: number }>;
  adjust(day: string, micros: number): Promise<void>;
}

export type DailyReservation = Reservation & { day: string };

const createDailyQuotaError = (): RunEndedError =>
  new RunEndedError("limit_exceeded", "The DAILY_COST_MICROS quota is exhausted. It resets at 00:00 UTC.");

/** Enforces a run's limits: usage is charged here before it occurs. The journal stores the totals with each entry. */
export class BudgetTracker {
  readonly #usage: Usage;
  readonly #limits: Limits;
  readonly #dailyQuota: DailyQuota;

  constructor(usage: Usage, limits: Limits, dailyQuota: DailyQuota) {
    this.#usage = usage;
    this.#limits = limits;
    this.#dailyQuota = dailyQuota;
  }

  getRemaining(limit: CountedLimit): number {
    return Math.max(0, this.#limits[limit] - this.#usage[limit]);
  }

  /** Ends the run unless `amount` remains of the limit. */
  assertRemaining(limit: CountedLimit, amount = 1): void {
    if (amount <= this.getRemaining(limit)) return;
    const message = `The run reached limits.${limit} (${this.#limits[limit]}). Increase it to continue.`;
    throw new RunEndedError("limit_exceeded", message);
  }

  /** Adds `amount` to the usage, or ends the run if that would exceed the limit. */
  spend(limit: CountedLimit, amount = 1): void {
    this.assertRemaining(limit, amount);
    this.#usage[limit] += amount;
  }

  /** Reserves the maximum cost of a model call. A call whose result is never known stays charged at that amount. */
  async reserveModelCall(price: PriceFunction, maxInputTokens: number): Promise<DailyReservation> {
    this.assertRemaining("modelCalls");
    const affordable = findLargestReservation(price, maxInputTokens, this.getRemaining("costMicros"));
    if (!affordable) {
      const needed = `the next model call could cost ${getFullReservationMicros(price, maxInputTokens)}`;
      const remaining = `${this.getRemaining("costMicros")} of limits.costMicros (${this.#limits.costMicros}) remains`;
      const message = `The budget is exhausted: ${remaining}, and ${needed}. Increase it to continue.`;
      throw new RunEndedError("limit_exceeded", message);
    }
    const { day, micros } = await this.#dailyQuota.reserve(affordable.micros);
    const reservation = findLargestReservation(price, maxInputTokens, micros);
    const unused = micros - (reservation?.micros ?? 0);
    if (unused > 0) await this.#dailyQuota.adjust(day, -unused);
    if (!reservation) throw createDailyQuotaError();
    this.spend("modelCalls");
    this.spend("costMicros", reservation.micros);
    return { ...reservation, day };
  }

  /** Replaces a reservation with the actual cost. Only the daily quota is updated asynchronously. */
  async settleReservation(reserved: DailyReservation, costMicros: number, tokens?: TokenCounts): Promise<void> {
    this.#usage.costMicros += costMicros - reserved.micros;
    this.#usage.inputTokens += tokens?.input ?? 0;
    this.#usage.cachedInputTokens += tokens?.cacheRead ?? 0;
    this.#usage.outputTokens += tokens?.output ?? 0;
    if (costMicros !== reserved.micros) await this.#dailyQuota.adjust(reserved.day, costMicros - reserved.micros);
  }

  /** Charges a custom tool's fixed cost to the run and to the daily quota. */
  async chargeToolCost(micros: number): Promise<void> {
    this.assertRemaining("costMicros", micros);
    const reserved = await this.#dailyQuota.reserve(micros);
    if (reserved.micros === micros) return this.spend("costMicros", micros);
    await this.#dailyQuota.adjust(reserved.day, -reserved.micros);
    throw createDailyQuotaError();
  }
}
