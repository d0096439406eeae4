import { connect } from "node:net";
import { startSite } from "../../src/client/testing/index.ts";
import { startChromium } from "./chromium.ts";

const LAUNCH = "/v1/devtools/browser";

/** Mocks the browser binding, with a real browser per session. Push to the error lists to inject failures. */
export async function startMockBrowserBinding() {
  const sessions = new Map();
  const [launchErrors, releaseErrors, launches] = [[], [], []];
  const sendJson = (response, body) => response.end(JSON.stringify(body));
  const site = await startSite({
    "/v1/sessions": (_, response) =>
      sendJson(response, { sessions: [...sessions.keys()].map((sessionId) => ({ sessionId })) }),
    "/v1/limits": (_, response) => sendJson(response, { timeUntilNextAllowedBrowserAcquisition: 100 }),
    async [LAUNCH]({ path, body }, response) {
      launches.push({ query: path.split("?")[1], ...JSON.parse(body || "{}") });
      const [status, message] = launchErrors.shift() ?? [];
      if (status) return response.writeHead(status).end(message);
      const sessionId = crypto.randomUUID();
      sessions.set(sessionId, await startChromium());
      site.pages[`${LAUNCH}/${sessionId}`] = async (_, reply) => {
        const failure = releaseErrors.shift() ?? (sessions.has(sessionId) ? undefined : 404);
        if (!failure) await sessions.get(sessionId).close();
        if (!failure) sessions.delete(sessionId);
        reply.writeHead(failure ?? 200).end();
      };
      return sendJson(response, { sessionId });
    },
  });
  site.server.on("upgrade", ({ url, headers }, socket) => {
    const chromium = sessions.get(url.split("/").at(-1));
    if (!chromium) return socket.end("HTTP/1.1 404 Not Found\r\n\r\n");
    const upstream = connect(chromium.port, "127.0.0.1");
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${new URL(chromium.wsUrl).pathname} HTTP/1.1\r\n${lines.join("")}\r\n`);
    for (const [from, to] of [
      [socket, upstream],
      [upstream, socket],
    ])
      from
        .on("error", () => to.destroy())
        .on("close", () => to.destroy())
        .pipe(to);
  });
  return {
    sessions,
    launches,
    launchErrors,
    releaseErrors,
    worker: "test/support/mock-browser-binding.worker.ts",
    variables: { BROWSER_PROVIDER: "mock-binding", BROWSER_API_URL: site.origin },
    async close() {
      site.close();
      await Promise.all([...sessions.values()].map((chromium) => chromium.close()));
    },
  };
}
