import type { WatchedPage } from "../../../contract/watch.ts";
import { getModifiers } from "./keyboard.tsx";
import type { SendViewerMessage } from "./use-live.ts";

const MOVE_INTERVAL_MS = 25;
const LINE_PIXELS = 40;
const RIGHT_BUTTON = 2;

const clampCoordinate = (value: number, size: number): number => Math.round(Math.min(Math.max(value, 0), size - 1));

/** Forwards mouse, wheel, tap and swipe input until `signal` aborts. */
export function forwardPointer(
  canvas: HTMLCanvasElement,
  { width, height }: Pick<WatchedPage, "width" | "height">,
  { send, onMousePress, signal }: { send: SendViewerMessage; onMousePress(): void; signal: AbortSignal },
): void {
  const options = { signal, passive: false };
  const getScale = (): number => width / canvas.clientWidth;
  const getPoint = ({ clientX, clientY }: MouseEvent): { x: number; y: number } => {
    const { left, top } = canvas.getBoundingClientRect();
    const [x, y] = [(clientX - left) * getScale(), (clientY - top) * getScale()];
    return { x: clampCoordinate(x, width), y: clampCoordinate(y, height) };
  };
  let pressedButton: "left" | "right" | undefined;
  let lastEvent: PointerEvent | undefined;
  const sendMouse = (action: "down" | "up" | "move", event: MouseEvent): void => {
    const clicks = Math.min(event.detail, 3) || 1;
    send({ type: "mouse", action, ...getPoint(event), button: pressedButton, clicks, modifiers: getModifiers(event) });
  };

  const onPointerDown = (event: PointerEvent): void => {
    lastEvent = event;
  };
  const onMove = (event: PointerEvent): void => {
    if (!event.isPrimary || (lastEvent && event.timeStamp - lastEvent.timeStamp < MOVE_INTERVAL_MS)) return;
    if (event.pointerType === "mouse") sendMouse("move", event);
    else if (lastEvent && event.buttons > 0) {
      const deltaX = (lastEvent.clientX - event.clientX) * getScale();
      const deltaY = (lastEvent.clientY - event.clientY) * getScale();
      send({ type: "scroll", ...getPoint(event), deltaX, deltaY });
    }
    lastEvent = event;
  };
  // A tap also fires mousedown and mouseup, and only those events carry a click count.
  const onDown = (event: MouseEvent): void => {
    event.preventDefault();
    pressedButton = event.button === RIGHT_BUTTON ? "right" : "left";
    sendMouse("down", event);
    // Focusing the key field on a touch device would open the virtual keyboard at every tap.
    if (lastEvent?.pointerType === "mouse") onMousePress();
  };
  const onUp = (event: MouseEvent): void => {
    if (pressedButton) sendMouse("up", event);
    pressedButton = undefined;
  };
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    send({ type: "scroll", ...getPoint(event), deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  };
  canvas.addEventListener("pointerdown", onPointerDown, options);
  canvas.addEventListener("pointermove", onMove, options);
  canvas.addEventListener("mousedown", onDown, options);
  canvas.addEventListener("wheel", onWheel, options);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  window.addEventListener("mouseup", onUp, options);
}
