import type { z } from "zod";
import type { Permission } from "../../contract/request.ts";
import type { Outcome, StoredFile } from "../../contract/run.ts";
import type { Model } from "../../models/model.ts";
import type { WriteGate } from "../writes/write-gate.ts";
import type { BudgetTracker } from "./budget-tracker.ts";
import type { Evidence } from "./evidence.ts";
import type { VisibleText } from "./journal.ts";
import type { OriginThrottle } from "./origin-throttle.ts";
import type { ProtectedValues } from "./protected-values.ts";
import type { RefRegistry } from "./ref-registry.ts";
import type { BrowserAccess, Call, KeyValueStore, PauseController, RunInfo, RunStorage } from "./run-services.ts";

/** The `state` key that is set once the run's model has rejected an image. */
export const IMAGES_REJECTED_KEY = "blind";

/**
 * Everything that tools, runners and dispatch can use of a run, independent of the Workers runtime. Other code takes
 * only the members that it needs.
 */
export interface RunContext extends RunInfo, RunStorage, BrowserAccess, PauseController {
  /** For custom tools. Its keys never collide with those in `state`. */
  readonly memory: KeyValueStore;
  readonly budget: BudgetTracker;
  readonly evidence: Evidence;
  readonly throttle: OriginThrottle;
  readonly refs: RefRegistry;
  readonly secrets: ProtectedValues;
  readonly writes: WriteGate;
  readonly tools: ToolRegistry;
  /** Undefined when the run uses the reader. */
  readonly model?: Model;
  readonly planner?: Model;
  /** Adds `origin` to the run's `refused` list. */
  recordRefusedOrigin(origin: string): void;
}

/** The run's tools, by name. */
export type ToolRegistry = ReadonlyMap<string, Tool>;

export interface Tool<Input extends z.ZodType = z.ZodType> {
  name: string;
  /** Sent to the model, and billed, in every request. */
  description: string;
  input: Input;
  /** "model" marks the tools that end or pause a run, which API callers cannot use. */
  permission: Permission | "model";
  /** Charged to the run's budget before each call. */
  costMicros?: number;
  /** The tool calls a model, so it is offered only to API callers and strategies. */
  usesModel?: boolean;
  /** Throws a `ToolError` to fail. */
  execute(input: z.output<Input>, run: RunContext, call: Call): Promise<ToolOutput>;
}

export interface ToolOutput {
  text: string;
  data?: Record<string, unknown>;
  /** The page text inside `text`, which answers may then quote. */
  shown?: VisibleText[];
  image?: StoredFile;
  /** Ends the run, or the enclosing `act` call. */
  outcome?: Outcome;
}
