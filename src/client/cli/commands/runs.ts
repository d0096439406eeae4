import { type Command, Option } from "commander";
import type { ResumeRequest } from "../../../contract/request.ts";
import type { Run, RunFilter } from "../../../contract/run.ts";
import { UsageError } from "../../local/user-input.ts";
import { setExitCode } from "../exit.ts";
import { addJsonCommand, appendValue, type JsonFlag, parseInteger } from "../flags.ts";
import { addFollowFlags, type FollowFlags, followRun, printOutcome } from "../follow-run.ts";
import { describeEvent } from "../progress.ts";
import { describeStatus, printRun } from "../report.ts";
import { getPersistentClient, getPersistentService } from "../service.ts";
import { collapseWhitespace, formatDollars, print, printJson, printStderr, printTable } from "../terminal.ts";
import { saveFiles } from "../user-files.ts";

interface ResumeFlags extends JsonFlag, Pick<ResumeRequest, "approve" | "except" | "always" | "message"> {
  deny?: boolean;
  pending?: string;
}

const PAGE_SIZE = 100;
const SUMMARY_CHARS = 60;

const parseIndexes = (list: string): number[] => list.split(",").map(Number);

async function listRuns({ json, limit = 20, ...filter }: RunFilter & JsonFlag): Promise<void> {
  const runs: Run[] = [];
  for await (const run of (await getPersistentClient()).runs.all({ ...filter, limit: Math.min(limit, PAGE_SIZE) }))
    if (runs.push(run) === limit) break;
  if (json) return printJson(runs);
  if (runs.length === 0) return printStderr("No runs.");
  const rows = runs.map((run) => [
    run.id,
    `${run.createdAt.slice(0, 19)}Z`,
    describeStatus(run),
    formatDollars(run.usage.costMicros),
    (run.question ?? run.strategy ?? run.kind).slice(0, SUMMARY_CHARS).toWellFormed(),
  ]);
  printTable(rows);
}

async function printEvents(id: string, { json }: JsonFlag): Promise<void> {
  const log = await (await getPersistentClient()).runs.log(id);
  if (json) return printJson(log);
  for (const event of log) print(`${event.at}  ${event.type}  ${describeEvent(event) ?? ""}`.trimEnd());
}

async function follow(id: string, flags: FollowFlags): Promise<void> {
  const service = await getPersistentService();
  await printOutcome(service, await followRun(service.ambit, await service.ambit.runs.get(id), flags), flags);
}

async function resume(id: string, flags: ResumeFlags): Promise<void> {
  const { approve, deny, except, always, message, pending: pendingId } = flags;
  const { runs } = await getPersistentClient();
  if (!approve && !deny && (await runs.get(id)).status === "needs_approval")
    throw new UsageError("The run is waiting for an approval. Add --approve or --deny.");
  printRun(await runs.resume(id, { approve: deny ? false : approve, except, always, message, pendingId }), flags);
}

async function recheck(id: string, { json }: JsonFlag): Promise<void> {
  const result = await (await getPersistentClient()).runs.recheck(id);
  setExitCode(result.sources.every(({ found }) => found));
  if (json) return printJson(result);
  for (const { found, url, quote, error } of result.sources)
    print(`${found ? "found" : "MISSING"}  ${url}  ${collapseWhitespace(error ?? quote)}`);
}

async function createLink(id: string, { interact, json }: JsonFlag & { interact?: boolean }): Promise<void> {
  const watchLink = await (await getPersistentClient()).links.create(id, { mode: interact ? "interact" : "view" });
  if (json) printJson(watchLink);
  else print(watchLink.url);
}

async function saveRunFiles(id: string, directory: string): Promise<void> {
  const ambit = await getPersistentClient();
  const run = await ambit.runs.get(id);
  if (run.files.length === 0) printStderr("The run has no files.");
  await saveFiles(ambit, run.files, directory);
}

export function defineCommand(runs: Command): void {
  const addRunCommand = (name: string, summary: string): Command => addJsonCommand(runs, `${name} <run>`, summary);
  addJsonCommand(runs, "list", "List runs, newest first", true)
    .option("--status <status>", "such as completed or needs_approval", (status) => status.trim().toLowerCase())
    .option("--label <key[=value]>", "filter by label (repeatable)", appendValue)
    .option("--profile <name>", "filter by login profile")
    .option("--since <time>", "such as 2027-01-31 or 2027-01-31T09:00:00Z")
    .option("--limit <number>", "maximum number of runs (default: 20)", parseInteger)
    .action(listRuns);
  addRunCommand("get", "Show a run's current state").action(async (id, flags) =>
    printRun(await (await getPersistentClient()).runs.get(id), flags),
  );
  addRunCommand("events", "Show a run's events").action(printEvents);
  addFollowFlags(addRunCommand("follow", "Follow a run until it ends, and prompt at each pause")).action(follow);
  addRunCommand("resume", "Approve or deny a write, or end a handoff")
    .option("--approve", "send the write")
    .addOption(new Option("--deny", "do not send it").conflicts("approve"))
    .option("--except <indexes>", "with --approve, deny these requests, such as 0,2", parseIndexes)
    .option("--always", "apply this decision to later writes with the same method and path")
    .option("--message <text>", "a message for the model")
    .option("--pending <id>", "the id of the pause that you reviewed; required after the first approval")
    .action(resume);
  addRunCommand("cancel", "Cancel a run").action(async (id, flags) =>
    printRun(await (await getPersistentClient()).runs.cancel(id), flags),
  );
  addRunCommand("recheck", "Verify a run's quotes again; exit 1 if one is missing").action(recheck);
  addRunCommand("link", "Create a watch link for a run")
    .option("--interact", "allow the link to control the browser")
    .action(createLink);
  runs
    .command("files <run>")
    .description("Save a run's files")
    .argument("[directory]", "the output directory", ".")
    .action(saveRunFiles);
  runs
    .command("delete <run>")
    .description("Delete a run and its files")
    .action(async (id) => (await getPersistentClient()).runs.delete(id));
}
