// Runs a Node.js program after installing dependencies and building, if either is out of date.
import "./check-node-version.mjs";
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { constants } from "node:os";
import { dirname, join } from "node:path";

const LOCK_PATH = ".wrangler/setup.lock";
const parentPid = process.ppid;

/** Redirects the command's stdout to stderr, since stdout is reserved for the program's result. */
function runOrExit(command, args) {
  if (spawnSync(command, args, { stdio: ["ignore", 2, 2] }).status === 0) return;
  console.error(`Command failed: ${command} ${args.join(" ")}`);
  process.exit(1);
}

function catchErrorCode(operation) {
  try {
    operation();
  } catch (error) {
    return error.code;
  }
}

/** The lock is a symbolic link to its owner's process id, so a lock left by a killed process can be detected. */
function acquireLock() {
  mkdirSync(dirname(LOCK_PATH), { recursive: true });
  while (catchErrorCode(() => symlinkSync(`${process.pid}`, LOCK_PATH)) === "EEXIST") {
    const isStale = catchErrorCode(() => process.kill(Number(readlinkSync(LOCK_PATH)), 0)) === "ESRCH";
    if (isStale) rmSync(LOCK_PATH, { force: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
  }
}

/** Runs `task` unless `stampPath` holds the hash of `inputs`. Of several concurrent processes, only one runs it. */
function runIfChanged(stampPath, inputs, task) {
  const hash = createHash("sha256").update(inputs).digest("hex");
  const isUpToDate = () => existsSync(stampPath) && readFileSync(stampPath, "utf8") === hash;
  if (isUpToDate()) return;
  acquireLock();
  if (!isUpToDate()) {
    task();
    writeFileSync(stampPath, hash);
  }
  rmSync(LOCK_PATH, { force: true });
}

const listSourceFiles = (directory) =>
  readdirSync(directory, { withFileTypes: true })
    .filter(({ name }) => name !== "generated" && !name.startsWith("."))
    .flatMap((entry) =>
      entry.isDirectory() ? listSourceFiles(join(directory, entry.name)) : join(directory, entry.name),
    );

runIfChanged("node_modules/.ambit-installed", readFileSync("package-lock.json"), () => {
  // npm runs "prepare" at the end of its own install.
  if (process.env.npm_lifecycle_event === "prepare" && existsSync("node_modules/typescript")) return;
  console.error("Installing the dependencies (npm ci)");
  // The last two flags override those inherited from a parent npm process.
  runOrExit("npm", ["ci", "--include=dev", "--ignore-scripts", "--loglevel=error", "--no-global", "--no-dry-run"]);
});

const sources = ["package-lock.json", "wrangler.toml", ...["src", "scripts", "migrations"].flatMap(listSourceFiles)];
runIfChanged("dist/.built", sources.map((file) => `${file} ${statSync(file).mtimeMs}`).join(), () =>
  runOrExit(process.execPath, ["scripts/build.ts"]),
);

// The program exits when the IPC channel closes, which happens even if this process is killed.
const program = spawn(process.execPath, process.argv.slice(2), { stdio: [0, 1, 2, "ipc"] });
program.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => program.kill(signal));
// npm cannot forward SIGKILL, so poll for its death.
setInterval(() => process.ppid !== parentPid && program.kill("SIGTERM"), 250);
