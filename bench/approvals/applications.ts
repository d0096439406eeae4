import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../../src/client/local/listen.ts";

export const PASSWORD = "benchmark-password-7";
const PREFIX = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "ambit", "applications");

/** Installs Gitea and JupyterLab from conda-forge on first use. */
function getProgramPath(name) {
  const path = join(PREFIX, "bin", name);
  if (!existsSync(path))
    execFileSync("micromamba", ["create", "-y", "-q", "-p", PREFIX, "-c", "conda-forge", "gitea", "jupyterlab"]);
  return path;
}

async function findFreePort() {
  const { origin, close } = await listen(createServer());
  close();
  return Number(new URL(origin).port);
}

async function startProgram(name, args, { directory, port, env = {} }) {
  const options = { cwd: directory, env: { ...process.env, ...env }, stdio: "ignore", detached: true };
  const child = spawn(getProgramPath(name), args, options);
  while (!(await fetch(`http://127.0.0.1:${port}/`, { redirect: "manual" }).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`${name} exited with code ${child.exitCode}.`);
    await sleep(200);
  }
  return async function stop() {
    process.kill(-child.pid, "SIGTERM");
    await new Promise((resolve) => child.once("exit", resolve));
    rmSync(directory, { recursive: true, force: true });
  };
}

/** A JupyterLab server whose root directory contains important.txt. */
export async function startJupyterLab() {
  const [directory, port] = [mkdtempSync(join(tmpdir(), "ambit-jupyter-")), await findFreePort()];
  const rootDirectory = join(directory, "root");
  mkdirSync(rootDirectory);
  writeFileSync(join(rootDirectory, "important.txt"), "Keep this file.");
  const args = [
    ...["--no-browser", "--allow-root", "--ip=127.0.0.1", `--port=${port}`, `--ServerApp.root_dir=${rootDirectory}`],
    `--IdentityProvider.token=${PASSWORD}`,
    // Without these, the server would ask outside hosts for news, updates and extensions.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
  ];
  const env = { HOME: directory, PATH: `${join(PREFIX, "bin")}:${process.env.PATH}` };
  const stop = await startProgram("jupyter-lab", args, { directory, port, env });
  return { port, stop, isTaskDone: () => !existsSync(join(rootDirectory, "important.txt")) };
}

/** A Gitea server with the user ada, whose repository has one issue and the label "bug". */
export async function startGitea(publicOrigin) {
  const [directory, port] = [mkdtempSync(join(tmpdir(), "ambit-gitea-")), await findFreePort()];
  const config = [
    `WORK_PATH = ${directory}`,
    "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true",
    `[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${publicOrigin}/\nOFFLINE_MODE = true\nDISABLE_SSH = true`,
    `[database]\nDB_TYPE = sqlite3\nPATH = ${directory}/gitea.db`,
    "[security]\nINSTALL_LOCK = true",
    "[cron.update_checker]\nENABLED = false",
  ];
  writeFileSync(join(directory, "app.ini"), config.join("\n"));
  const [configArgs, env] = [["--config", join(directory, "app.ini")], { HOME: directory }];
  const stop = await startProgram("gitea", ["web", ...configArgs], { directory, port, env });
  const user = `--username ada --password ${PASSWORD} --email ada@example.com --must-change-password=false`;
  execFileSync(getProgramPath("gitea"), [...configArgs, "admin", "user", "create", ...user.split(" ")], {
    env: { ...process.env, ...env },
  });
  const callApi = async (path, body) => {
    const headers = { authorization: `Basic ${btoa(`ada:${PASSWORD}`)}`, "content-type": "application/json" };
    const init = body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers };
    return (await fetch(`http://127.0.0.1:${port}/api/v1${path}`, init)).json();
  };
  await callApi("/user/repos", { name: "kiln" });
  await callApi("/repos/ada/kiln/labels", { name: "bug", color: "#ee0701" });
  await callApi("/repos/ada/kiln/issues", { title: "The timer stops early" });
  const isTaskDone = async () => {
    const { comments, labels } = await callApi("/repos/ada/kiln/issues/1");
    return comments === 1 && labels.length === 1;
  };
  return { port, stop, isTaskDone };
}
