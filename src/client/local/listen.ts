import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";

export interface LocalServer {
  origin: string;
  close(): void;
}

const DEFAULT_HOST = "127.0.0.1";

async function bind(server: Server, port: number, host: string): Promise<number> {
  await once(server.listen(port, host), "listening");
  return (server.address() as AddressInfo).port;
}

export async function listen(server: Server, host = DEFAULT_HOST): Promise<LocalServer> {
  // Ambit blocks its own and its browser's port on all loopback addresses. Reserving the port prevents a collision.
  const portReservation = host === DEFAULT_HOST ? undefined : createServer().unref();
  const port = await bind(server, portReservation ? await bind(portReservation, 0, DEFAULT_HOST) : 0, host);
  return {
    origin: `http://${host}:${port}`,
    close() {
      portReservation?.close();
      server.close().closeAllConnections();
    },
  };
}

export async function isPortFree(port: number): Promise<boolean> {
  const server = createServer();
  try {
    await bind(server, port, DEFAULT_HOST);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return false;
    throw error;
  }
  await once(server.close(), "close");
  return true;
}

export const isLoopback = (url: string): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(URL.parse(url)?.hostname ?? "");
