import { createInvalidRequestError, quoteForMessage } from "../contract/errors.ts";
import type { Run, RunFilter, RunPage } from "../contract/run.ts";
import { queryDatabase, type StorageBindings } from "./database.ts";

const DEFAULT_PAGE_SIZE = 50;

export async function upsertRunRow(env: StorageBindings, owner: string, run: Run): Promise<void> {
  const { createdAt, id, status, profile, labels } = run;
  const columns = "owner, created_at, id, status, profile, labels, run";
  const values = [owner, createdAt, id, status, profile ?? null, JSON.stringify(labels), JSON.stringify(run)];
  await queryDatabase(env, `INSERT OR REPLACE INTO runs (${columns}) VALUES (?, ?, ?, ?, ?, ?, ?)`, ...values);
}

export async function deleteRunRow(env: StorageBindings, owner: string, { id, createdAt }: Run): Promise<void> {
  await queryDatabase(env, "DELETE FROM runs WHERE owner = ? AND created_at = ? AND id = ?", owner, createdAt, id);
}

type SqlCondition = [sql: string, ...values: string[]];

function createCursorCondition(cursor: string): SqlCondition {
  const [, createdAtMs, id] = /^(\d{1,14})-(\w+)$/.exec(cursor) ?? [];
  if (!id)
    throw createInvalidRequestError(
      `cursor: expected the cursor of the previous page, got ${quoteForMessage(cursor)}. Omit it to get the first page.`,
    );
  return ["(created_at, id) < (?, ?)", new Date(Number(createdAtMs)).toISOString(), id];
}

function createLabelCondition(label: string): SqlCondition {
  const [, key = "", value] = /^([^:=]*)(?:[:=](.*))?$/s.exec(label) ?? [];
  const select = "EXISTS (SELECT 1 FROM json_each(labels) WHERE key = ?";
  return value === undefined ? [`${select})`, key] : [`${select} AND value = ?)`, key, value];
}

/** Returns one page of runs, newest first. */
export async function findRuns(env: StorageBindings, owner: string, filter: RunFilter): Promise<RunPage> {
  const { status, profile, since, cursor, label = [], limit = DEFAULT_PAGE_SIZE } = filter;
  const conditions: SqlCondition[] = [["owner = ?", owner], ...[label].flat().map(createLabelCondition)];
  if (status) conditions.push(["status = ?", status]);
  if (profile) conditions.push(["profile = ?", profile]);
  if (since) conditions.push(["created_at >= ?", new Date(since).toISOString()]);
  if (cursor) conditions.push(createCursorCondition(cursor));
  const where = conditions.map(([sql]) => sql).join(" AND ");
  const values = conditions.flatMap(([, ...values]) => values);
  const select = `SELECT run FROM runs WHERE ${where} ORDER BY created_at DESC, id DESC LIMIT ?`;
  const { results } = await queryDatabase<{ run: string }>(env, select, ...values, limit + 1);
  const runs = results.slice(0, limit).map(({ run }) => JSON.parse(run) as Run);
  const last = results.length > limit ? runs.at(-1) : undefined;
  return { runs, cursor: last ? `${Date.parse(last.createdAt)}-${last.id}` : null };
}
