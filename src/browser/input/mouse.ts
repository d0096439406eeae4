import type { Point } from "../page/actions/api.ts";
import type { Tab } from "../tab.ts";

export interface ClickOptions {
  button?: "left" | "right";
  double?: boolean;
}

export async function moveMouse(tab: Tab, point: Point): Promise<void> {
  await tab.guard(tab.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...point }));
}

/** CDP preserves the order of input events, so a click costs one round trip. */
export async function clickMouse(tab: Tab, point: Point, { button = "left", double }: ClickOptions): Promise<void> {
  const moved = moveMouse(tab, point);
  const buttons = button === "left" ? 1 : 2;
  const sent = (double ? [1, 2] : [1]).flatMap((clickCount) => [
    tab.send("Input.dispatchMouseEvent", { type: "mousePressed", ...point, button, buttons, clickCount, force: 0.5 }),
    tab.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...point, button, buttons: 0, clickCount }),
  ]);
  await tab.guard(Promise.all([moved, ...sent]));
}
