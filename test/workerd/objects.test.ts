import { evictDurableObject, runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env, exports } from "cloudflare:workers";
import { describe, expect, test, vi } from "vitest";
import { migrate } from "../../src/durable/object-storage.ts";

const callApi = async (method, path, body) => {
  const init = {
    method,
    headers: { authorization: "Bearer test-key", accept: "application/json" },
    body: JSON.stringify(body),
  };
  return (await exports.default.fetch(`https://ambit.test${path}`, init)).json();
};
const createGate = () => env.GATE.getByName(crypto.randomUUID());

describe("the Run object", () => {
  test("sets an alarm within 10 s, and restores its state after an eviction", async () => {
    const run = await callApi("POST", "/v1/sessions", { origins: ["https://shop.test"], labels: { team: "a" } });
    await callApi("POST", `/v1/sessions/${run.id}/tools/goto`, { url: "https://other.test/" });
    const before = [await callApi("GET", `/v1/runs/${run.id}`), await callApi("GET", `/v1/runs/${run.id}/events`)];
    const stub = env.RUN.getByName(run.id);
    await evictDurableObject(stub);
    expect(await runDurableObjectAlarm(stub)).toBe(true);
    expect(await runInDurableObject(stub, (_, { storage }) => storage.getAlarm())).toBeLessThanOrEqual(
      Date.now() + 10_000,
    );
    expect([await callApi("GET", `/v1/runs/${run.id}`), await callApi("GET", `/v1/runs/${run.id}/events`)]).toEqual(
      before,
    );
    expect(before[0]).toMatchObject({
      status: "running",
      refused: [{ origin: "https://other.test" }],
      usage: { toolCalls: 1 },
    });
  });

  test("moves the keys that custom tools stored in storage version 1 under their prefix", async () => {
    const { id } = await callApi("POST", "/v1/sessions", { origins: ["https://shop.test"] });
    const stub = env.RUN.getByName(id);
    await runInDurableObject(stub, (_, { storage }) => {
      const entries = { version: 1, cart: [7], "memory/cart": "other", kept: [1, 20] };
      for (const [key, value] of Object.entries(entries)) storage.kv.put(key, value);
    });
    await evictDurableObject(stub);
    expect((await callApi("GET", `/v1/runs/${id}`)).status).toBe("running");
    expect(await runInDurableObject(stub, (_, { storage }) => Object.fromEntries(storage.kv.list()))).toEqual({
      run: expect.objectContaining({ id }),
      version: 2,
      links: [expect.objectContaining({ mode: "view" })],
      "memory/links": [expect.objectContaining({ mode: "view" })],
      kept: [1, 20],
      "memory/kept": [1, 20],
      "memory/cart": [7],
      "memory/memory/cart": "other",
    });
  });

  test("leaves nothing in storage once it is erased", async () => {
    const { id } = await callApi("POST", "/v1/sessions", { origins: ["https://shop.test"] });
    await exports.default.fetch(`https://ambit.test/v1/runs/${id}`, {
      method: "DELETE",
      headers: { authorization: "Bearer test-key" },
    });
    const remaining = await runInDurableObject(env.RUN.getByName(id), async (_, { storage }) => ({
      tables: storage.sql.exec("SELECT name FROM sqlite_master WHERE name = 'journal'").toArray(),
      keys: [...storage.kv.list()],
      alarm: await storage.getAlarm(),
    }));
    expect(remaining).toEqual({ tables: [], keys: [], alarm: null });
  });
});

test("grants an expired lease to the next queued run", async () => {
  const gate = createGate();
  expect(await gate.acquireLease("expiring", "ana", 1)).toMatchObject({ slot: 0 });
  await gate.registerBrowser("expiring", "0");
  expect(await gate.acquireLease("next", "ana", 2)).toBeUndefined();
  await gate.sweep();
  expect(await gate.renewLease("expiring")).toBe(true);

  vi.setSystemTime(Date.now() + 61_000);
  expect(await runDurableObjectAlarm(gate)).toBe(true);
  vi.useRealTimers();
  expect(await gate.renewLease("expiring")).toBe(false);
  expect(await gate.acquireLease("next", "ana", 2)).toMatchObject({ slot: 0 });
});

test("applies migrations once, in order and atomically, and rejects storage from a newer release", async () => {
  await runInDurableObject(env.RUN.getByName("unused"), (_, { storage }) => {
    const steps = ["CREATE TABLE t (a); INSERT INTO t VALUES (1)", "ALTER TABLE t ADD b DEFAULT 2"];
    migrate(storage, steps.slice(0, 1));
    expect(() => migrate(storage, [...steps, "NOT SQL"])).toThrow();
    migrate(storage, steps);
    migrate(storage, steps);
    expect(storage.sql.exec("SELECT * FROM t").toArray()).toEqual([{ a: 1, b: 2 }]);
    expect(() => migrate(storage, steps.slice(0, 1))).toThrow(/newer ambit/);
  });
});
