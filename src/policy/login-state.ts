import { AmbitError, createInvalidRequestError, quoteForMessage, rejectField } from "../contract/errors.ts";
import type { Cookie, OriginStorage, Profile, ProfileSettings, StorageState } from "../contract/profile.ts";
import { isOriginCovered, parseOrigin, parseWebUrl } from "./origins.ts";
import { getByteLength, truncateWithEllipsis } from "./text.ts";

/** The cookies and storage that a browser needs to be signed in. */
export type Login = Pick<StorageState, "cookies" | "origins">;

/** An exported login must fit in a request body to be imported again. */
export const MAX_LOGIN_BYTES = 1_000_000;
const MAX_COOKIES = 1000;
const MAX_OMISSIONS = 50;

export const EMPTY_LOGIN: Login = { cookies: [], origins: [] };

const STORAGE_AREAS = ["localStorage", "sessionStorage", "indexedDB"] as const;
type StorageArea = (typeof STORAGE_AREAS)[number];

/** One cookie, Web Storage item or IndexedDB database. */
type LoginEntry =
  | { area: "cookies"; data: Cookie; origin?: undefined }
  | { area: StorageArea; data: NonNullable<OriginStorage[StorageArea]>[number]; origin: string };

const listEntries = ({ cookies, origins }: Login): LoginEntry[] => [
  ...cookies.map((data): LoginEntry => ({ area: "cookies", data })),
  ...origins.flatMap((storage) =>
    STORAGE_AREAS.flatMap((area) =>
      (storage[area] ?? []).map((data): LoginEntry => ({ area, data, origin: storage.origin })),
    ),
  ),
];

function createLogin(entries: LoginEntry[]): Login {
  const origins = [...Map.groupBy(entries, ({ origin }) => origin)].flatMap(([origin, originEntries]) => {
    const groups = [...Map.groupBy(originEntries, ({ area }) => area)];
    const areas = groups.map(([area, group]) => [area, group.map(({ data }) => data)]);
    return origin === undefined ? [] : { origin, localStorage: [], ...Object.fromEntries(areas) };
  });
  return { cookies: entries.flatMap(({ area, data }) => (area === "cookies" ? data : [])), origins };
}

const getEntryKey = ({ area, data, origin }: LoginEntry): string =>
  JSON.stringify([area, data.name, area === "cookies" ? [data.domain, data.path, data.partitionKey] : origin]);

export const describeCookie = ({ name, domain }: Cookie): string => `Cookie ${quoteForMessage(name)} of ${domain}`;

const describeEntry = ({ area, data, origin }: LoginEntry): string =>
  area === "cookies" ? describeCookie(data) : `${area} ${quoteForMessage(data.name)} of ${origin}`;

const hasExpired = ({ area, data }: LoginEntry, now: number): boolean =>
  area === "cookies" && data.expires !== -1 && data.expires * 1000 <= now;

/** Cookies are not scoped by scheme or port, so only hosts are compared. */
function isSentTo(origins: readonly string[], cookie: Cookie): boolean {
  const domain = cookie.domain.toLowerCase().replace(/^\./, "");
  return origins.map(parseOrigin).some(({ host, wildcard }) => {
    const isShared = cookie.domain.startsWith(".") && `.${host}`.endsWith(`.${domain}`);
    return isShared || (wildcard ? domain.endsWith(`.${host}`) : domain === host);
  });
}

function isInOrigins(origins: readonly string[], entry: LoginEntry): boolean {
  if (entry.area === "cookies") return isSentTo(origins, entry.data);
  return parseWebUrl(entry.origin) !== undefined && isOriginCovered(origins, entry.origin);
}

type FilteredLogin = { login: Login; omissions: string[] };
type MergedLogin = { login: Login; hasDeletions: boolean };

