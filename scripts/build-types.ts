// Emits declaration files for the package's exports. It takes seconds, so it runs only on pack and install.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";

const EMIT = ["--noEmit", "false", "--emitDeclarationOnly", "--noCheck"];

rmSync("dist/types", { recursive: true, force: true });
for (const project of ["tsconfig.json", "src/client/tsconfig.json"]) {
  const args = ["-p", project, ...EMIT, "--rootDir", ".", "--outDir", "dist/types"];
  execFileSync("node_modules/.bin/tsc", args, { stdio: ["ignore", 2, 2] });
}
