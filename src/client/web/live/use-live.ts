import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { TimelineStep } from "../../../contract/timeline.ts";
import type { ViewerMessageInput, WatchMessage, WatchState } from "../../../contract/watch.ts";
import { mergeSteps } from "../run/steps.tsx";
import { type ConnectionPhase, WatchConnection } from "./watch-connection.ts";

const NOTICE_MS = 8000;

export type SendViewerMessage = (message: ViewerMessageInput) => void;

interface LiveState {
  phase: ConnectionPhase;
  state?: WatchState;
  steps: TimelineStep[];
  notice?: { message: string };
}

export interface LiveRun extends LiveState {
  /** Frames are drawn directly on the canvas, without a component render. */
  canvas: RefObject<HTMLCanvasElement | null>;
  send: SendViewerMessage;
  linkPath?: string;
}

const INITIAL_STATE: LiveState = { phase: "connecting", steps: [] };

function applyMessage(liveState: LiveState, message: WatchMessage): LiveState {
  if (message.type === "state") return { ...liveState, state: message };
  if (message.type === "steps") return { ...liveState, steps: mergeSteps(liveState.steps, message.steps) };
  if (message.type === "notice") return { ...liveState, notice: message };
  return { ...liveState, state: { mode: "view", driver: "agent", run: message.run, page: liveState.state?.page } };
}

async function draw(canvas: LiveRun["canvas"], frame: Blob): Promise<void> {
  const bitmap = await createImageBitmap(frame);
  const { current } = canvas;
  if (current) Object.assign(current, { width: bitmap.width, height: bitmap.height });
  current?.getContext("2d")?.drawImage(bitmap, 0, 0);
  bitmap.close();
}

/** Subscribes to a run through its watch link, once `linkUrl` is defined. */
export function useLive(linkUrl: string | undefined): LiveRun {
  const [liveState, setLiveState] = useState(INITIAL_STATE);
  const canvas = useRef<HTMLCanvasElement | null>(null);
  const connection = useRef<WatchConnection | undefined>(undefined);
  // Uses only the path: behind a proxy, the origin that the service reports may differ from this page's.
  const linkPath = linkUrl && new URL(linkUrl).pathname;

  useEffect(() => {
    if (!linkPath) return;
    setLiveState(INITIAL_STATE);
    const newConnection = new WatchConnection(linkPath, {
      onPhase: (phase) => setLiveState((previous) => ({ ...previous, phase })),
      onMessage: (message) => setLiveState((previous) => applyMessage(previous, message)),
      onFrame: (frame) => draw(canvas, frame),
    });
    connection.current = newConnection;
    return () => newConnection.close();
  }, [linkPath]);

  useEffect(() => {
    if (!liveState.notice) return;
    const timer = setTimeout(() => setLiveState((previous) => ({ ...previous, notice: undefined })), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [liveState.notice]);

  return { ...liveState, canvas, linkPath, send: (message) => connection.current?.send(message) };
}
