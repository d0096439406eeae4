import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { listWorkerdProcesses } from "../../bench/soak/soak.ts";
import { createAnswerCall, startTestEnvironment } from "../support/test-environment.ts";

const { ambit, model, site, ask } = await startTestEnvironment();

// A Durable Object has its SQLite file open for as long as it is in memory.
test.runIf(process.platform === "linux")("an ended run leaves no timer that prevents eviction", async () => {
  const [{ pid }] = listWorkerdProcesses(ambit);
  const isInMemory = () => /RunObject\/[0-9a-f]+\.sqlite/.test(execFileSync("sh", ["-c", `ls -l /proc/${pid}/fd; :`]));
  model.script(createAnswerCall(site.origin, "Welcome."));
  expect((await ask()).status).toBe("completed");
  expect(isInMemory()).toBe(true);
  await expect.poll(isInMemory, { timeout: 60_000, interval: 500 }).toBe(false);
});
