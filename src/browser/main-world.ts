import { ToolError } from "../contract/errors.ts";
import { ignoreToolError } from "./cdp.ts";
import type { Tab } from "./tab.ts";

// Lets the script's own timeout fire before the CDP command's.
const GRACE_MS = 1500;

/** Returns an expression that calls the bundle's `main` without defining a global. */
export const createMainCall = (bundle: string, args: unknown[]): string =>
  `(() => { ${bundle}\nreturn program.main(...${JSON.stringify(args)}); })()`;

/**
 * Runs the bundle's `main` in the page's main world, where page scripts can tamper with it and with its result. On
 * timeout the script is terminated and the page keeps running.
 */
export async function runInMainWorld(tab: Tab, bundle: string, args: unknown[], timeoutMs: number): Promise<unknown> {
  const params = { expression: createMainCall(bundle, args), awaitPromise: true, returnByValue: true };
  try {
    const { result, exceptionDetails } = await tab.guard(tab.send("Runtime.evaluate", params, timeoutMs + GRACE_MS));
    if (exceptionDetails)
      throw new ToolError("tool_failed", "The page's scripts prevented the injected script from running.");
    return result.value;
  } catch (error) {
    if (error instanceof ToolError && error.code === "timeout" && !tab.closeReason)
      await tab.send("Runtime.terminateExecution", undefined, GRACE_MS).catch(ignoreToolError);
    throw error;
  }
}
