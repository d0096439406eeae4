import { AmbitError } from "../../contract/errors.ts";
import type { AmbitOptions, Env } from "../../durable/env.ts";
import { getSettings } from "../../policy/settings.ts";
import { computeSha256 } from "../../storage/crypto.ts";

/** The deployment that received a request. */
export interface ServiceContext {
  env: Env;
  options: AmbitOptions;
  /** The origin at which clients reach this deployment. */
  serviceOrigin: string;
}

/** An authenticated owner. Every operation takes one, and only `authenticate` creates one from a request. */
export interface Caller extends ServiceContext {
  owner: string;
}

export type CallerCredential =
  | { type: "bearer"; authorizationHeader: string | undefined }
  /** A chat webhook request whose signature its adapter has verified. */
  | { type: "verifiedChatWebhook" }
  /** A stored schedule, which is valid while its owner has an API key. */
  | { type: "schedule"; owner: string };

/** Compares in constant time, regardless of length. */
export async function isSameSecret(provided: string, expected: string): Promise<boolean> {
  const [left, right] = await Promise.all([computeSha256(provided), computeSha256(expected)]);
  return crypto.subtle.timingSafeEqual(Uint8Array.fromHex(left), Uint8Array.fromHex(right));
}

async function resolveOwner(env: Env, credential: CallerCredential): Promise<string> {
  const { API_KEYS } = getSettings(env);
  const [firstKey] = API_KEYS;
  switch (credential.type) {
    case "verifiedChatWebhook":
      if (firstKey) return firstKey.owner;
      throw new AmbitError("invalid_setting", "API_KEYS: required, because chat runs belong to its first owner.");
    case "schedule":
      if (API_KEYS.some(({ owner }) => owner === credential.owner)) return credential.owner;
      throw new AmbitError("unauthorized", "API_KEYS no longer has a key for this schedule's owner.");
    case "bearer": {
      if (!firstKey)
        throw new AmbitError(
          "unauthorized",
          "This service has no API_KEYS, so it rejects every request. Set API_KEYS.",
        );
      const token = /^bearer\s+(.+)$/i.exec(credential.authorizationHeader?.trim() ?? "")?.[1] ?? "";
      const matches = await Promise.all(API_KEYS.map(({ secret }) => isSameSecret(token, secret)));
      const key = API_KEYS[matches.indexOf(true)];
      if (key) return key.owner;
      throw new AmbitError(
        "unauthorized",
        'Missing or invalid API key. Send it as "Authorization: Bearer SECRET", without the "owner:" prefix.',
      );
    }
  }
}

export async function authenticate(service: ServiceContext, credential: CallerCredential): Promise<Caller> {
  return { ...service, owner: await resolveOwner(service.env, credential) };
}
