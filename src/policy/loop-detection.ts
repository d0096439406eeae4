/** One step of a run. Equal signatures mean that the same calls returned the same results. */
export interface StepAttempt {
  signature: string;
  failed: boolean;
}

export type ProgressState = "fine" | "stuck" | "loop_detected" | "too_many_failures";

// Large enough to detect a cycle of three steps.
const WINDOW_SIZE = 15;
const REPEATS_TO_WARN = 3;
const REPEATS_TO_END = 5;
const FAILURES_TO_WARN = 3;
const FAILURES_TO_END = 6;

export function classifyProgress(attempts: readonly StepAttempt[]): ProgressState {
  const last = attempts.at(-1);
  const recent = attempts.slice(-WINDOW_SIZE);
  const repeatCount = recent.filter((attempt) => attempt.signature === last?.signature).length;
  // One step may repeat between new steps without being a loop, as "back" does between the items of a list.
  const previous = recent.at(-2);
  const previousRecurs = recent.filter((attempt) => attempt.signature === previous?.signature).length > 1;
  const failureCount = attempts.length - 1 - attempts.findLastIndex((attempt) => !attempt.failed);
  if (repeatCount >= REPEATS_TO_END && previousRecurs) return "loop_detected";
  if (failureCount >= FAILURES_TO_END) return "too_many_failures";
  return (repeatCount >= REPEATS_TO_WARN && previousRecurs) || failureCount >= FAILURES_TO_WARN ? "stuck" : "fine";
}
