import { callPage } from "../../../browser/frame-context.ts";
import { moveMouse } from "../../../browser/input/mouse.ts";
import { pageInputs } from "../../../contract/tools/page.ts";
import { defineTool } from "../tool.ts";
import { performAction } from "./action.ts";
import { toTabPoint } from "./pointer.ts";
import { toLocator, withTargetElement } from "./target.ts";

export const hover = defineTool({
  name: "hover",
  description: "Move the mouse over an element.",
  input: pageInputs.hover,
  permission: "act",
  execute: (target, run, call) =>
    performAction(run, call, (action) =>
      withTargetElement(run, action.tab, toLocator(target), async ({ frameContext, locator }) => {
        const clickPoint = await callPage(frameContext, "findClickPoint", locator, "hover");
        const point = await toTabPoint(frameContext, clickPoint.point, "hover");
        action.summary = { text: `Hovering over ${clickPoint.label}.`, data: { target: clickPoint.target } };
        action.expectsChange = true;
        await moveMouse(action.tab, point);
      }),
    ),
});
