import type { ComponentChildren, VNode } from "preact";
import type { WatchedRun } from "../../../contract/watch.ts";
import { formatMoney, stripScheme } from "../ui/format.ts";

export function BudgetCard({ run: { usage, limits, kind } }: { run: WatchedRun }): VNode {
  const usageKey = kind === "question" ? "steps" : "toolCalls";
  const meters = [
    ["Spend", usage.costMicros, limits.costMicros, formatMoney],
    [kind === "question" ? "Model steps" : "Tool calls", usage[usageKey], limits[usageKey], String],
    ["Pages", usage.pages, limits.pages, String],
  ] as const;
  const tokens = usage.inputTokens + usage.outputTokens;
  return (
    <section class="card stack">
      <h2>Budget {tokens > 0 && <small>{tokens.toLocaleString()} tokens</small>}</h2>
      {meters.map(([name, used, limit, format]) => (
        <label key={name} class="meter">
          {name}
          <span>
            <strong>{format(used)}</strong> of {format(limit)}
          </span>
          <progress value={used} max={limit || 1} />
        </label>
      ))}
    </section>
  );
}

interface OriginsCardProps {
  run: WatchedRun;
  /** Renders a control next to a refused origin. */
  renderAction?(origin: string): ComponentChildren;
}

export function OriginsCard({ run: { origins, refused, kind }, renderAction }: OriginsCardProps): VNode {
  return (
    <section class="card stack">
      <h2>Allowed sites</h2>
      <ul class="chips">
        {origins.map((origin) => (
          <li key={origin}>{stripScheme(origin)}</li>
        ))}
      </ul>
      {refused.length > 0 && (
        <>
          <h2>Refused</h2>
          <ul class="refused" aria-label="Refused origins">
            {refused.map(({ origin, count }) => (
              <li key={origin}>
                <span>{stripScheme(origin)}</span>
                <small>{count}×</small>
                {renderAction?.(origin)}
              </li>
            ))}
          </ul>
          {kind === "capture" && <small>If the sign-in needs one, add it to the login origins of the profile.</small>}
        </>
      )}
    </section>
  );
}
