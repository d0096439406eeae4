import type { Tool } from "../agent/tools/tool.ts";
import type { BrowserProviders } from "../browser/providers/index.ts";
import type { RunEvent } from "../contract/events.ts";
import type { ModelProviders } from "../models/providers.ts";
import type { StorageBindings } from "../storage/database.ts";

/** The Worker's bindings. Read its variables with `getSettings`. */
export interface Env extends StorageBindings {
  RUN: DurableObjectNamespace;
  GATE: DurableObjectNamespace;
  PROFILE: DurableObjectNamespace;
  SCHEDULE: DurableObjectNamespace;
}

/** The extensions that a custom Worker passes to `createAmbit`. */
export interface AmbitOptions {
  tools?: Tool[];
  /** Keyed by the provider name in MODEL. */
  models?: ModelProviders;
  /** Keyed by the name in BROWSER_PROVIDER. */
  browsers?: BrowserProviders;
  /** Called with every event of every run. A failure is logged, and the run continues. */
  onEvent?(event: RunEvent, run: { id: string; owner: string; env: Env }): void | Promise<void>;
}
