import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { type LocalServer, listen } from "../local/listen.ts";

export interface ChatRequest {
  model: string;
  messages: { role: string; content: unknown }[];
  tools?: { function: { name: string; parameters: object } }[];
  max_tokens?: number;
}

export interface Reply {
  /** Tool calls. A string input is sent verbatim, so that it can be malformed JSON. */
  calls?: [tool: string, input: unknown][];
  text?: string;
  /** Responds with this HTTP error status instead. */
  status?: number;
  headers?: Record<string, string>;
  outputTokens?: number;
}

/** A reply, or a function of the request and the text of its latest tool result. */
export type Step = Reply | ((request: ChatRequest, latest: string) => Reply | Promise<Reply>);

export interface ScriptedModel extends LocalServer {
  /** The settings that point ambit at this model, at $1 and $5 per million tokens. */
  variables: Record<string, string>;
  /** The requests since the script was set. */
  requests: ChatRequest[];
  /** Sets the replies, one per request. The last one repeats indefinitely. */
  script(...steps: Step[]): void;
}

export const call = (tool: string, input: unknown = {}): Reply => ({ calls: [[tool, input]] });

const estimateTokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);

function createCompletion(request: ChatRequest, reply: Reply): object {
  const toolCalls = reply.calls?.map(([name, input]) => ({
    id: `call_${crypto.randomUUID().slice(0, 8)}`,
    type: "function",
    function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
  }));
  const message = { role: "assistant", content: reply.text ?? null, tool_calls: toolCalls };
  const output = Math.min(reply.outputTokens ?? estimateTokens(message), request.max_tokens ?? Infinity);
  return {
    id: "scripted",
    model: request.model,
    choices: [{ index: 0, message, finish_reason: toolCalls ? "tool_calls" : "stop" }],
    usage: { prompt_tokens: estimateTokens([request.messages, request.tools]), completion_tokens: output },
  };
}

/** Starts a mock Chat Completions server on loopback that returns scripted replies. */
export async function scriptedModel(...initial: Step[]): Promise<ScriptedModel> {
  let steps = initial;
  const requests: ChatRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const request = (await json(incoming)) as ChatRequest;
    const step = steps[requests.push(request) - 1] ?? steps.at(-1) ?? { status: 400 };
    const latest = request.messages.findLast(({ role }) => role === "tool") ?? request.messages.at(-1);
    const reply = typeof step === "function" ? await step(request, String(latest?.content)) : step;
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    const error = { message: `Scripted error ${reply.status}` };
    response.end(JSON.stringify(reply.status ? { error } : createCompletion(request, reply)));
  });
  const localServer = await listen(server);
  return {
    ...localServer,
    variables: { MODEL: "compatible/scripted", MODEL_BASE_URL: `${localServer.origin}/v1`, MODEL_PRICE: "1/5" },
    requests,
    script(...next) {
      steps = next;
      requests.length = 0;
    },
  };
}
