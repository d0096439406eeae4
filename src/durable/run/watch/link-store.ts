import { Buffer } from "node:buffer";
import { AmbitError } from "../../../contract/errors.ts";
import { WATCH } from "../../../contract/sizes.ts";
import type { LinkRequest } from "../../../contract/watch.ts";
import { computeSha256, createRandomId } from "../../../storage/crypto.ts";
import type { RunKv, StoredLink } from "../stored-types.ts";

const SECRET_BYTES = 32;
const TOKEN_PATTERN = /^([0-9a-f]{32})[\w-]{43}$/;

export interface CreatedLink {
  id: string;
  /** Contains the token, which is not stored. */
  path: string;
  expiresAt: string;
}

export const createInvalidLinkError = (): AmbitError =>
  new AmbitError("not_found", "This link has expired or was revoked, or its run has ended.");

/** A token is the run's id, which locates the object, followed by 256 random bits. */
export function parseRunId(token: string): string {
  const id = TOKEN_PATTERN.exec(token)?.[1];
  if (!id) throw createInvalidLinkError();
  return `run_${id}`;
}

/** One run's links. Only the hashes of their tokens are stored. */
export class LinkStore {
  readonly #kv: RunKv;
  readonly #runId: string;

  constructor(kv: RunKv, runId: string) {
    this.#kv = kv;
    this.#runId = runId;
  }

  listActive(): StoredLink[] {
    return (this.#kv.get("links") ?? []).filter(({ expiresAt }) => expiresAt > Date.now());
  }

  async create({ mode, expiresInMs = WATCH.defaultLinkMs }: LinkRequest): Promise<CreatedLink> {
    const secret = Buffer.from(crypto.getRandomValues(new Uint8Array(SECRET_BYTES))).toString("base64url");
    const token = this.#runId.replace("run_", "") + secret;
    const hash = await computeSha256(token);
    const link = { id: createRandomId("link"), mode, hash, expiresAt: Date.now() + expiresInMs };
    const activeLinks = this.listActive();
    if (activeLinks.length >= WATCH.links)
      throw new AmbitError("conflict", `This run has ${WATCH.links} live links. Revoke one, or let one expire.`);
    this.#kv.put("links", [...activeLinks, link]);
    return { id: link.id, path: `/watch/${token}`, expiresAt: new Date(link.expiresAt).toISOString() };
  }

  revoke(id: string): void {
    const activeLinks = this.listActive();
    const remainingLinks = activeLinks.filter((link) => link.id !== id);
    if (remainingLinks.length === activeLinks.length)
      throw new AmbitError("not_found", "This run has no live link with that id.");
    this.#kv.put("links", remainingLinks);
  }

  revokeAll(): void {
    this.#kv.delete("links");
  }
}
