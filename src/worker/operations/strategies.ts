import { z } from "zod";
import { createToolRegistry } from "../../agent/tools/index.ts";
import { createInvalidRequestError, quoteForMessage } from "../../contract/errors.ts";
import type { Strategy } from "../../contract/strategy.ts";
import { unwrapRpcResult } from "../../durable/rpc.ts";
import { getRunStub } from "../../durable/run/run-object.ts";
import { chooseModels } from "../../models/choose-models.ts";
import { assertOriginsCovered, normalizeOrigins } from "../../policy/origins.ts";
import { admitOrigins, describeModelFix } from "../../policy/run-spec.ts";
import { getSettings } from "../../policy/settings.ts";
import { admitInput, assertRunnable, findModelStep, getRequiredPermissions } from "../../policy/strategy-rules.ts";
import { normalizeWriteRules } from "../../policy/writes/write-rules.ts";
import { SavedItemStore } from "../../storage/saved-item-store.ts";
import type { Caller } from "../auth/caller.ts";
import type { RunDraft } from "./run-draft.ts";

export function admitStrategy({ env, options, serviceOrigin }: Caller, { ...strategy }: Strategy): Strategy {
  assertRunnable(strategy, createToolRegistry(options.tools));
  for (const field of ["origins", "resourceOrigins"] as const)
    strategy[field] &&= admitOrigins(strategy[field], field, getSettings(env), serviceOrigin);
  strategy.allowWrites &&= normalizeWriteRules(strategy.allowWrites);
  return strategy;
}

/** Converts a request that names a strategy into a strategy run, which stores a snapshot of the strategy. */
export async function prepareStrategy({ env, options, owner }: Caller, draft: RunDraft): Promise<void> {
  const { request } = draft;
  if (!request.strategy) {
    const strategyField = (["input", "dryRun"] as const).find((field) => request[field] !== undefined);
    if (strategyField)
      throw createInvalidRequestError(
        `${strategyField}: valid only with "strategy". Set "strategy" or remove this field.`,
      );
    return;
  }
  if (request.question) throw createInvalidRequestError('question: set either "question" or "strategy", not both.');
  if (request.allowWrites?.length)
    throw createInvalidRequestError('allowWrites: not allowed with "strategy". Move the rules into the strategy.');
  const strategy = await new SavedItemStore<Strategy>(env, owner, "strategy").get(request.strategy);
  const tools = createToolRegistry(options.tools);
  // A custom tool may have been removed since the strategy was saved.
  assertRunnable(strategy, tools);
  if (request.dryRun && !strategy.steps.some((step) => step.commit))
    throw createInvalidRequestError(
      `dryRun: strategy ${quoteForMessage(request.strategy)} has no commit step to stop before, so every step would run. Add "commit": true to the step that performs the final action, or remove dryRun.`,
    );
  const modelStep = findModelStep(strategy, tools);
  if (modelStep && !chooseModels(env, options.models, request.model).model)
    throw createInvalidRequestError(
      `model: ${z.core.toDotPath(modelStep.path)} of strategy ${quoteForMessage(request.strategy)} calls ${modelStep.step.tool}, which needs a model. ${describeModelFix(getSettings(env))}.`,
    );
  const input = admitInput(strategy, request.input ?? {}, Object.keys(request.secrets ?? {}), tools);
  const strategyOrigins = normalizeOrigins(strategy.origins ?? [], "origins");
  if (strategyOrigins.length > 0) {
    assertOriginsCovered("origins", request.origins, "strategy", strategyOrigins);
    request.origins ??= strategyOrigins;
  }
  if (strategy.resourceOrigins?.length) request.resourceOrigins ??= strategy.resourceOrigins;
  request.allowWrites = strategy.allowWrites;
  request.permissions = [...(request.permissions ?? []), ...getRequiredPermissions(strategy, tools)];
  draft.kind = "strategy";
  draft.attachments.strategy = { strategy, input, dryRun: request.dryRun === true };
}

export function createStrategyDraft({ env, owner }: Caller, runId: string): Promise<Strategy> {
  return unwrapRpcResult(getRunStub(env, runId).draftStrategy(owner));
}
