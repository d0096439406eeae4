import { CompactEncrypt, compactDecrypt } from "jose";
import { AmbitError } from "../contract/errors.ts";
import type { Settings } from "../policy/settings.ts";

export const createRandomId = (prefix: string): string => `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;

/** Returns the digest in hexadecimal. */
export async function computeSha256(text: string): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).toHex();
}

const deriveKey = async (secret: string): Promise<Uint8Array> =>
  Uint8Array.fromHex(await computeSha256(`ambit vault ${secret}`));

/** Encrypts a JSON value under the first key of VAULT_KEY. */
export async function encrypt({ VAULT_KEY: [primarySecret] }: Settings, value: unknown): Promise<string> {
  if (!primarySecret) {
    const message = "VAULT_KEY: it is not set. Set it to encrypt saved logins and protected values.";
    throw new AmbitError("invalid_setting", message);
  }
  const plaintext = new TextEncoder().encode(JSON.stringify(value));
  return new CompactEncrypt(plaintext)
    .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
    .encrypt(await deriveKey(primarySecret));
}

async function decryptWithAny<Value>(secrets: string[], ciphertext: string): Promise<{ value: Value } | undefined> {
  for (const secret of secrets) {
    const result = await compactDecrypt(ciphertext, await deriveKey(secret)).catch(() => undefined);
    if (result) return { value: JSON.parse(new TextDecoder().decode(result.plaintext)) };
  }
  return undefined;
}

/** Decrypts with any key of VAULT_KEY. */
export async function decrypt<Value>({ VAULT_KEY }: Settings, ciphertext: string): Promise<Value> {
  const result = await decryptWithAny<Value>(VAULT_KEY, ciphertext);
  if (result) return result.value;
  throw new AmbitError(
    "invalid_setting",
    "VAULT_KEY: none of its keys decrypts the stored data. Add the previous key after the new one: NEW,OLD.",
  );
}

/** Returns `stored` encrypted under the first key of VAULT_KEY, or undefined unless one of the older keys decrypts it. */
export async function reencrypt(settings: Settings, stored: unknown): Promise<string | undefined> {
  const result = typeof stored === "string" ? await decryptWithAny(settings.VAULT_KEY.slice(1), stored) : undefined;
  return result && encrypt(settings, result.value);
}
