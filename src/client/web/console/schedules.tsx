import type { VNode } from "preact";
import type { SavedSchedule } from "../../../contract/schedule.ts";
import { Badge, Button, Checkbox } from "../ui/components.tsx";
import { formatJson, formatTime } from "../ui/format.ts";
import { Collection, type MutateItem } from "./collection.tsx";
import { type FieldGetter, FormField, parseJsonField } from "./forms.tsx";
import { useService } from "./service.ts";

const CRON_HINT = "Minute, hour, day, month, weekday.";
const EXAMPLE = '{ "strategy": "claim", "profile": "expenses" }';

function renderFields(schedule?: SavedSchedule): VNode {
  const { cron, timezone, request, probe, callbackUrl, paused } = schedule ?? {};
  const localTimeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const hint = request?.secrets && "Secret values are never returned, so enter each one again.";
  return (
    <>
      <div class="field-pair">
        <FormField label="Cron" name="cron" value={cron} placeholder="0 9 * * 1" hint={CRON_HINT} required />
        <FormField label="Time zone" name="timezone" value={schedule ? timezone : localTimeZone} placeholder="UTC" />
      </div>
      <FormField
        label="Request"
        name="request"
        value={formatJson(request)}
        placeholder={EXAMPLE}
        rows={6}
        hint={hint}
      />
      <div class="field-pair">
        <FormField label="Or a profile to check" name="probe" value={probe} />
        <FormField label="Callback URL" name="callbackUrl" value={callbackUrl} />
      </div>
      <Checkbox label="Paused" name="paused" defaultChecked={paused} />
    </>
  );
}

const createBody = (getField: FieldGetter): object => ({
  cron: getField("cron"),
  timezone: getField("timezone"),
  request: parseJsonField("The request", getField("request")),
  probe: getField("probe"),
  callbackUrl: getField("callbackUrl"),
  paused: getField("paused") === "on",
});

function renderSummary({ name, cron, timezone = "UTC", request, probe, paused, nextAt, last }: SavedSchedule): VNode {
  const job = probe ? `Checks ${probe}` : (request?.question ?? `Runs ${request?.strategy ?? request?.preset}`);
  return (
    <>
      <strong>
        {name} <Badge status={paused ? "paused" : "active"} />
      </strong>
      <p>{job}</p>
      <p>
        <code>{cron}</code> {timezone}
        {nextAt && ` · next ${formatTime(nextAt)}`}
        {last?.runId && (
          <>
            {" "}
            · <a href={`#/runs/${last.runId}`}>last run {formatTime(last.dueAt)}</a>
          </>
        )}
      </p>
      {last?.error && (
        <p class="error">
          No run started at {formatTime(last.dueAt)}: {last.error.message}
        </p>
      )}
    </>
  );
}

export function Schedules(): VNode {
  const { schedules } = useService();
  const renderActions = ({ name, nextAt, last, ...schedule }: SavedSchedule, mutate: MutateItem): VNode | false => {
    const toggle = (): void => mutate(() => schedules.put(name, { ...schedule, paused: !schedule.paused }));
    // Saving a schedule that has secrets requires their values, which only the edit form collects.
    return !schedule.request?.secrets && <Button onClick={toggle}>{schedule.paused ? "Resume" : "Pause"}</Button>;
  };
  const description = "Runs and login checks that start on a cron schedule.";
  const content = { description, renderFields, createBody, renderSummary, renderActions };
  return <Collection resource={schedules} title="Schedules" singular="schedule" {...content} />;
}
