import type { z } from "zod";
import { AmbitError, createInvalidRequestError, quoteForMessage } from "../../contract/errors.ts";
import { URL_CREDENTIALS_MESSAGE } from "../../contract/http.ts";
import type { ProbeRequest, Profile, ProfileRequest, StorageState } from "../../contract/profile.ts";
import { getProfileStub } from "../../durable/profile/profile-object.ts";
import { unwrapRpcResult } from "../../durable/rpc.ts";
import type { ProfileUpdate } from "../../policy/login-state.ts";
import {
  ALL_ORIGINS,
  assertOriginsCovered,
  isOriginCovered,
  normalizeOrigins,
  parseTypedUrl,
  parseWebUrl,
} from "../../policy/origins.ts";
import { admitOrigins } from "../../policy/run-spec.ts";
import { getSettings, READER } from "../../policy/settings.ts";
import { normalizeWriteRules } from "../../policy/writes/write-rules.ts";
import { createNotFoundError, SavedItemStore } from "../../storage/saved-item-store.ts";
import type { Caller } from "../auth/caller.ts";
import type { RunDraft, StartRunOptions } from "./run-draft.ts";

function admitPageUrl(href: string, field: string, origins: string[], hint: string): string {
  const url = href.startsWith("/") ? parseWebUrl(href, origins[0]) : parseTypedUrl(href);
  if (url?.username || url?.password) throw createInvalidRequestError(`${field}: ${URL_CREDENTIALS_MESSAGE}.`);
  if (url && isOriginCovered(origins, url.origin)) return url.href;
  throw createInvalidRequestError(`${field}: ${quoteForMessage(href)} is not a page of ${origins.join(", ")}. ${hint}`);
}

export function admitProfile({ env, serviceOrigin }: Caller, request: z.output<typeof ProfileRequest>): ProfileUpdate {
  const service = getSettings(env);
  if (service.VAULT_KEY.length === 0)
    throw new AmbitError("invalid_setting", "VAULT_KEY: required to encrypt saved logins. Set it.");
  const admitField = (field: "origins" | "resourceOrigins" | "loginOrigins"): string[] =>
    admitOrigins(request[field] ?? [], field, service, serviceOrigin);
  const [origins, loginOrigins] = [admitField("origins"), admitField("loginOrigins")];
  if (origins.includes(ALL_ORIGINS))
    throw createInvalidRequestError('origins: "all" is not allowed for a profile. List its origins.');
  const { loginUrl, signedIn } = request;
  const settings = {
    origins,
    resourceOrigins: admitField("resourceOrigins"),
    allowWrites: normalizeWriteRules(request.allowWrites ?? []),
    loginUrl:
      loginUrl && admitPageUrl(loginUrl, "loginUrl", [...origins, ...loginOrigins], "Add its origin to loginOrigins."),
    loginOrigins,
    signedIn: signedIn && {
      ...signedIn,
      url: admitPageUrl(signedIn.url, "signedIn.url", origins, "Use a URL on one of these origins."),
    },
  };
  return { settings, state: request.storageState, force: request.force };
}

export async function getProfile({ env, owner }: Caller, name: string): Promise<Profile> {
  return unwrapRpcResult(getProfileStub(env, owner, name).getProfile()).catch((error) => {
    throw error instanceof AmbitError ? createNotFoundError("profile", name) : error;
  });
}

export const getProfileStore = (caller: Caller) => ({
  async put(name: string, update: ProfileUpdate): Promise<void> {
    await unwrapRpcResult(getProfileStub(caller.env, caller.owner, name).put(caller.owner, name, update));
  },
  get: (name: string) => getProfile(caller, name),
  list: () => new SavedItemStore<Profile>(caller.env, caller.owner, "profile").list(),
  delete: (name: string) => unwrapRpcResult(getProfileStub(caller.env, caller.owner, name).erase()),
});

export function exportProfile({ env, owner }: Caller, name: string): Promise<StorageState> {
  return unwrapRpcResult(getProfileStub(env, owner, name).exportLogin());
}

/** Applies the profile's defaults to the request, and rejects origins outside the profile's. */
export async function prepareProfile(caller: Caller, { kind, request }: RunDraft): Promise<void> {
  if (!request.profile) return;
  const profile = await getProfile(caller, request.profile);
  const allowedOrigins = kind === "capture" ? [...profile.origins, ...profile.loginOrigins] : profile.origins;
  const origins = normalizeOrigins(request.origins ?? allowedOrigins, "origins");
  const resourceOrigins = normalizeOrigins(request.resourceOrigins ?? profile.resourceOrigins, "resourceOrigins");
  assertOriginsCovered("origins", origins, "profile", allowedOrigins);
  assertOriginsCovered("resourceOrigins", resourceOrigins, "profile", [...allowedOrigins, ...profile.resourceOrigins]);
  const checkOrigin = parseWebUrl(profile.signedIn?.url ?? "")?.origin;
  if (checkOrigin && !isOriginCovered(origins, checkOrigin))
    throw createInvalidRequestError(`origins: add ${checkOrigin}, where the profile's login is checked.`);
  if (kind === "probe" && !checkOrigin)
    throw createInvalidRequestError("signedIn: required for a probe. Add it to the profile.");
  Object.assign(request, {
    origins,
    resourceOrigins,
    allowWrites: [...profile.allowWrites, ...normalizeWriteRules(request.allowWrites ?? [])],
    browser: { userAgent: profile.userAgent, ...request.browser },
    startUrl: kind === "capture" ? profile.loginUrl : request.startUrl,
  });
}

/** Options for a run that verifies a login and saves it again. It ends `completed` or `blocked/needs_reauth`. */
export const createProbeOptions = (profile: string, request: ProbeRequest): StartRunOptions => ({
  kind: "probe",
  request: { ...request, profile, model: READER, watch: "none" },
});
