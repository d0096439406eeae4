import type { VNode } from "preact";
import type { WatchedRun } from "../../../contract/watch.ts";
import { Code, getStatusLabel, SiteLink } from "../ui/components.tsx";
import { formatJson, stripScheme } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";

export function ResultCard({ run }: { run: WatchedRun }): VNode {
  const { answer, message, reason, status, data, unverifiedData = [], sources } = run;
  return (
    <section class="card stack result">
      <h2>{answer ? "Answer" : getStatusLabel(reason ?? status)}</h2>
      <p class={answer ? "prose answer" : "prose"}>{answer ?? message}</p>
      {data !== undefined && <Code>{formatJson(data)}</Code>}
      {unverifiedData.length > 0 && <p class="error">The cited pages do not show: {unverifiedData.join(", ")}</p>}
      {sources.length > 0 && <h2>{answer ? "Sources" : "The closest passages"}</h2>}
      {sources.map(({ url, title, quote, link, page }) => (
        <figure key={link + quote} class="source">
          <blockquote class="prose">{quote}</blockquote>
          <figcaption>
            <SiteLink href={link}>{(title || stripScheme(url)) + (page ? `, page ${page}` : "")}</SiteLink>
            <span class="grow">{stripScheme(url)}</span>
            <span class="verified">
              <Icon name="check" /> Verified on the page
            </span>
          </figcaption>
        </figure>
      ))}
    </section>
  );
}
