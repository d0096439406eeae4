import { AmbitError, quoteForMessage } from "../../contract/errors.ts";
import type { Secrets } from "../../contract/request.ts";
import type { Run } from "../../contract/run.ts";
import { unwrapRpcResult } from "../../durable/rpc.ts";
import { getRunStub } from "../../durable/run/run-object.ts";
import { chooseModels } from "../../models/choose-models.ts";
import { createRedactionPattern, redact } from "../../policy/redaction.ts";
import { admitRun, assertReaderCanServe, type RunSpec } from "../../policy/run-spec.ts";
import { getSecretValues, validateSecrets } from "../../policy/secrets.ts";
import { getSettings, READER } from "../../policy/settings.ts";
import { computeSha256, createRandomId, encrypt } from "../../storage/crypto.ts";
import type { Caller } from "../auth/caller.ts";
import { prepareCallback } from "./callbacks.ts";
import { preparePreset } from "./presets.ts";
import { prepareProfile } from "./profiles.ts";
import type { DraftPreparer, RunDraft, StartRunOptions } from "./run-draft.ts";
import { findRun } from "./runs.ts";
import { prepareStrategy } from "./strategies.ts";

/** Applied in this order: a preset can name a strategy, a profile or a callback. */
const PREPARERS: DraftPreparer[] = [preparePreset, prepareStrategy, prepareProfile, prepareCallback];

async function getPreviousRun(caller: Caller, id: string): Promise<RunSpec["previous"]> {
  const run = await findRun(caller, id);
  if (!run) throw new AmbitError("not_found", `previousRun: no run has the id ${quoteForMessage(id)}.`);
  const { question, answer, sources } = run;
  return { question, answer, sources };
}

/** Serializes with sorted keys, so that a request's hash does not depend on key order. */
const toCanonicalJson = (value: unknown): string =>
  JSON.stringify(value, (_, each) => {
    const isObject = each && typeof each === "object" && !Array.isArray(each);
    return isObject ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each;
  });

export const deriveRunId = async (owner: string, idempotencyKey: string): Promise<string> =>
  `run_${(await computeSha256(toCanonicalJson([owner, idempotencyKey]))).slice(0, 32)}`;

type AdmittedRun = Pick<RunDraft, "attachments"> & { spec: RunSpec; secrets: Secrets };

/** Resolves and validates a request without starting a run. */
export async function admitRunRequest(caller: Caller, startOptions: StartRunOptions): Promise<AdmittedRun> {
  const { env, options, serviceOrigin } = caller;
  const settings = getSettings(env);
  const draft: RunDraft = {
    kind: startOptions.kind,
    request: { ...startOptions.request },
    attachments: { ...startOptions.attachments },
  };
  for (const prepare of PREPARERS) await prepare(caller, draft);
  const { kind, request, attachments } = draft;

  const spec = admitRun(kind, request, settings, serviceOrigin);
  spec.model = chooseModels(env, options.models, request.model).model?.id ?? READER;
  if (kind === "question" && spec.model === READER) assertReaderCanServe(spec, settings);
  if (request.previousRun) spec.previous = await getPreviousRun(caller, request.previousRun);
  return { spec, attachments, secrets: validateSecrets(request.secrets ?? {}, spec, settings) };
}

/** Starts a run. Every adapter and schedule calls this. */
export async function startRun(caller: Caller, startOptions: StartRunOptions): Promise<{ run: Run; isNew: boolean }> {
  const { env, owner } = caller;
  const settings = getSettings(env);
  const { spec, attachments, secrets } = await admitRunRequest(caller, startOptions);
  const values = getSecretValues(secrets);
  const { question, instructions } = spec;
  Object.assign(spec, redact({ question, instructions }, createRedactionPattern(values)));

  // The key determines the Durable Object, which serializes concurrent duplicates.
  const { kind, request, idempotencyKey } = startOptions;
  const id = idempotencyKey ? await deriveRunId(owner, idempotencyKey) : createRandomId("run");
  // Including the vault key prevents guessing a secret from the stored hash.
  const hashInput = [kind, request, values.length > 0 && settings.VAULT_KEY[0]];
  const requestHash = idempotencyKey ? await computeSha256(toCanonicalJson(hashInput)) : "";
  const encryptedSecrets = values.length > 0 ? await encrypt(settings, { secrets, typed: [] }) : undefined;
  const start = { id, owner, spec, requestHash, attachments, encryptedSecrets };
  const { run, isNew, link } = await unwrapRpcResult(getRunStub(env, id).start(start));
  return { run: { ...run, watchUrl: link && caller.serviceOrigin + link.path }, isNew };
}