/** Returns the part of `login` that a profile for `origins` can store, and a message for each omitted entry. */
export function filterLogin(login: Login, origins: readonly string[], now: number): FilteredLogin {
  const omissions: string[] = [];
  const omit = (entry: LoginEntry, reason: string): void => void omissions.push(`${describeEntry(entry)}: ${reason}.`);
  const normalizeOrigin = (origin: string): string => parseWebUrl(origin)?.origin ?? origin;
  const normalizedOrigins = login.origins.map((each) => ({ ...each, origin: normalizeOrigin(each.origin) }));
  const retainedEntries = new Map<string, LoginEntry>();
  for (const entry of listEntries({ ...login, origins: normalizedOrigins })) {
    if (!isInOrigins(origins, entry)) omit(entry, "it is outside the profile's origins");
    else if (hasExpired(entry, now)) omit(entry, "it has expired");
    else retainedEntries.set(getEntryKey(entry), entry);
  }
  // Cookies first, then by ascending size: tokens are small, and caches are large.
  const sortedEntries = [...retainedEntries]
    .map(([key, entry]) => ({ key, entry, bytes: getByteLength(JSON.stringify(entry)) }))
    .sort((a, b) => Number(b.entry.area === "cookies") - Number(a.entry.area === "cookies") || a.bytes - b.bytes);
  let remainingBytes = MAX_LOGIN_BYTES;
  for (const [index, { key, entry, bytes }] of sortedEntries.entries()) {
    const exceedsCookieLimit = entry.area === "cookies" && index >= MAX_COOKIES;
    const limit = exceedsCookieLimit ? `${MAX_COOKIES} cookies` : `${MAX_LOGIN_BYTES} bytes`;
    if (bytes <= remainingBytes && !exceedsCookieLimit) remainingBytes -= bytes;
    else if (retainedEntries.delete(key)) omit(entry, `a profile holds at most ${limit}`);
  }
  return { login: createLogin([...retainedEntries.values()]), omissions };
}

/** Returns a message for each field of an imported state that profiles do not support, such as passkeys. */
export function describeUnknownFields({ cookies: _, userAgent: __, origins, ...rest }: StorageState): string[] {
  const isKnown = (field: string): boolean => field === "origin" || STORAGE_AREAS.includes(field as StorageArea);
  const originFields = origins.flatMap((each) =>
    Object.keys(each).flatMap((field) => (isKnown(field) ? [] : `${quoteForMessage(field)} of ${each.origin}`)),
  );
  const fields = [...Object.keys(rest).map(quoteForMessage), ...originFields];
  return fields.map((field) => `${field}: profiles do not store this field.`);
}

/** Deduplicates `lines`, and limits their number and length. */
export function summarizeOmissions(lines: string[]): string[] {
  const uniqueLines = [...new Set(lines)];
  const overflowLine = uniqueLines.length > MAX_OMISSIONS ? [`And ${uniqueLines.length - MAX_OMISSIONS} more.`] : [];
  return [...uniqueLines.slice(0, MAX_OMISSIONS).map((line) => truncateWithEllipsis(line, 400)), ...overflowLine];
}

/** Signing out may empty an entry instead of deleting it. */
function isBlank({ data }: LoginEntry): boolean {
  if ("stores" in data) return data.stores.every(({ records }) => records.length === 0);
  return ["", '""', "null", "deleted"].includes(data.value);
}

/** A validated `PUT /v1/profiles/:name`. */
export interface ProfileUpdate {
  settings: ProfileSettings;
  state?: StorageState;
  force?: boolean;
}

/** The entries that a browser could use on `origins`. */
const listUsableEntries = (login: Login, origins: readonly string[], now: number): LoginEntry[] =>
  listEntries(filterLogin(login, origins, now).login).filter((entry) => !isBlank(entry));

/**
 * Throws if `update` imports something that is not a login, or would discard `workingLogin` without `force`.
 * `workingLogin` is empty for a profile that is new or known to be signed out.
 */
