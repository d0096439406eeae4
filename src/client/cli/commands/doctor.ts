import type { Command } from "commander";
import type { Variables } from "../../local/dev-vars.ts";
import { isLoopback } from "../../local/listen.ts";
import { getSettingsPath } from "../../local/paths.ts";
import { getSettingWarnings, readVariables } from "../../local/variables.ts";
import { fixtureSite } from "../../testing/fixture-site.ts";
import { checkBrowser, checkFenceWithFixture, checkFenceWithUrl, checkModel } from "../doctor-checks.ts";
import { onExit, setExitCode } from "../exit.ts";
import { addJsonFlag, type JsonFlag } from "../flags.ts";
import { getTemporaryService, type Service } from "../service.ts";
import { resolveSites } from "../sites.ts";
import { collapseWhitespace, print, printJson } from "../terminal.ts";

interface CheckResult {
  check: keyof typeof FIXES;
  result: "ok" | "failed" | "skipped";
  message: string;
  fix?: string;
}

const FIXES = {
  node: "Install Node.js 26 or later from https://nodejs.org.",
  browser: "Install Chrome, Chromium or Edge, or set CHROME_PATH to one that starts.",
  settings: `Correct it in ${getSettingsPath()} or in the environment, which takes precedence.`,
  service: "Check AMBIT_URL and AMBIT_API_KEY, and the service's own settings.",
  fence:
    "If no page opened, check CHROME_PATH or the BROWSER_ settings, or choose an allowed --site. If a request was not blocked, do not use this browser.",
  model: "Check MODEL, MODEL_API_KEY and MODEL_BASE_URL.",
};

function isBrowserLocal({ BROWSER_PROVIDER = "cloudflare", BROWSER_CDP_URL = "" }: Variables): boolean {
  const cdpUrls = BROWSER_CDP_URL.split(",").map((url) => url.trim());
  const provider = BROWSER_PROVIDER.toLowerCase();
  return provider === "cloudflare" || (provider === "cdp" && cdpUrls.every(isLoopback));
}

async function runDoctor({ json, site: siteArgument }: JsonFlag & { site?: string }): Promise<void> {
  const results: CheckResult[] = [];
  const record = (checkResult: CheckResult): void => {
    results.push(checkResult);
    const { result, check, message, fix } = checkResult;
    if (!json) print(`${result.padEnd(8)}${check.padEnd(10)}${collapseWhitespace(message)}`);
    if (!json && fix) print(`${" ".repeat(18)}${fix}`);
  };
  const runCheck = async (check: CheckResult["check"], operation: () => string | Promise<string>): Promise<void> => {
    try {
      record({ check, result: "ok", message: await operation() });
    } catch (error) {
      record({ check, result: "failed", message: (error as Error).message, fix: FIXES[check] });
    }
  };

  const url = process.env.AMBIT_URL?.trim();
  const sites = await resolveSites(siteArgument ? [siteArgument] : [], true);
  const variables = url ? {} : readVariables();
  // A remote browser cannot reach this machine's loopback interface.
  const isLocal = url ? isLoopback(url) : isBrowserLocal(variables);
  const fixture = !siteArgument && isLocal ? await fixtureSite() : undefined;
  if (fixture) onExit(fixture.close);
  let service: Service | undefined;

  await runCheck("node", () => process.version);
  if (!url && (variables.BROWSER_PROVIDER ?? "cloudflare").toLowerCase() === "cloudflare")
    await runCheck("browser", () => checkBrowser(variables.CHROME_PATH));
  await runCheck(url ? "service" : "settings", async () => {
    const started = await getTemporaryService({ sites, ownOrigins: fixture && [fixture.origin] });
    await started.ambit.request("GET", "/healthz");
    await started.ambit.runs.list({ limit: 1 });
    service = started;
    if (!url && getSettingWarnings().length > 0) throw new Error(getSettingWarnings().join(" "));
    return url ? `${url} is up, and accepts the key` : "the service starts with these settings";
  });

  const pageUrl = fixture?.origin ?? sites[0]?.startUrl;
  if (service && pageUrl) {
    const { ambit } = service;
    await runCheck("fence", () =>
      fixture ? checkFenceWithFixture(ambit, fixture) : checkFenceWithUrl(ambit, pageUrl),
    );
    await runCheck("model", () => checkModel(ambit, pageUrl));
  } else {
    const message = service ? "the browser is not on this machine: add --site URL" : "requires a working service";
    for (const check of ["fence", "model"] as const) record({ check, result: "skipped", message });
  }
  if (json) printJson(results);
  setExitCode(results.every(({ result }) => result !== "failed"));
}

export function defineCommand(command: Command): void {
  addJsonFlag(command)
    .option("--site <url>", "use this site for the checks, instead of a local test site")
    .addHelpText("after", "\nWith a MODEL set, this makes one real call to it, and one to a PLANNER_MODEL.")
    .action(runDoctor);
}
