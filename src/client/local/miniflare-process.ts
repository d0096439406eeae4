// Runs the built Worker in workerd through Miniflare, which starts seconds faster than `wrangler dev`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { readWranglerConfig } from "./worker-build.ts";

const config = readWranglerConfig();
const { script, port, persistTo, variables, withoutSchedules } = JSON.parse(process.env.AMBIT_LAUNCH ?? "");

const durableObjects = config.durable_objects.bindings.map(({ name, class_name: className }) => {
  const unsafeUniqueKey = withoutSchedules && className === "ScheduleObject" ? "no-schedules" : undefined;
  return [name, { className, useSQLite: true, unsafeUniqueKey }];
});
const databases = config.d1_databases.map(({ binding, database_id }) => [binding, database_id ?? binding]);

const miniflare = new Miniflare(
  convertV4MiniflareOptions({
    name: "ambit",
    host: "127.0.0.1",
    port,
    cf: false,
    // The same storage layout as wrangler's, so that either can open it.
    resourcePersistencePath: join(persistTo, "v3"),
    unsafeTriggerHandlers: true,
    modules: true,
    script: readFileSync(script, "utf8"),
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    bindings: variables,
    browserRendering: config.browser,
    durableObjects: Object.fromEntries(durableObjects),
    d1Databases: Object.fromEntries(databases),
    r2Buckets: Object.fromEntries(config.r2_buckets.map(({ binding, bucket_name }) => [binding, bucket_name])),
  }),
);

console.log(`Ready on ${(await miniflare.ready).origin}`);
