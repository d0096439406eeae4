import { AmbitError } from "../../contract/errors.ts";
import type { Preset, RunRequest } from "../../contract/request.ts";
import { chooseModels } from "../../models/choose-models.ts";
import { assertEnforceable } from "../../policy/json-schema.ts";
import { ALL_ORIGINS, normalizeOrigins } from "../../policy/origins.ts";
import { applyPreset } from "../../policy/presets.ts";
import { admitLimits, admitOrigins, admitRun, assertNoUrlCredentials } from "../../policy/run-spec.ts";
import { validateSecrets } from "../../policy/secrets.ts";
import { getSettings } from "../../policy/settings.ts";
import { normalizeWriteRules } from "../../policy/writes/write-rules.ts";
import { SavedItemStore } from "../../storage/saved-item-store.ts";
import { decryptRequest, encryptRequest, type SavedRequest } from "../../storage/saved-request.ts";
import type { Caller } from "../auth/caller.ts";
import { assertValidCallbackUrl } from "./callbacks.ts";
import type { RunDraft } from "./run-draft.ts";

/** Returns the request with its origins and write rules normalized. */
export function normalizeRequest({ ...request }: RunRequest): RunRequest {
  for (const field of ["origins", "resourceOrigins", "allowWrites"] as const) {
    const entries = request[field];
    if (entries && entries !== ALL_ORIGINS)
      request[field] = field === "allowWrites" ? normalizeWriteRules(entries) : normalizeOrigins(entries, field);
  }
  return request;
}

/** Validates a preset as far as is possible without a request, and returns its stored form. */
export function admitPreset({ env, options, serviceOrigin }: Caller, preset: Preset): Promise<SavedRequest> {
  const settings = getSettings(env);
  if (preset.origins) {
    validateSecrets(preset.secrets ?? {}, admitRun("session", preset, settings, serviceOrigin), settings);
  } else {
    assertNoUrlCredentials(preset);
    admitOrigins(preset.resourceOrigins ?? [], "resourceOrigins", settings, serviceOrigin);
    admitLimits("session", preset.limits ?? {}, settings);
    if (preset.outputSchema) assertEnforceable(preset.outputSchema, "outputSchema");
  }
  if (preset.model) chooseModels(env, options.models, preset.model);
  if (preset.callbackUrl) assertValidCallbackUrl(preset.callbackUrl, settings);
  return encryptRequest(settings, normalizeRequest(preset));
}

export async function preparePreset({ env, owner }: Caller, draft: RunDraft): Promise<void> {
  if (!draft.request.preset) return;
  const store = new SavedItemStore<SavedRequest>(env, owner, "preset");
  const saved = await store.get(draft.request.preset).catch((error) => {
    throw error instanceof AmbitError ? new AmbitError(error.code, `preset: ${error.message}`) : error;
  });
  const preset: Preset = await decryptRequest(getSettings(env), saved);
  const { question, strategy, input, dryRun, ...sessionFields } = preset;
  draft.request = applyPreset(draft.kind === "session" ? sessionFields : preset, draft.request);
}
