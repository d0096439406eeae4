import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TimelineStep } from "../../../contract/timeline.ts";
import type { WatchedRun } from "../../../contract/watch.ts";
import { formatDuration } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";

const MAX_VISIBLE_STEPS = 500;
const NEAR_END_PIXELS = 24;
const ICONS = { running: "spinner", done: "check", failed: "cross", note: "dot" } as const;

export function mergeSteps(current: TimelineStep[], updates: TimelineStep[]): TimelineStep[] {
  const byKey = new Map(current.map((step) => [step.key, step]));
  for (const step of updates) byKey.set(step.key, { ...byKey.get(step.key), ...step });
  return [...byKey.values()].slice(-MAX_VISIBLE_STEPS);
}

/** Scrolls to the newest step, unless the user has scrolled away from the end. */
export function StepsCard({ steps, run }: { steps: TimelineStep[]; run: WatchedRun }): VNode {
  const list = useRef<HTMLOListElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [steps]);
  const onScroll = ({ currentTarget }: Event): void => {
    const { scrollHeight, scrollTop, clientHeight } = currentTarget as HTMLElement;
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
  };
  return (
    <section class="card stack">
      <h2>Steps</h2>
      {steps.length === 0 && <p class="muted">{run.endedAt ? "None were taken." : "None yet."}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <ol ref={list} class="steps" tabIndex={0} aria-label="Steps" hidden={steps.length === 0} onScroll={onScroll}>
        {steps.map(({ key, at, title, detail, error, state: reportedState }) => {
          const state = reportedState === "running" && run.endedAt ? "note" : reportedState;
          return (
            <li key={key} class={state}>
              <span class="step-icon" role="img" aria-label={state}>
                <Icon name={ICONS[state]} />
              </span>
              <strong>{title}</strong>
              <time>{at && formatDuration(Date.parse(at) - Date.parse(run.createdAt))}</time>
              {detail && <p>{detail}</p>}
              {error && <p class="error">{error}</p>}
            </li>
          );
        })}
      </ol>
    </section>
  );
}
