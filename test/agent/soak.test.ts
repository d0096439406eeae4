import { expect, onTestFinished, test } from "vitest";
import { startRemoteBrowsers } from "../../bench/soak/browsers.ts";
import { runSoak } from "../../bench/soak/soak.ts";

test("runs that read and write survive the killing of workerd and of browsers", { timeout: 300_000 }, async () => {
  const browsers = await startRemoteBrowsers(2);
  onTestFinished(browsers.close);
  const report = await runSoak({ runs: 10, atOnce: 10, killEveryMs: 6000, maxKills: 2, browsers });
  expect(report).toMatchObject({
    lost: [],
    overBudget: 0,
    forbiddenRequests: 0,
    browsersLeft: 0,
    writesTwice: 0,
    writesUnapproved: 0,
  });
  expect(report.kills.workerd).toBe(1);
});
