import type { RunRequest } from "../../contract/request.ts";
import type { Variables } from "../local/dev-vars.ts";
import { isLoopback } from "../local/listen.ts";
import { isCheckout } from "../local/paths.ts";
import { findRunningService, getDefaultStoragePath, lockStorage, type ServiceEndpoint } from "../local/storage.ts";
import { UsageError } from "../local/user-input.ts";
import {
  generateKeys,
  generateMissingKeys,
  getFirstApiKey,
  getSettingWarnings,
  readVariables,
} from "../local/variables.ts";
import { Ambit } from "../sdk/index.ts";
import { onExit } from "./exit.ts";
import type { SiteArgument } from "./sites.ts";
import { printStderr } from "./terminal.ts";

export interface Service extends ServiceEndpoint {
  ambit: Ambit;
  /** This command started the service, and stops it on exit. */
  isOwned?: boolean;
  /** The service's storage is deleted on exit. */
  isTemporary?: boolean;
}

export interface ServiceOptions {
  sites?: SiteArgument[];
  /** The origins of other servers that this command runs. */
  ownOrigins?: string[];
  model?: string;
  verbose?: boolean;
  /** This command is long-running, so other commands may use the service that it starts. */
  isLongRunning?: boolean;
}

export const SERVE_COMMAND = isCheckout ? "npm start" : "ambit serve";
const LOCK_TIMEOUT_MS = 10_000;

function connectToService(endpoint: ServiceEndpoint): Service {
  try {
    return { ...endpoint, ambit: new Ambit(endpoint) };
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

/** Returns the service at AMBIT_URL, if that is set. */
export function findRemoteService({ sites = [] }: ServiceOptions = {}): Service | undefined {
  const url = process.env.AMBIT_URL?.trim();
  if (!url) return undefined;
  const service = connectToService({ url, apiKey: process.env.AMBIT_API_KEY?.trim() ?? "" });
  if (sites.some(({ directory }) => directory) && !isLoopback(url))
    throw new UsageError(`--site: ${url} cannot reach a local directory. Unset AMBIT_URL, or pass a URL.`);
  return service;
}

/** Returns a service that runs independently of this command, if there is one. */
export function findService(options?: ServiceOptions): Service | undefined {
  const remote = findRemoteService(options);
  const local = remote ? undefined : findRunningService();
  return local ? connectToService(local) : remote;
}

const getProvider = (model: string): string => model.split("/")[0]?.trim().toLowerCase() ?? "";

/** Applies --model. MODEL's key, endpoint and price are removed if they belong to a different provider. */
function applyModel(variables: Variables, model: string | undefined): Variables {
  const current = getProvider(variables.MODEL ?? "reader");
  if (!model || getProvider(model) === current) return variables;
  if (current === "reader" || getProvider(model) === "reader") return { ...variables, MODEL: model };
  const { MODEL_API_KEY, MODEL_BASE_URL, MODEL_PRICE, ...others } = variables;
  return model.includes("/") ? { ...others, MODEL: model } : variables;
}

async function startService(variables: Variables, options: ServiceOptions, persistTo?: string): Promise<Service> {
  for (const warning of getSettingWarnings()) printStderr(warning);
  // A served directory gets a new port each time, so ALLOWED_ORIGINS cannot list it in advance.
  const directoryOrigins = options.sites?.flatMap(({ directory }) => directory?.origin ?? []) ?? [];
  const allowedOrigins = variables.ALLOWED_ORIGINS
    ? [variables.ALLOWED_ORIGINS, ...directoryOrigins, ...(options.ownOrigins ?? [])].join(",")
    : "";
  const { launch } = await import("../local/launch.ts");
  const { url, stop } = await launch({
    variables: { ...applyModel(variables, options.model), ALLOWED_ORIGINS: allowedOrigins },
    persistTo,
    // A scheduled run would be interrupted when this command exits.
    withoutSchedules: true,
    onLog: (line) => options.verbose && printStderr(line, "dim"),
  });
  onExit(stop);
  return { ...connectToService({ url, apiKey: getFirstApiKey(variables) }), isOwned: true, isTemporary: !persistTo };
}

/** For a command that needs no stored data: the service at AMBIT_URL, or else a temporary one. */
export async function getTemporaryService(options: ServiceOptions = {}): Promise<Service> {
  const remote = findRemoteService(options);
  if (remote) return remote;
  const keys = generateKeys();
  return startService({ ...keys, ...readVariables(), API_KEYS: keys.API_KEYS }, options);
}

/** For a command that needs stored data: a running service, or else one on the default storage directory. */
export async function getPersistentService(options: ServiceOptions = {}): Promise<Service> {
  const found = findService(options);
  if (found) return found;
  const directory = getDefaultStoragePath();
  const storage = lockStorage(directory, LOCK_TIMEOUT_MS);
  if (storage) {
    generateMissingKeys();
    const service = await startService(readVariables(), options, storage.path);
    if (options.isLongRunning) storage.publishEndpoint({ url: service.url, apiKey: service.apiKey });
    return service;
  }
  // "ambit serve" may have been starting while this command waited for the lock.
  const started = findService(options);
  if (started) return started;
  throw new Error(`Another command is using ${directory}. To run several at once, start "${SERVE_COMMAND}".`);
}

export const getServiceForRequest = (request: RunRequest, options: ServiceOptions): Promise<Service> =>
  request.profile || request.preset || request.previousRun || request.strategy
    ? getPersistentService({ ...options, model: request.model })
    : getTemporaryService({ ...options, model: request.model });

export const getPersistentClient = async (): Promise<Ambit> => (await getPersistentService()).ambit;
