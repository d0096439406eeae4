import { readFileSync } from "node:fs";
import type { BuildOptions } from "esbuild";
import { getPackagePath } from "./paths.ts";

export interface WranglerConfig {
  main: string;
  build?: object;
  compatibility_date: string;
  compatibility_flags: string[];
  vars?: Record<string, unknown>;
  triggers?: { crons: string[] };
  browser: { binding: string };
  durable_objects: { bindings: { name: string; class_name: string }[] };
  d1_databases: { binding: string; database_id?: string }[];
  r2_buckets: { binding: string; bucket_name: string }[];
}

/** Reads wrangler.toml as of the last build. */
export const readWranglerConfig = (): WranglerConfig =>
  JSON.parse(readFileSync(getPackagePath("dist/wrangler.json"), "utf8"));

/** Bundles a Worker as wrangler would, in a fraction of its time. */
export async function bundleWorker(entry: string, options: BuildOptions = {}): Promise<string> {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    minifyWhitespace: true,
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    loader: { ".txt": "text", ".sql": "text" },
    logLevel: "error",
    ...options,
    write: false,
  });
  return outputFiles[0]?.text ?? "";
}
