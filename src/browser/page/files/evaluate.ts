// Runs in the page's main world, separately from the in-page script.
import type { EvaluationResult } from "./api.ts";

const MAX_MESSAGE_CHARS = 1000;

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

function tryCreate<Value>(make: () => Value): Value | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}

/** The script can be an expression, statements whose last one gives the value, or a function body. */
function compile(script: string): () => unknown {
  const expression = tryCreate(() => new AsyncFunction(`return (${script.replace(/;$/, "")}\n)`));
  if (expression) return () => expression();
  // A class static block rejects `return` and `await` as eval does. This one is only parsed, never run.
  const isPlain = tryCreate(() => new Function(`(class { static { ${script}\n} })`));
  const statements = isPlain ? new Function("return eval(arguments[0])") : new AsyncFunction(script);
  return () => statements(script);
}

function toSerializable(_: string, value: unknown): unknown {
  if (typeof value === "bigint" || value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Node) return value instanceof Element ? value.outerHTML : value.textContent;
  if (value instanceof Map) return Object.fromEntries(value);
  return value instanceof Set || value instanceof NodeList || value instanceof HTMLCollection ? [...value] : value;
}

async function evaluate(script: string, maxChars: number): Promise<EvaluationResult> {
  try {
    const result = await compile(script)();
    const json = JSON.stringify(typeof result === "function" ? await result() : result, toSerializable) ?? "null";
    return json.length > maxChars ? { errorKind: "too_large" } : { json };
  } catch (error) {
    return { errorKind: "thrown", message: String(error).slice(0, MAX_MESSAGE_CHARS) };
  }
}

export function main(script: string, maxChars: number, timeoutMs: number): Promise<EvaluationResult> {
  const timeout = new Promise<EvaluationResult>((resolve) => setTimeout(resolve, timeoutMs, { errorKind: "timeout" }));
  return Promise.race([evaluate(script, maxChars), timeout]);
}
