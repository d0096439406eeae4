import { execFileSync } from "node:child_process";
import { createServer as createHttpServer } from "node:http";
import { createSecureServer } from "node:http2";
import { createServer as createHttpsServer } from "node:https";
import { describe, expect, onTestFinished, test } from "vitest";
import { GIVE_UP_CALL } from "../support/test-environment.ts";
import { click, startRemoteEnvironment } from "./support.ts";

// This file runs in the full browser, which preconnects. The headless shell does not.
const { ambit, model, act, resume } = await startRemoteEnvironment();

describe("a write is not repeated when the site drops the connection", () => {
  const options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout -";
  const pem = execFileSync("openssl", options.split(" "), { stdio: ["ignore", "pipe", "ignore"] });
  const createServers = {
    "HTTP/1.1": (handler) => createHttpServer(handler),
    "HTTP/1.1 over TLS": (handler) => createHttpsServer({ key: pem, cert: pem }, handler),
    "HTTP/2 over TLS": (handler) => createSecureServer({ key: pem, cert: pem }, handler),
  };
  const createForm = "<form method=post action=/order><button id=go>Order</button></form>";

  async function startDroppingSite(protocol, html) {
    const [orders, sockets] = [[], new Map()];
    const server = createServers[protocol]((request, response) => {
      const isFirstOrder = request.url === "/order" && orders.push(request.httpVersion) === 1;
      if (isFirstOrder) sockets.get(request.socket.remotePort).destroy();
      else response.writeHead(200, { "content-type": "text/html" }).end(orders.length > 0 ? "<p>Ordered.</p>" : html);
    });
    server.on("connection", (socket) => sockets.set(socket.remotePort, socket));
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => {
      for (const socket of sockets.values()) socket.destroy();
      server.close();
    });
    return { origin: `${protocol.includes("TLS") ? "https" : "http"}://127.0.0.1:${server.address().port}`, orders };
  }

  test.each(Object.keys(createServers))("for an approved fetch over %s", async (protocol) => {
    const { origin, orders } = await startDroppingSite(
      protocol,
      `<button id=go onclick="fetch('/order', { method: 'POST' })">Go</button>`,
    );
    model.script(click("#go"), GIVE_UP_CALL);
    const run = await resume(await act(origin, { origins: [origin] }), { approve: true });
    expect({ status: run.status, orders }).toEqual({
      status: "uncertain",
      orders: [protocol.includes("/2") ? "2.0" : "1.1"],
    });
  });

  test.each(Object.keys(createServers))("for a form that a strategy commits over %s", async (protocol) => {
    const { origin, orders } = await startDroppingSite(protocol, createForm);
    const steps = [{ tool: "click", input: { selector: "#go" }, commit: true }, { expect: { text: "Ordered." } }];
    await ambit.api("PUT", "/v1/strategies/order", { origins: [origin], steps });
    expect((await ambit.run({ strategy: "order" })).status).toBe("uncertain");
    expect(orders).toHaveLength(1);
  });
});
