import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { TimelineStep } from "../../../contract/timeline.ts";
import type { WatchedRun } from "../../../contract/watch.ts";
import { formatCode } from "../../../util/strings.ts";
import { Screen } from "../live/screen.tsx";
import type { LiveRun } from "../live/use-live.ts";
import { Badge, getStatusLabel, useTitle } from "../ui/components.tsx";
import { formatDuration, formatTime } from "../ui/format.ts";
import { PauseCard } from "./pause.tsx";
import { ResultCard } from "./result.tsx";
import { BudgetCard, OriginsCard } from "./sidebar-cards.tsx";
import { StepsCard } from "./steps.tsx";

const TITLES_BY_KIND: Record<string, string> = { capture: "Sign in", probe: "Login check", session: "Browser session" };

export const getRunTitle = ({ question, strategy, kind }: WatchedRun): string =>
  question ?? strategy ?? TITLES_BY_KIND[kind] ?? formatCode(kind);

export const formatElapsed = ({ createdAt, endedAt }: WatchedRun): string | undefined =>
  endedAt && formatDuration(Date.parse(endedAt) - Date.parse(createdAt));

interface RunViewProps {
  run: WatchedRun;
  steps: TimelineStep[];
  live: LiveRun;
  actions?: ComponentChildren;
  /** Rendered below the result. */
  children?: ComponentChildren;
  renderRefusedAction?(origin: string): ComponentChildren;
}

/** Renders an active or ended run. Shared by the watch page and the console. */
export function RunView({ run, steps, live, actions, children, renderRefusedAction }: RunViewProps): VNode {
  const { state, send } = live;
  const isCapture = run.kind === "capture";
  useTitle(`${getStatusLabel(run.status)}: ${getRunTitle(run)}`);
  // A login capture has no agent, so the viewer takes control automatically.
  const isUnattended = isCapture && run.pending && state?.mode === "interact" && state.driver === "agent";
  useEffect(() => void (isUnattended && send({ type: "take" })), [isUnattended, run.pending?.id]);
  const details = [formatTime(run.createdAt), formatElapsed(run), run.kind === "question" && run.model];
  return (
    <>
      <div class="heading">
        <div class="grow">
          <h1>{getRunTitle(run)}</h1>
          <p class="row muted" role="status">
            <Badge status={run.status} />
            {details.filter(Boolean).join(" · ")}
          </p>
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      <div class="columns">
        <div class="column">
          {state && run.pending && <PauseCard key={run.pending.id} pending={run.pending} state={state} live={live} />}
          {run.endedAt && <ResultCard run={run} />}
          {children}
          {state && (!run.endedAt || (state.page && !isCapture)) && <Screen key="screen" live={live} state={state} />}
        </div>
        <div class="column">
          {!isCapture && <StepsCard steps={steps} run={run} />}
          {!isCapture && <BudgetCard run={run} />}
          <OriginsCard run={run} renderAction={renderRefusedAction} />
        </div>
      </div>
    </>
  );
}
