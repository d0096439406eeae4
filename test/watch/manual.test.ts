import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { startAmbit, startSite } from "../../src/client/testing/index.ts";
import { createUserProject, findExample, runExample } from "../support/doc-examples.ts";
import { connect } from "./viewer.ts";

test("the manual's examples make a link, guard it with an app's sign-in, and save a frame", async () => {
  const app = await startSite({
    "/": "<p>Welcome.</p>",
    "/me": ({ headers }, response) =>
      response.writeHead(headers.cookie === "user=1" ? 200 : 302, { location: "/" }).end(),
  });
  const replace = { "ambit/worker": getPackagePath("src/worker/index.ts"), "https://app.example.com": app.origin };
  const { code } = findExample("docs/watch.md", "Behind your own sign-in", { replace });
  const ambit = await startAmbit({ worker: join(createUserProject({ "worker.ts": code }), "worker.ts") });
  onTestFinished(() => Promise.all([ambit.stop(), app.close()]));
  const session = await ambit.session({ origins: [app.origin] });
  await session.call("goto", { url: app.origin });

  const { stdout } = await runExample("docs/watch.md", "Getting a link", { ambit, env: { RUN: session.id } });
  const { url } = JSON.parse(stdout);
  const headers = { cookie: "user=1" };
  expect((await fetch(url)).status).toBe(401);
  expect((await fetch(url, { headers })).status).toBe(200);
  await expect(connect(url)).rejects.toThrow("401");

  const signedIn = { "/socket`)": `/socket\`, ${JSON.stringify({ headers })})` };
  const { directory } = await runExample("docs/watch.md", "The socket", { env: { WATCH_URL: url }, replace: signedIn });
  expect(readFileSync(join(directory, "frame.jpg")).subarray(0, 3).toString("hex")).toBe("ffd8ff");
});
