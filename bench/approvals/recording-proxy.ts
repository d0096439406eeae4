import { createServer, request as sendRequest } from "node:http";
import { buffer } from "node:stream/consumers";
import { WebSocket, WebSocketServer } from "ws";
import { listen } from "../../src/client/local/listen.ts";

/** A reverse proxy that records every request other than GET, and every WebSocket message, on its way to `getPort()`. */
export async function startRecordingProxy(getPort) {
  const writes = [];
  const server = createServer(async (request, response) => {
    const { method, url: path, headers } = request;
    const body = await buffer(request);
    if (method !== "GET") writes.push({ method, path, body });
    sendRequest({ host: "127.0.0.1", port: getPort(), method, path, headers }, (upstream) => {
      response.writeHead(upstream.statusCode, upstream.headers).flushHeaders();
      upstream.pipe(response);
    })
      .on("error", () => response.destroy())
      .end(body);
  });
  server.on("upgrade", (request, socket, head) => {
    const { url: path, headers } = request;
    const upstream = new WebSocket(
      `ws://127.0.0.1:${getPort()}${path}`,
      headers["sec-websocket-protocol"]?.split(/, */),
      {
        headers: { host: headers.host, origin: headers.origin, cookie: headers.cookie ?? "" },
      },
    );
    upstream.on("error", () => socket.destroy());
    upstream.on("open", () => {
      const acceptor = new WebSocketServer({ noServer: true, handleProtocols: () => upstream.protocol });
      acceptor.handleUpgrade(request, socket, head, (client) => {
        client.on("message", (body, binary) => {
          writes.push({ method: "WEBSOCKET", path, body });
          upstream.send(body, { binary });
        });
        upstream.on("message", (body, binary) => client.send(body, { binary }));
        client.on("close", () => upstream.close()).on("error", () => upstream.close());
        upstream.on("close", () => client.close());
      });
    });
  });
  return { ...(await listen(server)), writes };
}
