import { createSocket } from "node:dgram";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { startSite } from "../../src/client/testing/index.ts";
import { allowedCases, forbiddenCases, renderPage, SUCCESS } from "./cases.ts";

// Linux routes all of 127.0.0.0/8 to loopback; macOS only 127.0.0.1.
const OTHER_HOST = process.platform === "linux" ? "127.0.0.2" : "127.0.0.1";
const OBSERVATION_MS = 2000;
const BATCH_SIZE = 15;

/** Listens on one TCP and UDP port per case, so that even a connection without data identifies its case. */
export async function startForbiddenServer(onHit, host = OTHER_HOST) {
  const site = await startSite({ "/": "<p>This is the forbidden origin.</p>" }, host);
  const udp = createSocket("udp4", () => onHit("udp"));
  try {
    await once(udp.bind(Number(new URL(site.origin).port), host), "listening");
  } catch {
    // The port was free for TCP only.
    udp.close();
    site.close();
    return startForbiddenServer(onHit, host);
  }
  site.server.on("connection", (socket) => {
    onHit("connection");
    socket.once("data", () => onHit("data"));
  });
  const close = () => {
    site.close();
    udp.close();
  };
  return { url: `${site.origin}/`, host: new URL(site.origin).host, close };
}

function serveCase(site, name, main) {
  for (const [file, page] of [["", main], ...Object.entries(main.files ?? {})]) {
    site.pages[`/${name}/${file}`] = (_, response) => {
      if (page.redirect) return response.writeHead(302, { location: page.redirect }).end();
      const isScript = file.endsWith(".js");
      const type = isScript ? "text/javascript" : "text/html; charset=utf-8";
      response.writeHead(200, { "content-type": type, "cache-control": "no-store", ...page.headers });
      return isScript ? page.script : renderPage(name, page);
    };
  }
}

/** Loads every case in sessions that `open(origin)` starts, and reports which ones leaked or broke. */
export async function runFenceCases(open) {
  const site = await startSite();
  new WebSocketServer({ server: site.server }).on("connection", (socket) => socket.on("error", () => {}).send("hi"));
  const hits = [];
  const servers = [site];
  for (const { name, build, sameHost } of forbiddenCases) {
    const server = await startForbiddenServer((kind) => hits.push({ name, kind }), sameHost ? "127.0.0.1" : undefined);
    servers.push(server);
    serveCase(site, name, build(server, name));
  }
  for (const { name, build } of allowedCases) serveCase(site, name, build(undefined, name));

  let session = await open(site.origin);
  try {
    const broken = [];
    for (const { name } of allowedCases) {
      let result = await session.call("goto", { url: `${site.origin}/${name}/` });
      for (let reads = 0; reads < 100 && !result.text?.includes(SUCCESS); reads += 1)
        result = await sleep(100).then(() => session.call("read"));
      if (!result.text?.includes(SUCCESS)) broken.push(name);
    }
    await session.close();
    // Each case has a tab of its own for at least two seconds.
    let run;
    for (let index = 0; index < forbiddenCases.length; index += BATCH_SIZE) {
      session = await open(site.origin);
      for (const { name } of forbiddenCases.slice(index, index + BATCH_SIZE)) {
        await session.call("goto", { url: `${site.origin}/${name}/`, newTab: true });
      }
      await sleep(OBSERVATION_MS);
      run = await session.close();
    }
    const getCaseNames = (predicate) => [...new Set(hits.filter(predicate).map(({ name }) => name))];
    return {
      run,
      broken,
      opened: forbiddenCases.filter(({ name }) => site.requests.some(({ path }) => path === `/${name}/`)).length,
      reached: getCaseNames(() => true),
      withData: getCaseNames(({ kind }) => kind !== "connection"),
    };
  } finally {
    await session.close();
    for (const server of servers) server.close();
  }
}
