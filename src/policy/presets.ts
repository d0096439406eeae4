import { AmbitError, quoteForMessage } from "../contract/errors.ts";
import type { Limits, Preset, RunRequest, Secret, Secrets } from "../contract/request.ts";
import { ALL_ORIGINS, isOriginCovered, normalizeOrigins, parseTypedUrl } from "./origins.ts";
import { READER } from "./settings.ts";
import { matchesWriteRule, normalizeWriteRules } from "./writes/write-rules.ts";

const WATCH_MODES = ["none", "view", "interact"];

function rejectWidening(field: string, requested: unknown, allowed: readonly unknown[]): never {
  const fix = allowed.length > 0 ? `It allows: ${allowed.slice(0, 20).join(", ")}.` : "It allows none.";
  const problem = `${quoteForMessage(String(requested))} is not allowed by the preset, which a request can only narrow`;
  throw new AmbitError(/origins$/i.test(field) ? "origin_refused" : "invalid_request", `${field}: ${problem}. ${fix}`);
}

function assertAllowed(
  field: string,
  requested: readonly string[],
  allowed: readonly string[],
  isCovered: (allowed: readonly string[], entry: string) => boolean = (all, entry) => all.includes(entry),
): void {
  const outside = requested.find((entry) => !isCovered(allowed, entry));
  if (outside !== undefined) rejectWidening(field, outside, allowed);
}

/** Whether `rules` allow every write that `rule` allows. All must be normalized. */
function isRuleCovered(rules: readonly string[], rule: string): boolean {
  if (rules.includes(ALL_ORIGINS)) return true;
  const [method = "", url = ""] = rule.split(" ");
  if (!rule.endsWith("*")) return matchesWriteRule(rules, method, url);
  return rules.some((outer) => outer.endsWith("*") && rule.startsWith(outer.slice(0, -1)));
}

/** Denies capabilities that the preset does not grant. Bounds origins and limits only if the preset sets them. */
function assertNarrows(preset: Preset, request: RunRequest): void {
  const origins = normalizeOrigins(preset.origins ?? [], "origins");
  if (preset.origins)
    assertAllowed("origins", normalizeOrigins(request.origins ?? [], "origins"), origins, isOriginCovered);
  const field = "resourceOrigins";
  const loadable = [...origins, ...normalizeOrigins(preset[field] ?? [], field)];
  assertAllowed(field, normalizeOrigins(request[field] ?? [], field), loadable, isOriginCovered);
  assertAllowed("permissions", request.permissions ?? [], [...new Set(["read", ...(preset.permissions ?? [])])]);
  const writes = normalizeWriteRules(preset.allowWrites ?? []);
  assertAllowed("allowWrites", normalizeWriteRules(request.allowWrites ?? []), writes, isRuleCovered);
  for (const [name, maximum] of Object.entries(preset.limits ?? {})) {
    const requested = request.limits?.[name as keyof Limits] ?? 0;
    if (requested > maximum) rejectWidening(`limits.${name}`, requested, [`up to ${maximum}`]);
  }
  const watchable = WATCH_MODES.slice(0, WATCH_MODES.indexOf(preset.watch ?? "view") + 1);
  if (request.watch) assertAllowed("watch", [request.watch], watchable);
  if (request.model && preset.model) assertAllowed("model", [request.model], [preset.model, READER]);
  // A profile adds a login, and a strategy adds its own permissions and write rules.
  for (const field of ["profile", "strategy"] as const) {
    const [requested, allowed] = [request[field], preset[field]];
    if (requested) assertAllowed(field, [requested], allowed ? [allowed] : []);
  }
  if (preset.dryRun && request.dryRun === false) rejectWidening("dryRun", false, [true]);
}

/** Intersects each secret's origins with `origins`, and drops secrets that have none left. */
function restrictSecrets(secrets: Secrets, origins: string[]): Secrets {
  const restricted = Object.entries(secrets).map(([name, secret]): [string, Secret] => {
    const own = normalizeOrigins(secret.origins, `secrets.${name}.origins`);
    const isShared = (origin: string): boolean => isOriginCovered(own, origin) && isOriginCovered(origins, origin);
    return [name, { ...secret, origins: [...new Set([...own, ...origins])].filter(isShared) }];
  });
  return Object.fromEntries(restricted.filter(([, secret]) => secret.origins.length > 0));
}

/** Merges `preset` into `request`. A request that exceeds the preset is rejected, never clamped. */
export function applyPreset(preset: Preset, request: RunRequest): RunRequest {
  assertNarrows(preset, request);
  const origins = request.origins && normalizeOrigins(request.origins, "origins");
  const start = preset.startUrl && parseTypedUrl(preset.startUrl);
  const isStartUrlExcluded = origins && start && !isOriginCovered(origins, start.origin);
  const secrets = preset.secrets && origins ? restrictSecrets(preset.secrets, origins) : preset.secrets;
  const mergeFields = <Fields extends object>(saved?: Fields, requested?: Fields): Fields | undefined =>
    saved && requested ? { ...saved, ...requested } : (requested ?? saved);
  return {
    ...preset,
    // A field that an adapter passes as undefined must not override the preset's value.
    ...Object.fromEntries(Object.entries(request).filter(([, value]) => value !== undefined)),
    startUrl: request.startUrl ?? (isStartUrlExcluded ? undefined : preset.startUrl),
    instructions: [preset.instructions, request.instructions].filter(Boolean).join("\n\n") || undefined,
    limits: mergeFields(preset.limits, request.limits),
    browser: mergeFields(preset.browser, request.browser),
    labels: mergeFields(preset.labels, request.labels),
    input: mergeFields(preset.input, request.input),
    secrets: mergeFields(secrets, request.secrets),
  };
}
