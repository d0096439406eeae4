// Measures the live view's frame rate on an animated page, its input latency, and the slowdown caused by ten viewers.
import { once } from "node:events";
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import WebSocket from "ws";
import { serveDirectory } from "../../src/client/local/serve-directory.ts";
import { call, scriptedModel, startAmbit, startSite } from "../../src/client/testing/index.ts";
import { REAL_SITES, unpackSite } from "../support/real-sites.ts";

const { values } = parseArgs({
  options: { rounds: { type: "string", default: "7" }, "model-ms": { type: "string", default: "500,0" } },
});
const PAGES = ["git-add", "git-commit", "git-merge", "git-rebase", "git-log"];

const site = await startSite({
  "/moving": `<style>@keyframes slide { to { margin-left: 900px } }</style>${"<p>Some text that stands still.".repeat(9)}
    <div style="width:300px;height:300px;background:linear-gradient(red,blue);animation:slide 3s linear infinite"></div>`,
  "/typing": `<textarea autofocus style="width:90vw;height:90vh;font-size:40px;caret-color:transparent"></textarea>`,
});
const [docs, model] = await Promise.all([serveDirectory(unpackSite(REAL_SITES.git)), scriptedModel()]);
const ambit = await startAmbit({ variables: model.variables });

const getQuantile = (numbers, fraction) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length * fraction)];

/** Acknowledges each frame, as the watch page does. */
async function connectViewer(url) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/socket`);
  const viewer = { socket, frames: 0, send: (message) => socket.send(JSON.stringify(message)) };
  socket.on("message", (data, isBinary) => {
    if (!isBinary) return;
    viewer.send({ type: "ack" });
    if (viewer.last?.equals(data)) return;
    viewer.frames += 1;
    socket.emit("change");
    viewer.last = data;
  });
  await once(socket, "open");
  return viewer;
}

const connectViewers = (url, count) => Promise.all(Array.from({ length: count }, () => connectViewer(url)));

async function measureOnPage(path, count, measure) {
  const session = await ambit.session({ origins: [site.origin], watch: "interact" });
  await session.call("goto", { url: site.origin + path });
  const viewers = await connectViewers(session.watchUrl, count);
  await sleep(1000);
  return measure(viewers).finally(() => session.close());
}

async function measureMinFrameRate(viewers) {
  for (const viewer of viewers) viewer.frames = 0;
  await sleep(5000);
  return Math.min(...viewers.map(({ frames }) => frames)) / 5;
}

async function measureInputLatencies([viewer]) {
  const times = [];
  viewer.send({ type: "take" });
  for (const key of "the-quick-brown-fox-jumps-over-the-lazy-dog") {
    await sleep(150);
    const sent = performance.now();
    viewer.send({ type: "key", key });
    await once(viewer.socket, "change");
    times.push(performance.now() - sent);
  }
  return times;
}

/** Returns the server-side duration of a run that searches Git's manual and opens five pages. */
async function measureRunMs(count, modelMs) {
  const replies = PAGES.map((page) => call("goto", { url: `${docs.origin}/${page}.html` }));
  replies.push(call("give_up", { reason: "not_found", message: "Done." }));
  model.script(...replies.map((reply) => () => sleep(modelMs, reply)));
  const request = { question: "How do I undo a merge?", origins: [docs.origin], startUrl: `${docs.origin}/git.html` };
  const { body: started } = await ambit.api("POST", "/v1/runs", request);
  const viewers = await connectViewers(started.watchUrl, count);
  const { reason, message, createdAt, endedAt } = await ambit.wait(started.id);
  if (reason !== "not_found" || viewers.some(({ frames }) => frames === 0))
    throw new Error(`The run failed or a viewer received no frames: ${message}`);
  // Waits for the run's browser to close.
  await sleep(500);
  return Date.parse(endedAt) - Date.parse(createdAt);
}

function report(metric, result, target, isMet) {
  console.log(`${metric}: ${result} (target: ${target})${isMet ? "" : " MISSED"}`);
  if (!isMet) process.exitCode = 1;
}

try {
  for (const count of [1, 10]) {
    const rate = await measureOnPage("/moving", count, measureMinFrameRate);
    report(`Frames per second with ${count} viewers`, rate, "15 or more", rate >= 15);
  }
  const times = await measureOnPage("/typing", 1, measureInputLatencies);
  const [median, p95] = [0.5, 0.95].map((fraction) => Math.round(getQuantile(times, fraction)));
  report("Latency from key press to frame", `median ${median} ms, 95th percentile ${p95} ms`, "under 150", p95 < 150);

  await measureRunMs(0, 0);
  for (const modelMs of values["model-ms"].split(",").map(Number)) {
    const runs = { 0: [], 10: [] };
    for (let round = 0; round < Number(values.rounds); round += 1) {
      for (const count of round % 2 ? [0, 10] : [10, 0]) runs[count].push(await measureRunMs(count, modelMs));
    }
    const [baselineMs, watchedMs] = [getQuantile(runs[0], 0.5), getQuantile(runs[10], 0.5)];
    const percent = (watchedMs / baselineMs - 1) * 100;
    const result = `${percent.toFixed(1)}%, medians ${baselineMs} and ${watchedMs} ms`;
    report(`Ten viewers slow a run whose model takes ${modelMs} ms by`, result, "under 10%", percent < 10);
  }
  console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
} finally {
  await ambit.stop();
  for (const server of [site, docs, model]) server.close();
}
