import { render, type VNode } from "preact";
import { useLive } from "../live/use-live.ts";
import { RunView } from "../run/run-view.tsx";
import { Logo } from "../ui/icon.tsx";

// An app that embeds this page in an iframe has its own header.
const isFramed = window.parent !== window;

function WatchPage(): VNode {
  const live = useLive(location.href);
  const { state, steps, phase } = live;
  const isLinkInvalid = phase === "dead";
  return (
    <>
      <header class="site-header" hidden={isFramed}>
        <Logo />
        {state && phase === "live" && (
          <span class="muted">{state.mode === "view" ? "View only" : "Interactive link"}</span>
        )}
      </header>
      <main class={isFramed ? "embedded" : ""}>
        {state && !isLinkInvalid ? (
          <RunView run={state.run} steps={steps} live={live} />
        ) : (
          <div class="centered-panel" role="status">
            <h1>{isLinkInvalid ? "This link no longer works" : "Connecting…"}</h1>
            {isLinkInvalid && (
              <p class="muted">
                Its run has ended, or it has expired or been revoked. Ask whoever sent it for the result, or for a new
                link.
              </p>
            )}
          </div>
        )}
      </main>
    </>
  );
}

render(<WatchPage />, document.body);
