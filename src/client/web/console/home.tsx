import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Run, RunFilter, Status } from "../../../contract/run.ts";
import { formatCount } from "../../../util/strings.ts";
import { formatElapsed, getRunTitle } from "../run/run-view.tsx";
import { Badge, Button, Empty, getStatusLabel, readSubmittedForm, useTitle } from "../ui/components.tsx";
import { formatMoney, formatTime, stripScheme } from "../ui/format.ts";
import { Ask } from "./ask.tsx";
import { ErrorAlert } from "./forms.tsx";
import { useAsyncData, useService } from "./service.ts";

const PAGE_SIZE = 25;
const REFRESH_MS = 4000;
const ACTIVE_STATUSES: Status[] = ["queued", "running", "needs_approval", "needs_handoff"];
const STATUSES: Status[] = [...ACTIVE_STATUSES, "completed", "blocked", "failed", "uncertain", "cancelled"];

function Filters({ onChange }: { onChange(filter: RunFilter): void }): VNode {
  const onFormChange = (event: Event): void => {
    const getField = readSubmittedForm(event);
    const day = getField("since");
    const since = (day && new Date(`${day.padStart(10, "0")}T00:00`).toJSON()) ?? undefined;
    onChange({ status: getField("status") as Status, label: getField("label"), profile: getField("profile"), since });
  };
  return (
    <form class="row filters" aria-label="Filter runs" onChange={onFormChange} onSubmit={onFormChange}>
      <select name="status" aria-label="Status">
        <option value="">Any status</option>
        {STATUSES.map((status) => (
          <option key={status} value={status}>
            {getStatusLabel(status)}
          </option>
        ))}
      </select>
      <input name="label" aria-label="Label" placeholder="Label key:value" />
      <input name="profile" aria-label="Profile" placeholder="Profile" />
      <input name="since" aria-label="Since" title="Since" type="date" />
    </form>
  );
}

function RunRow({ run }: { run: Run }): VNode {
  const { id, status, answer, message, pending, origins, usage, createdAt } = run;
  return (
    <li>
      <a class="entry run-entry" href={`#/runs/${id}`}>
        <span class="entry-summary">
          <strong>{getRunTitle(run)}</strong>
          <span>{answer ?? pending?.message ?? message ?? origins.map(stripScheme).join(", ")}</span>
        </span>
        <Badge status={status} />
        <span class="metrics">
          <span>{formatCount(Math.max(usage.steps, usage.toolCalls), "step")}</span>
          <span>{formatMoney(usage.costMicros)}</span>
          <span>{formatElapsed(run)}</span>
          <time dateTime={createdAt}>{formatTime(createdAt)}</time>
        </span>
      </a>
    </li>
  );
}

export function Home(): VNode {
  const { runs } = useService();
  const [filter, setFilter] = useState<RunFilter>({});
  /** The cursor of each page visited, up to the current one. */
  const [cursors, setCursors] = useState<string[]>([]);
  const query = { ...filter, cursor: cursors.at(-1), limit: PAGE_SIZE };
  const page = useAsyncData((signal) => runs.list(query, { signal }), [filter, cursors]);
  useTitle("Runs");
  useEffect(() => {
    const timer = setInterval(() => document.hidden || page.reload(), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const onFilter = (next: RunFilter): void => {
    setFilter(next);
    setCursors([]);
  };
  const { runs: listedRuns, cursor: next } = page.value ?? {};
  const isFiltered = Object.values(filter).some(Boolean);
  return (
    <div class="page">
      <h1>What should ambit find or do?</h1>
      <Ask />
      <div class="heading">
        <h2 class="grow">Runs</h2>
        <Filters onChange={onFilter} />
      </div>
      <ErrorAlert>{page.error}</ErrorAlert>
      {listedRuns?.length === 0 && (
        <Empty title={isFiltered ? "No matching runs" : "No runs yet"}>
          {isFiltered ? "Change or clear the filters." : "Ask a question above to start one."}
        </Empty>
      )}
      <ul class="entries" aria-label="Runs">
        {listedRuns?.map((run) => (
          <RunRow key={run.id} run={run} />
        ))}
      </ul>
      <div class="row justify-end">
        {cursors.length > 0 && <Button onClick={() => setCursors(cursors.slice(0, -1))}>Newer</Button>}
        {next && <Button onClick={() => next !== cursors.at(-1) && setCursors([...cursors, next])}>Older</Button>}
      </div>
    </div>
  );
}
