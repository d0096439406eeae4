import type { Journal, JournalEntry, JournalNotes } from "../../agent/core/journal.ts";
import type { EventBody, RunEvent } from "../../contract/events.ts";
import type { Usage } from "../../contract/run.ts";
import type { JournalRow, RunState } from "./stored-types.ts";

export const EVENTS_PER_PAGE = 50;

const ZERO_USAGE: Usage = {
  steps: 0,
  modelCalls: 0,
  toolCalls: 0,
  pages: 0,
  inputTokens: 0,
  cachedInputTokens: 0,
  outputTokens: 0,
  costMicros: 0,
  browserMs: 0,
};

const parseState = ({ state }: Pick<JournalRow, "state">): RunState => JSON.parse(state);

const toEvent = (row: Omit<JournalRow, "notes">): RunEvent => ({
  id: row.id,
  at: new Date(row.at).toISOString(),
  ...JSON.parse(row.event),
  usage: parseState(row).usage,
});

/** The run's append-only event log in SQLite. Each entry also persists `state`. */
export class RunJournal implements Journal {
  readonly state: RunState;
  /** The id and time of the last entry. The id is 0 while the journal is empty. */
  lastEntry: { id: number; at: number };
  readonly #sql: SqlStorage;
  readonly #onEvent: (event: RunEvent) => void;

  constructor(sql: SqlStorage, onEvent: (event: RunEvent) => void) {
    this.#sql = sql;
    this.#onEvent = onEvent;
    const [row] = sql.exec<JournalRow>("SELECT id, at, state FROM journal ORDER BY id DESC LIMIT 1");
    this.lastEntry = { id: row?.id ?? 0, at: row?.at ?? Date.now() };
    this.state = row
      ? parseState(row)
      : { status: "queued", usage: { ...ZERO_USAGE }, fence: [], refused: [], activeMs: 0 };
  }

  append(event: EventBody, notes: JournalNotes = {}): void {
    const [id, at] = [this.lastEntry.id + 1, Date.now()];
    const row = { id, at, state: JSON.stringify(this.state), event: JSON.stringify(event) };
    const values = [id, event.type, at, row.state, row.event, JSON.stringify(notes)];
    this.#sql.exec("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?)", ...values);
    this.lastEntry = { id, at };
    this.#onEvent(toEvent(row));
  }

  *entries<Type extends EventBody["type"]>(...types: Type[]): Iterable<JournalEntry<Type>> {
    const select = `SELECT * FROM journal WHERE type IN (${types.map(() => "?").join()}) ORDER BY id`;
    const rows = this.#sql.exec<JournalRow>(select, ...types);
    for (const row of rows) yield { ...toEvent(row), notes: JSON.parse(row.notes) } as JournalEntry<Type>;
  }

  listEventsAfter(id: number): RunEvent[] {
    const select = "SELECT id, at, state, event FROM journal WHERE id > ? ORDER BY id LIMIT ?";
    return Array.from(this.#sql.exec<JournalRow>(select, id, EVENTS_PER_PAGE), toEvent);
  }
}
