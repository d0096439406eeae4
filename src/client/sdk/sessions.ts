import type { z } from "zod";
import type { SessionRequest } from "../../contract/request.ts";
import type { Run } from "../../contract/run.ts";
import type { ToolResult } from "../../contract/tool-result.ts";
import { createStartRequestOptions, type StartOptions } from "./runs.ts";
import type { sessionInputs } from "./tool-inputs.ts";
import { type CallOptions, encodePath, Resource, type Transport } from "./transport.ts";

/** Maps each tool name to its input type. Add custom tools by declaration merging. */
export interface ToolInputs extends InputsOf<typeof sessionInputs> {}
type InputsOf<All> = { [Name in keyof All]: z.input<All[Name]> };

type ToolArguments<Input> = object extends Input
  ? [input?: Input, options?: CallOptions]
  : [input: Input, options?: CallOptions];

/** A browser that the caller controls through tool calls. `await using` closes it. */
export class Session extends Resource {
  readonly id: string;
  /** Set only on the Session that `open` returned. */
  readonly watchUrl?: string;

  constructor(transport: Transport, { id, watchUrl }: Pick<Run, "id" | "watchUrl">) {
    super(transport);
    this.id = id;
    this.watchUrl = watchUrl;
  }

  /** A tool failure returns `ok: false` and does not throw. Never retried, since the call may have taken effect. */
  call<Tool extends keyof ToolInputs>(tool: Tool, ...rest: ToolArguments<ToolInputs[Tool]>): Promise<ToolResult>;
  call(tool: string, input: unknown = {}, options?: CallOptions): Promise<ToolResult> {
    const route = encodePath`/v1/sessions/${this.id}/tools/${tool}`;
    return this.transport.requestJson("POST", route, { ...options, json: input });
  }

  close(options?: CallOptions): Promise<Run> {
    return this.transport.requestJson("DELETE", encodePath`/v1/sessions/${this.id}`, options);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }
}

export class Sessions extends Resource {
  async open(request: SessionRequest = {}, options?: StartOptions): Promise<Session> {
    const startOptions = createStartRequestOptions(request, options);
    const run = await this.transport.requestJson<Run>("POST", "/v1/sessions", startOptions);
    return new Session(this.transport, run);
  }

  /** Returns a handle to an existing session. */
  attach(id: string): Session {
    return new Session(this.transport, { id });
  }
}
