import { Webhook } from "standardwebhooks";
import type { Callback } from "../../contract/callback.ts";
import type { Preset, SavedPreset } from "../../contract/request.ts";
import type { SavedSchedule, Schedule } from "../../contract/schedule.ts";
import type { Strategy } from "../../contract/strategy.ts";
import { Collection } from "./collection.ts";
import { Files } from "./files.ts";
import { Profiles } from "./profiles.ts";
import { Links, Runs } from "./runs.ts";
import { Sessions } from "./sessions.ts";
import { type ClientOptions, type Method, type RequestOptions, Transport } from "./transport.ts";

export type { EventOf, RunEvent } from "../../contract/events.ts";
export type { Profile, ProfileRequest, StorageState } from "../../contract/profile.ts";
export type { Limits, Permission, ResumeRequest, RunRequest, SessionRequest } from "../../contract/request.ts";
export type { Pending, Reason, Run, RunFilter, Source, Status, StoredFile, Usage } from "../../contract/run.ts";
export type { ToolResult } from "../../contract/tool-result.ts";
export type { Link } from "../../contract/watch.ts";
export { RequestError } from "./errors.ts";
export { DataError, type DataSchema, type TypedRequest, type TypedRun } from "./output-schema.ts";
export type { AskOptions } from "./runs.ts";
export type { Session, ToolInputs } from "./sessions.ts";
export type { CallOptions, ClientOptions } from "./transport.ts";
export type { Callback, Preset, Schedule, Strategy };

/** A client of one ambit service. It needs only `fetch`. */
export class Ambit {
  readonly url: string;
  readonly runs: Runs;
  readonly sessions: Sessions;
  readonly files: Files;
  readonly links: Links;
  readonly profiles: Profiles;
  readonly strategies: Collection<Strategy, Strategy & { name: string }>;
  readonly presets: Collection<Preset, SavedPreset>;
  readonly schedules: Collection<Schedule, SavedSchedule>;
  readonly #transport: Transport;

  constructor(options: ClientOptions = {}) {
    this.#transport = new Transport(options);
    this.url = this.#transport.url;
    this.runs = new Runs(this.#transport);
    this.sessions = new Sessions(this.#transport);
    this.files = new Files(this.#transport);
    this.links = new Links(this.#transport);
    this.profiles = new Profiles(this.#transport, "profiles");
    this.strategies = new Collection(this.#transport, "strategies");
    this.presets = new Collection(this.#transport, "presets");
    this.schedules = new Collection(this.#transport, "schedules");
  }

  /** Starts a run and returns it when it ends or pauses. */
  readonly ask: Runs["ask"] = (request, options) => this.runs.ask(request, options);

  /** Sends a request to any route, with the same authentication, retries and errors. */
  request<Reply = unknown>(method: Method, route: string, options?: RequestOptions): Promise<Reply> {
    return this.#transport.requestJson(method, route, options);
  }
}

interface CallbackRequest {
  /** The raw body. Parsing and reserializing it would invalidate the signature. */
  body: string | Uint8Array;
  headers: Headers | Record<string, string | string[] | undefined>;
}

/** Returns a callback's payload. Throws unless it was signed with `secret` within five minutes of now. */
export function verifyCallback(secret: string, { body, headers }: CallbackRequest): Callback {
  const entries = headers instanceof Headers ? [...headers] : Object.entries(headers);
  return new Webhook(secret.trim()).verify(body, Object.fromEntries(entries) as Record<string, string>) as Callback;
}
