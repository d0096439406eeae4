import { existsSync } from "node:fs";
import { cloudflareTest } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** Vitest starts the largest files first, which would leave these small, slow files running alone at the end. */
class SlowFirstSequencer extends BaseSequencer {
  override async sort(files) {
    const isSlow = ({ moduleId }) => /conformance|soak|deploy|eviction|expenses|queue/.test(moduleId);
    return (await super.sort(files)).toSorted((a, b) => Number(isSlow(b)) - Number(isSlow(a)));
  }
}

const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };

// Chromium's headless shell has the same engine at less than half the CPU cost. The fence, retry, file and README tests
// always use the full browser, and all tests do if CHROME_PATH is set.
const SHELL = "/usr/bin/chromium-headless-shell";
const headlessShellEnv = !process.env.CHROME_PATH && existsSync(SHELL) ? { CHROME_PATH: SHELL } : {};
const FULL_BROWSER_TESTS = [
  "test/fence/*.test.ts",
  "test/approval/connection-retry.test.ts",
  "test/files/{documents,downloads}.test.ts",
  "test/docs/examples.test.ts",
];

const workerdPlugin = cloudflareTest({
  wrangler: { configPath: "./wrangler.toml" },
  remoteBindings: false,
  miniflare: {
    // These tests open no browser. The values override any in .dev.vars.
    bindings: {
      API_KEYS: "test-key",
      ALLOWED_ORIGINS: "",
      MODEL: "",
      BROWSER_PROVIDER: "cdp",
      BROWSER_CDP_URL: "ws://127.0.0.1:9",
    },
  },
});

Object.assign(process.env, { CLOUDFLARE_CF_FETCH_ENABLED: "false", WRANGLER_SEND_METRICS: "false" });

export default defineConfig({
  test: {
    // Tests spend much of their time waiting, so there are more workers than a small machine has cores.
    maxWorkers: 4,
    globalSetup: "test/support/install-browser.ts",
    sequence: { sequencer: SlowFirstSequencer },
    projects: [
      { test: { name: "browser", include: FULL_BROWSER_TESTS, ...timeouts } },
      {
        test: {
          name: "service",
          include: ["test/**/*.test.ts"],
          exclude: ["test/workerd/**", ...FULL_BROWSER_TESTS],
          env: headlessShellEnv,
          isolate: false,
          ...timeouts,
        },
      },
      { plugins: [workerdPlugin], test: { name: "workerd", include: ["test/workerd/*.test.ts"], ...timeouts } },
    ],
  },
});
