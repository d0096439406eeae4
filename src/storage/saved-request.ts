import { AmbitError } from "../contract/errors.ts";
import type { RedactedRequest, RunRequest } from "../contract/request.ts";
import { createRedactionPattern, redact } from "../policy/redaction.ts";
import { getSecretValues } from "../policy/secrets.ts";
import type { Settings } from "../policy/settings.ts";
import { getByteLength } from "../policy/text.ts";
import { decrypt, encrypt } from "./crypto.ts";

// Listing loads up to 1,000 saved requests into memory.
const MAX_SAVED_BYTES = 65_536;

/** The stored form of the request in a preset or a schedule. Renaming a field needs a migration. */
export interface SavedRequest {
  /** The request without the values of its secrets. */
  shown: RedactedRequest;
  /** The complete request, encrypted. Present only if it has secrets. */
  sealed?: string;
}

export async function encryptRequest(settings: Settings, request: RunRequest): Promise<SavedRequest> {
  const requestBytes = getByteLength(JSON.stringify(request));
  if (requestBytes > MAX_SAVED_BYTES)
    throw new AmbitError(
      "too_large",
      `The request has ${requestBytes} bytes, and a saved request can have at most ${MAX_SAVED_BYTES}. Shorten it.`,
    );
  const secrets = Object.entries(request.secrets ?? {});
  if (secrets.length === 0) return { shown: request };
  const { question, instructions, input } = request;
  const pattern = createRedactionPattern(getSecretValues(request.secrets ?? {}));
  return {
    shown: {
      ...request,
      ...redact({ question, instructions, input }, pattern),
      secrets: Object.fromEntries(secrets.map(([name, { origins }]) => [name, { origins }])),
    },
    sealed: await encrypt(settings, request),
  };
}

export async function decryptRequest(settings: Settings, { shown, sealed }: SavedRequest): Promise<RunRequest> {
  return sealed ? decrypt<RunRequest>(settings, sealed) : shown;
}
