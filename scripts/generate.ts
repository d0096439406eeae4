// Bundles the programs that run outside the Worker into text modules that the Worker imports.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";

const PROGRAMS = {
  "src/browser/page/main.ts": "src/browser/generated/program.txt",
  "src/browser/page/files/evaluate.ts": "src/browser/generated/evaluate.txt",
  "src/browser/page/consent/decline.ts": "src/browser/generated/decline.txt",
  "src/browser/page/socket-gate.ts": "src/browser/generated/socket-gate.txt",
  "src/client/web/console/main.tsx": "src/worker/generated/console.txt",
  "src/client/web/watch/main.tsx": "src/worker/generated/watch.txt",
  "src/client/web/style/main.css": "src/worker/generated/style.txt",
  "src/worker/routes/reference.css": "src/worker/generated/reference.txt",
};

/** Skips an unchanged file, which would put wrangler in a reload loop. The rename makes the write atomic. */
export function writeIfChanged(path: string, text: string): void {
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}

for (const [entry, target] of Object.entries(PROGRAMS)) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "iife",
    globalName: "program",
    write: false,
  });
  writeIfChanged(target, outputFiles[0]?.text ?? "");
}
