import type { Run } from "../../contract/run.ts";
import { formatCount } from "../../util/strings.ts";
import type { JsonFlag } from "./flags.ts";
import { describeUsage } from "./progress.ts";
import { describePause } from "./prompts.ts";
import type { SiteArgument } from "./sites.ts";
import { collapseWhitespace, indent, print, printJson, printStderr } from "./terminal.ts";

export const describeStatus = ({ status, reason }: Run): string => (reason ? `${status}/${reason}` : status);

function printSources({ sources, answer, model }: Run, sites: SiteArgument[]): void {
  if (sources.length > 0) print(answer ? "\nSources" : "\nThe closest passages", "bold");
  for (const [index, { title, url, quote, link, page }] of sources.entries()) {
    print(`[${index + 1}] ${collapseWhitespace(title) || new URL(url).pathname}${page ? `, page ${page}` : ""}`);
    // The reader's answer consists of these quotes, so they are not repeated.
    if (model !== "reader" || !answer) print(indent(quote, "    > "));
    // A served directory's URL stops working when this command exits, so its file: URL is printed.
    const stableLink = sites.reduce((current, { directory }) => directory?.toFileUrl(current) ?? current, link);
    print(`    ${stableLink}`, "dim");
  }
}

/** Prints the result to stdout, and the usage summary to stderr. */
function printReport(run: Run, sites: SiteArgument[]): void {
  const { answer, data, unverifiedData = [], message, pending, refused, usage } = run;
  if (pending) print(describePause(pending));
  else print(answer ?? [describeStatus(run), message].filter(Boolean).join(": "));
  if (data !== undefined) printJson(data);
  if (unverifiedData.length > 0) print(`The cited pages do not show these values: ${unverifiedData.join(", ")}`);
  printSources(run, sites);
  if (refused.length > 0) {
    const origins = refused.map(({ origin }) => origin).join(", ");
    printStderr(`\nBlocked requests to ${origins}. If the site needs one, add it with --resource or --site.`, "dim");
  }
  const elapsedMs = (run.endedAt ? Date.parse(run.endedAt) : Date.now()) - Date.parse(run.createdAt);
  const calls = usage.modelCalls > 0 ? `, ${formatCount(usage.modelCalls, "call")} to ${run.model}` : "";
  printStderr(`\n${describeStatus(run)}: ${describeUsage(usage, elapsedMs)}${calls}`, "dim");
}

export const printRun = (run: Run, { json }: JsonFlag, sites: SiteArgument[] = []): void =>
  json ? printJson(run) : printReport(run, sites);
