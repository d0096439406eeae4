import { CdpError, ignoreToolError } from "../../../browser/cdp.ts";
import EVALUATE from "../../../browser/generated/evaluate.txt";
import { runInMainWorld } from "../../../browser/main-world.ts";
import type { EvaluationResult } from "../../../browser/page/files/api.ts";
import type { Tab } from "../../../browser/tab.ts";
import { ToolError } from "../../../contract/errors.ts";
import { fileInputs } from "../../../contract/tools/files.ts";
import { parseWebUrl } from "../../../policy/origins.ts";
import { truncateToBytes } from "../../../policy/text.ts";
import { currentPage } from "../../core/navigation.ts";
import { getTextBudgetBytes } from "../page-text.ts";
import { defineTool } from "../tool.ts";

const TIMEOUT_MS = 10_000;
const MAX_VALUE_CHARS = 262_144;

const READ_ONLY_TIMEOUT_MS = 1000;
// Throws on a value that only the full evaluator can serialize, such as an element or a promise.
const SERIALIZE_PLAIN_VALUE = `(value) => JSON.stringify(typeof value === "function" ? value() : value, (_, item) => {
  if (Object(item) === item && !Array.isArray(item) && Object.getPrototypeOf(item) !== Object.prototype) throw 0;
  return item;
}).slice(0, ${MAX_VALUE_CHARS})`;

/** Evaluates an expression in V8's mode that aborts before any side effect. Returns undefined if it did not finish. */
async function evaluateReadOnly(tab: Tab, script: string): Promise<EvaluationResult | undefined> {
  const expression = `(${SERIALIZE_PLAIN_VALUE})((${script.replace(/;$/, "")}\n))`;
  const params = { expression, throwOnSideEffect: true, timeout: READ_ONLY_TIMEOUT_MS };
  const reply = await tab.guard(tab.send("Runtime.evaluate", params, TIMEOUT_MS)).catch(ignoreToolError);
  const json: unknown = reply?.exceptionDetails ? undefined : reply?.result.value;
  return typeof json === "string" && json.length < MAX_VALUE_CHARS ? { json } : undefined;
}

async function evaluateScript(tab: Tab, script: string): Promise<EvaluationResult> {
  try {
    return (await runInMainWorld(tab, EVALUATE, [script, MAX_VALUE_CHARS, TIMEOUT_MS], TIMEOUT_MS)) as EvaluationResult;
  } catch (error) {
    if (error instanceof ToolError && error.code === "timeout" && !tab.closeReason) return { errorKind: "timeout" };
    if (error instanceof CdpError) throw new ToolError("interrupted", "The page navigated before the script finished.");
    throw error;
  }
}

export const evaluate = defineTool({
  name: "evaluate",
  description: "Run JavaScript in this page and return its value, which cannot be cited.",
  input: fileInputs.evaluate,
  permission: "evaluate",
  async execute({ script }, run, call) {
    // A script can return a value in an encoding that redaction does not recognize.
    if (call.by === "model" && run.secrets.hasValues)
      throw new ToolError("protected_field", "evaluate is disabled because a script could read a protected value.");
    const tab = await currentPage(run);
    await tab.getMainFrame();
    // `Evidence` trusts no later text from the origin where a model's script ran, unless the script was read-only.
    const origin = parseWebUrl(tab.url)?.origin;
    const readOnlyResult = call.by === "model" ? await evaluateReadOnly(tab, script) : undefined;
    const effect = call.by === "model" && { origin, readOnly: readOnlyResult !== undefined };
    const { json = "null", errorKind, message } = readOnlyResult ?? (await evaluateScript(tab, script));
    if (errorKind === "timeout")
      throw new ToolError("timeout", `The script did not finish within ${TIMEOUT_MS / 1000} seconds.`);
    if (errorKind === "thrown") throw new ToolError("tool_failed", `The script threw ${message}`);
    if (errorKind) {
      const message = `The script ran, but its value is over ${MAX_VALUE_CHARS} characters. Return less.`;
      throw new ToolError("limit_exceeded", message);
    }
    // Waits for the script's effects, such as a write or a navigation, so that they belong to this call.
    await tab.look("getPageInfo");
    const value = run.secrets.redactData(JSON.parse(json));
    const serialized = JSON.stringify(value);
    const text = truncateToBytes(serialized, getTextBudgetBytes(run));
    return { text: text === serialized ? text : `${text}\n[The value is truncated.]`, data: { value, ...effect } };
  },
});
