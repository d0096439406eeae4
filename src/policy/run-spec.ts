import { AmbitError, rejectField } from "../contract/errors.ts";
import { findOriginsWithCredentials, URL_CREDENTIALS_MESSAGE } from "../contract/http.ts";
import type { BrowserOptions, JsonObject, Limits, Permission, ResumeRequest, RunRequest } from "../contract/request.ts";
import type { Run } from "../contract/run.ts";
import { assertEnforceable } from "./json-schema.ts";
import { filterConcreteOrigins, isOriginCovered, normalizeOrigins, parseTypedUrl, parseWebUrl } from "./origins.ts";
import { checkPageUrl, isForbidden, type Scope } from "./scope.ts";
import { READER, type Settings } from "./settings.ts";
import { listStrings } from "./templates.ts";
import { normalizeWriteRules } from "./writes/write-rules.ts";

/** A request after admission: normalized, within the service's limits, and with defaults applied. */
export interface RunSpec {
  kind: Run["kind"];
  question?: string;
  instructions?: string;
  strategy?: string;
  profile?: string;
  scope: Scope;
  startUrl?: string;
  permissions: Permission[];
  limits: Limits;
  model: string;
  outputSchema?: JsonObject;
  allowWrites: string[];
  browser: BrowserOptions;
  watch: NonNullable<RunRequest["watch"]>;
  labels: Record<string, string>;
  /** Whether the request had `secrets`. */
  hasSecrets?: boolean;
  /** The origin at which clients reach this service. */
  serviceOrigin: string;
  /** The result of the run named by `previousRun`. */
  previous?: Pick<Run, "question" | "answer" | "sources">;
}

const DEFAULT_LIMITS: Limits = {
  steps: 16,
  modelCalls: 16,
  toolCalls: 24,
  pages: 100,
  textBytes: 16_384,
  durationMs: 300_000,
  pauseMs: 600_000,
  costMicros: 300_000,
  idleMs: 300_000,
};
const NON_QUESTION_LIMITS: Limits = {
  ...DEFAULT_LIMITS,
  steps: 200,
  modelCalls: 200,
  toolCalls: 1000,
  pages: 1000,
  durationMs: 900_000,
};
const LIMIT_SETTINGS = {
  costMicros: "MAX_RUN_COST_MICROS",
  durationMs: "MAX_BROWSER_MS",
  pauseMs: "MAX_BROWSER_MS",
} as const;

export function admitLimits(kind: Run["kind"], requested: Partial<Limits>, settings: Settings): Limits {
  const limits = { ...(kind === "question" ? DEFAULT_LIMITS : NON_QUESTION_LIMITS), ...requested };
  for (const name of Object.keys(LIMIT_SETTINGS) as (keyof typeof LIMIT_SETTINGS)[]) {
    const setting = LIMIT_SETTINGS[name];
    const ceiling = settings[setting];
    if ((requested[name] ?? 0) > ceiling)
      rejectField(`limits.${name}`, `${requested[name]} exceeds this service's ${setting}. Use ${ceiling} or less.`);
    limits[name] = Math.min(limits[name], ceiling);
  }
  return limits;
}

const getForbiddenOrigins = (settings: Settings, serviceOrigin: string): string[] => [
  serviceOrigin,
  ...(settings.BROWSER_API_URL ? [new URL(settings.BROWSER_API_URL).origin] : []),
  ...settings.BROWSER_CDP_URL.map((url) => new URL(url.replace(/^ws/i, "http")).origin),
];

/** Normalizes a list of origins and checks it against ALLOWED_ORIGINS. */
export function admitOrigins(
  entries: readonly string[] | "all",
  field: string,
  settings: Settings,
  serviceOrigin: string,
): string[] {
  const origins = normalizeOrigins(entries, field);
  const ceiling = settings.ALLOWED_ORIGINS;
  const createError = (problem: string): AmbitError => new AmbitError("origin_refused", `${field}: ${problem}`);
  const outside = origins.find((each) => (ceiling.length > 0 || each === "all") && !isOriginCovered(ceiling, each));
  if (outside) {
    const allowed = ceiling.length > 0 ? `Choose from: ${ceiling.join(", ")}.` : "List the origins explicitly.";
    throw createError(`"${outside}" is outside this service's ALLOWED_ORIGINS. ${allowed}`);
  }
  const forbidden = getForbiddenOrigins(settings, serviceOrigin);
  const forbiddenOrigin = filterConcreteOrigins(origins).find((origin) => isForbidden({ forbidden }, origin));
  if (forbiddenOrigin) throw createError(`${forbiddenOrigin} belongs to ambit or its browser. Remove it.`);
  return origins;
}

