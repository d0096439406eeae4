import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { acquireLock } from "./lock.ts";
import { getStatePath } from "./paths.ts";

/** The URL and API key of the service that uses a storage directory. */
export interface ServiceEndpoint {
  url: string;
  apiKey: string;
}

export interface StorageDirectory {
  path: string;
  /** Writes the service's endpoint to service.json, where other commands find it. */
  publishEndpoint(endpoint: ServiceEndpoint): void;
}

/** The directory is "state" for the first instance, "state-2" for the second, and so on. */
export const getDefaultStoragePath = (instance = 1): string =>
  getStatePath(instance === 1 ? "state" : `state-${instance}`);

const getEndpointPath = (directory: string): string => join(directory, "service.json");

/** Locks a directory until this process exits, since two services would both execute its runs. Undefined if in use. */
export function lockStorage(directory: string, timeoutMs: number): StorageDirectory | undefined {
  if (!acquireLock(join(directory, "lock"), timeoutMs)) return undefined;
  rmSync(getEndpointPath(directory), { force: true });
  return {
    path: directory,
    publishEndpoint: (endpoint) => writeFileSync(getEndpointPath(directory), JSON.stringify(endpoint), { mode: 0o600 }),
  };
}

/** Returns the service that holds the default directory's lock. Deletes an endpoint file left by a killed service. */
export function findRunningService(): ServiceEndpoint | undefined {
  const directory = getDefaultStoragePath();
  if (!existsSync(getEndpointPath(directory))) return undefined;
  const release = acquireLock(join(directory, "lock"), 0);
  if (!release) return JSON.parse(readFileSync(getEndpointPath(directory), "utf8"));
  rmSync(getEndpointPath(directory), { force: true });
  release();
  return undefined;
}
