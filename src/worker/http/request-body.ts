import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { createMiddleware } from "hono/factory";
import { AmbitError, createInvalidRequestError, getErrorMessage } from "../../contract/errors.ts";
import { MAX } from "../../contract/sizes.ts";
import type { AppEnv } from "./routing.ts";

const MAX_DRAINED_BYTES = 8 * 1024 * 1024;

export function limitBody(maxSize: number): MiddlewareHandler {
  return bodyLimit({
    maxSize,
    async onError(c) {
      // An unread body resets the connection, which can lose this response or the client's next request.
      if (Number(c.req.header("content-length")) <= maxSize + MAX_DRAINED_BYTES)
        await c.req.raw.body?.pipeTo(new WritableStream());
      throw new AmbitError("too_large", `The body is larger than ${maxSize} bytes. Reduce its size.`);
    },
  });
}

export function assertMaxDepth(body: unknown): void {
  for (const [field, value] of Object.entries(body ?? {})) {
    let level: unknown[] = [value];
    for (let depth = 0; level.length > 0; depth += 1) {
      if (depth > MAX.jsonDepth)
        throw createInvalidRequestError(`${field}: nested too deep. The maximum is ${MAX.jsonDepth} levels.`);
      level = level.flatMap((each) => (each && typeof each === "object" ? Object.values(each) : []));
    }
  }
}

function parseJsonBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message can quote the body, which may contain a secret.
    const position = /at position \d+[^)]*\)?/.exec(getErrorMessage(error))?.[0];
    throw createInvalidRequestError(
      `The body is not valid JSON${position ? ` (${position})` : ""}. Send a JSON object, in UTF-8.`,
    );
  }
}

/** Parses the body as JSON regardless of Content-Type, which `curl -d` sets to a form. An empty body is `{}`. */
export const readAsJson = createMiddleware<AppEnv>(async (c, next) => {
  if (c.req.method === "POST" || c.req.method === "PUT") {
    const body = (await c.req.raw.text()).trim() || "{}";
    const value = parseJsonBody(body);
    if (typeof value === "object") assertMaxDepth(value);
    c.req.raw = new Request(c.req.raw, { body });
    c.req.raw.headers.set("content-type", "application/json");
  }
  await next();
});
