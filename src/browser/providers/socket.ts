import { BrowserUnavailable } from "./provider.ts";

const RETRY_DELAY_MS = 500;

export function acceptUpgrade(response: Response): WebSocket {
  const socket = response.webSocket;
  if (!socket) {
    const message = `The browser rejected the WebSocket upgrade (HTTP ${response.status}).`;
    throw new BrowserUnavailable(message, RETRY_DELAY_MS);
  }
  socket.accept();
  return socket;
}

/** Fetches the WebSocket path from an http(s) CDP endpoint. The reported host may be internal, so it is ignored. */
async function discoverWebSocketUrl(endpoint: URL): Promise<URL> {
  const version = new URL(endpoint);
  version.pathname = `${version.pathname.replace(/\/(?:json\/version\/?)?$/, "")}/json/version`;
  const { webSocketDebuggerUrl } = await (await fetch(version)).json<{ webSocketDebuggerUrl: string }>();
  const { pathname, search } = new URL(webSocketDebuggerUrl);
  return new URL(pathname + (search || endpoint.search), endpoint);
}

/** Connects to a ws(s) or http(s) CDP URL. The URL is a secret, so errors never include it. */
export async function connectTo(cdpUrl: string, headers: Record<string, string> = {}): Promise<WebSocket> {
  const url = new URL(cdpUrl.replace(/^ws/i, "http"));
  const init = { headers: { ...headers, Upgrade: "websocket" } };
  const upgrade = async (): Promise<Response> =>
    fetch(/^ws/i.test(cdpUrl) ? url : await discoverWebSocketUrl(url), init);
  const response = await upgrade().catch(() => {
    throw new BrowserUnavailable("The browser's CDP URL could not be reached.", RETRY_DELAY_MS);
  });
  return acceptUpgrade(response);
}