export function assertSafeUpdate(
  { settings: { origins }, state, force }: ProfileUpdate,
  workingLogin: Login,
  previousOrigins: readonly string[],
  now: number,
): void {
  if (state && listEntries(state).length === 0) {
    // Playwright writes `credentials`, which may be all that a genuine state holds.
    const field = Object.keys(state).find((key) => !["cookies", "origins", "userAgent", "credentials"].includes(key));
    const expected = 'expected a Playwright storage state with "cookies" or "origins"';
    if (field !== undefined) rejectField("storageState", `${expected}, got an object with ${quoteForMessage(field)}.`);
  }
  if (force) return;
  const createConflict = (reason: string): AmbitError =>
    new AmbitError("conflict", `${reason} This would discard the saved login. Set force to apply it anyway.`);
  const currentEntries = listUsableEntries(workingLogin, previousOrigins, now);
  if (!state) {
    const excluded = currentEntries.find((entry) => !isInOrigins(origins, entry));
    if (excluded) throw createConflict(`origins: ${describeEntry(excluded)} is outside ${origins.join(", ")}.`);
    return;
  }
  const importedKeys = new Set(listUsableEntries(state, origins, now).map(getEntryKey));
  if (importedKeys.size === 0) {
    const reason = `storageState: it holds no unexpired cookie and no storage for ${origins.join(", ")}.`;
    if (currentEntries.length > 0) throw createConflict(reason);
    throw createInvalidRequestError(`${reason} Check origins and the file.`);
  }
  // A newer login for a site reuses some of its cookie names or storage keys. Another site's on the same host does not.
  for (const origin of previousOrigins) {
    const entries = currentEntries.filter((entry) => isInOrigins([origin], entry));
    if (!entries[0] || entries.some((entry) => importedKeys.has(getEntryKey(entry)))) continue;
    const example = describeEntry(entries[0]);
    throw createConflict(`storageState: it has none of the entries saved for ${origin}, such as ${example}.`);
  }
}

/** When the last cookie expires, in Unix milliseconds. Infinity for a login with a session cookie or with no cookie. */
export const getLoginExpiry = ({ cookies }: Login): number =>
  cookies.length === 0
    ? Infinity
    : Math.max(...cookies.map(({ expires }) => (expires === -1 ? Infinity : expires * 1000)));

/**
 * Returns what is safe to save while it is unknown whether the browser is still signed in: the changes and additions in
 * `current`, but no deletions. An entry of `baseline` that `current` lacks is retained, with its value from `saved` if any.
 */
export function mergeWithoutDeletions(baseline: Login, saved: Login, current: Login, now: number): MergedLogin {
  const indexByKey = (login: Login): Map<string, LoginEntry> =>
    new Map(listEntries(login).map((entry) => [getEntryKey(entry), entry]));
  const [savedEntries, entries] = [indexByKey(saved), indexByKey(current)];
  let hasDeletions = false;
  for (const [key, baselineEntry] of indexByKey(baseline)) {
    const [savedEntry, currentEntry] = [savedEntries.get(key) ?? baselineEntry, entries.get(key)];
    if (isBlank(savedEntry) || hasExpired(savedEntry, now) || (currentEntry && !isBlank(currentEntry))) continue;
    entries.set(key, savedEntry);
    hasDeletions = true;
  }
  return { login: createLogin([...entries.values()]), hasDeletions };
}

/** Equal for two logins with the same entries, in any order. */
export const computeFingerprint = (login: Login): string =>
  listEntries(login)
    .map((entry) =>
      JSON.stringify(entry, (_, each) => (each?.area === "cookies" ? Object.entries(each.data).sort() : each)),
    )
    .sort()
    .join();

export function countEntries(login: Login): Profile["kept"] {
  const counts = { cookies: 0, localStorage: 0, sessionStorage: 0, indexedDB: 0 };
  for (const { area } of listEntries(login)) counts[area] += 1;
  return counts;
}
