import { BudgetTracker } from "../../agent/core/budget-tracker.ts";
import { Evidence } from "../../agent/core/evidence.ts";
import { OriginThrottle } from "../../agent/core/origin-throttle.ts";
import { type ProtectedState, ProtectedValues } from "../../agent/core/protected-values.ts";
import { RefRegistry } from "../../agent/core/ref-registry.ts";
import type { RunContext } from "../../agent/core/run-context.ts";
import type { RunFiles } from "../../agent/core/run-services.ts";
import { createToolRegistry } from "../../agent/tools/index.ts";
import { WriteGate } from "../../agent/writes/write-gate.ts";
import { chooseModels, type Models } from "../../models/choose-models.ts";
import type { Settings } from "../../policy/settings.ts";
import { decrypt, encrypt } from "../../storage/crypto.ts";
import { FileStore } from "../../storage/file-store.ts";
import { getGateStub } from "../gate/gate-object.ts";
import { logFailure } from "../log.ts";
import type { BrowserManager } from "./browser-manager.ts";
import type { PauseManager } from "./pause-manager.ts";
import type { RunDependencies } from "./run-dependencies.ts";
import type { RunKv } from "./stored-types.ts";
import { createToolMemory } from "./tool-memory.ts";

const MAX_REFUSED_ORIGINS = 50;

interface RunContextDependencies
  extends RunDependencies<"env" | "options" | "settings" | "kv" | "record" | "journal" | "changes"> {
  storage: Pick<DurableObjectStorage, "kv">;
  signal: AbortSignal;
  getBrowserManager(): BrowserManager;
  getPauseManager(): PauseManager;
  onCredentialTyped(): Promise<void>;
}

function createFiles({ env, record, journal, signal }: RunContextDependencies, secrets: ProtectedValues): RunFiles {
  const store = new FileStore(env, record.owner);
  return {
    async save({ name, mediaType, bytes }) {
      signal.throwIfAborted();
      const file = FileStore.createMetadata(secrets.redact(name), mediaType, bytes.length);
      // Journaled first, so that erasing the run finds the file even after a crash.
      journal.append({ type: "file", file });
      await store.put(file, bytes);
      return file;
    },
    async load(id) {
      const stored = await store.get(id);
      return stored && { file: stored.file, bytes: await stored.body.bytes() };
    },
  };
}

function recordRefusedOrigin({ journal, signal }: RunContextDependencies, origin: string): void {
  if (signal.aborted) return;
  const { refused } = journal.state;
  const existing = refused.find((entry) => entry.origin === origin);
  if (existing) existing.count += 1;
  else if (refused.length < MAX_REFUSED_ORIGINS) {
    refused.push({ origin, count: 1 });
    journal.append({ type: "refused", origin });
  }
}

async function saveSecrets(dependencies: RunContextDependencies, values: ProtectedState): Promise<void> {
  const { settings, kv, record, signal, onCredentialTyped } = dependencies;
  // A capture never stores a typed password.
  if (record.spec.kind === "capture") return onCredentialTyped();
  // Without a key it stays in memory only, which suffices: a restart also loses the browser that it was typed into.
  const encrypted = settings.VAULT_KEY.length > 0 ? await encrypt(settings, values) : undefined;
  if (encrypted && !signal.aborted) kv.put("secrets", encrypted);
}

/** Restores the run's protected values. Nothing may execute or be displayed before this resolves. */
export async function loadSecrets(settings: Settings, kv: RunKv, secrets: ProtectedValues): Promise<void> {
  const encrypted = kv.get("secrets");
  if (encrypted) secrets.restore(await decrypt<ProtectedState>(settings, encrypted));
}

/** Implements the agent's RunContext with this object's storage, the GateObject and R2. */
export function createRunContext(dependencies: RunContextDependencies): RunContext {
  const { env, options, record, journal, storage, signal, getBrowserManager, getPauseManager } = dependencies;
  const { id, owner, spec } = record;
  const secrets = new ProtectedValues((values) => saveSecrets(dependencies, values));
  let models: Models | undefined;
  const getModels = (): Models => (models ??= chooseModels(env, options.models, spec.model));
  const context: Omit<RunContext, "writes"> = {
    id,
    spec,
    signal,
    journal,
    secrets,
    memory: createToolMemory(storage.kv),
    state: storage.kv,
    evidence: new Evidence(journal),
    files: createFiles(dependencies, secrets),
    throttle: new OriginThrottle(),
    refs: new RefRegistry(storage.kv),
    tools: createToolRegistry(options.tools),
    budget: new BudgetTracker(journal.state.usage, spec.limits, {
      reserve: (micros) => getGateStub(env).reserveSpend(owner, micros),
      // If the adjustment fails the whole reservation stays charged, so the limit is never exceeded.
      adjust: (day, micros) =>
        getGateStub(env).adjustSpend(owner, day, micros).catch(logFailure("adjusting the daily spend", id)),
    }),
    get model() {
      return getModels().model;
    },
    get planner() {
      return getModels().planner;
    },
    get openBrowser() {
      return getBrowserManager().browser;
    },
    getBrowser: () => getBrowserManager().open(),
    recordRefusedOrigin: (origin) => recordRefusedOrigin(dependencies, secrets.redact(origin)),
    pause: (...parameters) => getPauseManager().pause(...parameters),
    waitForControl: async () => void (await dependencies.changes.waitUntil(() => !getPauseManager().isUserInControl)),
  };
  return Object.assign(context, { writes: new WriteGate(context) });
}
