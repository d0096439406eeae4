import { createToolRegistry } from "../agent/tools/index.ts";
import type { AmbitOptions, Env } from "../durable/env.ts";
import { GateObject, getGateStub, rotateVaultKey } from "../durable/gate/gate-object.ts";
import { ProfileObject } from "../durable/profile/profile-object.ts";
import { RunObject } from "../durable/run/run-object.ts";
import { ScheduleObject, type ScheduleObjectOptions } from "../durable/schedule/schedule-object.ts";
import { deleteExpiredUploads } from "../storage/file-store.ts";
import { createApp } from "./app.ts";
import { chatChannels } from "./chat/hooks.ts";
import { callbackChannel } from "./operations/callbacks.ts";
import { armSchedules, startScheduled } from "./operations/schedules.ts";

export { currentPage } from "../agent/core/navigation.ts";
export type { RunContext } from "../agent/core/run-context.ts";
export { defineTool, type Tool, type ToolOutput } from "../agent/tools/tool.ts";
export type { BrowserProvider, BrowserProviderFactory } from "../browser/providers/provider.ts";
export { BrowserUnavailable } from "../browser/providers/provider.ts";
export { connectTo } from "../browser/providers/socket.ts";
export { ToolError } from "../contract/errors.ts";
export type { ModelProvider } from "../models/model.ts";
export type { AmbitOptions, Env };

type ObjectClass = new (ctx: DurableObjectState, env: Env) => DurableObject;
type UnboundObjectClass = new (ctx: DurableObjectState, env: Env, dependencies: ScheduleObjectOptions) => object;

/** The Worker's handlers, and the Durable Object classes that it must export. */
export interface Ambit {
  fetch(request: Request, env: Env, ctx: ExecutionContext): Response | Promise<Response>;
  scheduled(controller: ScheduledController, env: Env): Promise<void>;
  RunObject: ObjectClass;
  GateObject: ObjectClass;
  ProfileObject: ObjectClass;
  ScheduleObject: ObjectClass;
}

export function createAmbit(options: AmbitOptions = {}): Ambit {
  // Validates custom tool names at startup instead of during the first run.
  createToolRegistry(options.tools);
  const dependencies: ScheduleObjectOptions = {
    ...options,
    deliveryChannels: { callback: callbackChannel, ...chatChannels },
    startScheduled,
  };
  const bindDependencies = (Base: UnboundObjectClass): ObjectClass =>
    class extends Base {
      constructor(ctx: DurableObjectState, env: Env) {
        super(ctx, env, dependencies);
      }
    } as ObjectClass;
  return {
    fetch: createApp(options).fetch,
    async scheduled(_, env) {
      await Promise.all([getGateStub(env).sweep(), deleteExpiredUploads(env), armSchedules(env), rotateVaultKey(env)]);
    },
    RunObject: bindDependencies(RunObject),
    GateObject: bindDependencies(GateObject),
    ProfileObject: bindDependencies(ProfileObject),
    ScheduleObject: bindDependencies(ScheduleObject),
  };
}
