import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Driver, WatchedPage, WatchState } from "../../../contract/watch.ts";
import { Button, Empty, IconButton, readSubmittedForm } from "../ui/components.tsx";
import { stripScheme } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { Keyboard } from "./keyboard.tsx";
import { forwardPointer } from "./pointer.ts";
import type { LiveRun, SendViewerMessage } from "./use-live.ts";

const CAPTIONS_BY_DRIVER: Record<Driver, string> = {
  agent: "The agent has control.",
  waiting: "The agent is finishing its step…",
  you: "You have control. Your actions need no approval.",
  other: "Someone else has control.",
};

function AddressBar({ page, send }: { page?: WatchedPage; send?: SendViewerMessage }): VNode {
  const onSubmit = (event: Event): void => {
    const url = readSubmittedForm(event)("url");
    if (url) send?.({ type: "navigate", url: url.includes("://") ? url : `https://${url}` });
  };
  return (
    <form class="url-field" onSubmit={onSubmit}>
      <Icon name="fence" />
      <input
        key={page?.url}
        name="url"
        aria-label="Address"
        defaultValue={page?.url}
        readOnly={!send}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
    </form>
  );
}

function Tabs({ page, send }: { page: WatchedPage; send: SendViewerMessage }): VNode {
  return (
    <ul class="tabs" aria-label="Tabs">
      {page.tabs.map(({ id, url }) => (
        <li key={id} aria-current={id === page.id}>
          <Button class="ghost" onClick={() => send({ type: "tab", id })}>
            <span>{stripScheme(url)}</span>
          </Button>
          <IconButton icon="cross" label={`Close ${url}`} onClick={() => send({ type: "tab", id, close: true })} />
        </li>
      ))}
    </ul>
  );
}

function PageDialog({ dialog, send }: { dialog: NonNullable<WatchedPage["dialog"]>; send?: SendViewerMessage }): VNode {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>("input, button")?.focus(), []);
  const onSubmit = (event: Event): void => {
    const getField = readSubmittedForm(event);
    send?.({ type: "dialog", accept: getField("decision") === "ok", text: getField("text") });
  };
  return (
    <div class="overlay">
      <form ref={form} class="card stack" aria-label="Page dialog" onSubmit={onSubmit}>
        <h2>Page dialog</h2>
        <p class="prose">{dialog.message}</p>
        {send && dialog.type === "prompt" && (
          <input name="text" aria-label="Answer" defaultValue={dialog.defaultText} />
        )}
        {send && (
          <div class="row">
            <button type="submit" name="decision" value="ok" class="primary">
              OK
            </button>
            <button type="submit" name="decision" value="cancel">
              Cancel
            </button>
          </div>
        )}
      </form>
    </div>
  );
}

function getCaption({ phase }: LiveRun, { driver, run }: WatchState): string {
  if (phase === "reconnecting") return "Reconnecting…";
  if (run.endedAt) return "The last frame of the run.";
  if (run.pending?.kind === "write") return "The page is frozen until the request is approved or denied.";
  if (driver === "agent" && (run.pending || run.kind === "capture")) return "Waiting for a user.";
  return CAPTIONS_BY_DRIVER[driver];
}

/** The remote browser's screen, and the controls to take it over. */
export function Screen({ live, state }: { live: LiveRun; state: WatchState }): VNode {
  const { canvas, send, phase } = live;
  const { page, driver, mode, run } = state;
  const [isZoomed, setZoomed] = useState(false);
  const keyboardInput = useRef<HTMLTextAreaElement>(null);
  const frame = useRef<HTMLElement>(null);
  const hasControl = driver === "you" && phase === "live";
  const isControlRequested = driver === "you" || driver === "waiting";
  const toggleControl = (): void => send({ type: isControlRequested ? "release" : "take" });
  const focusKeyboardInput = (): void => keyboardInput.current?.focus({ preventScroll: true });

  useEffect(() => {
    if (!hasControl || !page || !canvas.current) return;
    const controller = new AbortController();
    forwardPointer(canvas.current, page, { send, onMousePress: focusKeyboardInput, signal: controller.signal });
    return () => controller.abort();
  }, [hasControl, page?.width, page?.height]);

  // During a pause, the pause card has this button.
  const hasControlButton = mode === "interact" && phase === "live" && !run.pending && run.kind !== "capture";
  return (
    <section
      ref={frame}
      tabIndex={-1}
      class="screen"
      data-controlled={hasControl}
      data-phase={phase}
      aria-label="Browser"
    >
      <div class="toolbar">
        {hasControl && <IconButton icon="back" label="Back" onClick={() => send({ type: "back" })} />}
        <AddressBar page={page} send={hasControl ? send : undefined} />
        {hasControl && <IconButton icon="keyboard" label="Keyboard" onClick={focusKeyboardInput} />}
        <IconButton icon="zoom" label="Actual size" isPressed={isZoomed} onClick={() => setZoomed(!isZoomed)} />
        {hasControlButton && (
          <Button class={isControlRequested ? "primary" : ""} onClick={toggleControl}>
            <Icon name={isControlRequested ? "check" : "pointer"} />
            {isControlRequested ? "Hand back" : "Take control"}
          </Button>
        )}
      </div>
      {hasControl && page && page.tabs.length > 1 && <Tabs page={page} send={send} />}
      <div class="viewport-container">
        <div class="viewport" data-zoomed={isZoomed} tabIndex={isZoomed ? 0 : undefined}>
          <canvas ref={canvas} width={1280} height={720} role="img" aria-label="Live view of the page" />
        </div>
        {hasControl && <Keyboard field={keyboardInput} send={send} onExit={() => frame.current?.focus()} />}
        {!page && (
          <div class="overlay placeholder">
            <Empty title={run.status === "queued" ? "Waiting for a browser" : "No page is open yet"} />
          </div>
        )}
        {page?.dialog && <PageDialog key={hasControl} dialog={page.dialog} send={hasControl ? send : undefined} />}
        <p class="toast" role="alert">
          {live.notice?.message}
        </p>
      </div>
      <p class="caption" role="status">
        {getCaption(live, state)}
      </p>
    </section>
  );
}
