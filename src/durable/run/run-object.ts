import { DurableObject } from "cloudflare:workers";
import { draftStrategy } from "../../agent/runners/strategy/draft.ts";
import { AmbitError, STATUS_BY_ERROR_CODE } from "../../contract/errors.ts";
import type { RunEvent } from "../../contract/events.ts";
import type { ResumeRequest } from "../../contract/request.ts";
import { hasEnded, isPaused, type Outcome, type Run } from "../../contract/run.ts";
import type { Strategy } from "../../contract/strategy.ts";
import type { ToolResult } from "../../contract/tool-result.ts";
import type { LinkRequest } from "../../contract/watch.ts";
import { getSettings } from "../../policy/settings.ts";
import { reencrypt } from "../../storage/crypto.ts";
import type { Env } from "../env.ts";
import { getGateStub } from "../gate/gate-object.ts";
import type { DeliveryOptions } from "../outbox/delivery-channel.ts";
import { reencryptOutbox } from "../outbox/outbox.ts";
import { type EncryptedObject, getStub, type RpcResult, type RpcStub, type RunPeerApi, toRpcResult } from "../rpc.ts";
import { createRun, type RunComponents } from "./create-run.ts";
import { EVENTS_PER_PAGE } from "./run-journal.ts";
import type { Session } from "./session.ts";
import type { RunKv, RunRecord } from "./stored-types.ts";
import { type CreatedLink, createInvalidLinkError } from "./watch/link-store.ts";

export interface RunStartRequest extends Omit<RunRecord, "createdAt"> {
  encryptedSecrets?: string;
}

export interface EventPage {
  events: RunEvent[];
  /** True if the run has ended and no event follows. */
  isLast: boolean;
}

type RunOperation<Value> = (components: RunComponents) => Value | Promise<Value>;

/** The RPC interface of one run. A call whose `owner` is not the run's owner gets `not_found`. */
export class RunObject extends DurableObject<Env> implements EncryptedObject, RunPeerApi {
  readonly #kv: RunKv = this.ctx.storage.kv;
  readonly #options: DeliveryOptions;
  #components?: RunComponents;

  constructor(ctx: DurableObjectState, env: Env, options: DeliveryOptions) {
    super(ctx, env);
    this.#options = options;
    const record = this.#kv.get("run");
    if (!record) return;
    void ctx.blockConcurrencyWhile(async () => {
      await this.#reencryptStorage(record);
      this.#components = createRun(ctx, env, options, record);
    });
  }

  load(): void {}

