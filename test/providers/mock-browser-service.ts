import { connect } from "node:net";
import { startSite } from "../../src/client/testing/index.ts";

/**
 * Mocks a hosted browser service, backed by a real browser. Every URL that must stay hidden contains the word SECRET.
 * `onCreate` and `onRelease` list error responses to return first.
 */
export async function startMockBrowserService({
  key,
  accepted,
  create,
  reply,
  release,
  browserUrl,
  onCreate = [],
  onRelease = [],
}) {
  const [created, connected, released] = [[], [], []];
  const host = await startSite();
  const { origin, pages, server } = host;
  const ws = `${origin.replace("http", "ws")}/SECRET/connect?session=SECRET`;
  const urls = { origin, ws, http: `${origin}/SECRET`, view: `${origin}/SECRET/live` };

  const createHandler = (errors, record, createBody) => (request, response) => {
    record(request);
    const query = new URL(request.path, origin).searchParams;
    const error = key({ ...request, query }) === accepted ? errors.shift() : { status: 401 };
    response.writeHead(error?.status ?? 200, { "content-type": "application/json", ...error?.headers });
    return JSON.stringify(error ? { message: `Refused ${accepted} at ${ws}` } : createBody());
  };
  const releasePath = release.split(" ")[1];
  pages[create] = createHandler(
    onCreate,
    ({ body }) => created.push(JSON.parse(body)),
    () => reply(urls),
  );
  pages[releasePath] = createHandler(
    onRelease,
    ({ method, body }) => released.push(`${method} ${releasePath} ${body}`.trim()),
    () => ({}),
  );
  pages["/SECRET/json/version"] = JSON.stringify({ webSocketDebuggerUrl: ws });

  server.on("upgrade", (request, socket) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    if (pathname !== "/SECRET/connect" || searchParams.get("session") !== "SECRET") return socket.destroy();
    connected.push(Object.fromEntries(searchParams));
    const target = new URL(browserUrl);
    const browser = connect(Number(target.port), target.hostname);
    const headers = Object.entries({ ...request.headers, host: target.host }).map((pair) => `${pair.join(": ")}\r\n`);
    browser.write(`GET ${target.pathname} HTTP/1.1\r\n${headers.join("")}\r\n`);
    for (const [from, to] of [
      [socket, browser],
      [browser, socket],
    ])
      from.on("error", () => to.destroy()).pipe(to);
  });
  return { ...host, created, connected, released };
}
