import { once } from "node:events";
import { createServer } from "node:http";
import { WebSocket, WebSocketServer } from "ws";
import { listen } from "../../src/client/local/listen.ts";

/** Delivers each message `delayMs` late and in order, so that pipelined commands share one round trip. */
function createDelayQueue(delayMs, deliver) {
  let last = Promise.resolve();
  return (message) => {
    const due = delayMs > 0 && new Promise((resolve) => setTimeout(resolve, delayMs));
    last = Promise.all([last, due]).then(() => deliver(message));
  };
}

/**
 * A CDP proxy that adds latency, and counts messages and round trips.
 * `tamper(command)` may mutate a command, or return `{ error }` or `{ result }` to respond instead of the browser.
 */
export async function startCdpRelay(browserUrl, { roundTripMs = 0, tamper } = {}) {
  const counts = { commands: 0, messages: 0, bytes: 0, roundTrips: 0 };
  const server = createServer();
  const sockets = new WebSocketServer({ server, maxPayload: 0, perMessageDeflate: false });
  // Round trips are the longest causal chain: each command in it was sent after a response to the previous one.
  let [seenDepth, browserDepth, takenDepth] = [0, 0, 0];
  const count = (text) => Object.assign(counts, { messages: counts.messages + 1, bytes: counts.bytes + text.length });

  sockets.on("connection", (client) => {
    const browser = new WebSocket(typeof browserUrl === "function" ? browserUrl() : browserUrl, {
      maxPayload: 0,
      perMessageDeflate: false,
    });
    const opened = once(browser, "open").catch(() => client.terminate());
    const sendToClient = createDelayQueue(roundTripMs / 2, ({ text, depth }) => {
      seenDepth = Math.max(seenDepth, depth);
      return text === undefined ? client.close() : client.send(text);
    });
    const sendToBrowser = createDelayQueue(roundTripMs / 2, async ({ text, depth }) => {
      await opened;
      browserDepth = Math.max(browserDepth, depth);
      return text === undefined ? browser.terminate() : browser.send(text);
    });
    client.on("message", (data) => {
      const command = JSON.parse(data);
      const reply = tamper?.(command);
      if (reply)
        return sendToClient({
          text: JSON.stringify({ id: command.id, sessionId: command.sessionId, ...reply }),
          depth: 0,
        });
      count(data);
      counts.commands += 1;
      counts.roundTrips = Math.max(counts.roundTrips, seenDepth + 1 - takenDepth);
      sendToBrowser({ text: JSON.stringify(command), depth: seenDepth + 1 });
    });
    browser.on("message", (data) => {
      count(data);
      sendToClient({ text: data.toString(), depth: browserDepth });
    });
    client.on("close", () => sendToBrowser({ depth: 0 })).on("error", () => {});
    browser.on("close", () => sendToClient({ depth: 0 })).on("error", () => {});
  });
  const listening = await listen(server);
  const disconnect = () => {
    for (const client of sockets.clients) client.terminate();
  };
  return {
    wsUrl: `${listening.origin.replace("http", "ws")}/devtools/browser/relayed`,
    /** Returns the counts since the last call, and resets them. */
    takeCounts() {
      const taken = { ...counts };
      Object.assign(counts, { commands: 0, messages: 0, bytes: 0, roundTrips: 0 });
      // Depths are never reset, since messages in flight still carry earlier values.
      seenDepth = browserDepth = takenDepth = takenDepth + taken.roundTrips;
      return taken;
    },
    /** Terminates every connection, to simulate a network failure. */
    disconnect,
    close() {
      disconnect();
      listening.close();
    },
  };
}
