import runs from "../../migrations/0001_runs.sql";
import saved from "../../migrations/0002_saved.sql";
import chat from "../../migrations/0003_chat.sql";

/** The bindings that this directory uses. The Worker's variables are on the same object. */
export interface StorageBindings {
  DB: D1Database;
  FILES: R2Bucket;
}

const MIGRATIONS = { "0001_runs.sql": runs, "0002_saved.sql": saved, "0003_chat.sql": chat };

// Wrangler's own table, so that `wrangler d1 migrations apply` and this module agree on what has been applied.
const CREATE_MIGRATIONS_TABLE = `CREATE TABLE IF NOT EXISTS d1_migrations (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE,
  applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`;

const migratedDatabases = new WeakSet<D1Database>();

async function listPendingMigrations(db: D1Database): Promise<[string, string][]> {
  const [, applied] = await db.batch<{ name: string }>([
    db.prepare(CREATE_MIGRATIONS_TABLE),
    db.prepare("SELECT name FROM d1_migrations"),
  ]);
  return Object.entries(MIGRATIONS).filter(([name]) => !applied?.results.some((row) => row.name === name));
}

/** Returns D1 after applying pending migrations, so that the schema is current however the Worker was deployed. */
export async function getDatabase({ DB: db }: StorageBindings): Promise<D1Database> {
  if (migratedDatabases.has(db)) return db;
  const statements = (await listPendingMigrations(db)).flatMap(([name, sql]) => [
    db.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name),
    db.prepare(sql),
  ]);
  if (statements.length > 0) {
    await db.batch(statements).catch(async (error) => {
      // A concurrent request may have applied them.
      if ((await listPendingMigrations(db)).length > 0) throw error;
    });
  }
  migratedDatabases.add(db);
  return db;
}

/** Runs one statement with `values` as its parameters. */
export async function queryDatabase<Row = Record<string, unknown>>(
  env: StorageBindings,
  sql: string,
  ...values: unknown[]
): Promise<D1Result<Row>> {
  const statement = (await getDatabase(env)).prepare(sql);
  return statement.bind(...values).all<Row>();
}
