import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { printStderr } from "./terminal.ts";

export const EXIT_CODES = { success: 0, failure: 1, usage: 2 } as const;

const CLEANUP_TIMEOUT_MS = 30_000;

const exitHandlers: (() => unknown)[] = [];
let exiting: Promise<never> | undefined;

export const isExiting = (): boolean => exiting !== undefined;

/** Registers a handler that runs before exit, including on Ctrl-C. Handlers run in reverse order. */
export function onExit(handler: () => unknown): void {
  exitHandlers.push(handler);
}

export function setExitCode(isSuccess: boolean): void {
  if (!isSuccess) process.exitCode = EXIT_CODES.failure;
}

function throwCleanupTimeout(): never {
  throw new Error(`Cleanup timed out after ${CLEANUP_TIMEOUT_MS} ms: the service did not respond.`);
}

async function cleanUpAndExit(code: number): Promise<never> {
  let failed = false;
  for (let handler = exitHandlers.pop(); handler; handler = exitHandlers.pop()) {
    try {
      await Promise.race([handler(), sleep(CLEANUP_TIMEOUT_MS).then(throwCleanupTimeout)]);
    } catch (error) {
      failed = true;
      printStderr(`error: ${(error as Error).message}`);
    }
  }
  // process.exit() discards output that is still buffered for a pipe.
  for (const stream of [process.stdout, process.stderr]) await new Promise((resolve) => stream.write("", resolve));
  return process.exit(code || (failed ? EXIT_CODES.failure : EXIT_CODES.success));
}

/** Only the first call takes effect: one Ctrl-C arrives twice, from the terminal and from npm. */
export function exit(code: number): Promise<never> {
  exiting ??= Promise.resolve(code).then(cleanUpAndExit);
  return exiting;
}

export function exitOnSignals(): void {
  const createSignalHandler = (signal: NodeJS.Signals) => (): void => void exit(128 + constants.signals[signal]);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, createSignalHandler(signal));
  // The parent process has exited, or the output pipe has closed.
  process.on("disconnect", createSignalHandler("SIGHUP"));
  for (const stream of [process.stdout, process.stderr]) stream.on("error", createSignalHandler("SIGPIPE"));
}
