import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RunEvent } from "../../contract/events.ts";
import type { RunRequest, SessionRequest } from "../../contract/request.ts";
import type { Run } from "../../contract/run.ts";
import type { ToolResult } from "../../contract/tool-result.ts";
import { type LaunchOptions, launch } from "../local/launch.ts";
import { bundleWorker } from "../local/worker-build.ts";
import { Ambit } from "../sdk/index.ts";

export interface TestOptions extends Pick<LaunchOptions, "wrangler" | "port"> {
  /** Settings. Nothing is taken from the environment or from .dev.vars, so no real key is ever used. */
  variables?: Record<string, string>;
  /** The entry file of a custom Worker that calls `createAmbit`. */
  worker?: string;
}

export interface TestSession extends Run {
  call(tool: string, input?: object): Promise<ToolResult>;
  close(): Promise<Run>;
}

export interface TestResponse {
  status: number;
  headers: Headers;
  // biome-ignore lint/suspicious/noExplicitAny: tests inspect arbitrary response bodies.
  body: any;
}

export interface TestAmbit {
  url: string;
  key: string;
  /** An SDK client for this service. */
  client: Ambit;
  /** The id of the service's process group. */
  readonly pid: number;
  /** The storage directory. */
  stateFolder: string;
  logs: string[];
  /** Sends an authenticated request. A body that is not a string is sent as JSON. */
  api(method: string, path: string, body?: unknown, headers?: object): Promise<TestResponse>;
  /** Starts a run and waits until it ends or pauses. */
  run(request: RunRequest): Promise<Run>;
  wait(id: string): Promise<Run>;
  events(id: string): Promise<RunEvent[]>;
  session(request: SessionRequest): Promise<TestSession>;
  /** Kills every process, as a crash would, and starts again on the same storage and port. */
  restart(variables?: Record<string, string>): Promise<void>;
  stop(): Promise<void>;
}

const KEY = "test-key";
const WAIT_SECONDS = 120;

/** Makes every DNS lookup in the browser fail, so that only loopback is reachable. */
export const OFFLINE_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*, EXCLUDE localhost"];

/** Starts the real Worker in workerd, with a real browser, on loopback. */
export async function startAmbit({ worker, ...options }: TestOptions = {}): Promise<TestAmbit> {
  const tempDirectory = mkdtempSync(join(tmpdir(), "ambit-test-"));
  const script = worker && join(tempDirectory, "worker.js");
  if (script) writeFileSync(script, await bundleWorker(worker));
  const logs: string[] = [];
  const stateFolder = join(tempDirectory, "state");
  const launchOptions: LaunchOptions = {
    ...options,
    script,
    variables: { API_KEYS: KEY, VAULT_KEY: "a vault key for tests only", ...options.variables },
    persistTo: stateFolder,
    browserFlags: OFFLINE_FLAGS,
    onLog: (line) => logs.push(line),
  };
  let service = await launch(launchOptions);
  const { url } = service;

  const api: TestAmbit["api"] = async (method, path, body, headers) => {
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${KEY}`, accept: "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const isJson = response.headers.get("content-type")?.includes("json");
    const responseBody = await (isJson ? response.json() : response.text());
    return { status: response.status, headers: response.headers, body: responseBody };
  };
  const requestOrThrow = async <Body>(method: string, path: string, request?: unknown): Promise<Body> => {
    const { status, body } = await api(method, path, request);
    if (status >= 400) throw new Error(`${method} ${path} returned ${status}: ${JSON.stringify(body)}`);
    return body;
  };
  return {
    url,
    key: KEY,
    client: new Ambit({ url, apiKey: KEY }),
    stateFolder,
    logs,
    api,
    get pid() {
      return service.pid;
    },
    run: (request) => requestOrThrow("POST", `/v1/runs?wait=${WAIT_SECONDS}`, request),
    wait: (id) => requestOrThrow("GET", `/v1/runs/${id}?wait=${WAIT_SECONDS}`),
    events: async (id) => (await requestOrThrow<{ events: RunEvent[] }>("GET", `/v1/runs/${id}/events`)).events,
    async session(request) {
      const run = await requestOrThrow<Run>("POST", "/v1/sessions", request);
      return {
        ...run,
        call: (tool, input = {}) => requestOrThrow("POST", `/v1/sessions/${run.id}/tools/${tool}`, input),
        close: () => requestOrThrow("DELETE", `/v1/sessions/${run.id}`),
      };
    },
    async restart(variables) {
      await service.stop("SIGKILL");
      Object.assign(launchOptions.variables, variables);
      service = await launch({ ...launchOptions, port: Number(new URL(url).port) });
    },
    async stop() {
      await service.stop();
      rmSync(tempDirectory, { recursive: true, force: true });
    },
  };
}
