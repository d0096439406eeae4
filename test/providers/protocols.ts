// Mocks of the four model API protocols. Each rejects the malformed requests that the real service rejects.

/** The token usage in every response. `cached` is part of `input`, and `reasoning` is part of `output`. */
export const USAGE = { input: 10_000, cached: 6000, output: 500, reasoning: 200 };

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const toJson = (input) => (typeof input === "string" ? input : JSON.stringify(input));
const checkToolResults = (called, answered) =>
  called.some((id) => !answered.includes(id)) && "a tool call has no result";
let ids = 0;

export const chat = {
  getMaxTokens: (body) => body.max_tokens ?? body.max_completion_tokens,
  getToolNames: (body) => body.tools.map((tool) => tool.function.name),
  validateRequest: ({ messages }) =>
    checkToolResults(
      messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)),
      messages.map(({ tool_call_id }) => tool_call_id),
    ),
  createResponse: ({ calls = [], text = null, usage, message }) => ({
    id: "chatcmpl-1",
    choices: [
      {
        index: 0,
        finish_reason: calls.length > 0 ? "tool_calls" : "stop",
        message: {
          role: "assistant",
          content: text,
          tool_calls: calls.map(([name, input]) => ({
            id: `call_${++ids}`,
            type: "function",
            function: { name, arguments: toJson(input) },
          })),
          ...message,
        },
      },
    ],
    usage: usage ?? {
      prompt_tokens: USAGE.input,
      completion_tokens: USAGE.output,
      total_tokens: USAGE.input + USAGE.output,
      prompt_tokens_details: { cached_tokens: USAGE.cached },
      completion_tokens_details: { reasoning_tokens: USAGE.reasoning },
    },
  }),
};

export const responses = {
  getMaxTokens: (body) => body.max_output_tokens,
  getToolNames: (body) => body.tools.map(({ name }) => name),
  validateRequest({ input, store }) {
    const getCallIds = (kind) => input.filter(({ type }) => type === kind).map(({ call_id }) => call_id);
    const isStored = ({ type, encrypted_content }) =>
      type === "item_reference" || (type === "reasoning" && !encrypted_content);
    if (store === false && input.some(isStored)) return "Items are not persisted when `store` is set to false.";
    return checkToolResults(getCallIds("function_call"), getCallIds("function_call_output"));
  },
  createResponse: ({ calls = [] }, { model, include = [] }) => ({
    id: "resp_1",
    object: "response",
    created_at: 1,
    model,
    status: "completed",
    output: [
      {
        type: "reasoning",
        id: `rs_${++ids}`,
        status: "completed",
        summary: [],
        encrypted_content: include.includes("reasoning.encrypted_content") ? "SEALED-THOUGHT" : undefined,
      },
      ...calls.map(([name, input]) => ({
        type: "function_call",
        id: `fc_${++ids}`,
        call_id: `call_${ids}`,
        name,
        arguments: toJson(input),
      })),
    ],
    usage: {
      input_tokens: USAGE.input,
      output_tokens: USAGE.output,
      total_tokens: USAGE.input + USAGE.output,
      input_tokens_details: { cached_tokens: USAGE.cached },
      output_tokens_details: { reasoning_tokens: USAGE.reasoning },
    },
  }),
};

export const messages = {
  getMaxTokens: (body) => body.max_tokens,
  getToolNames: (body) => body.tools.map(({ name }) => name),
  validateRequest(body) {
    if (JSON.stringify(body).split('"cache_control"').length > 5) return "at most 4 blocks may have cache_control";
    if (body.tools?.some(({ input_schema }) => input_schema.type !== "object" || input_schema.anyOf))
      return "input_schema must be a plain object";
    if (body.messages.at(-1).role !== "user") return "the conversation must end with a user message";
    for (const [index, { content }] of body.messages.entries()) {
      const uses = content.filter(({ type }) => type === "tool_use");
      const leading = body.messages[index + 1]?.content.slice(0, uses.length).map(({ tool_use_id }) => tool_use_id);
      const error =
        (content.length === 0 && "all messages must have non-empty content") ||
        (content.some(({ type, text }) => type === "text" && !text.trim()) && "text blocks must be non-empty") ||
        (content.some(({ type, signature }) => type === "thinking" && !signature) && "thinking needs its signature") ||
        (content.at(-1).type === "thinking" && "the final block in an assistant message cannot be `thinking`") ||
        (uses.some(({ input }) => !isObject(input)) && "tool_use.input must be an object") ||
        checkToolResults(
          uses.map(({ id }) => id),
          leading,
        );
      if (error) return `messages.${index}: ${error}`;
    }
  },
  createResponse: ({ calls = [], content, usage }, { model }) => ({
    type: "message",
    id: "msg_1",
    role: "assistant",
    model,
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    content: content ?? [
      { type: "thinking", thinking: "Let me look.", signature: "SEALED-THOUGHT" },
      ...calls.map(([name, input]) => ({ type: "tool_use", id: `toolu_${++ids}`, name, input })),
    ],
    usage: usage ?? {
      input_tokens: USAGE.input - USAGE.cached,
      cache_read_input_tokens: USAGE.cached,
      cache_creation_input_tokens: 0,
      output_tokens: USAGE.output,
    },
  }),
};

export const gemini = {
  getMaxTokens: (body) => body.generationConfig.maxOutputTokens,
  getToolNames: (body) => body.tools[0].functionDeclarations.map(({ name }) => name),
  validateRequest({ contents }) {
    for (const [index, { parts }] of contents.entries()) {
      const calls = parts.filter((part) => part.functionCall);
      const results = contents[index + 1]?.parts.filter((part) => part.functionResponse) ?? [];
      if (parts.length === 0) return "contents.parts must not be empty";
      if (calls[0] && !calls[0].thoughtSignature) return "Function call is missing a thought_signature";
      if (calls.length !== results.length) return "the numbers of function calls and responses differ";
    }
  },
  createResponse: ({ calls = [] }) => ({
    candidates: [
      calls.length === 0
        ? { finishReason: "MALFORMED_FUNCTION_CALL", content: {} }
        : {
            finishReason: "STOP",
            content: {
              role: "model",
              parts: calls.map(([name, args]) => ({
                functionCall: { name, args },
                thoughtSignature: "SEALED-THOUGHT",
              })),
            },
          },
    ],
    usageMetadata: {
      promptTokenCount: USAGE.input,
      cachedContentTokenCount: USAGE.cached,
      candidatesTokenCount: USAGE.output - USAGE.reasoning,
      thoughtsTokenCount: USAGE.reasoning,
    },
  }),
};
