// The checks of "ambit doctor". Each returns a description of its result, or throws.
import { execFileSync } from "node:child_process";
import { findBrowser } from "../local/browser.ts";
import type { Ambit, Session, ToolResult } from "../sdk/index.ts";
import type { FixtureSite } from "../testing/fixture-site.ts";
import { onExit } from "./exit.ts";
import { formatDollars } from "./terminal.ts";

const CHECK_LABELS = { ambit: "doctor" };

export function checkBrowser(chromePath: string | undefined): string {
  const browser = findBrowser(chromePath);
  if (!browser) return "none is installed, so wrangler downloads Chrome at first use";
  const version = execFileSync(browser, ["--version"], { encoding: "utf8", stdio: "pipe", timeout: 30_000 });
  return `${version.trim()} (${browser})`;
}

function assertOk(result: ToolResult): void {
  if (!result.ok) throw new Error(result.error.message);
}

async function withSession(ambit: Ambit, url: string, use?: (session: Session) => Promise<void>): Promise<string> {
  const session = await ambit.sessions.open({ origins: [new URL(url).origin], watch: "none", labels: CHECK_LABELS });
  onExit(() => session.close());
  assertOk(await session.call("goto", { url }));
  await use?.(session);
  const { fence } = await session.close();
  if (!fence.includes("interception")) throw new Error("The browser started without request interception.");
  return fence.join(", ");
}

/** Opens a page that sends requests to a second origin, and checks that its server received none. */
export async function checkFenceWithFixture(ambit: Ambit, site: FixtureSite): Promise<string> {
  const layers = await withSession(ambit, site.origin, async (session) => {
    assertOk(await session.call("wait", { text: "The page has loaded." }));
    await session.call("goto", { url: site.elsewhere.origin });
  });
  const leaked = site.elsewhere.requests.map(({ path }) => path);
  if (leaked.length > 0) throw new Error(`These requests reached an origin that is not allowed: ${leaked.join(", ")}.`);
  return `an image, a frame, a fetch, a WebSocket and a navigation were all blocked (${layers})`;
}

export const checkFenceWithUrl = async (ambit: Ambit, url: string): Promise<string> =>
  `${url} loaded with these fence layers active: ${await withSession(ambit, url)}`;

/** Makes one real model call, which is the only way to verify the key, the endpoint and the model name. */
export async function checkModel(ambit: Ambit, url: string): Promise<string> {
  const { id, model } = await ambit.runs.start({
    question: "What is this site about?",
    origins: [new URL(url).origin],
    startUrl: url,
    limits: { steps: 1, pages: 3, pauseMs: 0 },
    watch: "none",
    labels: CHECK_LABELS,
  });
  if (model === "reader") {
    await ambit.runs.cancel(id);
    return "none is set, so the reader answers by quoting. Set MODEL for written answers and tasks";
  }
  const { message, usage } = await ambit.runs.wait(id);
  const events = await ambit.runs.log(id);
  if (!events.some((event) => event.type === "model_result" && event.model === model)) throw new Error(message);
  return `${model} answered, for ${formatDollars(usage.costMicros)}`;
}
