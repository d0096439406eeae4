// The standard Worker, with routes that let a test change settings without a restart and list leases.
import { createAmbit } from "../../src/worker/index.ts";

const ambit = createAmbit();
let current = null;

/** Mocks the AI binding, which exists only on Cloudflare's network. */
const createAiBinding = (url) => ({
  run: (model, input, { signal, ...options }) =>
    fetch(url, { method: "POST", body: JSON.stringify({ ...input, binding: { model, options } }), signal }),
});

export class RunObject extends ambit.RunObject {
  constructor(ctx, env) {
    super(ctx, current ?? env);
  }
}

export class GateObject extends ambit.GateObject {
  constructor(ctx, env) {
    super(ctx, env);
    Object.defineProperty(this, "env", { get: () => current ?? env });
  }

  listLeases() {
    return this.ctx.storage.sql.exec("SELECT * FROM leases").toArray();
  }
}

export default {
  async fetch(request, env, ctx) {
    const { pathname } = new URL(request.url);
    if (pathname === "/test/leases") return Response.json(await env.GATE.getByName("gate").listLeases());
    if (pathname !== "/test/settings") return ambit.fetch(request, current ?? env, ctx);
    const { AI, ...variables } = await request.json();
    current = { ...env, ...variables, ...(AI && { AI: createAiBinding(AI) }) };
    return ambit.fetch(new Request(new URL("/healthz", request.url)), current, ctx);
  },
};
