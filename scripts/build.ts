// Builds the Node.js programs, the Worker bundles, and wrangler.toml as JSON for the local launcher.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { parse } from "smol-toml";
import { bundleWorker } from "../src/client/local/worker-build.ts";
// Importing this module also generates the text modules that the Worker imports.
import { writeIfChanged } from "./generate.ts";

// Node.js does not strip types inside node_modules, and bundled JavaScript starts faster.
const programs = build({
  entryPoints: {
    cli: "src/client/cli/main.ts",
    client: "src/client/sdk/index.ts",
    testing: "src/client/testing/index.ts",
    "miniflare-process": "src/client/local/miniflare-process.ts",
  },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node26",
  packages: "external",
  write: false,
});

// The "ambit/worker" export leaves packages external, so that the user's bundler can deduplicate them.
const library = bundleWorker("src/worker/index.ts", { packages: "external", minifyWhitespace: false });

writeIfChanged("dist/worker.js", await library);
writeIfChanged("dist/service.js", await bundleWorker("src/worker/main.ts"));
writeIfChanged("dist/wrangler.json", JSON.stringify(parse(readFileSync("wrangler.toml", "utf8"))));
// Chunks are written first, so that a concurrent process never reads an entry point whose chunks are missing.
const { outputFiles } = await programs;
const isChunk = ({ path }: { path: string }): number => Number(basename(dirname(path)) === "chunks");
for (const { path, text } of outputFiles.sort((a, b) => isChunk(b) - isChunk(a))) writeIfChanged(path, text);
for (const chunk of readdirSync("dist/chunks"))
  if (!outputFiles.some(({ path }) => basename(path) === chunk)) rmSync(join("dist/chunks", chunk));
