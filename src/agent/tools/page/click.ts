import { callPage } from "../../../browser/frame-context.ts";
import { getScreenshotScale } from "../../../contract/tools/files.ts";
import { pageInputs } from "../../../contract/tools/page.ts";
import { defineTool } from "../tool.ts";
import { performAction } from "./action.ts";
import { clickElement } from "./pointer.ts";
import { toLocator, withTargetElement } from "./target.ts";

export const click = defineTool({
  name: "click",
  description: "Click an element (ref, selector, or role and name) or x,y. Like every action, it returns what changed.",
  input: pageInputs.click,
  permission: "act",
  execute: ({ x, y, button, double, ...target }, run, call) =>
    performAction(run, call, async (action) => {
      const scale = getScreenshotScale((await run.getBrowser()).viewport);
      const requestedLocator =
        x !== undefined && y !== undefined ? { point: { x: x / scale, y: y / scale } } : toLocator(target);
      const located = await withTargetElement(run, action.tab, requestedLocator, async ({ frameContext, locator }) => {
        const findClickPoint = () => callPage(frameContext, "findClickPoint", locator, "click");
        return { frameContext, findClickPoint, clickPoint: await findClickPoint() };
      });
      const { clickPoint } = located;
      action.expectsChange = true;
      await clickElement(action, {
        ...located,
        button,
        double,
        onSend() {
          action.summary = { text: `Clicked ${clickPoint.label}.`, data: { target: clickPoint.target } };
        },
        async runPipelined() {
          action.pipelinedSnapshot = await action.captureChanges();
        },
      });
    }),
});