function admitScope(request: RunRequest, settings: Settings, serviceOrigin: string): Scope {
  const origins = admitOrigins(request.origins ?? settings.ALLOWED_ORIGINS, "origins", settings, serviceOrigin);
  if (origins.length === 0)
    rejectField("origins", 'name the sites that the run may use, such as ["https://example.com"].');
  return {
    origins,
    resourceOrigins: admitOrigins(request.resourceOrigins ?? [], "resourceOrigins", settings, serviceOrigin),
    forbidden: getForbiddenOrigins(settings, serviceOrigin),
  };
}

/**
 * Rejects credentials in `startUrl`, and in a URL inside free text if `origins` covers it or is not known yet. A URL of
 * any other origin is not a login for this run: a question may ask about `http://user:password@proxy`.
 */
export function assertNoUrlCredentials(request: RunRequest & ResumeRequest, origins?: string[]): void {
  const { question, instructions, input, labels, message } = request;
  const isInScope = (href: string): boolean => {
    const url = parseWebUrl(href);
    return url !== undefined && (!origins || isOriginCovered(origins, url.origin));
  };
  const startUrl = parseTypedUrl(request.startUrl ?? "");
  const strings = listStrings({ question, instructions, input, labels, message });
  const path =
    startUrl?.username || startUrl?.password
      ? ["startUrl"]
      : strings.find(({ text }) => findOriginsWithCredentials(text).some(isInScope))?.path;
  if (path) rejectField(path.join("."), `${URL_CREDENTIALS_MESSAGE}.`);
}

function admitStartUrl(startUrl: string | undefined, scope: Scope): string | undefined {
  if (startUrl === undefined) return filterConcreteOrigins(scope.origins).map((origin) => `${origin}/`)[0];
  const decision = checkPageUrl(scope, parseTypedUrl(startUrl)?.href ?? startUrl);
  if (decision.kind === "deny") rejectField("startUrl", `${decision.message} Choose a page on one of the origins.`);
  return decision.url.href;
}

/** Returns the instruction that would give a reader run a model. */
export const describeModelFix = ({ MODEL }: Settings): string =>
  MODEL.toLowerCase() === READER
    ? "Set MODEL on the service"
    : 'Remove "model": "reader" from the request or its preset';

/** Rejects a question that the reader cannot serve, since it only searches and quotes. */
export function assertReaderCanServe({ permissions, outputSchema, startUrl }: RunSpec, settings: Settings): void {
  const fix = describeModelFix(settings);
  if (permissions.includes("act"))
    rejectField(
      "permissions",
      `"act" needs a model, and this run would use the reader, which only quotes pages. ${fix}, or set permissions to ["read"] to get quotes only. A session or a strategy can act without a model.`,
    );
  if (outputSchema) rejectField("outputSchema", `the reader only quotes, and cannot fill a schema. ${fix}.`);
  if (!startUrl) rejectField("startUrl", "required for the reader when origins has only wildcards.");
}

export function admitRun(kind: Run["kind"], request: RunRequest, settings: Settings, serviceOrigin: string): RunSpec {
  if (kind === "question" && !request.question) rejectField("question", "write a question or a task.");
  const permissions = [...new Set<Permission>(["read", ...(request.permissions ?? [])])];
  if (request.outputSchema) assertEnforceable(request.outputSchema, "outputSchema");
  const scope = admitScope(request, settings, serviceOrigin);
  assertNoUrlCredentials(request, [...scope.origins, ...scope.resourceOrigins]);
  return {
    kind,
    question: request.question,
    instructions: request.instructions,
    strategy: request.strategy,
    profile: request.profile,
    scope,
    startUrl: admitStartUrl(request.startUrl, scope),
    permissions,
    limits: admitLimits(kind, request.limits ?? {}, settings),
    model: request.model ?? settings.MODEL,
    outputSchema: request.outputSchema,
    allowWrites: normalizeWriteRules(request.allowWrites ?? []),
    browser: request.browser ?? {},
    watch: request.watch ?? "view",
    labels: request.labels ?? {},
    hasSecrets: Object.keys(request.secrets ?? {}).length > 0,
    serviceOrigin,
  };
}
