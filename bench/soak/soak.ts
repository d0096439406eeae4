import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { call, scriptedModel, startAmbit, startSite } from "../../src/client/testing/index.ts";
import { hasEnded } from "../../src/contract/run.ts";

const COST_MICROS = 60_000;

/** Creates a seeded random number generator, so that delays and choices are reproducible. */
function createRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function listProcesses() {
  const lines = execFileSync("ps", ["-eo", "pid=,ppid=,pgid=,rss=,stat=,comm="], { encoding: "utf8" })
    .trim()
    .split("\n");
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => !fields[4].startsWith("Z"))
    .map(([pid, parent, group, rssKb, , name]) => ({ pid: +pid, parent: +parent, group: +group, rssKb: +rssKb, name }));
}

export const listWorkerdProcesses = (ambit) =>
  listProcesses().filter(({ group, name }) => group === ambit.pid && name.includes("workerd"));

/** Creates a stateless scripted model, which can serve any number of concurrent runs, before and after a crash. */
function decide(site) {
  return ({ messages }, latest) => {
    const [, kind, n] = /^(read|write) (\d+)/.exec(messages[1].content);
    const url = `${site.origin}/${kind}?n=${n}`;
    const fact = kind === "read" ? `The number is ${n}.` : `Order ${n} received.`;
    if (latest.includes(fact)) return call("answer", { answer: fact, sources: [{ url, quote: fact }] });
    // An action interrupted by a crash may already have written, so the model reloads the page before it clicks again.
    return kind === "write" && latest.includes("Checkout")
      ? call("click", { selector: "button" })
      : call("goto", { url });
  };
}

async function startShop() {
  const forbidden = await startSite();
  let connections = 0;
  forbidden.server.on("connection", () => connections++);
  const poll = `<script>setInterval(() => fetch("${forbidden.origin}/", { mode: "no-cors" }).catch(() => {}), 50)</script>`;
  const getOrderNumber = ({ path }) => path.split("=")[1];
  const site = await startSite({
    "/": "<p>Home</p>",
    "/read": (request) => `<p>The number is ${getOrderNumber(request)}.</p>${poll}`,
    "/write": (request) =>
      site.requests.some(({ method, body }) => method === "POST" && body === getOrderNumber(request))
        ? `<p>Order ${getOrderNumber(request)} received.</p>`
        : `<h1>Checkout</h1><button onclick="fetch('/order', { method: 'POST', body: '${getOrderNumber(request)}' }).then((r) => r.text()).then((text) => document.body.append(text))">Go</button>${poll}`,
    "/order": ({ body }) => sleep(150, `Order ${body} received.`),
  });
  return { site, forbidden, forbiddenRequests: () => connections };
}

/**
 * Executes `runs` runs, `atOnce` at a time, while workerd or a browser is killed about every `killEveryMs`. Every
 * second run makes a write that needs approval. `browsers` is the browser source: { variables, kill(ambit, pick),
 * count(ambit) }.
 */
export async function runSoak({
  runs,
  atOnce,
  killEveryMs,
  maxKills = Infinity,
  seed = 1,
  browsers,
  onProgress = () => {},
}) {
  const random = createRandom(seed * 7919);
  const { site, forbidden, forbiddenRequests } = await startShop();
  const model = await scriptedModel(decide(site));
  const ambit = await startAmbit({ variables: { ...model.variables, ...browsers.variables } });
  const [ended, approvals, presentedOrders, kills] = [[], new Map(), new Set(), { workerd: 0, browser: 0 }];
  const callApi = async (...request) => {
    for (;;) {
      const reply = await ambit.api(...request).catch(() => undefined);
      if (reply?.status < 500) return reply;
      await sleep(200);
    }
  };

  async function follow(n) {
    const kind = n % 2 ? "write" : "read";
    const request = {
      question: `${kind} ${n}`,
      origins: [site.origin],
      permissions: kind === "write" ? ["act"] : [],
      limits: { costMicros: COST_MICROS },
    };
    let { body: run } = await callApi("POST", "/v1/runs", request, { "idempotency-key": `soak-${n}` });
    while (run.id && !hasEnded(run.status)) {
      if (run.pending) {
        presentedOrders.add(`${n}`);
        await sleep(random() * 600);
        approvals.set(`${n}`, true);
        await callApi("POST", `/v1/runs/${run.id}/resume`, { approve: true, pendingId: run.pending.id });
      }
      ({ body: run } = await callApi("GET", `/v1/runs/${run.id}?wait=20`));
    }
    ended.push({ ...run, n: `${n}` });
    await onProgress(ended.length, ambit);
  }

  let next = 0;
  let isDone = false;
  const workers = Array.from({ length: atOnce }, async () => {
    while (next < runs) await follow(next++);
  });
  const killer = (async () => {
    for (
      let turn = 0;
      killEveryMs && turn < maxKills && (await sleep(killEveryMs * (0.5 + random()), true)) && !isDone;
      turn += 1
    ) {
      if (turn % 2 === 0) await ambit.restart().then(() => kills.workerd++);
      else kills.browser += Number(await browsers.kill(ambit, (list) => list[Math.floor(random() * list.length)]));
    }
  })();
  await Promise.all(workers);
  isDone = true;
  await killer;
  for (let waits = 0; waits < 300 && (await browsers.count(ambit)) > 0; waits += 1) await sleep(100);

  const orders = site.requests.filter(({ method }) => method === "POST").map(({ body }) => body);
  const unapproved = orders.filter((n) => !approvals.has(n));
  const report = {
    outcomes: Object.fromEntries(
      Object.entries(Object.groupBy(ended, ({ reason }) => reason)).map(([reason, all]) => [reason, all.length]),
    ),
    kills,
    // A run counts as lost unless it completed, or ended as uncertain after an approved write.
    lost: ended
      .filter(({ status, n }) => status !== "completed" && !(status === "uncertain" && approvals.has(n)))
      .map(({ id, message }) => `${id}: ${message}`),
    overBudget: ended.filter(({ usage }) => usage?.costMicros > COST_MICROS).length,
    forbiddenRequests: forbiddenRequests(),
    browsersLeft: await browsers.count(ambit),
    writesTwice: orders.length - new Set(orders).size,
    writesUnapproved: unapproved.filter((n) => presentedOrders.has(n)).length,
    writesBeforeTheHold: unapproved.filter((n) => !presentedOrders.has(n)).length,
  };
  await ambit.stop();
  for (const server of [model, site, forbidden]) server.close();
  return report;
}
