export interface ServiceRequest {
  method: string;
  /** Relative to the service's `prefix`. */
  path: string;
  body?: object;
}

/** Describes the session API of a service that hosts browsers. */
export interface HostedService {
  title: string;
  apiUrl: string;
  /** The common path prefix of its endpoints. */
  prefix: string;
  /** The service's conventional environment variable for its API key. */
  keyVariable: string;
  authorize(key: string, headers: Headers, url: URL): void;
  /** The query parameter that carries the API key in the CDP URL, if the service omits the key from that URL. */
  cdpKeyParameter?: string;
  /** Requests a browser without recording, stealth, proxy or CAPTCHA solving, regardless of account defaults. */
  create(lifeMs: number): Omit<ServiceRequest, "method">;
  /** Extracts the session from the create response. `handle` is stored unencrypted, so it must not be a credential. */
  parseSession(body: Record<string, unknown>): { handle: unknown; cdpUrl: unknown };
  release(handle: string): ServiceRequest;
}

const SECOND_MS = 1000;
const MINUTE_MS = 60_000;
// Ambit never reconnects to a browser, so a disconnected one can end soon.
const IDLE_MS = 60_000;

/** Converts `ms` to multiples of `unitMs`, rounded up and clamped to the range that the service accepts. */
const toUnits = (ms: number, unitMs: number, min = 1, max = Infinity): number =>
  Math.min(max, Math.max(min, Math.ceil(ms / unitMs)));

const OFF = { active: false };

/** Keyed by the value of BROWSER_PROVIDER. */
export const HOSTED_SERVICES: Record<string, HostedService> = {
  browserbase: {
    title: "Browserbase",
    apiUrl: "https://api.browserbase.com",
    prefix: "/v1",
    keyVariable: "BROWSERBASE_API_KEY",
    authorize: (key, headers) => headers.set("x-bb-api-key", key),
    create: (lifeMs) => ({
      path: "/sessions",
      body: {
        timeout: toUnits(lifeMs, SECOND_MS, 60, 21_600),
        keepAlive: false,
        proxies: false,
        browserSettings: { recordSession: false, logSession: false, solveCaptchas: false, verified: false },
      },
    }),
    parseSession: ({ id, connectUrl }) => ({ handle: id, cdpUrl: connectUrl }),
    release: (id) => ({
      method: "POST",
      path: `/sessions/${encodeURIComponent(id)}`,
      body: { status: "REQUEST_RELEASE" },
    }),
  },
  steel: {
    title: "Steel",
    apiUrl: "https://api.steel.dev",
    prefix: "/v1",
    keyVariable: "STEEL_API_KEY",
    authorize: (key, headers) => headers.set("steel-api-key", key),
    cdpKeyParameter: "apiKey",
    // Steel's API has no way to turn its recording off.
    create: (lifeMs) => ({
      path: "/sessions",
      body: {
        timeout: lifeMs,
        useProxy: false,
        solveCaptcha: false,
        stealthConfig: { autoCaptchaSolving: false, humanizeInteractions: false, skipFingerprintInjection: true },
        debugConfig: { interactive: false },
      },
    }),
    parseSession: ({ id, websocketUrl }) => ({ handle: id, cdpUrl: websocketUrl }),
    release: (id) => ({ method: "POST", path: `/sessions/${encodeURIComponent(id)}/release`, body: {} }),
  },
  kernel: {
    title: "Kernel",
    apiUrl: "https://api.onkernel.com",
    prefix: "",
    keyVariable: "KERNEL_API_KEY",
    authorize: (key, headers) => headers.set("authorization", `Bearer ${key}`),
    // Kernel has only an idle timeout. Stealth enables its proxy and CAPTCHA solver; headless disables the live view.
    create: () => ({
      path: "/browsers",
      body: {
        timeout_seconds: toUnits(IDLE_MS, SECOND_MS),
        headless: true,
        stealth: false,
        telemetry: { enabled: false },
      },
    }),
    parseSession: ({ session_id, cdp_ws_url }) => ({ handle: session_id, cdpUrl: cdp_ws_url }),
    release: (id) => ({ method: "DELETE", path: `/browsers/${encodeURIComponent(id)}` }),
  },
  hyperbrowser: {
    title: "Hyperbrowser",
    apiUrl: "https://api.hyperbrowser.ai",
    prefix: "/api",
    keyVariable: "HYPERBROWSER_API_KEY",
    authorize: (key, headers) => headers.set("x-api-key", key),
    create: (lifeMs) => ({
      path: "/session",
      body: {
        timeoutMinutes: toUnits(lifeMs, MINUTE_MS),
        useStealth: false,
        useUltraStealth: false,
        useProxy: false,
        solveCaptchas: false,
        enableWebRecording: false,
        enableVideoWebRecording: false,
        enableLogCapture: false,
        saveDownloads: false,
        viewOnlyLiveView: true,
      },
    }),
    parseSession: ({ id, wsEndpoint }) => ({ handle: id, cdpUrl: wsEndpoint }),
    release: (id) => ({ method: "PUT", path: `/session/${encodeURIComponent(id)}/stop` }),
  },
  "browser-use": {
    title: "Browser Use",
    apiUrl: "https://api.browser-use.com",
    prefix: "/api/v3",
    keyVariable: "BROWSER_USE_API_KEY",
    authorize: (key, headers) => headers.set("x-browser-use-api-key", key),
    create: (lifeMs) => ({
      path: "/browsers",
      body: {
        timeout: toUnits(lifeMs, MINUTE_MS, 1, 240),
        proxyCountryCode: null,
        solveCaptchas: false,
        enableRecording: false,
        // Ambit sets the viewport itself.
        allowResizing: true,
      },
    }),
    parseSession: ({ id, cdpUrl }) => ({ handle: id, cdpUrl }),
    release: (id) => ({ method: "PATCH", path: `/browsers/${encodeURIComponent(id)}`, body: { action: "stop" } }),
  },
  anchor: {
    title: "Anchor",
    apiUrl: "https://api.anchorbrowser.io",
    prefix: "/v1",
    keyVariable: "ANCHORBROWSER_API_KEY",
    authorize: (key, headers) => headers.set("anchor-api-key", key),
    create: (lifeMs) => ({
      path: "/sessions",
      body: {
        session: {
          timeout: { max_duration: toUnits(lifeMs, MINUTE_MS), idle_timeout: toUnits(IDLE_MS, MINUTE_MS) },
          recording: OFF,
          proxy: OFF,
          live_view: { read_only: true },
        },
        browser: { captcha_solver: OFF, extra_stealth: OFF, adblock: OFF, popup_blocker: OFF },
      },
    }),
    parseSession: ({ data }) => ({ handle: Object(data).id, cdpUrl: Object(data).cdp_url }),
    release: (id) => ({ method: "DELETE", path: `/sessions/${encodeURIComponent(id)}` }),
  },
  browserless: {
    title: "Browserless",
    apiUrl: "https://production-sfo.browserless.io",
    prefix: "",
    keyVariable: "BROWSERLESS_API_KEY",
    authorize: (key, _, url) => url.searchParams.set("token", key),
    create: (lifeMs) => ({ path: "/session", body: { ttl: lifeMs, stealth: false } }),
    // The path of the stop URL identifies the session. Its query contains the API key and is discarded.
    parseSession: ({ stop, connect }) => ({ handle: URL.parse(String(stop))?.pathname, cdpUrl: connect }),
    release: (path) => ({ method: "DELETE", path: `${path}?force=true` }),
  },
};
