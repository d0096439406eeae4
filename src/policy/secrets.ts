import { Secret as Seed, TOTP, URI } from "otpauth";
import { rejectField } from "../contract/errors.ts";
import type { Secrets } from "../contract/request.ts";
import { ALL_ORIGINS, isOriginCovered, normalizeOrigins } from "./origins.ts";
import type { RunSpec } from "./run-spec.ts";
import type { Settings } from "./settings.ts";

export function createTotp(seed: string): TOTP {
  const totp = /^otpauth:/i.test(seed.trim())
    ? URI.parse(seed.trim())
    : new TOTP({ secret: Seed.fromBase32(seed.replace(/[\s-]/g, "")) });
  if (!(totp instanceof TOTP)) throw new TypeError("The otpauth URL is not of the type totp.");
  return totp;
}

/** Returns the values and TOTP seeds, which must be redacted. */
export const getSecretValues = (secrets: Secrets): string[] =>
  Object.values(secrets).map(({ value, totp }) => value ?? totp ?? "");

/** Validates `secrets` against the run that will use them, and normalizes their origins. */
export function validateSecrets(secrets: Secrets, spec: RunSpec, settings: Settings): Secrets {
  const entries = Object.entries(secrets).map(([name, secret]) => {
    if (spec.permissions.includes("evaluate"))
      rejectField("secrets", '"evaluate" could read them back. Remove one of the two.');
    if (settings.VAULT_KEY.length === 0)
      rejectField("secrets", "this service has no VAULT_KEY to encrypt them with. Set one.");
    const field = `secrets.${name}`;
    const origins = normalizeOrigins(secret.origins, `${field}.origins`);
    const outside = origins.find((origin) => origin === ALL_ORIGINS || !isOriginCovered(spec.scope.origins, origin));
    if (outside)
      rejectField(`${field}.origins`, `"${outside}" is not one of the run's origins. Name the site that it is for.`);
    try {
      if (secret.totp) createTotp(secret.totp).generate();
    } catch {
      rejectField(`${field}.totp`, "give the base32 seed, or the otpauth://totp/ URL, that the site showed.");
    }
    return [name, { ...secret, origins }];
  });
  return Object.fromEntries(entries);
}