  start(request: RunStartRequest): Promise<RpcResult<{ run: Run; isNew: boolean; link?: CreatedLink }>> {
    const { encryptedSecrets, ...start } = request;
    return toRpcResult(async () => {
      const needsBrowser = start.spec.kind !== "session";
      const isAdmitted =
        this.#components || (await getGateStub(this.env).admitRun(start.id, start.owner, needsBrowser));
      // A concurrent request with the same idempotency key may have started the run during the await.
      const existing = this.#components;
      if (existing && existing.record.requestHash !== start.requestHash)
        throw new AmbitError("conflict", "Idempotency-Key: this key was used for another request. Use a new key.");
      if (existing) return { run: existing.lifecycle.toRun(), isNew: false };
      if (!isAdmitted) {
        const message = "The queue is full: this owner has reached its share of MAX_QUEUED. Retry later.";
        throw new AmbitError("queue_full", message);
      }
      const record = { ...start, createdAt: Date.now() };
      this.#kv.put("run", record);
      if (encryptedSecrets) this.#kv.put("secrets", encryptedSecrets);
      const components = createRun(this.ctx, this.env, this.#options, record);
      this.#components = components;
      const link = await components.watch.createInitialLink();
      return { run: await waitForEndOrPause(components, 0), isNew: true, link };
    });
  }

  getRun(owner: string, waitMs = 0): Promise<RpcResult<Run>> {
    return this.#authorize(owner, (components) => waitForEndOrPause(components, waitMs));
  }

  /** Returns the next page of events, waiting up to `waitMs` for one. */
  listEvents(owner: string, afterId: number, waitMs = 0): Promise<RpcResult<EventPage>> {
    return this.#authorize(owner, async ({ changes, journal }) => {
      await changes.waitUntil(() => journal.lastEntry.id > afterId || hasEnded(journal.state.status), waitMs);
      const events = journal.listEventsAfter(afterId);
      return { events, isLast: hasEnded(journal.state.status) && events.length < EVENTS_PER_PAGE };
    });
  }

  end(owner: string, outcome: Outcome): Promise<RpcResult<Run>> {
    return this.#authorize(owner, (components) => {
      if (outcome.reason === "closed") requireSession(components);
      components.lifecycle.end(outcome);
      return waitForEndOrPause(components, 0);
    });
  }

  resume(owner: string, request: ResumeRequest): Promise<RpcResult<Run>> {
    return this.#authorize(owner, async ({ pauseManager, lifecycle }) => {
      await pauseManager.resume(request);
      return lifecycle.toRun();
    });
  }

  callTool(owner: string, tool: string, input: unknown): Promise<RpcResult<ToolResult>> {
    return this.#authorize(owner, (components) => requireSession(components).callTool(tool, input));
  }

  draftStrategy(owner: string): Promise<RpcResult<Strategy>> {
    return this.#authorize(owner, ({ context, lifecycle }) => draftStrategy(context, lifecycle.toRun()));
  }

  erase(owner: string): Promise<RpcResult<void>> {
    return this.#authorize(owner, (components) => this.#erase(components));
  }

  createLink(owner: string, request: LinkRequest): Promise<RpcResult<CreatedLink>> {
    return this.#authorize(owner, ({ watch }) => watch.createLink(request));
  }

  revokeLink(owner: string, id: string): Promise<RpcResult<void>> {
    return this.#authorize(owner, ({ watch }) => watch.revokeLink(id));
  }

  /** Viewers connect through `fetch`, since RPC cannot transfer a WebSocket. */
  override async fetch(request: Request): Promise<Response> {
    const result = await toRpcResult(
      () => this.#components?.watch.acceptViewer(request) ?? Promise.reject(createInvalidLinkError()),
    );
    if ("value" in result) return result.value;
    return new Response(result.error.message, { status: STATUS_BY_ERROR_CODE[result.error.code] });
  }

  override async webSocketMessage(socket: WebSocket, data: string | ArrayBuffer): Promise<void> {
    await this.#components?.watch.onMessage(socket, data);
  }

  override webSocketClose(socket: WebSocket): void {
    this.#components?.watch.onClose(socket);
  }

  override webSocketError(socket: WebSocket): void {
    this.webSocketClose(socket);
  }

  /** Tells a queued run that the browser lease or profile lock that it waits for may be available. */
  notify(): void {
    this.#components?.browserManager.notify();
  }

  override async alarm(): Promise<void> {
    const components = this.#components;
    if (components && (await components.alarmScheduler.onAlarm())) await this.#erase(components);
  }

  async #reencryptStorage(record: RunRecord): Promise<void> {
    const settings = getSettings(this.env);
    const secrets = await reencrypt(settings, this.#kv.get("secrets"));
    if (secrets) this.#kv.put("secrets", secrets);
    await reencryptOutbox(settings, this.ctx.storage.kv);
    for (const [name, attachment] of Object.entries(record.attachments)) {
      const reencrypted = await reencrypt(settings, attachment);
      if (!reencrypted) continue;
      record.attachments[name] = reencrypted;
      this.#kv.put("run", record);
    }
  }

  /** The object's own storage is deleted last, so that a failed attempt can be repeated. */
  async #erase({ lifecycle, cleanup, alarmScheduler }: RunComponents): Promise<void> {
    lifecycle.end({ reason: "cancelled", message: "The run was erased." });
    await cleanup.deleteExternalData();
    alarmScheduler.stop();
    await this.ctx.storage.deleteAll();
    this.#components = undefined;
  }

  #authorize<Value>(owner: string, operation: RunOperation<Value>): Promise<RpcResult<Value>> {
    return toRpcResult(() => {
      if (this.#components?.record.owner !== owner) throw new AmbitError("not_found", "There is no run with that id.");
      return operation(this.#components);
    });
  }
}

/** Also waits for the run index, so that a list request which follows sees the same status. */
async function waitForEndOrPause({ changes, lifecycle, indexWriter }: RunComponents, timeoutMs: number): Promise<Run> {
  await changes.waitUntil(() => hasEnded(lifecycle.state.status) || isPaused(lifecycle.state.status), timeoutMs);
  await indexWriter.settled;
  return lifecycle.toRun();
}

function requireSession({ session, record: { id, spec } }: RunComponents): Session {
  if (session) return session;
  throw new AmbitError("not_found", `There is no session with id ${id}: it is a run of kind "${spec.kind}".`);
}

export const getRunStub = (env: Env, id: string): RpcStub<RunObject> => getStub<RunObject>(env.RUN, id);
