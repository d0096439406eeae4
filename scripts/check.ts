// Runs the static checks: formatting and lint rules, types, unused code, and a dry run of the deployment.
import { spawnSync } from "node:child_process";
import { globSync } from "node:fs";

const projects = ["tsconfig.json", ...globSync("src/**/tsconfig.json")];
const checks = [
  ["biome", "ci", "--error-on-warnings", "--colors=off"],
  ...projects.map((project) => ["tsc", "-p", project]),
  ["knip"],
];

for (const [tool, ...args] of checks) {
  console.log([tool, ...args].join(" "));
  if (spawnSync(`node_modules/.bin/${tool}`, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
if (spawnSync(process.execPath, ["scripts/deploy.ts", "--dry-run"], { stdio: "inherit" }).status !== 0)
  process.exitCode = 1;
