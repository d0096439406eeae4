import { afterAll, expect, vi } from "vitest";
import { startSite } from "../../src/client/testing/index.ts";
import { WAIT_OPTIONS } from "../support/test-environment.ts";

const parseIfJson = (text) => (text.startsWith("{") ? JSON.parse(text) : undefined);

/** The common base of the mock chat services. `errors` holds responses for a chat's `failures` queue. */
export async function startMockService(name, errors) {
  const site = await startSite();
  afterAll(() => site.close());
  const chats = new Map();
  const service = {
    name,
    errors,
    chats,
    origin: site.origin,
    requests: site.requests,
    /** Set after ambit has started. */
    ambitUrl: "",
    route(path, handle) {
      site.pages[path] = (request, response) => {
        const { status = 200, headers, body } = handle(request, JSON.parse(request.body));
        response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
      };
      return site.origin + path;
    },
    async deliver(body, headers, query = "?preset=chat") {
      const response = await fetch(`${service.ambitUrl}/hooks/${name}${query}`, { method: "POST", body, headers });
      return { status: response.status, body: parseIfJson(await response.text()) };
    },
    /** Creates a channel. Each message has `text`, `buttons` by label and, if it is private, the recipient in `to`. */
    createChat(id = `${1001 + chats.size}`) {
      const messages = [];
      const findMessages = (text) => messages.filter((message) => message.text.includes(text));
      const chat = {
        id,
        messages,
        /** Responses returned instead of the next successful ones. */
        failures: [],
        findMessages,
        waitForMessage: (text, index = 0) =>
          vi.waitFor(() => {
            expect(findMessages(text)[index], `"${text}" in ${JSON.stringify(messages)}`).toBeDefined();
            return findMessages(text)[index];
          }, WAIT_OPTIONS),
      };
      chats.set(id, chat);
      return chat;
    },
  };
  return service;
}
