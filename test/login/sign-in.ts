import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";
import { WAIT_OPTIONS } from "../support/test-environment.ts";
import { connect } from "../watch/viewer.ts";

/**
 * Signs in with the keyboard through a capture's link. Each of `forms` has its field values and the path that follows.
 * A page drops input until its first paint, so a failed attempt is retried with a longer delay.
 */
export async function signInViaCapture(ambit, { url, runId }, forms) {
  const { startUrl } = await ambit.wait(runId);
  const viewer = await connect(url, { acknowledges: true });
  await viewer.take();
  let attempts = 0;
  await vi.waitFor(async () => {
    if (attempts++ > 0) viewer.send({ type: "navigate", url: startUrl });
    for (const { texts, nextPath } of forms) {
      await sleep(300 * attempts ** 2);
      for (const [index, text] of texts.entries())
        viewer.send({ type: "text", text }, { type: "key", key: index + 1 < texts.length ? "Tab" : "Enter" });
      await vi.waitUntil(() => viewer.state.page?.url.endsWith(nextPath), { timeout: 15_000, interval: 20 });
    }
  }, 2 * WAIT_OPTIONS.timeout);
  return viewer;
}
