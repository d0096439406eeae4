// Converts a local storage directory to and from plain data, so that the fixture can be reviewed as text.
import { globSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { deserialize, serialize } from "node:v8";

/** Durable Objects store the values of their key-value API in this table, in V8's serialization format. */
const KV_TABLE = "_cf_KV";
const ISO_TIMESTAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g;
const EPOCH_MS_OR_NS = /\b(1\d{12})(\d{6})?\b/g;

/** SQLite's column affinity converts the string back to an integer. */
const encodeInteger = (value) => (Number.isSafeInteger(Number(value)) ? Number(value) : String(value));

function dumpDatabase(path) {
  using database = new DatabaseSync(path, { readBigInts: true });
  const objects = database.prepare("SELECT type, name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_%'").all();
  const tables = {};
  for (const { name } of objects.filter(({ type }) => type === "table")) {
    for (const row of database.prepare(`SELECT * FROM "${name}"`).all()) {
      if (name === KV_TABLE) row.value = deserialize(row.value);
      for (const [column, value] of Object.entries(row))
        if (typeof value === "bigint") row[column] = encodeInteger(value);
      tables[name] = [...(tables[name] ?? []), { ...row }];
    }
  }
  return { schema: objects.map(({ sql }) => sql).join(";\n"), tables };
}

function restoreDatabase(path, { schema, tables }) {
  using database = new DatabaseSync(path);
  database.exec(`PRAGMA synchronous = OFF; ${schema}`);
  for (const [name, rows] of Object.entries(tables)) {
    for (const row of rows) {
      const values = Object.values(name === KV_TABLE ? { ...row, value: serialize(row.value) } : row);
      database
        .prepare(`INSERT INTO "${name}" VALUES (${values.map(() => "?")})`)
        .run(...values.map((value) => (Number.isInteger(value) ? BigInt(value) : value)));
    }
  }
}

/** Maps each relative path to a database's schema and rows, or to a blob's bytes. */
export function dumpStorage(directory) {
  const paths = globSync("**", { cwd: directory, exclude: ["**/*-{wal,shm}"] })
    .filter((path) => statSync(join(directory, path)).isFile())
    .sort();
  const dumpFile = (path) => (path.endsWith(".sqlite") ? dumpDatabase(path) : readFileSync(path));
  return Object.fromEntries(paths.map((path) => [path, dumpFile(join(directory, path))]));
}

export function restoreStorage(directory, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(directory, name);
    mkdirSync(dirname(path), { recursive: true });
    if (name.endsWith(".sqlite")) restoreDatabase(path, content);
    else writeFileSync(path, content);
  }
}

/** Adds `offsetMs` to every timestamp in `text`, so that retention, pause and alarm deadlines keep their distance. */
export const shiftTimestamps = (text, offsetMs) =>
  text
    .replace(ISO_TIMESTAMP, (timestamp) => new Date(Date.parse(timestamp) + offsetMs).toISOString())
    .replace(EPOCH_MS_OR_NS, (_, epochMs, nanoseconds = "") => `${Number(epochMs) + offsetMs}${nanoseconds}`);
